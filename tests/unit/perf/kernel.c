#include "tests/unit/perf/kernel.h"

#include "collector/clock.h"
#include "collector/perf/pmus.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <unistd.h>

enum { EVENT_LIMIT = 4200, MEMBER_LIMIT = 40, SOFTWARE = -1, UNCORE = -2, ABSENT = -3 };

struct mock mock;

static struct event {
    struct perf_event_attr attr;
    bool is_open, is_enabled;
    pid_t thread;
    int cpu, pmu;
    unsigned born, size;
    int members[MEMBER_LIMIT];
    double count;
    uint64_t enabled_ns, running_ns;
} events[EVENT_LIMIT];

static struct thread {
    pid_t parent;
    unsigned born;
    bool is_alive;
    double effort;
    int64_t cpu_ns;
} threads[MOCK_THREAD_LIMIT];

static unsigned thread_count, turn, age;
static int fd_span;
static int64_t now_ns, cpu_ns;

static bool is_generic(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

/* A generic event that names no PMU gets the first. */
static int pmu_of(const struct perf_event_attr *attr)
{
    const uint64_t type = is_generic(attr) ? attr->config >> PERF_PMU_TYPE_SHIFT : attr->type;

    if (attr->type == PERF_TYPE_SOFTWARE || attr->type == MOCK_UNCORE_TYPE)
        return attr->type == PERF_TYPE_SOFTWARE ? SOFTWARE : UNCORE;
    for (int i = 0; i < MOCK_PMU_LIMIT && mock.pmus[i].name; i++)
        if (!type || type == mock.pmus[i].type)
            return attr->type == PERF_TYPE_HARDWARE && mock.pmus[i].lacks >> (uint8_t)attr->config & 1 ? ABSENT : i;
    return ABSENT;
}

static int judge(const struct perf_event_attr *attr, pid_t thread, int leader)
{
    const int pmu = pmu_of(attr);

    if (mock.refusal)
        return mock.refusal;
    if (mock.is_old && attr->inherit_thread)
        return EINVAL;
    if (mock.paranoia > (thread < 0 ? 0 : 1 + (int)attr->exclude_kernel))
        return EACCES;
    if (thread > 0 && (mock.target_refusal || !threads[thread - MOCK_PID].is_alive))
        return mock.target_refusal ? mock.target_refusal : ESRCH;
    if (pmu == ABSENT)
        return ENOENT;
    if (pmu >= 0 && mock.is_apple && !attr->exclude_guest)
        return EOPNOTSUPP;
    if (leader >= 0 && (events[leader].pmu != pmu || events[leader].attr.inherit != attr->inherit))
        return EINVAL;
    return pmu >= 0 && leader >= 0 && events[leader].size >= mock.pmus[pmu].registers ? EINVAL : 0;
}

static int open_event(const struct perf_event_attr *attr, pid_t thread, int cpu, int leader)
{
    const int error = judge(attr, thread, leader);
    int fd = 0;

    mock.opens++;
    if (error)
        return -error;
    assert_int_equal(attr->inherit, attr->inherit_thread);
    while (events[fd].is_open)
        assert_true(++fd < EVENT_LIMIT);
    fd_span = FG_MAX(fd_span, fd + 1);
    events[fd] = (struct event){*attr, true, false, thread, cpu, pmu_of(attr), .born = ++age};
    struct event *group = &events[leader < 0 ? fd : leader];
    group->members[group->size++] = fd;
    mock.held++;
    mock.most_held = FG_MAX(mock.most_held, mock.held);
    void (*const hook)(void) = thread > 0 ? mock.on_open : nullptr;
    if (hook) {
        mock.on_open = nullptr;
        hook();
    }
    return fd;
}

static int enable_group(int leader)
{
    events[leader].is_enabled = true;
    return 0;
}

static int read_group(int leader, uint64_t *words, size_t count)
{
    const struct event *group = &events[leader];

    assert_true(group->is_open && group->size && count >= 3 + group->size);
    if (mock.torn_reads) {
        mock.torn_reads--;
        return -ECHILD;
    }
    *words++ = group->size;
    *words++ = group->enabled_ns;
    *words++ = group->running_ns;
    for (unsigned i = 0; i < group->size; i++)
        *words++ = (uint64_t)events[group->members[i]].count;
    return (int)(3 + group->size);
}

static void close_event(int fd)
{
    assert_true(events[fd].is_open);
    events[fd].is_open = events[fd].is_enabled = false;
    mock.held--;
}

static int64_t read_clock(clockid_t clock)
{
    enum { KIND_MASK = 7, USER_TIME = 1 };

    if (clock == CLOCK_MONOTONIC)
        return now_ns;
    assert_int_equal(~clock >> 3, MOCK_PID);
    if (mock.has_ended)
        return -1;
    return (clock & KIND_MASK) == USER_TIME ? (int64_t)((double)cpu_ns * (1 - mock.kernel_share)) : cpu_ns;
}

static const char *file_of(pid_t thread, const char *name)
{
    static char path[64];

    fg_format(path, sizeof path, "/proc/%d/task/%d/%s", MOCK_PID, thread, name);
    return path;
}

static void write_number(const char *path, long long number)
{
    char text[32];

    fg_format(text, sizeof text, "%lld\n", number);
    scratch_write(path, text);
}

static void write_pmu(const char *name, uint32_t type, const char *list, const char *cpus)
{
    char path[128];

    fg_format(path, sizeof path, FG_PMU_FOLDER "/%s/type", name);
    write_number(path, type);
    fg_format(path, sizeof path, FG_PMU_FOLDER "/%s/%s", name, list);
    if (cpus)
        scratch_write(path, cpus);
}

void mock_start(struct mock machine)
{
    static const struct fg_perf_kernel kernel = {open_event, enable_group, read_group, close_event, read_clock};

    mock = machine;
    memset(events, 0, (size_t)fd_span * sizeof *events);
    thread_count = turn = age = 0;
    fd_span = 0;
    now_ns = cpu_ns = FG_SECOND;
    write_pmu("software", PERF_TYPE_SOFTWARE, "", nullptr);
    write_pmu("uncore", MOCK_UNCORE_TYPE, "cpumask", "0\n");
    for (const struct mock_pmu *pmu = mock.pmus; pmu < mock.pmus + MOCK_PMU_LIMIT && pmu->name; pmu++)
        write_pmu(pmu->name, pmu->type, "cpus", pmu->cpus);
    write_number("/proc/sys/kernel/nmi_watchdog", mock.has_watchdog);
    write_number("/proc/sys/kernel/perf_event_paranoid", mock.paranoia);
    mock_thread_start(0, 1);
    fg_perf_kernel_replace(&kernel);
}

pid_t mock_thread_start(pid_t parent, double effort)
{
    const pid_t id = MOCK_PID + (pid_t)thread_count;

    threads[thread_count++] = (struct thread){parent, ++age, true, effort, 0};
    write_number(file_of(id, "comm"), id);
    return id;
}

void mock_thread_end(pid_t thread)
{
    threads[thread - MOCK_PID].is_alive = false;
    unlink(scratch_path(file_of(thread, "comm")));
    unlink(scratch_path(file_of(thread, "schedstat")));
    assert_int_equal(rmdir(scratch_path(file_of(thread, ""))), 0);
}

/* A thread inherits what its parent had when it started. */
static bool watches(const struct event *group, pid_t thread, int cpu)
{
    if (!group->is_enabled || group->cpu != cpu)
        return false;
    while (thread > 0 && thread != group->thread && group->attr.inherit &&
           threads[thread - MOCK_PID].born > group->born)
        thread = threads[thread - MOCK_PID].parent;
    return thread && thread == group->thread;
}

static double per_ns(const struct perf_event_attr *attr, const struct mock_pmu *pmu, double effort)
{
    const double share = attr->exclude_kernel ? 1 - mock.kernel_share : 1;

    if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_TASK_CLOCK)
        return 1;
    if (attr->type == PERF_TYPE_HARDWARE && (uint32_t)attr->config == PERF_COUNT_HW_CPU_CYCLES)
        return share * pmu->cycles;
    if (attr->type == PERF_TYPE_HARDWARE && (uint32_t)attr->config == PERF_COUNT_HW_INSTRUCTIONS)
        return share * effort * pmu->instructions;
    return share * effort / 1000;
}

static void count(struct event *group, const struct mock_pmu *pmu, double effort)
{
    group->running_ns += FG_MS;
    for (unsigned i = 0; i < group->size; i++)
        events[group->members[i]].count += FG_MS * per_ns(&events[group->members[i]].attr, pmu, effort);
}

/* Each ms the next group is the first in line, and the line stops at one that does not fit. */
static void run(pid_t thread, int cpu, unsigned pmu, int ms, double effort)
{
    struct event *line[64];
    unsigned length = 0;

    for (struct event *group = events; group < events + fd_span; group++) {
        if (!watches(group, thread, cpu))
            continue;
        group->enabled_ns += (uint64_t)(ms * FG_MS);
        if (group->pmu == (int)pmu)
            line[length++] = group;
        for (int i = 0; i < ms && group->pmu < 0; i++)
            count(group, &mock.pmus[pmu], effort);
    }
    for (; ms--; turn++) {
        int free = (int)(mock.pmus[pmu].registers - mock.taken - mock.has_watchdog);
        for (unsigned i = 0; i < length && (free -= (int)line[(turn + i) % length]->size) >= 0; i++)
            count(line[(turn + i) % length], &mock.pmus[pmu], effort);
    }
}

void mock_run(pid_t thread, unsigned pmu, int ms)
{
    struct thread *runner = &threads[thread - MOCK_PID];

    run(thread, -1, pmu, ms, runner->effort);
    const int64_t ns = (int64_t)(ms * (1 + mock.switching) * FG_MS);
    cpu_ns += ns;
    runner->cpu_ns += ns;
    write_number(file_of(thread, "schedstat"), runner->cpu_ns);
}

void mock_run_cpu(int cpu, unsigned pmu, int ms, double effort)
{
    run(-1, cpu, pmu, ms, effort);
}

void mock_pass(int ms)
{
    now_ns += ms * FG_MS;
}
