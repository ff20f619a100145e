/* Keeps each stream supplied with a picture. Collector thread only. */
#pragma once

#include "collector/frames/scale.h"
#include "collector/history.h"
#include "fonts/font.h"
#include "overlay/core/hitches.h"
#include "overlay/core/tracker.h"
#include "overlay/hud/counters.h"

/* Zeroed storage shows nothing. */
struct fg_display {
    struct fg_font *font; /* NULL if nothing is drawn */
    double scale, hdr_white_nits;
    uint32_t serial;
    struct fg_history cpu_load, game_load;
    struct fg_counter_history counters;
    struct {
        uint32_t stream, size; /* what the last picture was for */
        uint64_t hitch_frame;  /* the hitch that it names; 0 for none */
        int64_t painted_ns;
        struct fg_frame_scale frame_scale;
        struct fg_time_history *times; /* NULL before the place's first picture */
    } places[FG_STREAM_LIMIT];
};

/* Loads the font. If that fails it notifies, and the display shows nothing. */
void fg_display_init(struct fg_display *display, struct fg_link *link, const struct fg_settings *settings);

void fg_display_finish(struct fg_display *display);

/* Paints for every stream after a `new_sample`, and otherwise only for those that are new, were resized or have had a
 * hitch. */
void fg_display_update(struct fg_display *display, struct fg_link *link, const struct fg_tracker *tracker,
                       const struct fg_hitches *hitches, const struct fg_snapshot *snapshot, bool new_sample);
