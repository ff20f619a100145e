/* The activity source: a process's storage I/O and page faults. */
#include "collector/clock.h"
#include "collector/counter.h"
#include "collector/gauge.h"
#include "collector/process/stat.h"
#include "collector/source.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>

enum { READ, WRITE, MINOR, MAJOR, COUNTS };

struct files {
    struct fg_gauge io, stat;
    uint64_t start_ticks; /* 0 until it is known */
};

struct state {
    struct files whole;
    struct fg_counter counters[COUNTS];
    struct {
        pid_t id;
        struct files files;
        struct fg_count counts[COUNTS];
    } ours[FG_OWN_THREAD_LIMIT];
    uint64_t our_sums[COUNTS]; /* of our threads, those that have ended too */
    uint64_t highest[COUNTS];
};

static void read_counts(struct files *files, const struct fg_scope *scope, const char *folder,
                        struct fg_count counts[COUNTS])
{
    char text[FG_STAT_SIZE];
    struct fg_stat stat = {};

    int length = fg_read_bytes(&files->io, scope, text, sizeof text, "%sio", folder);
    counts[READ] = counts[WRITE] = (struct fg_count){FG_MIN(length, 0), 0, 0};
    if (length >= 0 && !(fg_find_number(text, "read_bytes:", &counts[READ].count) &&
                         fg_find_number(text, "write_bytes:", &counts[WRITE].count)))
        counts[READ].error = counts[WRITE].error = -EBADMSG;

    length = fg_read_bytes(&files->stat, scope, text, sizeof text, "%sstat", folder);
    const int error = length >= 0 && !fg_stat_parse(text, &stat) ? -EBADMSG : FG_MIN(length, 0);
    counts[MINOR] = (struct fg_count){error, stat.minor_faults, 0};
    counts[MAJOR] = (struct fg_count){error, stat.major_faults, 0};
    if (!error && !files->start_ticks)
        files->start_ticks = stat.start_ticks;
    for (size_t kind = 0; kind < COUNTS && !error && stat.start_ticks != files->start_ticks; kind++)
        counts[kind].error = -ESRCH; /* another process has its id now */
}

static void close_files(struct files *files)
{
    fg_gauge_close(&files->io);
    fg_gauge_close(&files->stat);
    files->start_ticks = 0;
}

/* The log's writes are not the game's. */
static void add_our_threads(struct state *state, const struct fg_scope *scope)
{
    for (size_t i = 0; i < FG_OWN_THREAD_LIMIT && fg_own_thread(i); i++) {
        const bool is_new = state->ours[i].id != fg_own_thread(i);
        struct fg_count counts[COUNTS];
        char folder[48];

        if (is_new)
            close_files(&state->ours[i].files);
        state->ours[i].id = fg_own_thread(i);
        fg_format(folder, sizeof folder, "/proc/self/task/%d/", (int)state->ours[i].id);
        read_counts(&state->ours[i].files, scope, folder, counts);
        for (size_t kind = 0; kind < COUNTS; kind++) {
            struct fg_count *last = &state->ours[i].counts[kind];
            last->count = is_new ? 0 : last->count;
            if (!counts[kind].error && counts[kind].count >= last->count) {
                state->our_sums[kind] += counts[kind].count - last->count;
                *last = counts[kind];
            }
        }
    }
}

static void read_activity(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    static const struct fg_counter_kind io = {"the process's io file", 1.0 / (1 << 20), 1e6, false, 0};
    static const struct fg_counter_kind faults = {"the process's stat file", 1, 1e10, false, 0};
    struct state *state = opaque;
    struct fg_count counts[COUNTS];
    char folder[48];

    if (scope->inside_game)
        add_our_threads(state, scope);
    fg_process_path(scope, "", folder, sizeof folder);
    read_counts(&state->whole, scope, folder, counts);
    for (size_t kind = 0; kind < COUNTS; kind++) {
        /* What ours did between the two reads is taken off only at the next sample, which must not step back. */
        if (scope->inside_game && !counts[kind].error && counts[kind].count >= state->our_sums[kind])
            counts[kind].count = state->highest[kind] =
                FG_MAX(state->highest[kind], counts[kind].count - state->our_sums[kind]);
        fg_counter_rate(&state->counters[kind], kind < MINOR ? &io : &faults, scope, counts[kind],
                        &values[FG_GAME_READ_MIB_PER_S + kind]);
    }
}

static void finish_activity(void *opaque)
{
    struct state *state = opaque;

    close_files(&state->whole);
    for (size_t i = 0; i < FG_OWN_THREAD_LIMIT; i++)
        close_files(&state->ours[i].files);
}

const struct fg_source fg_activity_source = {sizeof(struct state), FG_SECOND, nullptr,
                                             read_activity,        nullptr,   finish_activity};
