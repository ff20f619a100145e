#include "collector/process/quota.h"

#include "collector/gauge.h"
#include "collector/text.h"

#include <math.h>
#include <string.h>

int fg_cgroup_read_limit(const struct fg_scope *scope, const char *folder, const char *name, double *limit)
{
    const bool has_period = !strcmp(name, "cpu.max");
    char line[64];
    const char *cursor = line;
    uint64_t amount;
    uint64_t period = 1;

    const int error = fg_read_line(nullptr, scope, line, sizeof line, "%s/%s", folder, name);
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
        return fg_cgroup_read_limit(scope, group->folder, "cpu.max", quota);
    int error = fg_read_number(nullptr, scope, &quota_us, "%s/cpu.cfs_quota_us", group->folder);
    *quota = INFINITY;
    if (error || quota_us == -1)
        return error;
    error = fg_read_number(nullptr, scope, &period_us, "%s/cpu.cfs_period_us", group->folder);
    if (error || quota_us <= 0 || period_us <= 0)
        return error && error != -ENOENT ? error : -EBADMSG;
    *quota = (double)quota_us / (double)period_us;
    return 0;
}

static void add_throttled_us(const struct fg_scope *scope, const struct fg_cgroup *group, struct fg_count *sum)
{
    char text[1024];
    uint64_t time;
    const int length = fg_read_bytes(nullptr, scope, text, sizeof text, "%s/cpu.stat", group->folder);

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

int fg_quota_read(struct fg_cgroups *groups, const struct fg_scope *scope, struct fg_quota *quota)
{
    struct fg_cgroup group;

    *quota = (struct fg_quota){.cpus = INFINITY};
    int error = fg_cgroup_find(groups, scope, "cpu", &group);
    for (bool more = !error; more && !fg_cgroup_is_fault(error); more = fg_cgroup_go_up(&group)) {
        double cpus;
        error = read_quota(scope, &group, &cpus);
        if (error || isinf(cpus))
            continue;
        quota->cpus = FG_MIN(quota->cpus, cpus);
        quota->groups = hashed(quota->groups, group.folder);
        add_throttled_us(scope, &group, &quota->throttled_us);
    }
    return fg_cgroup_is_fault(error) ? error : 0;
}
