/* The scale of a frame-time graph, so that the HUD and the monitor agree on it. No state; any thread. */
#pragma once

#include <stdint.h>

struct fg_frame_scale {
    float top_ms;  /* a round number; longer frames are cut off there */
    float slow_ms; /* longer frames are marked as slow */
};

/* The median of an even spread of the frames, which is close to that of all; that of 60 FPS if there are none. */
float fg_frame_median_ms(const float *frame_ms, uint32_t count);

/* Fits a scale to the median of some frame times. It keeps what still serves of `last`, which may be zeroed. */
struct fg_frame_scale fg_frame_scale_fit(const float *frame_ms, uint32_t count, struct fg_frame_scale last);
