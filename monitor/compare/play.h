/* One run of a game, from its start until nothing of it is left. Main thread only. */
#pragma once

#include "monitor/view.h"

#include <signal.h>

/* The pointers are borrowed. */
struct fg_play {
    char *const *command;
    const char *log, *output; /* new files: the one that fg_pass_log was given, and one for what the game prints */
    int64_t wait_ns;          /* for the first frame */
    int64_t duration_ns;      /* from then on; 0 for until it exits */

    /* Called twice a second. `played_ns` is negative before the first frame, and `fps` NaN if it is not known. */
    void (*watch)(void *context, int64_t played_ns, double fps);
    void *context;
};

enum fg_play_end {
    FG_PLAY_EXITED,
    FG_PLAY_TIME_UP,
    FG_PLAY_NO_FRAMES,   /* in `wait_ns` */
    FG_PLAY_FAILED,      /* `code` is its exit status */
    FG_PLAY_CRASHED,     /* `code` is the signal */
    FG_PLAY_NOT_STARTED, /* `code` is an errno */
    FG_PLAY_INTERRUPTED,
};

struct fg_played {
    enum fg_play_end end;
    int code;
    bool was_forced;     /* it ignored SIGTERM */
    bool is_last_wanted; /* the user has asked to stop */
};

/* Once, before any thread: from now on Ctrl-C and its like are only heard by fg_play, and orphans are ours. */
void fg_play_prepare(void);

struct fg_played fg_play(const struct fg_play *play);
