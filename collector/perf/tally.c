#include "collector/perf/tally.h"

#include "collector/perf/bits.h"

/* How long the groups of each core PMU ran. */
struct runs {
    double longest[FG_PMU_LIMIT], others[FG_PMU_LIMIT];
    double all_longest, all_others;
};

static bool is_of_core(const struct fg_perf_program *program, unsigned pmu)
{
    return program->pmus.items[pmu].kind == FG_PMU_CORE;
}

static struct runs runs_of(const struct fg_perf_program *program, const struct fg_perf_bundle *bundle)
{
    struct runs runs = {};

    for (unsigned i = 0; i < bundle->group_count; i++) {
        const unsigned pmu = program->groups[i].pmu;
        const double ns = is_of_core(program, pmu) ? (double)bundle->times[i].running_ns.gain : 0;
        runs.others[pmu] += FG_MIN(ns, runs.longest[pmu]);
        runs.longest[pmu] = FG_MAX(ns, runs.longest[pmu]);
    }
    for (unsigned pmu = 0; pmu < program->pmus.count; pmu++) {
        runs.all_longest += runs.longest[pmu];
        runs.all_others += runs.others[pmu];
    }
    return runs;
}

/*
 * The share of a thread's time that it spent on a PMU's cores. That is at least what one group ran there. The rest went
 * to groups taking turns: to ours as far as they ran, and otherwise to other programs', which slow each kind alike.
 */
static double share_on(const struct fg_perf_program *program, const struct fg_perf_bundle *bundle,
                       const struct runs *runs, unsigned pmu)
{
    if (!is_of_core(program, pmu) || program->pmus.core_count == 1 || bundle->target.cpu >= 0)
        return 1;
    if (runs->all_longest <= 0)
        return 1.0 / program->pmus.core_count;
    const double rest = FG_MAX((double)fg_perf_bundle_enabled_ns(bundle) - runs->all_longest, 0);
    const double turns = FG_MIN(rest, runs->all_others);
    return (runs->longest[pmu] + (turns > 0 ? turns * runs->others[pmu] / runs->all_others : 0)) /
           (runs->all_longest + turns);
}

static double gain_of(const struct fg_perf_bundle *bundle, const struct fg_perf_group *group, int event)
{
    if (event == FG_PERF_NONE)
        return 0;
    return (double)bundle->counts[group->first + __builtin_popcountll(group->events & (FG_BIT(event) - 1))].gain;
}

static void add_figure(struct fg_perf_sum *sum, const struct fg_perf_program *program,
                       const struct fg_perf_bundle *bundle, const struct runs *runs,
                       const struct fg_perf_figure *figure)
{
    double enabled_ns = (double)fg_perf_bundle_enabled_ns(bundle);

    for (unsigned pmu = 0; pmu < program->pmus.count; pmu++) {
        if (figure->groups[pmu] == FG_PERF_NONE)
            continue;
        const struct fg_perf_group *group = &program->groups[figure->groups[pmu]];
        const struct fg_perf_times *times = &bundle->times[figure->groups[pmu]];
        const double running_ns = (double)times->running_ns.gain;
        const double due_ns = FG_MAX((double)times->enabled_ns.gain * share_on(program, bundle, runs, pmu), running_ns);
        if (bundle->fds[group->first] >= 0 || !is_of_core(program, pmu))
            enabled_ns = (double)times->enabled_ns.gain;
        sum->due_ns += due_ns;
        if (running_ns <= 0)
            continue;
        sum->top += gain_of(bundle, group, figure->top) * due_ns / running_ns;
        sum->bottom += gain_of(bundle, group, figure->bottom) * due_ns / running_ns;
        sum->known_ns += due_ns;
        sum->running_ns += running_ns;
    }
    sum->enabled_ns += enabled_ns;
}

void fg_perf_tally_add(struct fg_perf_tally *tally, const struct fg_perf_program *program,
                       const struct fg_perf_bundle *bundle)
{
    if (!fg_perf_bundle_enabled_ns(bundle))
        return;
    const struct runs runs = runs_of(program, bundle);
    tally->enabled_ns += (double)fg_perf_bundle_enabled_ns(bundle);
    for (unsigned i = 0; i < program->figure_count; i++)
        add_figure(&tally->sums[i], program, bundle, &runs, &program->figures[i]);
}

struct fg_value fg_perf_tally_value(const struct fg_perf_tally *tally, const struct fg_perf_program *program,
                                    unsigned figure)
{
    static const double units[FG_DEFAULT_FIGURES] = {
        [FG_FIGURE_IPC] = 1,       [FG_FIGURE_CLOCK] = 1000,   [FG_FIGURE_CACHE] = 1000,
        [FG_FIGURE_BRANCH] = 1000, [FG_FIGURE_FRONTEND] = 100, [FG_FIGURE_BACKEND] = 100,
    };
    const struct fg_perf_sum *sum = &tally->sums[figure];
    const bool is_named = figure >= FG_DEFAULT_FIGURES;
    const double bottom = figure == FG_FIGURE_CLOCK ? sum->known_ns : sum->bottom;
    struct fg_value value = program->figures[figure].why;

    if (!fg_value_ok(&value))
        return value;
    if (sum->enabled_ns <= 0 && is_named)
        fg_value_set(&value, 0);
    else if (sum->enabled_ns <= 0)
        fg_value_miss(&value, FG_STALE, "nothing ran since the last sample");
    else if (sum->due_ns <= 0)
        fg_value_miss(&value, FG_STALE, "nothing ran on the kind of core that has this event");
    else if (sum->known_ns <= 0)
        fg_value_miss(&value, FG_STALE, FG_REASON_NO_TURN);
    else if (is_named)
        fg_value_set(&value, sum->top * sum->due_ns / sum->known_ns);
    else if (bottom <= 0 || (sum->top <= 0 && figure <= FG_FIGURE_CLOCK))
        fg_value_miss(&value, FG_STALE, "the counters of cycles and instructions stood still");
    else
        fg_value_set(&value, units[figure] * sum->top / bottom);
    return value;
}

double fg_perf_tally_counted_pct(const struct fg_perf_tally *tally, unsigned figure)
{
    const struct fg_perf_sum *sum = &tally->sums[figure];

    return sum->running_ns < sum->enabled_ns ? 100 * sum->running_ns / sum->enabled_ns : 100;
}

double fg_perf_tally_least_pct(const struct fg_perf_tally *tally, const struct fg_perf_program *program, unsigned first,
                               unsigned end)
{
    double least = -1;

    for (unsigned i = first; i < end; i++) {
        const double pct = fg_perf_tally_counted_pct(tally, i);
        if (fg_perf_tally_value(tally, program, i).status == FG_OK && (least < 0 || pct < least))
            least = pct;
    }
    return least;
}

/* It waited while another group had its PMU, and while none had any. */
void fg_perf_note_waits(struct fg_perf_program *program, const struct fg_perf_bundle *bundle)
{
    const struct runs runs = runs_of(program, bundle);

    for (unsigned i = 0; i < bundle->group_count; i++) {
        struct fg_perf_group *group = &program->groups[i];
        const double enabled_ns = (double)bundle->times[i].enabled_ns.gain;
        const double waited_ns = FG_MAX(runs.longest[group->pmu], enabled_ns - runs.all_longest - runs.all_others);
        if (bundle->times[i].running_ns.gain)
            group->waited_us = 0;
        else
            group->waited_us = (uint32_t)FG_MIN(group->waited_us + waited_ns / 1000, UINT32_MAX);
    }
}
