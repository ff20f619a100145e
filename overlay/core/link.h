/*
 * What the shim, the core and the renderers share. The shim owns the one fg_link, for the life of the process.
 * Its streams take stamps from the very first present, so nothing is lost while the core loads.
 */
#pragma once

#include "collector/cpu/set.h"
#include "collector/event.h"
#include "collector/libraries.h"
#include "collector/settings/load.h"
#include "collector/util.h"
#include "overlay/core/builds.h"
#include "overlay/core/stream.h"
#include "overlay/input/windows.h"

#include <sys/types.h>

/* The entry points carry the version, so that files from different releases refuse each other. */
#define FG_PASTE_(a, b) a##b
#define FG_PASTE(a, b) FG_PASTE_(a, b)
#define FG_QUOTE_(name) #name
#define FG_QUOTE(name) FG_QUOTE_(name)
#define FG_SHIM_ENTRY FG_PASTE(frameglass_shim_, FG_VERSION_WORD)
#define FG_CORE_ENTRY FG_PASTE(frameglass_core_, FG_VERSION_WORD)
#define FG_GL_ENTRY FG_PASTE(frameglass_gl_, FG_VERSION_WORD)

enum fg_window_system { FG_GLX, FG_EGL };

enum { FG_GPU_TIME_LIMIT = 8 };

/* The GPU times of earlier frames that a present has found ready. */
struct fg_gpu_times {
    unsigned count;
    struct fg_stamp stamps[FG_GPU_TIME_LIMIT];
};

#define FG_REASON_TIMING_OFF "the setting gpu_timing is off"

/* A GL swap. The hook sets the first three; the rest need not be zeroed. */
struct fg_present {
    enum fg_window_system system;
    void *display;
    uintptr_t surface;
    int64_t ns;
    bool may_be_limited;
    const void *seen_context; /* the one that this thread was last seen making current on the surface, or nullptr */
    bool flushes;             /* the limiter will have the context flushed before it waits */

    /* The renderer's answers. */
    bool can_flush;
    struct fg_rect drawn;            /* what it covered, from the bottom left; no width if nothing */
    const void *timed_context;       /* if not nullptr, after_swap is to be called */
    struct fg_gl_counters *counters; /* the context's, if they have seen this swap; the same */
    bool counted;                    /* this frame's pipeline statistics are to follow */
    bool timed;                      /* this frame's GPU time is to follow */
    struct fg_gpu_times gpu_times;
};

/* What a renderer needs of a stream, copied under its `busy`. */
struct fg_turn {
    struct fg_stream *stream;
    size_t place;      /* the stream's index */
    int64_t opened_ns; /* tells the place's surfaces apart */
    uint32_t frame;    /* the number that this frame will get */
    float frame_ms[FG_GRAPH_FRAMES];
};

/* A present that has succeeded. */
struct fg_counted {
    struct fg_stream *stream;
    size_t place;
    struct fg_frame_id id;
    bool undescribed; /* fg_frame_describe is to be called */
};

struct fg_renderer {
    /* These two run on a game's thread that holds the stream's `drawing`. */
    void (*before_swap)(const struct fg_turn *turn, struct fg_present *present);
    void (*after_swap)(const struct fg_counted *counted, const struct fg_present *present, int64_t returned_ns);

    /* On the thread of a swap whose answer was `can_flush`. */
    void (*flush)(void);

    /* Any thread; never waits. A context that is not `new` is being destroyed, and lives on while it is current. */
    void (*forget_context)(const void *context, bool is_new);
};

/* Keeps the renderer's counters out of the game's way. Called within the game's GL calls, for its current context. */
struct fg_guard {
    /* The game is about to use this query target, if it is not 0, and these names. */
    void (*give_up_queries)(unsigned target, int count, const unsigned *names);
    bool (*is_our_query)(unsigned target, unsigned name);
    void (*give_up_monitor)(void);

    /* An error of the game's that we had to take from the driver, or 0. */
    unsigned (*take_error)(void);
};

struct fg_link {
    const struct fg_renderer *_Atomic renderer; /* for GL; nullptr until it is loaded */
    atomic_bool shows_hud;                      /* pictures will come */
    _Atomic enum { FG_INERT, FG_RUNNING, FG_OFF } state;
    atomic_bool exiting;
    struct fg_streams streams;
    struct fg_windows windows;

    const struct fg_guard *_Atomic guard; /* the GL renderer's; it stays when we go off, as its queries do */
    atomic_bool unguarded;                /* the game has a GL function that we could not stand in front of */
    atomic_bool game_monitors;            /* it has begun a performance monitor of its own */
    _Atomic uint32_t uncounted_swaps;     /* those that no context's counters have seen, while any are on */

    struct fg_event wake;         /* tells the collector to look at the streams and at flush_asked */
    struct fg_event alarm;        /* tells the lookout that a hitch has ended */
    atomic_bool swapping;         /* a GL swap has begun */
    atomic_bool gl_wanted;        /* one has been counted, so the GL renderer is to be loaded */
    struct fg_event loaded;       /* counts 1 once the core is out of the dynamic loader, and 2 once that renderer is */
    _Atomic uint32_t flush_asked; /* at exit: the feed is to go and the log is to be written */
    struct fg_event flush_done;   /* counts the requests that were met */

    /* Queues one line for the game's stderr. Any thread; never blocks. */
    void (*notify)(const char *format, ...) FG_PRINTF(1, 2);

    /* Has a thread of ours that shares the game's descriptors call a function. One call at a time; never blocks. */
    void (*call_with_descriptors)(void (*function)(void));

    /* Any game thread. Whether this process may have the overlay; if not, the state is FG_OFF from now on. */
    bool (*admit)(void);

    /* Any game thread, while the state is FG_INERT. Returns at once, with the state FG_RUNNING or FG_OFF. */
    void (*boot)(void);

    /* The calling thread presents with Vulkan. If it is inside a GL swap, that swap is then no frame of its own. */
    void (*claim_swap)(void);

    /* The entry of the first copy of the Vulkan layer that was loaded, which serves for every other. */
    void *_Atomic first_layer;

    pid_t notice_thread; /* ours, like those that the core starts */

    /* Copied when the process started; constant. */
    struct fg_cpu_set first_affinity;
    char program[64]; /* until `admit`, which knows Wine's name for it */
    bool times_gpu;   /* from `admit` on */

    /* From `admit` on; constant. */
    const struct fg_settings *first_settings;
    struct fg_settings_record first_record;
    const char *first_problem; /* what was left out of them, or empty */

    /* Copied when the process started; constant. */
    struct fg_surroundings surroundings;
    char log_path[PATH_MAX]; /* empty for no log */

    char folder[PATH_MAX]; /* where our libraries are; set before the core runs */

    struct fg_builds builds; /* last, since its pages stay untouched until they are needed */
};

/* The shim's link, for the Vulkan layer. */
FG_EXPORT struct fg_link *FG_SHIM_ENTRY(void);

/* The core: runs the collector on the calling thread. Returns if it cannot start, or when no game thread is left. */
FG_EXPORT void FG_CORE_ENTRY(struct fg_link *link);

/* The GL renderer. Makes no GL call. */
FG_EXPORT const struct fg_renderer *FG_GL_ENTRY(struct fg_link *link);
