/* `record` of the system or of a process: a row at each tick, with what was newly read for it. */
#include "collector/clock.h"
#include "collector/sampler.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/record/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEFAULT_INTERVAL_NS FG_SECOND
#define FIRST_PATIENCE_NS (500 * FG_MS)

/* Those that are exact over any span. The kernel moves the others at its ticks, or they are slow to read. */
#define EXACT_SOURCES                                                                                                  \
    (FG_SOURCE_BIT(MEMORY) | FG_SOURCE_BIT(DISK) | FG_SOURCE_BIT(NETWORK) | FG_SOURCE_BIT(ACTIVITY) |                  \
     FG_SOURCE_BIT(CPU_PERF) | FG_SOURCE_BIT(GAME_PERF))

struct recording {
    struct fg_source sources[FG_SAMPLED_SOURCE_COUNT];
    const struct fg_source *table[FG_SAMPLED_SOURCE_COUNT];
    struct fg_sampler *sampler;
    struct fg_wish wish;
    struct fg_record_output output;
    int64_t interval_ns, duration_ns;
    int pid_fd;
    struct fg_snapshot snapshot;
};

/* The sources that have reported a reading since the last row. */
static uint32_t newly_read;

static void report(enum fg_source_id source, void *state, struct fg_snapshot *snapshot)
{
    newly_read |= UINT32_C(1) << source;
    if (fg_sources[source]->report)
        fg_sources[source]->report(state, snapshot);
}

#define SOURCE(id, name, ...)                                                                                          \
    static void report_##name(void *state, struct fg_snapshot *snapshot)                                               \
    {                                                                                                                  \
        report(FG_SOURCE_##id, state, snapshot);                                                                       \
    }
#include "collector/sources.def"
#undef SOURCE

/* Has each source read at every Nth tick. The sampler takes one as due after 3/4 of its period. */
static void fit_sources(struct recording *recording)
{
    static void (*const reports[])(void *, struct fg_snapshot *) = {
#define SOURCE(id, name, ...) report_##name,
#include "collector/sources.def"
#undef SOURCE
    };
    const int64_t interval_ns = recording->interval_ns;

    for (int id = 0; id < FG_SAMPLED_SOURCE_COUNT; id++) {
        struct fg_source *source = &recording->sources[id];
        *source = *fg_sources[id];
        const int64_t least_ns = EXACT_SOURCES >> id & 1 ? 1 : FG_CLAMP(source->period_ns, 1, FG_SECOND);
        const int64_t ticks = (least_ns + interval_ns - 1) / interval_ns;
        if (id != FG_SOURCE_GPU_LIST)
            source->period_ns = ((ticks - 1) * interval_ns + interval_ns / 3) * 4 / 3;
        source->report = reports[id];
        recording->table[id] = source;
    }
}

static bool choose_columns(const struct fg_record_options *options, struct fg_columns *columns)
{
    columns->names[FG_NAMED_CPU] = options->events;
    if (options->metrics && !fg_record_choose(options, columns))
        return false;
    if (!options->metrics) {
        struct fg_columns all = {};
        fg_columns_add_sources(&all, FG_LOG_SOURCES);
        for (unsigned i = 0; i < all.count; i++)
            if (options->pid || !fg_metric_is_of_game(all.readings[i]))
                fg_columns_add(columns, all.readings[i]);
    }
    fg_columns_add_named(columns);
    return true;
}

/* What is costly or can disturb is read only when it is asked for by name. */
static struct fg_wish wish_for(const struct fg_record_options *options, const struct fg_columns *columns)
{
    struct fg_wish wish = {.sources = fg_columns_sources(columns), .events = options->events};

    if (options->metrics)
        wish.cpu_counters =
            wish.sources & (FG_SOURCE_BIT(CPU_PERF) | FG_SOURCE_BIT(GAME_PERF)) ? FG_COUNTERS_ON : FG_COUNTERS_OFF;
    for (unsigned i = 0; i < columns->count && options->metrics; i++) {
        const unsigned id = columns->readings[i];
        wish.gpu_counters |= fg_reading_is_gpu_counter(id);
        wish.may_disturb |= id >= FG_GAME_GPU_LOAD_PCT && id <= FG_GAME_VRAM_MIB;
    }
    if (*options->events)
        wish.sources |= options->pid ? FG_SOURCE_BIT(GAME_PERF) : FG_SOURCE_BIT(CPU_PERF);
    return wish;
}

static void add_row(struct recording *recording, int64_t time_ns)
{
    struct fg_readings readings;

    newly_read = FG_SOURCE_BIT(OWN);
    fg_sampler_sample(recording->sampler, &recording->snapshot, &recording->wish,
                      FG_MIN(recording->interval_ns / 2, FIRST_PATIENCE_NS));
    fg_readings_take(&readings, &recording->snapshot, newly_read);
    for (unsigned source = 0; source < FG_SAMPLED_SOURCE_COUNT; source++)
        if (!(newly_read >> source & 1))
            readings.units[FG_OWN_CPU_US + source] = FG_NO_READING;
    fg_log_set_sample(recording->output.log, &readings);
    fg_log_add(recording->output.log, &(struct fg_frame){.time_ns = time_ns});
}

static void record(struct recording *recording)
{
    const int64_t interval_ns = recording->interval_ns;
    const int64_t last = recording->duration_ns ? recording->duration_ns / interval_ns : INT64_MAX;

    fg_sampler_sample(recording->sampler, &recording->snapshot, &recording->wish, FIRST_PATIENCE_NS);
    const int64_t start_ns = fg_now();
    for (int64_t tick = 1; tick <= last;) {
        if (!fg_record_wait(&recording->output, recording->pid_fd, start_ns + tick * interval_ns))
            return;
        const int64_t time_ns = fg_now() - start_ns;
        const int64_t nearest = (time_ns + interval_ns / 2) / interval_ns;
        if (nearest == tick) {
            add_row(recording, time_ns);
            tick++;
        } else {
            fg_log_lose(recording->output.log, (uint64_t)(FG_MIN(nearest - 1, last) - tick + 1),
                        "record got no CPU in time, and skipped their ticks");
            tick = nearest;
        }
    }
}

static void read_program(pid_t pid, char *out, size_t size)
{
    struct fg_file file = {};

    fg_find_text(fg_file_read(&file, &(struct fg_scope){}, "/proc/%d/comm", (int)pid) ? "" : file.text, "", out, size);
    fg_file_finish(&file);
}

static int open_and_record(struct recording *recording, const struct fg_record_options *options,
                           const struct fg_columns *columns)
{
    char program[64];

    recording->pid_fd = options->pid ? (int)syscall(SYS_pidfd_open, options->pid, 0) : -1;
    if (options->pid && recording->pid_fd < 0)
        return fg_fail("process %d: %s", (int)options->pid,
                       errno == EINVAL || errno == ENOENT ? "that is a thread's id" : strerror(errno));
    read_program(options->pid, program, sizeof program);
    const struct fg_log_subject subject = {options->pid ? program : nullptr, options->pid, nullptr};
    int status = FG_EXIT_FAILURE;
    if (fg_record_open(&recording->output, options, columns, subject)) {
        record(recording);
        status = fg_record_close(&recording->output);
    }
    if (recording->pid_fd >= 0)
        close(recording->pid_fd);
    return status;
}

int fg_record_samples(const struct fg_record_options *options)
{
    const int64_t interval_ns = options->interval_ns ? options->interval_ns : DEFAULT_INTERVAL_NS;
    struct fg_columns columns = {};

    if (options->duration_ns && options->duration_ns < interval_ns)
        return fg_misuse("--duration is shorter than the interval of %g s", (double)interval_ns / FG_SECOND);
    if (!choose_columns(options, &columns))
        return FG_EXIT_USAGE;
    struct recording *recording = calloc(1, sizeof *recording);
    if (!recording)
        return fg_fail("out of memory");
    recording->interval_ns = interval_ns;
    recording->duration_ns = options->duration_ns;
    recording->wish = wish_for(options, &columns);
    fit_sources(recording);
    recording->sampler = fg_sampler_create(&(struct fg_scope){.pid = options->pid}, recording->table);
    const int status = recording->sampler ? open_and_record(recording, options, &columns) : fg_fail("out of memory");
    fg_sampler_destroy(recording->sampler);
    free(recording);
    return status;
}
