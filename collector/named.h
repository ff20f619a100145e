/* Counters that a user asks for by name, and that become metrics beside the table's. Plain data; any thread. */
#pragma once

#include "collector/metrics.h"

enum {
    FG_NAMED_LIMIT = 32, /* of each kind */
    FG_NAMED_SIZE = 96,  /* holds a name */
    FG_NAMED_LIST_SIZE = FG_NAMED_LIMIT * FG_NAMED_SIZE,
    FG_NAMED_METRIC_SIZE = FG_NAMED_SIZE + 24,
    FG_NAMED_ERROR_SIZE = 256,
};

enum fg_named_kind {
    FG_NAMED_CPU, /* perf's events; their values are counts a second */
    FG_NAMED_GPU, /* an OpenGL driver's counters; their values are means of the frames that were counted */
    FG_NAMED_KINDS
};

struct fg_named {
    char name[FG_NAMED_SIZE]; /* as it was asked for */
    struct fg_value value;    /* scaled up to all of the time */
    double counted_pct;       /* of the time, or of the frames; meaningful only while the value is ok */
    double total;             /* a CPU event's, since counting began, scaled; negative if not known */
};

/* In the order in which they were asked for. Zeroed storage is empty. */
struct fg_named_list {
    unsigned count;
    struct fg_named items[FG_NAMED_LIMIT];
};

/* The metrics that each has. */
enum fg_named_part { FG_NAMED_VALUE, FG_NAMED_COUNTED, FG_NAMED_TOTAL, FG_NAMED_PARTS };

/*
 * Adds the names between the commas of `text` that the list lacks, with stale values. A name starts with a letter or
 * a digit, and has no quote or control character, so it needs no quoting anywhere. On failure says why in `error`.
 */
bool fg_named_parse(struct fg_named_list *list, const char *text, char error[FG_NAMED_ERROR_SIZE]);

/* The text that fg_named_parse reads back. */
void fg_named_format(const struct fg_named_list *list, char out[FG_NAMED_LIST_SIZE]);

/* nullptr if it is not there. */
const struct fg_named *fg_named_find(const struct fg_named_list *list, const char *name);

/* Marks each one missing, and keeps its name. */
void fg_named_miss_all(struct fg_named_list *list, const struct fg_value *missing);

/* Copies only what is in use. */
void fg_named_copy(struct fg_named_list *to, const struct fg_named_list *from);

/* What the name of a part ends in, such as "per_s". nullptr if that kind has no such part. */
const char *fg_named_ending(enum fg_named_kind kind, enum fg_named_part part);

/* The name of a part as a metric, such as "page-faults_per_s". False if that kind has no such part. */
bool fg_named_metric(enum fg_named_kind kind, const char *name, enum fg_named_part part,
                     char out[FG_NAMED_METRIC_SIZE]);

struct fg_value fg_named_value(const struct fg_named *named, enum fg_named_part part);

/* Writes a part with the decimals that it has everywhere, or nothing if it is missing. The locale must be C. */
void fg_named_format_value(const struct fg_named *named, enum fg_named_part part, char out[FG_VALUE_TEXT_SIZE]);
