#include "monitor/statistics/figures.h"

#include "monitor/statistics/package.h"
#include "monitor/statistics/ranks.h"

#include <string.h>

const struct fg_statistic fg_statistics[FG_STAT_COUNT] = {
#define STATISTIC(id, name, unit, decimals, better, label, help)                                                       \
    {name, unit, label, help, decimals, FG_BETTER_##better},
#include "monitor/statistics/figures.def"
#undef STATISTIC
};

int fg_statistic_find(const char *name)
{
    for (int id = 0; id < FG_STAT_COUNT; id++)
        if (!strcmp(name, fg_statistics[id].name))
            return id;
    return -1;
}

struct fg_sensor_figures fg_sensor_figures_of(const struct fg_run_section *section, int series)
{
    const struct fg_run_tally *tally = series < 0 ? nullptr : &section->series[series];

    if (!tally || !(tally->weight > 0))
        return (struct fg_sensor_figures){NAN, NAN, NAN, 0};
    return (struct fg_sensor_figures){fg_run_mean(tally), tally->least, tally->most,
                                      100 * tally->weight / FG_MAX(section->end_s - section->start_s, tally->weight)};
}

/* A value that is not finite is missing for that reason. */
static void set_or_miss(struct fg_figures *figures, enum fg_statistic_id id, double value, const char *reason)
{
    figures->values[id] = isfinite(value) ? value : NAN;
    figures->missing[id] = isfinite(value) ? nullptr : reason;
}

static void set(struct fg_figures *figures, enum fg_statistic_id id, double value)
{
    set_or_miss(figures, id, value, "the frames took no time");
}

static void miss(struct fg_figures *figures, enum fg_statistic_id first, enum fg_statistic_id last, const char *reason)
{
    for (enum fg_statistic_id id = first; id <= last; id++)
        set_or_miss(figures, id, NAN, reason);
}

static void set_rate(struct fg_figures *figures, double frames, double duration_s)
{
    set(figures, FG_STAT_FRAMES, frames);
    set(figures, FG_STAT_DURATION_S, duration_s);
    set(figures, FG_STAT_AVG_FPS, frames / duration_s);
    set(figures, FG_STAT_MEAN_FRAME_MS, 1000 * duration_s / frames);
}

/*
 * The slowest 1 % of frames are those above the 99th percentile, filled up with frames as long as it. So the lows need
 * only what exceeds their percentile.
 */
static double low_fps(double percentile_ms, double excess_ms, size_t count, size_t one_in)
{
    const size_t slowest = (count + one_in - 1) / one_in;

    return 1000 / (percentile_ms + excess_ms / (double)slowest);
}

static void set_frames(struct fg_figures *figures, const float *frame_ms, size_t count)
{
    enum { P50, P95, P99, P99_9 };
    const size_t last = count - 1;
    const size_t ranks[FG_RANKS] = {last - count / 2, last - count / 20, last - count / 100, last - count / 1000};
    float at[FG_RANKS];
    double sum = 0;
    double squares = 0; /* about the median, which keeps their precision */
    double steps = 0;
    double over_p99 = 0;
    double over_p99_9 = 0;
    double most = 0;

    fg_select_ranks(frame_ms, count, ranks, at);
    for (size_t i = 0; i < count; i++) {
        const double ms = frame_ms[i];
        sum += ms;
        squares += (ms - at[P50]) * (ms - at[P50]);
        steps += fabs(ms - frame_ms[i - (i > 0)]);
        if (ms >= at[P99]) {
            over_p99 += ms - at[P99];
            over_p99_9 += FG_MAX(ms - at[P99_9], 0);
            most = FG_MAX(most, ms);
        }
    }
    const double offset = sum / (double)count - at[P50];
    set_rate(figures, (double)count, sum / 1000);
    for (unsigned i = P50; i <= P99_9; i++)
        set(figures, FG_STAT_P50_FRAME_MS + i, at[i]);
    set(figures, FG_STAT_LOW_1PCT_FPS, low_fps(at[P99], over_p99, count, 100));
    set(figures, FG_STAT_LOW_0_1PCT_FPS, low_fps(at[P99_9], over_p99_9, count, 1000));
    set(figures, FG_STAT_MAX_FRAME_MS, most);
    set(figures, FG_STAT_STDDEV_FRAME_MS, sqrt(FG_MAX(squares / (double)count - offset * offset, 0)));
    set_or_miss(figures, FG_STAT_FRAME_TO_FRAME_MS, last ? steps / (double)last : NAN, "there is only one frame");
}

static void set_from_summary(struct fg_figures *figures, struct fg_summary summary)
{
    if (!summary.frames)
        return;
    set_rate(figures, (double)summary.frames, summary.duration_s);
    set(figures, FG_STAT_LOW_1PCT_FPS, summary.low_1pct_fps);
    set(figures, FG_STAT_LOW_0_1PCT_FPS, summary.low_0_1pct_fps);
    set(figures, FG_STAT_P99_FRAME_MS, summary.p99_frame_ms);
    figures->from_summary = true;
    figures->is_estimate = false;
}

static void set_samples(struct fg_figures *figures, const struct fg_run *run, const struct fg_run_section *section)
{
    const double duration_s = section->end_s - section->start_s;
    double sum_ms = 0;

    if (run->has_numbers) {
        set_rate(figures, (double)(section->frame_count + section->unlogged_frames), duration_s);
    } else {
        for (size_t i = 0; i < section->frame_count; i++)
            sum_ms += run->frame_ms[section->first_frame + i];
        set_rate(figures, (double)section->frame_count, sum_ms / 1000);
        set(figures, FG_STAT_DURATION_S, duration_s);
        figures->is_estimate = true;
    }
    if (section == &run->whole)
        set_from_summary(figures, run->summary);
}

static void set_hitches(struct fg_figures *figures, const struct fg_run *run, const struct fg_run_section *section)
{
    const double median_ms = figures->values[FG_STAT_P50_FRAME_MS];
    double lost_ms = 0;

    for (size_t i = 0; i < section->hitch_count; i++) {
        const struct fg_run_hitch *hitch = &run->hitches[section->first_hitch + i];
        const double usual_ms = isnan(hitch->usual_ms) ? median_ms : hitch->usual_ms;
        const double extra_ms = run->kind == FG_PER_FRAME ? FG_MAX(hitch->frame_ms - usual_ms, 0) : NAN;
        figures->causes[hitch->blame.cause].hitches++;
        figures->causes[hitch->blame.cause].lost_ms += extra_ms;
        lost_ms += extra_ms;
    }
    set(figures, FG_STAT_HITCHES, (double)section->hitch_count);
    set(figures, FG_STAT_HITCHES_PER_MIN, 60 * (double)section->hitch_count / figures->values[FG_STAT_DURATION_S]);
    set_or_miss(figures, FG_STAT_HITCH_LOST_MS, lost_ms, figures->missing[FG_STAT_HITCH_LOST_MS]);
}

static void set_work(struct fg_figures *figures, const struct fg_run_section *section)
{
    static const enum fg_bound bounds[] = {FG_BOUND_CPU, FG_BOUND_GPU, FG_BOUND_LIMIT, FG_BOUND_DISPLAY};
    const double frames = (double)section->frame_count;
    double judged = 0;

    for (unsigned i = 0; i < FG_COUNT(bounds); i++) {
        set(figures, FG_STAT_BOUND_CPU_PCT + i, 100 * (double)section->bound_frames[bounds[i]] / frames);
        judged += (double)section->bound_frames[bounds[i]];
    }
    set(figures, FG_STAT_BOUND_UNKNOWN_PCT, 100 * (frames - judged) / frames);
    if (judged <= 0)
        miss(figures, FG_STAT_BOUND_CPU_PCT, FG_STAT_BOUND_UNKNOWN_PCT,
             "the log does not say what held the frame rate");
    set_or_miss(figures, FG_STAT_MEAN_CPU_MS, fg_run_mean(&section->columns[FG_COLUMN(FG_CPU_MS)]),
                "the log has no CPU times");
    set_or_miss(figures, FG_STAT_MEAN_GPU_MS, fg_run_mean(&section->columns[FG_COLUMN(FG_GPU_MS)]),
                "the log has no GPU times");
    set_or_miss(figures, FG_STAT_MEAN_GPU_SPAN_MS, fg_run_mean(&section->columns[FG_COLUMN(FG_GPU_SPAN_MS)]),
                "the log has no GPU spans");
}

static void set_energy_of(struct fg_figures *figures, enum fg_statistic_id id, struct fg_sensor_figures power)
{
    const bool is_cpu = id == FG_STAT_CPU_ENERGY_MJ;

    if (isnan(power.mean))
        miss(figures, id, id, is_cpu ? "the log has no CPU power" : "the log has no GPU power");
    else if (power.covered_pct < FG_LEAST_COVERED_PCT)
        miss(figures, id, id,
             is_cpu ? "CPU power is known for too little of the time"
                    : "GPU power is known for too little of the time");
    else
        set(figures, id, power.mean * figures->values[FG_STAT_MEAN_FRAME_MS]);
}

static void set_energy(struct fg_figures *figures, const struct fg_run *run, const struct fg_run_section *section)
{
    enum { CPU = FG_STAT_CPU_ENERGY_MJ, GPU = FG_STAT_GPU_ENERGY_MJ, BOTH = FG_STAT_ENERGY_MJ };
    const enum fg_package package = fg_package_of(run);

    set_energy_of(figures, FG_STAT_CPU_ENERGY_MJ,
                  fg_sensor_figures_of(section, fg_run_find_series(run, FG_CPU_POWER_W)));
    set_energy_of(figures, FG_STAT_GPU_ENERGY_MJ,
                  fg_sensor_figures_of(section, fg_run_find_series(run, FG_GPU_POWER_W)));
    const char *lacking = figures->missing[GPU] ? figures->missing[GPU] : figures->missing[CPU];
    const bool is_apu = package == FG_PACKAGE_APU;
    set_or_miss(figures, FG_STAT_ENERGY_MJ, figures->values[GPU] + (is_apu ? 0 : figures->values[CPU]), lacking);
    if (is_apu && !figures->missing[GPU])
        miss(figures, FG_STAT_GPU_ENERGY_MJ, FG_STAT_GPU_ENERGY_MJ, "an APU's GPU power includes its CPU");
    if (package == FG_PACKAGE_UNKNOWN && !figures->missing[BOTH])
        miss(figures, FG_STAT_ENERGY_MJ, FG_STAT_ENERGY_MJ, "the log does not tell whether GPU power includes the CPU");
}

struct fg_figures fg_figures_of(const struct fg_run *run, const struct fg_run_section *section)
{
    struct fg_figures figures = {};

    if (run->kind == FG_NO_FRAMES || !section->frame_count) {
        miss(&figures, 0, FG_STAT_COUNT - 1, "the log has no frames");
        set(&figures, FG_STAT_DURATION_S, section->end_s - section->start_s);
        return figures;
    }
    miss(&figures, 0, FG_STAT_COUNT - 1, "the log is sampled at intervals");
    if (run->kind == FG_PER_FRAME) {
        set_frames(&figures, run->frame_ms + section->first_frame, section->frame_count);
        set_work(&figures, section);
    } else {
        set_samples(&figures, run, section);
    }
    if (run->has_hitches)
        set_hitches(&figures, run, section);
    set_energy(&figures, run, section);
    return figures;
}
