/* A frame far longer than its neighbours, and why. Plain data with fixed widths, since it is part of the feed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FG_SHORTEST_HITCH_MS 20.0F
#define FG_HITCH_FACTOR 1.75F
enum { FG_HITCH_NEIGHBOURS = 16 };

/*
 * The definition. `earlier_ms` are the frames before this one, in any order, and negative if there were not so many.
 * Returns the usual frame time if the frame is a hitch, and else a negative number. Any thread.
 */
float fg_hitch_usual_ms(float frame_ms, const float earlier_ms[FG_HITCH_NEIGHBOURS]);

/* docs/hitches.md gives the rules. The numbers are part of the feed's format. */
enum fg_cause {
    FG_NO_HITCH,
    FG_CAUSE_UNKNOWN,
    FG_CAUSE_CPU,
    FG_CAUSE_WORKER,
    FG_CAUSE_PREEMPTED,
    FG_CAUSE_THROTTLED,
    FG_CAUSE_FAULTS,
    FG_CAUSE_IO,
    FG_CAUSE_SHADER,
    FG_CAUSE_GPU,
    FG_CAUSE_BLOCKED,
    FG_CAUSE_COUNT
};

struct fg_cause_words {
    const char *name;  /* in logs and JSON; empty for no hitch */
    const char *label; /* on screen */
    uint32_t colour;   /* 0xRRGGBB */
};

extern const struct fg_cause_words fg_cause_words[FG_CAUSE_COUNT];

/* Zeroed storage is a frame that is no hitch. */
struct fg_blame {
    uint32_t cause;                           /* enum fg_cause */
    float running_ms, waiting_ms, blocked_ms; /* they add up to the frame's time; negative if not known */
    char culprit[24]; /* a thread, a process or a throttle reason; empty if none. Foreign text, but printable */
};

struct fg_hitch {
    uint64_t frame;
    int64_t time_ns; /* of its end, since the process's first present */
    uint32_t stream;
    float frame_ms, usual_ms;
    uint32_t unused;
    struct fg_blame blame;
    char evidence[96]; /* in words */
};

enum { FG_CAUSE_TEXT_SIZE = 64 };

/* Such as "CPU taken by cc1". */
void fg_cause_describe(enum fg_cause cause, const char *culprit, char out[FG_CAUSE_TEXT_SIZE]);

/* Such as "61 ms: shader compile". The locale must be C. */
void fg_hitch_describe(const struct fg_hitch *hitch, char *out, size_t size);
