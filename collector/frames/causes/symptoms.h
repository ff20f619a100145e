/* What is known of one hitch, before any verdict. Plain data. Times are in ms; zeroed storage knows nothing. */
#pragma once

#include "collector/frames/causes/strain.h"
#include "collector/process/stat.h"

/* What a thread was found doing. */
enum fg_doing {
    FG_DOING_UNSEEN,
    FG_DOING_RUNNING, /* or ready to */
    FG_DOING_SLEEP,   /* for a set time, and so waiting for nobody */
    FG_DOING_STORAGE,
    FG_DOING_FAULT,
    FG_DOING_GPU, /* waiting in a GPU's driver */
    FG_DOING_WAIT,
    FG_DOINGS
};

/* Looks at the threads while the frame was overdue. */
struct fg_sightings {
    unsigned presenter[FG_DOINGS];
    unsigned others[FG_DOINGS];      /* when the presenter was FG_DOING_WAIT, and another in storage or a fault */
    char other[FG_THREAD_NAME_SIZE]; /* the latest of those */
    unsigned rasterising;            /* when the presenter was FG_DOING_WAIT, and a software renderer had work */
    char rival[FG_THREAD_NAME_SIZE]; /* who had the presenter's CPU */
    bool rival_is_own;               /* a thread of the game, and not another process */
};

/* The other threads' work beyond their usual. */
struct fg_workers {
    bool known;    /* what they usually do */
    bool in_doubt; /* one may have been waited for, but is often that much busier */
    float share;   /* of the extra time, for which the busiest of them ran or was ready to; 0 to 1 */
    float run_ms;  /* of all of them */
    bool is_rasteriser;
    char name[FG_THREAD_NAME_SIZE]; /* the busiest's; empty if it ended unseen */
    int32_t id;
};

struct fg_symptoms {
    float frame_ms, usual_ms;

    /* The presenting thread. */
    bool has_run, has_wait;
    bool never_slept;
    float run_ms, wait_ms;             /* within the frame: running, and ready with no CPU */
    float usual_run_ms, usual_wait_ms; /* within a usual one */

    struct fg_strain own, others; /* beyond the usual */
    struct fg_workers workers;
    struct fg_sightings sightings;

    float throttled_ms;    /* added up over CPUs */
    float memory_stall_ms; /* of the whole machine */

    unsigned builds;
    float own_build_ms, other_build_ms; /* the time in which any was under way */
    float setup_ms;                     /* the presenter's, to build the HUD's shader and draw with it first */

    /* Beyond the usual, for this frame and those that were still in flight. */
    float gpu_least_ms, gpu_most_ms;
    const char *gpu_throttle; /* constant; nullptr if none */
};
