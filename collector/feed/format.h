/*
 * The feed: a file in /dev/shm, private to its user, that a game updates twice a second.
 *
 * Fields have fixed widths and natural alignment, so 32- and 64-bit processes agree on them. The game holds a POSIX
 * write lock on the file while it lives. That tells a reader whether it is alive, and its pid in the reader's own
 * namespace.
 */
#pragma once

#include "collector/cpu/set.h"
#include "collector/frames/bound.h"
#include "collector/frames/graphics.h"
#include "collector/frames/hitch.h"
#include "collector/frames/stats.h"
#include "collector/metrics.h"
#include "collector/process/threads.h"

#include <stdatomic.h>
#include <stdint.h>

#define FG_FEED_FOLDER "/dev/shm"
#define FG_FEED_PREFIX "frameglass-"
#define FG_FEED_MAGIC UINT64_C(0x3144454546474c46) /* "FLGFEED1" */

enum {
    FG_FEED_VERSION = 3,
    FG_FEED_NAME_SIZE = sizeof FG_FEED_PREFIX + 16, /* the prefix and 16 random hex digits */
    FG_FEED_METRIC_LIMIT = 256,
    FG_FEED_BAR_LIMIT = 512,
    FG_FEED_HITCH_LIMIT = 32,
    FG_FEED_UNREAD = 255, /* as a status: the game does not read the metric's source */
};

enum fg_log_state { FG_LOG_NONE, FG_LOG_WHOLE, FG_LOG_DAMAGED };

/* What the game is, and its latest frames. Strings are terminated. */
struct fg_game {
    char program[64];
    uint32_t width, height; /* pixels; 0 if unknown */
    uint32_t log_state;     /* enum fg_log_state */
    uint32_t frames_per_bar, bar_count;
    uint32_t bound;                    /* enum fg_bound */
    char bound_reason[FG_REASON_SIZE]; /* if it is unknown */
    struct fg_graphics graphics;
    float bar_ms[FG_FEED_BAR_LIMIT];              /* oldest first; each is the longest of its frames */
    uint8_t bar_cause[FG_FEED_BAR_LIMIT];         /* enum fg_cause, of each bar's longest frame */
    uint32_t histogram[FG_HISTOGRAM_BINS];        /* of the recent frames */
    uint32_t hitch_count, unused;                 /* that are listed */
    struct fg_hitch hitches[FG_FEED_HITCH_LIMIT]; /* the newest first */
    char log_path[256]; /* of the running or the latest log, as the game sees it; its end if longer */
};

struct fg_feed_head {
    uint64_t magic;
    uint32_t version;
    _Atomic uint32_t sequence; /* odd during an update; 0 before the first */
    int64_t updated_ns;
    uint32_t metric_count, cpu_span, thread_count, unused;
    uint8_t cpuset[FG_CPU_LIMIT / 8], affinity[FG_CPU_LIMIT / 8];
    struct fg_game game;
};

struct fg_feed_metric {
    char name[36];
    uint32_t status; /* enum fg_status */
    double number;
    char reason[FG_REASON_SIZE];
};

struct fg_feed_cpu {
    float load_pct, steal_pct;
    uint8_t has_load, online, allowed, has_steal;
};

struct fg_feed_file {
    struct fg_feed_head head;
    struct fg_feed_metric metrics[FG_FEED_METRIC_LIMIT];
    struct fg_feed_cpu cpus[FG_CPU_LIMIT];
    struct fg_game_thread threads[FG_THREAD_LIMIT];
};

_Static_assert(sizeof(struct fg_feed_file) == 184920 + 512 + 4 * FG_HISTOGRAM_BINS + 8 + 32 * 168 + 256,
               "a new layout needs a new FG_FEED_VERSION");
_Static_assert((int)FG_METRIC_COUNT <= (int)FG_FEED_METRIC_LIMIT, "the feed holds every metric");
