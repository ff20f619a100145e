/*
 * What the shim, the core and a renderer share. The shim owns the one fg_link, for the life of the process.
 * Its streams take stamps from the very first present, so nothing is lost while the core loads.
 */
#pragma once

#include "collector/cpu/set.h"
#include "collector/event.h"
#include "collector/settings/settings.h"
#include "collector/util.h"
#include "overlay/core/files.h"
#include "overlay/core/stream.h"

#include <sys/types.h>

/* The entry points carry the version, so that files from different releases refuse each other. */
#define FG_PASTE_(a, b) a##b
#define FG_PASTE(a, b) FG_PASTE_(a, b)
#define FG_QUOTE_(name) #name
#define FG_QUOTE(name) FG_QUOTE_(name)
#define FG_CORE_ENTRY FG_PASTE(frameglass_core_, FG_VERSION_WORD)
#define FG_GL_ENTRY FG_PASTE(frameglass_gl_, FG_VERSION_WORD)

enum fg_window_system { FG_GLX, FG_EGL };

struct fg_present {
    enum fg_window_system system;
    void *display;
    uintptr_t surface;
    int64_t ns;
    const void *seen_context; /* the one that this thread was last seen making current on the surface, or NULL */
    struct fg_rect drawn;     /* the renderer's answer: what it covered, from the bottom left; no width if nothing */
};

/* What a renderer needs of a stream, copied under its `busy`. */
struct fg_turn {
    struct fg_stream *stream;
    size_t place;      /* the stream's index */
    int64_t opened_ns; /* tells the place's surfaces apart */
    float frame_ms[FG_GRAPH_FRAMES];
};

struct fg_renderer {
    /* On a game's thread that holds the stream's `drawing`. */
    void (*draw)(const struct fg_turn *turn, struct fg_present *present);

    /* Any thread; never waits. */
    void (*forget_context)(const void *context);
};

struct fg_link {
    const struct fg_renderer *_Atomic renderer; /* NULL while nothing is to be drawn */
    _Atomic enum { FG_INERT, FG_RUNNING, FG_OFF } state;
    atomic_bool exiting;
    struct fg_streams streams;

    struct fg_event wake;         /* tells the collector to look at the streams and at flush_asked */
    struct fg_event loaded;       /* counts 1 once our thread has left the dynamic loader */
    _Atomic uint32_t flush_asked; /* at exit: the feed is to go and the log is to be written */
    struct fg_event flush_done;   /* counts the requests that were met */

    /* Queues one line for the game's stderr. Any thread; never blocks. */
    void (*notify)(const char *format, ...) FG_PRINTF(1, 2);

    pid_t notice_thread; /* ours, like those that the core starts */

    /* Copied when the process started; constant. */
    struct fg_cpu_set first_affinity;
    char program[64];
    char log_path[PATH_MAX]; /* empty for no log */
    char settings[FG_SET_SIZE];

    char folder[PATH_MAX]; /* where our libraries are; set before the core runs */
};

/* The core: runs the collector on the calling thread. Returns if it cannot start, or when no game thread is left. */
FG_EXPORT void FG_CORE_ENTRY(struct fg_link *link);

/* The GL renderer. Makes no GL call. */
FG_EXPORT const struct fg_renderer *FG_GL_ENTRY(struct fg_link *link);
