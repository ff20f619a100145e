/* What a GPU's driver provides, and what it is given. One worker at a time; every call may block. */
#pragma once

#include "collector/counter.h"
#include "collector/gpu/gpu.h"
#include "collector/system/hwmon.h"

enum fg_gpu_folder { FG_IN_DEVICE, FG_IN_CARD, FG_IN_HWMON, FG_IN_DEVFREQ, FG_GPU_FOLDER_COUNT };

/* Where a metric may be. Of several rules for one metric, the first that gives a reading counts. */
struct fg_gpu_rule {
    enum fg_metric_id metric;
    enum fg_gpu_folder folder;
    const char *file; /* nullptr ends a list */
    struct fg_scale scale;
};

#define FG_HERTZ {1e6, 0, 20000}
#define FG_MEGAHERTZ {1, 0, 20000}
#define FG_MICROWATTS {1e6, 0, 3000}
#define FG_MICROWATT_LIMIT {1e6, 0.5, 3000} /* 0 means none */
#define FG_PWM {2.55, 0, 100.001}
#define FG_BYTES {1 << 20, 0, 1e8}

enum { FG_GPU_GAUGE_LIMIT = 40 };

/* Zeroed again whenever the GPU is another. */
struct fg_gpu_reader {
    const struct fg_scope *scope;
    bool may_disturb, wants_counters;
    bool awaits_counters;                  /* set by a read that has only the first of two samples */
    char folders[FG_GPU_FOLDER_COUNT][96]; /* empty if there is none */

    unsigned gauges_used; /* in this read: each read must ask for the same files in the same order */
    struct fg_gauge gauges[FG_GPU_GAUGE_LIMIT];
    struct fg_counter counters[8];
    void *own; /* the driver's */

    struct fg_gpu gpu; /* a read sets its values, which start missing, and may set its told_name and users */
};

struct fg_gpu_driver {
    const char *name;
    const struct fg_gpu_rule *rules;             /* may be nullptr */
    void (*read)(struct fg_gpu_reader *reader);  /* after the rules; may be nullptr */
    void (*leave)(struct fg_gpu_reader *reader); /* lets go of the GPU, so that it can sleep; may be nullptr */
};

extern const struct fg_gpu_driver fg_amdgpu, fg_radeon, fg_i915, fg_xe, fg_nvidia;

/* For every other: the SoCs' drivers, and nouveau. */
extern const struct fg_gpu_driver fg_plain_gpu;

void fg_gpu_apply_rules(struct fg_gpu_reader *reader, const struct fg_gpu_rule *rules);

/* The next gauge; nullptr if there is none left. */
struct fg_gauge *fg_gpu_gauge(struct fg_gpu_reader *reader);

/* Sets the power from an energy counter in hwmon, unless it is known. `counter` is an index. */
void fg_gpu_read_energy(struct fg_gpu_reader *reader, const char *file, size_t counter);

/* Intel's files of 0 or 1: `status` under the folder, and `reason_prefix` with each reason's name after it. */
void fg_gpu_read_throttling(struct fg_gpu_reader *reader, enum fg_gpu_folder folder, const char *status,
                            const char *reason_prefix);
