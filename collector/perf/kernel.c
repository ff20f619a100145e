#include "collector/perf/kernel.h"

#include "collector/clock.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_event(const struct perf_event_attr *attr, pid_t thread, int cpu, int leader)
{
    const long fd = syscall(SYS_perf_event_open, attr, thread, cpu, leader, PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? -errno : (int)fd;
}

static int enable_group(int leader)
{
    return ioctl(leader, PERF_EVENT_IOC_ENABLE, 0) ? -errno : 0;
}

static int read_group(int leader, uint64_t *words, size_t count)
{
    const ssize_t size = read(leader, words, count * sizeof *words);
    return size < 0 ? -errno : (int)((size_t)size / sizeof *words);
}

static void close_event(int fd)
{
    close(fd);
}

static const struct fg_perf_kernel *replacement;

void fg_perf_kernel_replace(const struct fg_perf_kernel *kernel)
{
    replacement = kernel;
}

const struct fg_perf_kernel *fg_perf_kernel_for(const struct fg_scope *scope)
{
    static const struct fg_perf_kernel real = {open_event, enable_group, read_group, close_event, fg_clock_ns};

    return replacement || scope->root ? replacement : &real;
}
