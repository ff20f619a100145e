/* Every metric's latest value, and the lists behind them. Plain data, used by one thread at a time. */
#pragma once

#include "collector/cpu/topology.h"
#include "collector/gpu/gpu.h"
#include "collector/metrics.h"
#include "collector/perf/counts.h"
#include "collector/process/threads.h"

#include <math.h>

enum { FG_PACKAGE_LIMIT = 256, FG_SENSOR_LIMIT = 1024 };

struct fg_cpu {
    float load_pct; /* meaningful only with has_load */
    bool has_load;
    bool online;
    bool allowed; /* meaningful only while cpu_allowed_count is ok */
    bool has_steal;
    float steal_pct;
    float clock_mhz; /* 0 if not known */
};

/* The other sets of CPUs; empty if not known. */
struct fg_cpu_sets {
    struct fg_cpu_set possible, present, cpuset, affinity;
};

/* A value for each package, by the id that the kernel gives it. */
struct fg_by_package {
    unsigned span;                  /* the highest id plus one */
    float values[FG_PACKAGE_LIMIT]; /* NaN if not known */
};

/* One file's reading, in the unit that people use. */
struct fg_sensor {
    char path[112]; /* under the root, with no slash before it */
    char chip[32], label[32];
    const char *unit;
    double value; /* NaN if it cannot be read */
};

/* Zeroed storage is a snapshot with everything missing. The lists are long, but only what is in use is ever touched. */
struct fg_snapshot {
    uint32_t sources; /* a bit for each one that is being read */
    struct fg_value values[FG_METRIC_COUNT];
    struct fg_thread_load thread_load;
    struct fg_by_package temps_c, powers_w;
    struct fg_cpu_sets sets;
    unsigned cpu_span; /* the highest online CPU's id plus one; 0 if unknown */
    unsigned gpu_count, thread_count, sensor_count, counted_thread_count;
    bool gpu_list_is_late;         /* so there may be GPUs that it does not have */
    const struct fg_gpu *main_gpu; /* the one of `gpus` that the GPU metrics are of, or nullptr */

    struct fg_counted_thread counted_threads[FG_COUNTED_THREAD_LIMIT]; /* the busiest first */
    enum fg_source_id event_source;                                    /* the one that counts the named CPU events */
    struct fg_named_list named[FG_NAMED_KINDS];
    struct fg_cpu cpus[FG_CPU_LIMIT]; /* by CPU id */
    struct fg_topology topology;
    struct fg_game_thread threads[FG_THREAD_LIMIT]; /* the busiest first */
    struct fg_gpu gpus[FG_GPU_LIMIT];
    struct fg_sensor sensors[FG_SENSOR_LIMIT];
};

/* Marks every value of one source missing, with one status and reason, and empties its lists. */
void fg_snapshot_miss(struct fg_snapshot *snapshot, enum fg_source_id source, enum fg_status status,
                      const char *reason);

void fg_snapshot_miss_all(struct fg_snapshot *snapshot, enum fg_status status, const char *reason);

/* How many CPUs are marked online, which stays known while cpu_online_count is stale. */
int fg_snapshot_online_cpus(const struct fg_snapshot *snapshot);

/* The online CPUs, and the allowed ones among them. */
void fg_snapshot_cpu_sets(const struct fg_snapshot *snapshot, struct fg_cpu_set *online, struct fg_cpu_set *allowed);

/* Whether an online CPU is known to be closed to the process. */
static inline bool fg_snapshot_cpu_barred(const struct fg_snapshot *snapshot, unsigned id)
{
    return fg_value_ok(&snapshot->values[FG_CPU_ALLOWED_COUNT]) && !snapshot->cpus[id].allowed;
}

/* Makes room for the id, which is below FG_PACKAGE_LIMIT, and returns its value. */
float *fg_by_package_at(struct fg_by_package *packages, unsigned id);

static inline float fg_by_package_get(const struct fg_by_package *packages, unsigned id)
{
    return id < packages->span ? packages->values[id] : NAN;
}
