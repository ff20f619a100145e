/* The cgroup source: the CPU quota and the memory limit of the process's group and its ancestors. */
#include "collector/clock.h"
#include "collector/counter.h"
#include "collector/gauge.h"
#include "collector/process/quota.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define NO_LIMIT_BYTES 1e18 /* v1 says so with a number near 2^63 */

struct state {
    struct fg_cgroups groups;
    struct fg_counter throttled;
    uint64_t throttled_groups; /* a hash of those that the counter adds up */
};

static void read_cpu_limits(struct state *state, const struct fg_scope *scope, struct fg_value *values)
{
    static const struct fg_counter_kind kind = {"cpu.stat", 1e-3, 1000.0 * FG_CPU_LIMIT, false, 0};
    struct fg_value *tightest = &values[FG_CPU_QUOTA_PCT];
    struct fg_quota quota;

    const int error = fg_quota_read(&state->groups, scope, &quota);
    if (error)
        fg_value_fail(tightest, "the cgroup's CPU quota", error);
    else if (isinf(quota.cpus))
        fg_value_miss(tightest, FG_UNSUPPORTED, FG_REASON_NO_QUOTA);
    else
        fg_value_set(tightest, 100 * quota.cpus);

    if (quota.groups != state->throttled_groups)
        state->throttled = (struct fg_counter){};
    state->throttled_groups = quota.groups;
    values[FG_CPU_THROTTLED_MS_PER_S] = *tightest;
    if (fg_value_ok(tightest))
        fg_counter_rate(&state->throttled, &kind, scope, quota.throttled_us, &values[FG_CPU_THROTTLED_MS_PER_S]);
}

static int read_memory_limit(const struct fg_scope *scope, const struct fg_cgroup *group, double *bytes)
{
    int64_t number = 0;

    if (group->is_v2)
        return fg_cgroup_read_limit(scope, group->folder, "memory.max", bytes);
    const int error = fg_read_number(nullptr, scope, &number, "%s/memory.limit_in_bytes", group->folder);
    *bytes = (double)number;
    return fg_count_of(error, number).error;
}

static void read_memory_limits(struct state *state, const struct fg_scope *scope, struct fg_value *values)
{
    struct fg_value *limit = &values[FG_RAM_LIMIT_MIB];
    struct fg_count used = {};
    struct fg_cgroup group;
    double least = NO_LIMIT_BYTES;

    int error = fg_cgroup_find(&state->groups, scope, "memory", &group);
    for (bool more = !error; more && !fg_cgroup_is_fault(error); more = fg_cgroup_go_up(&group)) {
        int64_t number = 0;
        double bytes;
        error = read_memory_limit(scope, &group, &bytes);
        if (error || bytes > least || bytes >= NO_LIMIT_BYTES)
            continue;
        least = bytes;
        const int own = fg_read_number(nullptr, scope, &number, "%s/memory.%s", group.folder,
                                       group.is_v2 ? "current" : "usage_in_bytes");
        used = fg_count_of(own, number);
    }
    if (fg_cgroup_is_fault(error))
        fg_value_fail(limit, "the cgroup's memory limit", error);
    else if (least >= NO_LIMIT_BYTES)
        fg_value_miss(limit, FG_UNSUPPORTED, "no cgroup that can be seen sets a memory limit");
    else
        fg_value_set(limit, least / (1 << 20));

    values[FG_RAM_LIMIT_USED_MIB] = *limit;
    if (fg_value_ok(limit) && used.error)
        fg_value_fail(&values[FG_RAM_LIMIT_USED_MIB], "the cgroup's use of memory", used.error);
    else if (fg_value_ok(limit))
        fg_value_set(&values[FG_RAM_LIMIT_USED_MIB], (double)used.count / (1 << 20));
}

static void read_limits(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    read_cpu_limits(state, scope, values);
    read_memory_limits(state, scope, values);
}

static void finish_limits(void *opaque)
{
    struct state *state = opaque;
    fg_cgroups_finish(&state->groups);
}

const struct fg_source fg_cgroup_source = {sizeof(struct state), 2 * FG_SECOND, nullptr,
                                           read_limits,          nullptr,       finish_limits};
