#include "monitor/compare/disturbance.h"

const struct fg_disturbance_rule fg_disturbance_rules[FG_DISTURBANCE_COUNT] = {
    [FG_DISTURBED_BY_LOAD] = {"other_load", "other processes kept ", " CPUs busy", 1, 0.5},
    [FG_DISTURBED_BY_STEAL] = {"steal", "the hypervisor took ", "% of the CPUs' time", 0, 2},
    [FG_DISTURBED_BY_QUOTA] = {"cpu_quota", "a cgroup's CPU quota held it for ", " ms a second", 0, 5},
    [FG_DISTURBED_BY_HEAT] = {"gpu_heat", "heat throttled the GPU for ", "% of the time", 0, 1},
    [FG_DISTURBED_BY_BRAKE] = {"gpu_throttle", "the GPU was throttled for ", "% of the time", 0, 1},
    [FG_DISTURBED_BY_POWER] = {"gpu_power", "its power limit held the GPU for ", "% of the time", 0, 20},
    [FG_DISTURBED_BY_PREEMPTION] = {"preempted", "other processes took its CPU in ", " of its hitches", 0, 1},
    [FG_DISTURBED_BY_LOSS] = {"lost_rows", "the log lacks ", " of its frames", 0, 1},
    [FG_DISTURBED_BY_BATTERY] = {"battery", "the machine ran on its battery, at ", " W", 1, 0.1},
};

/* Less than this share of a machine leaves the game all that it can use. */
constexpr double LEAST_LOAD_PCT = 10;

static double mean(const struct fg_run *run, enum fg_metric_id metric)
{
    return fg_sensor_figures_of(&run->whole, fg_run_find_series(run, metric)).mean;
}

static double others_cpus(const struct fg_run *run)
{
    const double others_pct =
        mean(run, FG_CPU_LOAD_PCT) - mean(run, FG_GAME_LOAD_PCT) - fmax(mean(run, FG_CPU_STEAL_PCT), 0);

    return others_pct < LEAST_LOAD_PCT ? 0 : others_pct / 100 * mean(run, FG_CPU_ONLINE_COUNT);
}

void fg_disturbances_of(const struct fg_run *run, const struct fg_figures *figures,
                        double measures[FG_DISTURBANCE_COUNT])
{
    measures[FG_DISTURBED_BY_LOAD] = others_cpus(run);
    measures[FG_DISTURBED_BY_STEAL] = mean(run, FG_CPU_STEAL_PCT);
    measures[FG_DISTURBED_BY_QUOTA] = mean(run, FG_CPU_THROTTLED_MS_PER_S);
    measures[FG_DISTURBED_BY_HEAT] = 100 * mean(run, FG_GPU_THERMAL_THROTTLED);
    measures[FG_DISTURBED_BY_BRAKE] = 100 * mean(run, FG_GPU_OTHER_THROTTLED);
    measures[FG_DISTURBED_BY_POWER] = 100 * mean(run, FG_GPU_POWER_THROTTLED);
    measures[FG_DISTURBED_BY_PREEMPTION] = (double)figures->causes[FG_CAUSE_PREEMPTED].hitches;
    measures[FG_DISTURBED_BY_LOSS] = run->kind == FG_PER_FRAME ? (double)run->whole.unlogged_frames : (double)NAN;
    measures[FG_DISTURBED_BY_BATTERY] = mean(run, FG_BATTERY_POWER_W);
}
