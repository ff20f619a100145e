/* Covers the machine, with a bundle on each online CPU or, past the budget, on an even choice of them. */
#include "collector/clock.h"
#include "collector/cpu/usable.h"
#include "collector/perf/bits.h"
#include "collector/perf/cover.h"
#include "collector/text.h"

#include <errno.h>
#include <unistd.h>

enum { BUDGET_SIXTEENTHS = 3, DESCRIPTOR_LIMIT = 4096 };

static int read_online(const struct fg_scope *scope, struct fg_cpu_set *online, uint64_t *digest)
{
    const int error = fg_cpus_read(scope, FG_CPU_FOLDER "/online", online);

    *digest = 0;
    FG_EACH_CPU (id, online)
        *digest = *digest * 8209 + id + 1;
    return error;
}

/* Each PMU's CPUs. */
struct places {
    struct fg_cpu_set cpus[FG_PMU_LIMIT];
    uint64_t everywhere;
};

/* The PMUs that count on a CPU, and the descriptors that they take. */
static uint64_t pmus_on(const struct fg_perf_program *program, const struct places *places, unsigned cpu,
                        unsigned *cost)
{
    uint64_t pmus = places->everywhere;

    for (unsigned pmu = 0; pmu < program->pmus.count; pmu++)
        pmus |= (uint64_t)fg_cpu_set_has(&places->cpus[pmu], cpu) << pmu;
    *cost = 0;
    for (const struct fg_perf_group *group = program->groups; group < program->groups + program->group_count; group++)
        *cost += pmus >> group->pmu & 1 ? (unsigned)__builtin_popcountll(group->events) : 0;
    return pmus;
}

static int open_machine(struct fg_perf_cover *cover, const struct fg_perf_program *program,
                        const struct fg_scope *scope)
{
    struct fg_cpu_set online;
    struct places places = {};
    uint64_t whole_cost = 0;
    uint64_t passed_cost = 0;
    unsigned cost;

    int error = read_online(scope, &online, &cover->cpu_ids);
    if (!error)
        error = fg_perf_cover_reserve(cover, fg_cpu_set_count(&online), BUDGET_SIXTEENTHS, DESCRIPTOR_LIMIT);
    if (error)
        return error;
    for (unsigned pmu = 0; pmu < program->pmus.count; pmu++)
        places.everywhere |= (uint64_t)!fg_pmu_read_cpus(&program->pmus.items[pmu], scope, &places.cpus[pmu]) << pmu;
    cover->cpu_count = 0;
    FG_EACH_CPU (id, &online) {
        pmus_on(program, &places, id, &cost);
        whole_cost += cost;
        cover->cpu_count += cost > 0;
    }
    error = -EMFILE;
    FG_EACH_CPU (id, &online) {
        const uint64_t pmus = pmus_on(program, &places, id, &cost);
        passed_cost += cost;
        if (cost && (cover->held + cost) * whole_cost <= passed_cost * cover->budget)
            error = fg_perf_cover_add(cover, program, (struct fg_perf_target){-1, (int)id, false}, pmus);
    }
    cover->is_whole = cover->count == cover->cpu_count;
    return cover->count ? 0 : error;
}

/* Of all CPUs, waiting for I/O or not; negative if not known. */
static int64_t read_idle_ns(struct fg_perf_cover *cover, const struct fg_scope *scope)
{
    enum { IDLE = 3, IO_WAIT, COLUMNS };
    const char *cursor =
        fg_file_reread(&cover->stat, scope, "/proc/stat") ? nullptr : fg_find_line(cover->stat.text, "cpu ");
    uint64_t ticks[COLUMNS];

    for (int i = 0; i < COLUMNS; i++)
        if (!cursor || !fg_scan_u64(&cursor, &ticks[i]) || ticks[i] >> 38)
            return -1;
    return (int64_t)(ticks[IDLE] + ticks[IO_WAIT]) * (FG_SECOND / sysconf(_SC_CLK_TCK));
}

static int measure_machine(struct fg_perf_cover *cover, const struct fg_perf_program *program,
                           const struct fg_scope *scope, double enabled_ns, struct fg_perf_span *span)
{
    const bool has_clock = cover->is_whole && fg_value_ok(&program->figures[FG_FIGURE_CLOCK].why);
    const int64_t idle_ns = has_clock ? read_idle_ns(cover, scope) : -1;
    struct fg_cpu_set online;
    uint64_t ids;

    const int error = read_online(scope, &online, &ids);
    *span = (struct fg_perf_span){enabled_ns * (cover->cpu_count - cover->count) / cover->count, -1, true,
                                  ids != cover->cpu_ids};
    if (idle_ns >= 0 && cover->cpu_ns >= 0)
        span->cycling_ns = FG_MAX(enabled_ns - (double)(idle_ns - cover->cpu_ns), 0);
    cover->cpu_ns = idle_ns;
    return !error && span->is_outdated ? -ENXIO : error;
}

const struct fg_perf_subject fg_perf_machine = {open_machine, measure_machine};
