/* The cgroup source: the CPU quota and the memory limit of the process's group and its ancestors. */
#include "collector/clock.h"
#include "collector/counter.h"
#include "collector/gauge.h"
#include "collector/process/cgroup.h"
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

/* "NUMBER" or "max", and for a quota the period. INFINITY if there is no limit. Returns 0 or a negative errno. */
static int read_v2_limit(const struct fg_scope *scope, const char *folder, const char *name, double *limit)
{
    const bool has_period = !strcmp(name, "cpu.max");
    char line[64];
    const char *cursor = line;
    uint64_t amount;
    uint64_t period = 1;

    const int error = fg_read_line(NULL, scope, line, sizeof line, "%s/%s", folder, name);
    if (error)
        return error;
    *limit = INFINITY;
    if (!strcmp(line, "max") || fg_starts_with(line, "max "))
        return 0;
    if (!fg_scan_u64(&cursor, &amount) || (has_period && (!fg_scan_u64(&cursor, &period) || !period || !amount)) ||
        *cursor)
        return -EBADMSG;
    *limit = (double)amount / (double)period;
    return 0;
}

/* In CPUs. */
static int read_quota(const struct fg_scope *scope, const struct fg_cgroup *group, double *quota)
{
    int64_t quota_us;
    int64_t period_us;

    if (group->is_v2)
        return read_v2_limit(scope, group->folder, "cpu.max", quota);
    int error = fg_read_number(NULL, scope, &quota_us, "%s/cpu.cfs_quota_us", group->folder);
    *quota = INFINITY;
    if (error || quota_us == -1)
        return error;
    error = fg_read_number(NULL, scope, &period_us, "%s/cpu.cfs_period_us", group->folder);
    if (error || quota_us <= 0 || period_us <= 0)
        return error && error != -ENOENT ? error : -EBADMSG;
    *quota = (double)quota_us / (double)period_us;
    return 0;
}

static void add_throttled_us(const struct fg_scope *scope, const struct fg_cgroup *group, struct fg_count *sum)
{
    char text[1024];
    uint64_t time;
    const int length = fg_read_bytes(NULL, scope, text, sizeof text, "%s/cpu.stat", group->folder);

    if (length < 0 || !fg_find_number(text, group->is_v2 ? "throttled_usec " : "throttled_time ", &time))
        sum->error = length < 0 ? length : -EBADMSG;
    else
        sum->count += group->is_v2 ? time : time / 1000;
}

static uint64_t hashed(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = hash * 31 + (unsigned char)*text;
    return hash;
}

/* A group lacks the file where the controller is off. One that cannot be read may hold the tightest limit. */
static bool is_fault(int error)
{
    return error && error != -ENOENT;
}

static void read_cpu_limits(struct state *state, const struct fg_scope *scope, struct fg_value *values)
{
    static const struct fg_counter_kind kind = {"cpu.stat", 1e-3, 1000.0 * FG_CPU_LIMIT, false, 0};
    struct fg_value *tightest = &values[FG_CPU_QUOTA_PCT];
    struct fg_count throttled = {0};
    struct fg_cgroup group;
    double least = INFINITY;
    uint64_t groups = 0;

    int error = fg_cgroup_find(&state->groups, scope, "cpu", &group);
    for (bool more = !error; more && !is_fault(error); more = fg_cgroup_go_up(&group)) {
        double quota;
        error = read_quota(scope, &group, &quota);
        if (error || isinf(quota))
            continue;
        least = FG_MIN(least, quota);
        groups = hashed(groups, group.folder);
        add_throttled_us(scope, &group, &throttled);
    }
    if (is_fault(error))
        fg_value_fail(tightest, "the cgroup's CPU quota", error);
    else if (isinf(least))
        fg_value_miss(tightest, FG_UNSUPPORTED, FG_REASON_NO_QUOTA);
    else
        fg_value_set(tightest, 100 * least);

    if (groups != state->throttled_groups)
        state->throttled = (struct fg_counter){0};
    state->throttled_groups = groups;
    values[FG_CPU_THROTTLED_MS_PER_S] = *tightest;
    if (fg_value_ok(tightest))
        fg_counter_rate(&state->throttled, &kind, scope, throttled, &values[FG_CPU_THROTTLED_MS_PER_S]);
}

static int read_memory_limit(const struct fg_scope *scope, const struct fg_cgroup *group, double *bytes)
{
    int64_t number = 0;

    if (group->is_v2)
        return read_v2_limit(scope, group->folder, "memory.max", bytes);
    const int error = fg_read_number(NULL, scope, &number, "%s/memory.limit_in_bytes", group->folder);
    *bytes = (double)number;
    return fg_count_of(error, number).error;
}

static void read_memory_limits(struct state *state, const struct fg_scope *scope, struct fg_value *values)
{
    struct fg_value *limit = &values[FG_RAM_LIMIT_MIB];
    struct fg_count used = {0};
    struct fg_cgroup group;
    double least = NO_LIMIT_BYTES;

    int error = fg_cgroup_find(&state->groups, scope, "memory", &group);
    for (bool more = !error; more && !is_fault(error); more = fg_cgroup_go_up(&group)) {
        int64_t number = 0;
        double bytes;
        error = read_memory_limit(scope, &group, &bytes);
        if (error || bytes > least || bytes >= NO_LIMIT_BYTES)
            continue;
        least = bytes;
        const int own = fg_read_number(NULL, scope, &number, "%s/memory.%s", group.folder,
                                       group.is_v2 ? "current" : "usage_in_bytes");
        used = fg_count_of(own, number);
    }
    if (is_fault(error))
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

const struct fg_source fg_cgroup_source = {sizeof(struct state), 2 * FG_SECOND, NULL, read_limits, NULL, finish_limits};
