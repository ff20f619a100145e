/* The settings of what the overlay does to the game's pace, and of its keys and logs. Plain data. */
#pragma once

#include <stdint.h>

enum fg_vsync_wish { FG_WISH_GAME, FG_WISH_OFF, FG_WISH_ON, FG_WISH_MAILBOX, FG_WISH_ADAPTIVE };

enum { FG_LIMIT_LIST_SIZE = 8, FG_GL_INTERVAL_AS_VSYNC = -2 };

struct fg_pace {
    unsigned limit_count;                  /* at least 1 */
    double limits_fps[FG_LIMIT_LIST_SIZE]; /* 0 is no limit */
    bool waits_before_present;             /* and not after it */
    enum fg_vsync_wish vsync;
    int gl_interval; /* OpenGL's swap interval, from -1 for adaptive on; or FG_GL_INTERVAL_AS_VSYNC */
};

/* What a key can do. */
enum fg_action {
    FG_ACTION_HUD,
    FG_ACTION_PRESET,
    FG_ACTION_POSITION,
    FG_ACTION_LOG,
    FG_ACTION_SAVE,
    FG_ACTION_LIMIT,
    FG_ACTION_RESET,
    FG_ACTION_COUNT
};

enum { FG_CHORD_TEXT_SIZE = 64 };

/* Of logs that a key, a command or `autostart` starts. Times are in ns, and 0 for none. */
struct fg_log_timing {
    bool autostart;
    int64_t delay_ns, duration_ns, interval_ns;
};
