/* The kernel's sensor chips. Finding them reads files that wake no device; it may block. One thread at a time. */
#pragma once

#include "collector/gauge.h"
#include "collector/metrics.h"

struct fg_chip {
    char folder[96]; /* where its readings are */
    char name[32];   /* empty if it has none */
    char slot[16];   /* its device's PCI address; empty if it has none */
    bool is_gpu;
};

/* Calls `visit` for each, in the order of their numbers. */
void fg_chips_visit(const struct fg_scope *scope, void (*visit)(void *context, const struct fg_chip *chip),
                    void *context);

/* Calls `visit` with the folder and the type of each thermal zone. */
void fg_zones_visit(const struct fg_scope *scope, void (*visit)(void *context, const char *folder, const char *type),
                    void *context);

/* The label of a file such as "temp2_input"; empty if it has none. */
void fg_chip_label(const struct fg_scope *scope, const char *folder, const char *file, char *out, size_t size);

/* What a kind of sensor's file holds. */
struct fg_scale {
    double per_unit; /* counts */
    double least, most;
};

/* Sensors with nothing connected read 0, 127 or 128 degrees below it, or 255. */
#define FG_MILLIDEGREES {1000, -60, 150}
#define FG_CHIP_MILLIDEGREES {1000, 0.001, 150}
#define FG_RPM {1, 0, 40000}

/* Reads a number and sets the value, with the file's name in any reason. `gauge` may be nullptr. Returns the error. */
int fg_sensor_read(struct fg_gauge *gauge, const struct fg_scope *scope, const char *folder, const char *file,
                   struct fg_scale scale, struct fg_value *value);

/* A growing list of files that stay open. Zeroed storage is empty. */
struct fg_probes {
    struct fg_probe {
        struct fg_gauge gauge;
        char folder[96], file[32];
        int number; /* its owner's */
    } *list;
    size_t count;
};

/* nullptr if memory ran out. */
struct fg_probe *fg_probes_add(struct fg_probes *probes, const char *folder, const char *file, int number);
void fg_probes_finish(struct fg_probes *probes);
