/* The default HUD: turns a snapshot into a picture. No state; runs on the thread that owns the font. */
#pragma once

#include "collector/frames/bound.h"
#include "collector/frames/scale.h"
#include "collector/history.h"
#include "collector/snapshot.h"
#include "fonts/font.h"
#include "overlay/hud/picture.h"

struct fg_time_history {
    struct fg_history cpu_ms, gpu_ms;
};

struct fg_counter_history;

struct fg_hud_input {
    const struct fg_snapshot *snapshot;
    const struct fg_value *frame_values; /* by metric id: the frame statistics of the window that is drawn on */
    enum fg_metric_id gpu_time;          /* the one that its API has */
    enum fg_bound bound;
    const char *gpu_name; /* as the game's API has it; NULL if this window is not on the snapshot's main GPU */
    const struct fg_time_history *times;
    const struct fg_history *cpu_load, *game_load;
    struct fg_frame_scale frame_scale;
    int window_width, window_height; /* pixels */
    double scale;                    /* 0 follows the window */
    const struct fg_hitch *hitch;    /* the window's latest, or NULL */
    int64_t hitch_age_ns;
    const struct fg_counter_history *counters; /* NULL if this window shows none */
};

/*
 * Paints a picture, reusing the memory of `old`, which is NULL or an earlier result and is consumed.
 * The caller frees the result and sets its serial. NULL if out of memory.
 */
struct fg_picture *fg_hud_paint(struct fg_picture *old, struct fg_font *font, const struct fg_hud_input *input);
