#include "collector/snapshot.h"

#include <string.h>

/* The lists that say what exists, such as the GPUs and the topology, stay. */
static void empty_lists(struct fg_snapshot *snapshot, enum fg_source_id source, const struct fg_value *missing)
{
    for (unsigned id = 0; id < snapshot->cpu_span && source == FG_SOURCE_CPU; id++)
        snapshot->cpus[id].has_load = snapshot->cpus[id].has_steal = false;
    for (unsigned id = 0; id < snapshot->cpu_span && source == FG_SOURCE_CLOCKS; id++)
        snapshot->cpus[id].clock_mhz = 0;
    for (unsigned i = 0; i < snapshot->gpu_count && source == FG_SOURCE_GPU_CLIENTS; i++)
        fg_gpu_use_miss(&snapshot->gpus[i].use, missing);
    if (source == FG_SOURCE_GPU_LIST)
        snapshot->gpu_list_is_late = missing->status == FG_STALE;
    if (source == FG_SOURCE_CPU_TEMP)
        snapshot->temps_c.span = 0;
    if (source == FG_SOURCE_CPU_POWER)
        snapshot->powers_w.span = 0;
    if (source == FG_SOURCE_SENSORS)
        snapshot->sensor_count = 0;
    if (source == FG_SOURCE_GAME_PERF)
        snapshot->counted_thread_count = 0;
    if (source == snapshot->event_source)
        fg_named_miss_all(&snapshot->named[FG_NAMED_CPU], missing);
    if (source == FG_SOURCE_FRAMES)
        fg_named_miss_all(&snapshot->named[FG_NAMED_GPU], missing);
    if (source == FG_SOURCE_THREADS) {
        snapshot->thread_count = 0;
        snapshot->thread_load.known = false;
    }
}

void fg_snapshot_miss(struct fg_snapshot *snapshot, enum fg_source_id source, enum fg_status status, const char *reason)
{
    struct fg_value missing = {.status = status};

    memcpy(missing.reason, reason, strnlen(reason, sizeof missing.reason - 1));
    fg_source_set_all(snapshot->values, source, missing);
    empty_lists(snapshot, source, &missing);
}

void fg_snapshot_miss_all(struct fg_snapshot *snapshot, enum fg_status status, const char *reason)
{
    for (int source = 0; source < FG_SOURCE_COUNT; source++)
        fg_snapshot_miss(snapshot, (enum fg_source_id)source, status, reason);
}

float *fg_by_package_at(struct fg_by_package *packages, unsigned id)
{
    while (packages->span <= id)
        packages->values[packages->span++] = NAN;
    return &packages->values[id];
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
    *online = *allowed = (struct fg_cpu_set){};
    for (unsigned id = 0; id < snapshot->cpu_span; id++) {
        if (snapshot->cpus[id].online)
            fg_cpu_set_add(online, id);
        if (snapshot->cpus[id].online && snapshot->cpus[id].allowed)
            fg_cpu_set_add(allowed, id);
    }
}
