/* Every metric's latest value. Plain data, used by one thread at a time. */
#pragma once

#include "collector/cpu/set.h"
#include "collector/metrics.h"

struct fg_cpu {
    float load_pct; /* meaningful only with has_load */
    bool has_load;
    bool online;
    bool allowed; /* meaningful only while cpu_allowed_count is ok */
};

/* Zeroed storage is a snapshot with everything missing. */
struct fg_snapshot {
    struct fg_value values[FG_METRIC_COUNT];
    unsigned cpu_span;                /* the highest online CPU's id plus one; 0 if unknown */
    struct fg_cpu cpus[FG_CPU_LIMIT]; /* by CPU id */
};

/* Marks every value of one source missing, with one status and reason. */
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
