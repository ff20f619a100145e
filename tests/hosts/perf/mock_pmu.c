/*
 * A preload that gives the machine a PMU and hides its hypervisor. The kernel times the threads as usual, and the
 * hardware events are made up from that time, at 4 GHz. MOCK_PMU chooses the work: memory (the default), branches or
 * free. With MOCK_PMU_PARANOID, opens are refused as Debian's kernel does at that level.
 */
#include "tests/hosts/check.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))
#define DEVICES "/sys/bus/event_source/devices"

static constexpr int FD_LIMIT = 8192;
static constexpr int MEMBER_LIMIT = 8;
static constexpr int CYCLES_PER_NS = 4;

/* By its leader's descriptor. The overlay has a table of its own, so only the id tells that it is the same one. */
static struct group {
    uint64_t id;
    unsigned size;
    int cpu;        /* -1 for a thread */
    double idle_ns; /* that CPU's, at the opening */
    double per_ns[MEMBER_LIMIT];
} groups[FD_LIMIT];

/* Negative for an event that it lacks. */
static double per_ns(const struct perf_event_attr *attr)
{
    static const struct {
        const char *name;
        double ipc, cache_mpki, branch_mpki;
    } works[] = {{"memory", 0.62, 14, 2.5}, {"branches", 1.2, 0.8, 18}, {"free", 2.8, 0.4, 0.9}};
    const char *name = getenv("MOCK_PMU");
    size_t work = COUNT(works) - 1;

    while (work && (!name || strcmp(name, works[work].name) != 0))
        work--;
    const double instructions = CYCLES_PER_NS * works[work].ipc;
    const double rates[] = {
        [PERF_COUNT_HW_CPU_CYCLES] = CYCLES_PER_NS,
        [PERF_COUNT_HW_INSTRUCTIONS] = instructions,
        [PERF_COUNT_HW_CACHE_REFERENCES] = instructions / 20,
        [PERF_COUNT_HW_CACHE_MISSES] = instructions * works[work].cache_mpki / 1000,
        [PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = instructions / 6,
        [PERF_COUNT_HW_BRANCH_MISSES] = instructions * works[work].branch_mpki / 1000,
    };
    return attr->type == PERF_TYPE_HARDWARE && attr->config < COUNT(rates) ? rates[attr->config] : -1;
}

/* A CPU counts nothing while it is idle. */
static double idle_ns(int cpu)
{
    FILE *stat = cpu < 0 ? nullptr : fopen("/proc/stat", "re");
    char line[256];
    char name[16];
    double ticks = 0;

    snprintf(name, sizeof name, "cpu%d ", cpu);
    while (stat && fgets(line, sizeof line, stat)) {
        char *cursor = line + strlen(name);
        for (int column = 0; column < 5 && !strncmp(line, name, strlen(name)); column++)
            ticks += strtod(cursor, &cursor) * (column >= 3);
    }
    if (stat)
        fclose(stat);
    return ticks * 1e9 / (double)sysconf(_SC_CLK_TCK);
}

static long refuse(int error)
{
    errno = error;
    return -1;
}

static long open_event(struct perf_event_attr attr, pid_t thread, int cpu, int leader, unsigned long flags)
{
    const char *paranoid = getenv("MOCK_PMU_PARANOID");
    const bool is_made_up = attr.type != PERF_TYPE_SOFTWARE && attr.type != PERF_TYPE_TRACEPOINT;
    const double rate = per_ns(&attr);

    if (paranoid && strtol(paranoid, nullptr, 10) > (thread < 0 ? 0 : 1 + attr.exclude_kernel))
        return refuse(EACCES);
    if (is_made_up && rate < 0)
        return refuse(ENOENT);
    if (is_made_up && leader >= 0 && groups[leader].size == MEMBER_LIMIT)
        return refuse(EINVAL);
    if (is_made_up) {
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = PERF_COUNT_SW_DUMMY;
    }
    const long fd = REAL(syscall)(SYS_perf_event_open, &attr, thread, cpu, leader, flags);
    if (fd < 0 || !is_made_up)
        return fd;
    CHECK(fd < FD_LIMIT);
    struct group *group = &groups[leader < 0 ? fd : leader];
    if (leader < 0) {
        *group = (struct group){.cpu = cpu, .idle_ns = idle_ns(cpu)};
        CHECK(!ioctl((int)fd, PERF_EVENT_IOC_ID, &group->id));
    }
    group->per_ns[group->size++] = rate;
    return fd;
}

long syscall(long number, ...)
{
    long words[6];
    va_list arguments;

    va_start(arguments, number);
    for (size_t i = 0; i < COUNT(words); i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number != SYS_perf_event_open)
        return REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return open_event(*(struct perf_event_attr *)words[0], (pid_t)words[1], (int)words[2], (int)words[3],
                      (unsigned long)words[4]);
}

/* A group reads as its size, the time enabled, the time running and its members. */
ssize_t read(int fd, void *buffer, size_t size)
{
    const ssize_t length = REAL(read)(fd, buffer, size);
    uint64_t *words = buffer;
    uint64_t id;

    if (length <= 0 || fd >= FD_LIMIT || !groups[fd].size || ioctl(fd, PERF_EVENT_IOC_ID, &id) || id != groups[fd].id)
        return length;
    const double busy_ns = (double)words[2] - (idle_ns(groups[fd].cpu) - groups[fd].idle_ns);
    for (unsigned i = 0; i < groups[fd].size; i++)
        words[3 + i] = busy_ns > 0 ? (uint64_t)(busy_ns * groups[fd].per_ns[i]) : 0;
    return length;
}

/* That folder has a "cpu" in it. */
DIR *opendir(const char *path)
{
    return REAL(opendir)(strcmp(path, DEVICES) ? path : "/sys/devices/system");
}

static int file_with(const char *text)
{
    const int fd = memfd_create("mock", MFD_CLOEXEC);

    CHECK(fd >= 0 && pwrite(fd, text, strlen(text), 0) >= 0);
    return fd;
}

int open64(const char *path, int flags, ...)
{
    const char *paranoid = getenv("MOCK_PMU_PARANOID");
    char text[4096] = "";
    va_list arguments;

    va_start(arguments, flags);
    const mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    if (paranoid && !strcmp(path, "/proc/sys/kernel/perf_event_paranoid"))
        return file_with(paranoid);
    const int fd = REAL(open64)(path, flags, mode);
    if (fd < 0 || strcmp(path, "/proc/cpuinfo") != 0)
        return fd;
    CHECK(pread(fd, text, sizeof text - 1, 0) >= 0 && !close(fd));
    for (char *word = text; (word = strstr(word, " hypervisor"));)
        word[1] = '_';
    return file_with(text);
}
