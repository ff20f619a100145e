/* What holds a game's frame rate. docs/gpu-time.md gives the rules. No state; any thread. */
#pragma once

#include "collector/frames/graphics.h"

/* The numbers are part of the feed's format. */
enum fg_bound { FG_BOUND_UNKNOWN, FG_BOUND_CPU, FG_BOUND_GPU, FG_BOUND_LIMIT, FG_BOUND_DISPLAY, FG_BOUND_COUNT };

struct fg_bound_words {
    const char *name;  /* in logs and JSON; empty if unknown */
    const char *label; /* on screen */
};

extern const struct fg_bound_words fg_bound_words[FG_BOUND_COUNT];

/* Of one period. The numbers are shares of its time, from 0 to about 1. */
struct fg_evidence {
    double gpu_least, gpu_most; /* the GPU worked for something between these */
    double thread;              /* the busiest thread ran, or waited for a CPU */
    double threads;             /* all threads ran, added up */
    double display;             /* inside the present, or waiting for an image to draw on */
    bool thread_presents;       /* the busiest thread is the one that presents */
    enum fg_vsync vsync;        /* off too at a frame rate that no display has */
    bool steady;                /* most frames are about equally long */
    bool locked;                /* the frame rate has been the same for several periods */
};

/* If the answer is FG_BOUND_UNKNOWN, `reason` is set to a constant string. */
enum fg_bound fg_bound_judge(const struct fg_evidence *evidence, const char **reason);
