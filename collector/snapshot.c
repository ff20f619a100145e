#include "collector/snapshot.h"

void fg_snapshot_miss(struct fg_snapshot *snapshot, enum fg_source_id source, enum fg_status status, const char *reason)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        if (fg_metrics[id].source == source)
            fg_value_miss(&snapshot->values[id], status, "%s", reason);
    if (source == FG_SOURCE_CPU)
        for (unsigned id = 0; id < snapshot->cpu_span; id++)
            snapshot->cpus[id].has_load = false;
}

void fg_snapshot_miss_all(struct fg_snapshot *snapshot, enum fg_status status, const char *reason)
{
    for (int source = 0; source <= FG_SOURCE_FRAMES; source++)
        fg_snapshot_miss(snapshot, (enum fg_source_id)source, status, reason);
}

int fg_snapshot_online_cpus(const struct fg_snapshot *snapshot)
{
    int count = 0;

    for (unsigned id = 0; id < snapshot->cpu_span; id++)
        count += snapshot->cpus[id].online;
    return count;
}

void fg_snapshot_cpu_sets(const struct fg_snapshot *snapshot, struct fg_cpu_set *online, struct fg_cpu_set *allowed)
{
    *online = *allowed = (struct fg_cpu_set){0};
    for (unsigned id = 0; id < snapshot->cpu_span; id++) {
        if (snapshot->cpus[id].online)
            fg_cpu_set_add(online, id);
        if (snapshot->cpus[id].online && snapshot->cpus[id].allowed)
            fg_cpu_set_add(allowed, id);
    }
}
