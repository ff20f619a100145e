/* The process source: one process's CPU time and resident memory. */
#include "collector/borrowed.h"
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <unistd.h>

enum { ADDRESSABLE_PAGE_BITS = 48 };

struct reading {
    int error;
    int64_t at_ns, cpu_ns;
};

struct state {
    struct fg_file statm;
    char statm_path[64];
    uint64_t resident_pages;
    bool captured;
    struct reading old, new;
};

static int read_resident(struct state *state, const struct fg_scope *scope)
{
    uint64_t virtual_pages;

    /* /proc/self is the main thread's, and shows no memory if that thread ends before the others. */
    if (scope->inside_game)
        fg_format(state->statm_path, sizeof state->statm_path, "/proc/thread-self/statm");
    else
        fg_process_path(scope, "statm", state->statm_path, sizeof state->statm_path);
    int error = fg_file_reread(&state->statm, scope, state->statm_path);
    if (error)
        return error;
    const char *cursor = state->statm.text;
    if (!fg_scan_u64(&cursor, &virtual_pages) || !fg_scan_u64(&cursor, &state->resident_pages) || *cursor != ' ' ||
        state->resident_pages > virtual_pages || virtual_pages >> ADDRESSABLE_PAGE_BITS)
        return -EBADMSG;
    return virtual_pages ? 0 : -ENODATA;
}

/* The process's clock counts ns and keeps the time of threads that have ended. */
static struct reading read_cpu_time(const struct fg_scope *scope)
{
    clockid_t clock;

    int error = clock_getcpuclockid(scope->pid, &clock);
    if (error)
        return (struct reading){.error = -error};
    /* Reading a thread's clock brings the process's up to date, so ours come first. */
    int64_t ours_ns = scope->inside_game ? fg_own_cpu_ns() : 0;
    int64_t cpu_ns = fg_clock_ns(clock);
    return (struct reading){.error = cpu_ns < 0 ? -ESRCH : 0, .at_ns = fg_now(), .cpu_ns = cpu_ns - ours_ns};
}

static void report_cpu_time(const struct state *state, struct fg_value *value)
{
    const struct reading *old = &state->old;
    const struct reading *new = &state->new;

    if (state->captured)
        fg_value_miss(value, FG_UNSUPPORTED, "a captured tree has no running process");
    else if (new->error)
        fg_value_fail(value, "the process's CPU clock", new->error);
    else if (!old->at_ns || old->error)
        fg_value_miss(value, FG_STALE, FG_REASON_FIRST_SAMPLE);
    else
        fg_value_set(value, 100.0 * (double)FG_MAX(new->cpu_ns - old->cpu_ns, 0) / (double)(new->at_ns - old->at_ns));
}

/* fg_derive adds the shares of the machine. */
static void read_process(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    const int error = read_resident(state, scope);

    if (error == -ESRCH) { /* the open file tells that the process is gone even if its pid is in use again */
        fg_source_set_all(values, FG_SOURCE_PROCESS, (struct fg_value){0, FG_STALE, "the process has ended"});
        return;
    }
    if (error)
        fg_value_fail(&values[FG_GAME_RAM_MIB], state->statm_path, error);
    else
        fg_value_set(&values[FG_GAME_RAM_MIB], (double)state->resident_pages * getpagesize() / (1 << 20));

    state->captured = scope->root != nullptr;
    state->old = state->new;
    if (!state->captured)
        state->new = read_cpu_time(scope);
    report_cpu_time(state, &values[FG_GAME_CPU_PCT]);
}

static void finish_process(void *opaque)
{
    struct state *state = opaque;
    fg_file_finish(&state->statm);
}

const struct fg_source fg_process_source = {sizeof(struct state), 100 * FG_MS, nullptr,
                                            read_process,         nullptr,     finish_process};
