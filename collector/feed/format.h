/*
 * The feed: a file in /dev/shm, private to its user, that a game updates twice a second.
 *
 * Fields have fixed widths and natural alignment, so 32- and 64-bit processes agree on them. Both ends use pread and
 * pwrite, so that neither can be made to fault by the other. The game holds a POSIX write lock on the first byte while
 * it lives. That tells a reader whether it is alive, and its pid in the reader's own namespace.
 */
#pragma once

#include "collector/cpu/set.h"
#include "collector/frames/bound.h"
#include "collector/frames/graphics.h"
#include "collector/frames/hitch.h"
#include "collector/frames/stats.h"
#include "collector/metrics.h"
#include "collector/perf/counts.h"
#include "collector/process/threads.h"

#include <stdatomic.h>
#include <stdint.h>

#define FG_FEED_FOLDER "/dev/shm"
#define FG_FEED_PREFIX "frameglass-"
#define FG_FEED_MAGIC UINT64_C(0x3144454546474c46) /* "FLGFEED1" */

enum {
    FG_FEED_VERSION = 6,
    FG_FEED_NAME_SIZE = sizeof FG_FEED_PREFIX + 16, /* the prefix and 16 random hex digits */
    FG_FEED_METRIC_LIMIT = 256,
    FG_FEED_BAR_LIMIT = 512,
    FG_FEED_HITCH_LIMIT = 32,
    FG_FEED_SLOTS = 16,   /* commands that can be under way at once */
    FG_FEED_UNREAD = 255, /* as a status: the game does not read the metric's source */
};

enum fg_log_state { FG_LOG_NONE, FG_LOG_WHOLE, FG_LOG_DAMAGED };

/* What the game is, and its latest frames. Strings are terminated. */
struct fg_game {
    char program[64];
    uint32_t width, height;  /* pixels; 0 if unknown */
    uint32_t stream, unused; /* the main one, which all this is of */
    uint32_t log_state;      /* enum fg_log_state */
    uint32_t frames_per_bar, bar_count;
    uint32_t bound;                    /* enum fg_bound */
    char bound_reason[FG_REASON_SIZE]; /* if it is unknown */
    struct fg_graphics graphics;
    float bar_ms[FG_FEED_BAR_LIMIT];              /* oldest first; each is the longest of its frames */
    uint8_t bar_cause[FG_FEED_BAR_LIMIT];         /* enum fg_cause, of each bar's longest frame */
    uint32_t histogram[FG_HISTOGRAM_BINS];        /* of the recent frames */
    uint32_t hitch_count;                         /* that are listed */
    uint32_t gpu_counters;                        /* 1 if that setting is on */
    struct fg_hitch hitches[FG_FEED_HITCH_LIMIT]; /* the newest first */
    char log_path[256]; /* of the running or the latest log, as the game sees it; its end if longer */
};

struct fg_feed_head {
    uint64_t magic;
    uint32_t version;
    uint32_t sequence; /* odd during an update; 0 before the first */
    int64_t updated_ns;
    uint32_t metric_count, cpu_span, thread_count, counted_thread_count;
    uint32_t named_counts[FG_NAMED_KINDS];
    uint8_t cpuset[FG_CPU_LIMIT / 8], affinity[FG_CPU_LIMIT / 8];
};

struct fg_feed_value {
    double number;
    uint32_t status; /* enum fg_status */
    char reason[FG_REASON_SIZE];
    uint32_t unused;
};

struct fg_feed_metric {
    char name[40];
    struct fg_feed_value value;
};

struct fg_feed_named {
    char name[FG_NAMED_SIZE];
    struct fg_feed_value value;
    double counted_pct, total;
};

struct fg_feed_cpu {
    float load_pct, steal_pct;
    uint8_t has_load, online, allowed, has_steal;
};

enum fg_verb {
    FG_START_LOG = 1, /* or go on with the one that runs */
    FG_STOP_LOG,
    FG_TOGGLE_LOG,
    FG_SAVE_RECORDER,
    FG_LEASE_SOURCES,  /* has `sources` read too, from the next sample on */
    FG_LEASE_FRAMES,   /* the same, and has every frame put into the feed; see frames.h */
    FG_AWAIT_LOG,      /* is answered as FG_STOP_LOG is, when the log ends; or at once, of the latest one */
    FG_PUT_MARKER,     /* with the name in the text */
    FG_CHANGE_SETTING, /* with KEY=VALUE in the text */
    FG_TOGGLE_HUD,
    FG_NEXT_PRESET,
    FG_NEXT_POSITION,
    FG_NEXT_LIMIT,
    FG_SET_LIMIT, /* to `rate_fps` */
    FG_RESET_STATISTICS,
    FG_TELL_STATUS,
};

enum { FG_LONGEST_LEASE_S = 60 };

struct fg_request {
    uint32_t verb;    /* enum fg_verb */
    uint32_t sources; /* of a lease: a bit for each */
    uint32_t seconds; /* of a lease, which is renewed by asking again */
    uint32_t unused;
};

enum { FG_HAS_DELAY = 1, FG_HAS_DURATION = 2, FG_DETAIL_TEXT_SIZE = 2048, FG_WORDS_SIZE = 1024 };

#define FG_LONGEST_LOG_TIME_NS (86400 * FG_SECOND)

/* What some verbs need besides. Zeroed storage says nothing. */
struct fg_details {
    uint32_t flags, unused;
    int64_t delay_ns, duration_ns; /* of a log that starts, if flagged, in place of the settings' */
    double rate_fps;               /* 0 for no limit */
    char text[FG_DETAIL_TEXT_SIZE];
};

enum fg_outcome {
    FG_ANSWER_PENDING, /* the game has taken the command, and is at it */
    FG_ANSWER_FAILED,
    FG_ANSWER_LEASED,
    FG_ANSWER_LOGGING,
    FG_ANSWER_STOPPED,
    FG_ANSWER_SAVED,
    FG_ANSWER_DONE, /* with no file, but for a status */
    FG_OUTCOME_COUNT
};

struct fg_answer {
    uint32_t outcome; /* enum fg_outcome */
    float seconds;    /* that a save holds */
    uint64_t lost_rows;
    char text[4080];           /* why it failed, or else the file, as the game sees it */
    char words[FG_WORDS_SIZE]; /* what was done, in lines with no newline at the end */
};

/* What is not part of an update starts with a seal, by which a torn or damaged record is told. See file.h. */
#define FG_COMMAND_LIFE_NS (2 * FG_SECOND) /* from its sending until it expires */

struct fg_feed_request {
    uint64_t seal, ticket;
    int64_t expires_ns; /* the game does not take it after that */
    struct fg_request request;
};

/* Written before the request that has the ticket. */
struct fg_feed_details {
    uint64_t seal, ticket;
    struct fg_details details;
};

struct fg_feed_answer {
    uint64_t seal, ticket;
    struct fg_answer answer;
};

/* How far the ring of frames, which follows the file's fixed part, has come. */
struct fg_feed_progress {
    uint64_t seal;
    uint64_t table;          /* tells tables of metrics apart */
    uint64_t blocks, frames; /* ever written; ever presented */
};

struct fg_feed_file {
    struct fg_feed_head head;
    uint32_t bell, unused; /* a futex, which a sender changes and wakes */
    struct fg_feed_progress progress;
    struct fg_feed_request requests[FG_FEED_SLOTS]; /* a sender locks the first byte of its own */
    struct fg_game game;
    struct fg_feed_metric metrics[FG_FEED_METRIC_LIMIT];
    struct fg_feed_named named[FG_NAMED_KINDS][FG_NAMED_LIMIT];
    struct fg_counted_thread counted_threads[FG_COUNTED_THREAD_LIMIT];
    struct fg_feed_answer answers[FG_FEED_SLOTS];
    struct fg_feed_details details[FG_FEED_SLOTS];
    struct fg_game_thread threads[FG_THREAD_LIMIT];
    struct fg_feed_cpu cpus[FG_CPU_LIMIT];
};

/* i386 aligns 8-byte fields to 4, so it agrees with these only if no structure has padding. */
#define FG_FEED_SIZE(type, size) static_assert(sizeof(struct type) == (size), "a new layout needs a new version")
FG_FEED_SIZE(fg_hitch, 168);
FG_FEED_SIZE(fg_game, 9280);
FG_FEED_SIZE(fg_feed_head, 2096);
FG_FEED_SIZE(fg_feed_metric, 136);
FG_FEED_SIZE(fg_feed_named, 208);
FG_FEED_SIZE(fg_feed_request, 40);
FG_FEED_SIZE(fg_feed_details, 2096);
FG_FEED_SIZE(fg_feed_answer, 5136);
FG_FEED_SIZE(fg_feed_file, 324024);
static_assert((int)FG_METRIC_COUNT <= (int)FG_FEED_METRIC_LIMIT, "the feed holds every metric");
