/* Builds a run from the rows of one stream or program, as they come. Main thread. */
#pragma once

#include "monitor/logs/header.h"

/* A row, in our units. */
struct fg_strand_row {
    double start_s, end_s; /* of the frame */
    float frame_ms;
    enum fg_bound bound;
    uint64_t unlogged; /* frames just before it */
    uint32_t has;      /* a bit for each of `columns` that has a value */
    float columns[FG_RUN_COLUMNS];
};

struct fg_strand_series {
    double value, since_s;
};

struct fg_strand {
    struct fg_run *run; /* owned */
    uint32_t keep;
    size_t capacity;                /* of the per-frame arrays */
    struct fg_run_section *section; /* the last */
    struct fg_strand_series *series;
    double end_s; /* of the latest row */
};

void fg_strand_start(struct fg_strand *strand, const struct fg_log_header *header, uint32_t keep);

/* Each of these comes before the frame that it is of, and in this order. `values` are by the header's sampled columns.
 */
void fg_strand_mark(struct fg_strand *strand, const char *names, double time_s);
void fg_strand_sample(struct fg_strand *strand, const double *values, double time_s);
void fg_strand_add_hitch(struct fg_strand *strand, const struct fg_strand_row *row, float usual_ms,
                         const struct fg_blame *blame);
void fg_strand_add(struct fg_strand *strand, const struct fg_strand_row *row);

/* A row of a log that has no frames. Each value that is there is of the time since the one before. */
void fg_strand_add_readings(struct fg_strand *strand, const double *values, const struct fg_strand_row *row);

/* Adds up the sections, drops what is empty, and hands the run over. */
struct fg_run *fg_strand_finish(struct fg_strand *strand, const struct fg_log_header *header);
void fg_strand_destroy(struct fg_strand *strand);
