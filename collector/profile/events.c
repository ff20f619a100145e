#include "collector/profile/events.h"

#include "collector/util.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#if defined(__x86_64__) || defined(__i386__)
enum { REGISTERS = 1 << PERF_REG_X86_BX | 1 << PERF_REG_X86_BP | 1 << PERF_REG_X86_SP | 1 << PERF_REG_X86_IP };
#else
enum { REGISTERS = 0 };
#endif

enum { SAMPLES_IN_RING = 32, FIXED_FIELDS_SIZE = 128 };

static size_t stack_size(size_t ring_size)
{
    return FG_MIN(ring_size / SAMPLES_IN_RING, FG_STACK_LIMIT);
}

size_t fg_perf_largest_record(size_t ring_size)
{
    return FG_MAX(stack_size(ring_size), PATH_MAX) + FIXED_FIELDS_SIZE;
}

int fg_sampling_open(enum fg_sampled what, struct fg_sampling how)
{
    static const struct {
        uint64_t config, period;
    } events[] = {
        [FG_SAMPLED_NOTHING] = {PERF_COUNT_SW_DUMMY, 0},
        [FG_SAMPLED_CLOCK] = {PERF_COUNT_SW_CPU_CLOCK, FG_CLOCK_PERIOD_NS},
        [FG_SAMPLED_FAULTS] = {PERF_COUNT_SW_PAGE_FAULTS, FG_FAULT_PERIOD},
    };
    const bool tells = what == FG_SAMPLED_CLOCK;
    const bool inherits = how.cpu >= 0 && what != FG_SAMPLED_NOTHING;
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof attributes,
        .config = events[what].config,
        .sample_period = events[what].period,
        .sample_type =
            PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .sample_regs_user = REGISTERS,
        .sample_stack_user = (uint32_t)stack_size(how.ring_size),
        .sample_id_all = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
        .exclude_kernel = !how.in_kernel,
        .exclude_hv = true,
        .inherit = inherits,
        .inherit_thread = inherits,
        .remove_on_exec = true,
        .mmap = tells,
        .mmap2 = tells,
        .build_id = tells,
        .comm = tells,
        .task = tells,
    };

    if (!attributes.sample_regs_user)
        return -ENOEXEC;
    const long fd = syscall(SYS_perf_event_open, &attributes, how.thread, how.cpu, -1, PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? -errno : (int)fd;
}

int fg_sampling_probe(bool in_kernel)
{
    const int fd = fg_sampling_open(FG_SAMPLED_CLOCK, (struct fg_sampling){.cpu = -1, .in_kernel = in_kernel});

    return fd < 0 ? fd : close(fd);
}

const char *fg_sampling_advice(int error)
{
    switch (error) {
    case EACCES:
        return "perf events are denied; allow them with: sudo sysctl kernel.perf_event_paranoid=2";
    case EPERM:
        return "perf events are denied; allow perf_event_open in the sandbox's or container's seccomp profile";
    case ENOSYS:
    case ENOENT:
    case EINVAL:
    case E2BIG:
        return "it needs Linux 5.13 or later, with perf events";
    case ENOEXEC:
        return "it can follow the stacks of x86 programs only";
    case ENOBUFS:
        return "too little memory may be locked; raise `ulimit -l` or kernel.perf_event_mlock_kb";
    default:
        return strerror(error);
    }
}

int fg_perf_ring_map(struct fg_perf_ring *ring, int fd, size_t size)
{
    const size_t page = (size_t)getpagesize();
    void *memory = mmap(nullptr, page + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

    if (memory == MAP_FAILED)
        return errno == EPERM ? -ENOBUFS : -errno;
    *ring = (struct fg_perf_ring){memory, (unsigned char *)memory + page, size, 0};
    return 0;
}

void fg_perf_ring_unmap(struct fg_perf_ring *ring)
{
    if (ring->control)
        munmap(ring->control, (size_t)getpagesize() + ring->size);
    *ring = (struct fg_perf_ring){};
}
