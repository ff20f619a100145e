/* All that one picture is made from. Everything is borrowed. */
#pragma once

#include "collector/frames/bound.h"
#include "collector/frames/hitch.h"
#include "collector/frames/scale.h"
#include "collector/snapshot.h"
#include "overlay/hud/design.h"
#include "overlay/hud/zone.h"

enum fg_log_mark { FG_MARK_NONE, FG_MARK_WAITING, FG_MARK_RUNNING };

/* The first line of the file that a cell names. */
struct fg_file_line {
    char path[FG_CELL_TEXT_SIZE], text[FG_CELL_TEXT_SIZE];
    bool is_read;
};

/* What comes from files. Zeroed storage knows nothing. */
struct fg_hud_facts {
    bool has_zone;
    struct fg_zone zone;
    char wine[64]; /* such as "Proton 9.0-4" */
    unsigned line_count;
    struct fg_file_line *lines;
};

struct fg_hud_input {
    const struct fg_design *design;
    const struct fg_snapshot *snapshot;
    const struct fg_hud_facts *facts;
    const char *program;
    int64_t unix_s;

    /* Of the window that is drawn on. */
    int window_width, window_height; /* pixels */
    bool is_main;                    /* the snapshot's counters are of this one */
    const struct fg_graphics *graphics;
    const char *gpu_name;                /* of the snapshot's main GPU; nullptr if that is not this window's */
    const struct fg_value *frame_values; /* by metric id */
    enum fg_bound bound;
    struct fg_frame_scale frame_scale;
    struct fg_value hitch_count;
    const struct fg_hitch *hitch; /* the latest, or nullptr */
    int64_t hitch_age_ns;

    const char *message; /* nullptr for none */
    enum fg_log_mark log;
    int64_t log_ns; /* how long it has run, or has yet to wait */
};

/* The measure of a frame's GPU time that the window's API has. */
static inline enum fg_metric_id fg_hud_gpu_time(const struct fg_hud_input *input)
{
    return input->graphics->family == FG_API_VULKAN ? FG_GPU_MS : FG_GPU_SPAN_MS;
}
