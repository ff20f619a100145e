/* A cgroup's limits, in each version and way of mounting. */
#include "tests/unit/sources/cpu_files.h"

static void v2_limits_on_ancestors(void **state)
{
    put(FG_CPU_FOLDER "/online=0-7");
    put_v2();
    put_throttled(100);
    sample();
    assert_allowed("3-4");
    assert_value(FG_CPU_QUOTA_PCT, 150);
    assert_value(FG_RAM_LIMIT_MIB, 100);
    assert_value(FG_RAM_LIMIT_USED_MIB, 10);
    assert_missing(FG_CPU_THROTTLED_MS_PER_S, "");

    put_throttled(350);
    put("/odd place/user/cpuset.cpus.effective=4,6-9");
    sample();
    assert_allowed("4,6-7");
    assert_value(FG_CPU_THROTTLED_MS_PER_S, 250);
    put_throttled(10);
    sample();
    assert_missing(FG_CPU_THROTTLED_MS_PER_S, "");
    put_throttled(30);
    sample();
    assert_value(FG_CPU_THROTTLED_MS_PER_S, 20);

    /* A new quota brings its own past. */
    put("/odd place/user/a:b/cpu.max=25000 50000");
    put("/odd place/user/a:b/cpu.stat=throttled_usec 900000");
    sample();
    assert_value(FG_CPU_QUOTA_PCT, 50);
    assert_missing(FG_CPU_THROTTLED_MS_PER_S, "");

    put("/proc/self/cgroup=0::/../user");
    sample();
    assert_allowed("0-7");
    assert_missing(FG_CPU_QUOTA_PCT, "");
    put("/proc/self/cgroup=what");
    sample();
    assert_missing(FG_CPU_ALLOWED_COUNT, "");
}

static void v1_limits_in_a_container(void **state)
{
    put(FG_CPU_FOLDER "/online=0-7");
    put("/proc/self/mountinfo=1 0 0:1 / /cg/unified rw - cgroup2 none rw\n"
        "2 0 0:2 /box /cg/acct rw - cgroup none rw,cpuacct\n"
        "3 0 0:3 /box /cg/cpu rw - cgroup none rw,net_cls,cpu\n"
        "4 0 0:4 / /dev/sets rw - cgroup none rw,cpuset,noprefix\n"
        "5 0 0:5 /bo /cg/other rw - cgroup none rw,memory\n"
        "6 0 0:5 /box /cg/memory rw - cgroup none rw,memory");
    put("/proc/self/cgroup=4:cpuacct:/box\n3:net_cls,cpu:/box/game\n2:cpuset:/a/b\n1:memory:/box/game\n0::/");
    put("/cg/unified/cpu.max=1000 100000");
    put("/cg/cpu/cpu.cfs_quota_us=40000");
    put("/cg/cpu/cpu.cfs_period_us=20000");
    put("/cg/cpu/game/cpu.cfs_quota_us=-1");
    put("/dev/sets/a/cpus=2-5");
    put("/dev/sets/a/b/cpus=4-9");
    put("/cg/memory/memory.limit_in_bytes=" MIB "0");
    put("/cg/memory/memory.usage_in_bytes=" MIB);
    put("/cg/memory/game/memory.limit_in_bytes=9223372036854771712");
    for (unsigned round = 1; round <= 2; round++) {
        put("/cg/cpu/cpu.stat=nr_throttled 1\nthrottled_time %u000000", round * 40);
        sample();
    }
    assert_allowed("4-5");
    assert_value(FG_CPU_QUOTA_PCT, 200);
    assert_value(FG_CPU_THROTTLED_MS_PER_S, 40);
    assert_value(FG_RAM_LIMIT_MIB, 10);
    assert_value(FG_RAM_LIMIT_USED_MIB, 1);
}

static void v1_goes_by_the_configured_cpus_unless_it_acts_as_v2(void **state)
{
    put(FG_CPU_FOLDER "/online=0-7");
    put("/proc/self/cpuset=/game");
    put("/cg/game/cpuset.cpus=0-5");
    put("/cg/game/cpuset.effective_cpus=0-1");
    put("/proc/mounts=none /cg cgroup rw,cpuset 0 0");
    sample();
    assert_allowed("0-5");
    put("/proc/mounts=none /cg cgroup rw,cpuset,cpuset_v2_mode 0 0");
    sample();
    assert_allowed("0-1");
}

static void the_widest_mount_that_is_not_covered_is_used(void **state)
{
    put("/proc/self/cgroup=0::/box/game");
    put("/proc/self/mountinfo=1 0 0:1 / /cg rw - cgroup2 none rw\n"
        "2 0 0:1 /box/game /leaf rw - cgroup2 none rw\n"
        "3 1 0:1 /box /cg rw - cgroup2 none rw");
    put("/leaf/cpu.max=max 100000");
    put("/cg/cpu.max=50000 100000");
    put("/cg/game/memory.max=" MIB);
    sample();
    assert_value(FG_CPU_QUOTA_PCT, 50);
    assert_value(FG_RAM_LIMIT_MIB, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(v2_limits_on_ancestors),
        tree_test(v1_limits_in_a_container),
        tree_test(v1_goes_by_the_configured_cpus_unless_it_acts_as_v2),
        tree_test(the_widest_mount_that_is_not_covered_is_used),
    };

    USE(CPU_SOURCES);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
