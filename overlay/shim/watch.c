#include "overlay/shim/watch.h"

#include "collector/clock.h"
#include "overlay/shim/boot.h"
#include "overlay/shim/present.h"

#include <unistd.h>

/* A question about a shader that takes this long has waited for its build. */
#define LEAST_WAIT_NS (FG_MS / 4)

enum { GL_CURRENT_QUERY = 0x8865, GL_COMPLETION_STATUS = 0x91b1 };

static thread_local struct {
    uintptr_t inside; /* the stack address of the call in progress, as for a present */
    pid_t id;         /* 0 until it is needed */
} thread __attribute__((tls_model("initial-exec")));

/* On the handler's stack. */
struct call {
    bool is_the_games;
    struct fg_building building;
};

static bool enter(struct call *call)
{
    call->is_the_games = (uintptr_t)call >= thread.inside && !fg_present_encloses((uintptr_t)call);
    if (call->is_the_games)
        thread.inside = (uintptr_t)call;
    return call->is_the_games;
}

static void leave(const struct call *call)
{
    if (call->is_the_games)
        thread.inside = 0;
}

static void begin_build(struct call *call)
{
    if (!enter(call))
        return;
    const pid_t id = thread.id ? thread.id : gettid();

    if (fg_link.state != FG_INERT) /* until then, a forked child may turn out to be the game */
        thread.id = id;
    call->building = fg_build_begin(&fg_link.builds, id);
}

static void end_build(const struct call *call, bool is_wait)
{
    if (!call->is_the_games)
        return;
    fg_build_end(&fg_link.builds, &call->building, is_wait ? LEAST_WAIT_NS : 0);
    if (!is_wait)
        fg_link.streams.calls[FG_API_GL].builds++;
    leave(call);
}

void fg_watch_build(void (*real)(unsigned), unsigned object)
{
    struct call call;

    begin_build(&call);
    real(object);
    end_build(&call, false);
}

void fg_watch_include(void (*real)(unsigned, int, const void *, const int *), unsigned shader, int count,
                      const void *paths, const int *lengths)
{
    struct call call;

    begin_build(&call);
    real(shader, count, paths, lengths);
    end_build(&call, false);
}

unsigned fg_watch_program(unsigned (*real)(unsigned, int, const void *), unsigned stage, int count, const void *sources)
{
    struct call call;

    begin_build(&call);
    const unsigned program = real(stage, count, sources);
    end_build(&call, false);
    return program;
}

void fg_watch_binary(void (*real)(unsigned, unsigned, const void *, int), unsigned program, unsigned format,
                     const void *binary, int size)
{
    struct call call;

    begin_build(&call);
    real(program, format, binary, size);
    end_build(&call, false);
}

void fg_watch_assembly(void (*real)(unsigned, unsigned, int, const void *), unsigned target, unsigned format, int size,
                       const void *text)
{
    struct call call;

    begin_build(&call);
    real(target, format, size, text);
    end_build(&call, false);
}

void fg_watch_specialise(void (*real)(unsigned, const char *, unsigned, const void *, const void *), unsigned shader,
                         const char *entry, unsigned count, const void *indices, const void *values)
{
    struct call call;

    begin_build(&call);
    real(shader, entry, count, indices, values);
    end_build(&call, false);
}

void fg_watch_status(void (*real)(unsigned, unsigned, int *), unsigned object, unsigned name, int *value)
{
    struct call call = {};

    if (name != GL_COMPLETION_STATUS) /* the one that never waits, and is polled */
        begin_build(&call);
    real(object, name, value);
    end_build(&call, true);
}

void fg_watch_flush(void (*real)(void))
{
    struct call call;

    if (enter(&call))
        fg_link.streams.calls[FG_API_GL].submits++;
    real();
    leave(&call);
}

/* nullptr if there is nothing of ours to keep clear of. */
static const struct fg_guard *enter_guarded(struct call *call)
{
    return enter(call) ? fg_link.guard : nullptr;
}

static void make_way(unsigned target, int count, const unsigned *queries)
{
    struct call call;
    const struct fg_guard *guard = enter_guarded(&call);

    if (guard)
        guard->give_up_queries(target, count, queries);
    leave(&call);
}

void fg_watch_begin(void (*real)(unsigned, unsigned), unsigned target, unsigned query)
{
    make_way(target, 1, &query);
    real(target, query);
}

void fg_watch_begin_at(void (*real)(unsigned, unsigned, unsigned), unsigned target, unsigned index, unsigned query)
{
    make_way(target, 1, &query);
    real(target, index, query);
}

void fg_watch_end(void (*real)(unsigned), unsigned target)
{
    make_way(target, 0, nullptr);
    real(target);
}

void fg_watch_end_at(void (*real)(unsigned, unsigned), unsigned target, unsigned index)
{
    make_way(target, 0, nullptr);
    real(target, index);
}

void fg_watch_delete(void (*real)(int, const unsigned *), int count, const unsigned *queries)
{
    make_way(0, queries ? count : 0, queries);
    real(count, queries);
}

static void hide_ours(unsigned target, unsigned name, int *value)
{
    struct call call;

    if (name != GL_CURRENT_QUERY || !value || !*value)
        return;
    const struct fg_guard *guard = enter_guarded(&call);
    if (guard && guard->is_our_query(target, (unsigned)*value))
        *value = 0;
    leave(&call);
}

void fg_watch_current(void (*real)(unsigned, unsigned, int *), unsigned target, unsigned name, int *value)
{
    real(target, name, value);
    hide_ours(target, name, value);
}

void fg_watch_current_at(void (*real)(unsigned, unsigned, unsigned, int *), unsigned target, unsigned index,
                         unsigned name, int *value)
{
    real(target, index, name, value);
    hide_ours(target, name, value);
}

void fg_watch_monitor(void (*real)(unsigned), unsigned monitor)
{
    struct call call;
    const struct fg_guard *guard = enter_guarded(&call);

    if (call.is_the_games)
        fg_link.game_monitors = true;
    if (guard)
        guard->give_up_monitor();
    leave(&call);
    real(monitor);
}

/* A driver keeps the first error and drops those that follow, so ours, which came first, stands for any later one. */
unsigned fg_watch_error(unsigned (*real)(void))
{
    struct call call;
    const struct fg_guard *guard = enter_guarded(&call);
    const unsigned earlier = guard ? guard->take_error() : 0;
    const unsigned error = real();

    leave(&call);
    return earlier ? earlier : error;
}
