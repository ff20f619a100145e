#include "collector/profile/taps.h"

#include "collector/cpu/usable.h"
#include "collector/profile/array.h"
#include "collector/root.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    DESCRIPTOR_LIMIT = 4096,
    SPARE_DESCRIPTORS = 16,
    SPARE_THREADS = 32,
    RING_BUDGET = 8 << 20, /* aimed at by the CPUs' rings together, and by the threads' */
    OWN_RING_LIMIT = 16 << 20,
    LARGEST_RING = 512 << 10,
    LARGEST_OWN_RING = 256 << 10,
    LEAST_RING = 16 << 10,
};

static size_t ring_size(size_t rings, size_t largest)
{
    size_t size = largest;

    while (size > LEAST_RING && size * rings > RING_BUDGET)
        size /= 2;
    return size;
}

static size_t descriptor_limit(void)
{
    struct rlimit limit = {};

    getrlimit(RLIMIT_NOFILE, &limit);
    return (size_t)FG_CLAMP(limit.rlim_cur, SPARE_DESCRIPTORS, DESCRIPTOR_LIMIT) - SPARE_DESCRIPTORS;
}

static void finish_tap(struct fg_tap *tap)
{
    fg_perf_ring_unmap(&tap->ring);
    if (tap->fd >= 0)
        close(tap->fd);
    free(tap->fault_ids);
}

static void remove_all(struct fg_taps *taps)
{
    while (taps->count)
        finish_tap(&taps->all[--taps->count]);
}

static int add_cpus(struct fg_taps *taps, const struct fg_cpu_set *cpus, size_t size)
{
    FG_EACH_CPU (cpu, cpus) {
        struct fg_tap *tap = FG_APPEND(taps->all, taps->count);
        if (!tap)
            return -ENOMEM;
        *tap = (struct fg_tap){.cpu = (int)cpu};
        tap->fd = fg_sampling_open(FG_SAMPLED_NOTHING, (struct fg_sampling){.cpu = tap->cpu});
        const int error = tap->fd < 0 ? tap->fd : fg_perf_ring_map(&tap->ring, tap->fd, size);
        if (error)
            return error;
    }
    return 0;
}

/* Each CPU's ring takes a descriptor, and so does each thread that is left over. */
static size_t count_heirs(size_t threads, size_t cpus)
{
    const size_t limit = descriptor_limit();
    const size_t taken = cpus + threads + SPARE_THREADS;

    return cpus && taken < limit ? FG_MIN(threads, (limit - taken) / (2 * cpus)) : 0;
}

int fg_taps_init(struct fg_taps *taps, size_t threads)
{
    struct fg_cpu_set cpus;

    const int error = fg_sampling_probe(false);
    if (error)
        return error;
    taps->in_kernel = !fg_sampling_probe(true);
    fg_cpus_read(&(struct fg_scope){}, FG_CPU_FOLDER "/online", &cpus);

    const size_t cpu_count = fg_cpu_set_count(&cpus);
    const size_t heirs = count_heirs(threads, cpu_count);
    for (size_t size = ring_size(cpu_count, LARGEST_RING); heirs && !taps->count && size >= LEAST_RING; size /= 2)
        if (add_cpus(taps, &cpus, size))
            remove_all(taps);
    taps->cpu_count = taps->count;
    taps->heirs_left = taps->count ? heirs : 0;
    taps->own_size = ring_size(threads - taps->heirs_left + SPARE_THREADS, LARGEST_OWN_RING);
    return 0;
}

static void close_events_from(struct fg_taps *taps, size_t first)
{
    while (taps->fd_count > first)
        close(taps->fds[--taps->fd_count]);
}

void fg_taps_finish(struct fg_taps *taps)
{
    close_events_from(taps, 0);
    remove_all(taps);
    free(taps->fds);
    free(taps->all);
    *taps = (struct fg_taps){};
}

/* Opens an event that writes to the tap's ring. Returns its descriptor or a negative errno. */
static int open_into(const struct fg_taps *taps, struct fg_tap *tap, int ring_fd, enum fg_sampled what, pid_t thread)
{
    const int fd = fg_sampling_open(what, (struct fg_sampling){thread, tap->cpu, taps->in_kernel, tap->ring.size});
    uint64_t id = 0;
    uint64_t *place = &id;

    if (fd < 0)
        return fd;
    if (ioctl(fd, PERF_EVENT_IOC_ID, &id) || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd) ||
        (what == FG_SAMPLED_FAULTS && !(place = FG_APPEND(tap->fault_ids, tap->fault_id_count)))) {
        const int error = errno;
        close(fd);
        return -error;
    }
    *place = id;
    return fd;
}

static bool hand_down(struct fg_taps *taps, struct fg_tap *tap, enum fg_sampled what, pid_t thread)
{
    if (!fg_array_grow(&taps->fds, taps->fd_count, sizeof *taps->fds))
        return false;
    const int fd = open_into(taps, tap, tap->fd, what, thread);
    if (fd >= 0)
        taps->fds[taps->fd_count++] = fd;
    return fd >= 0;
}

bool fg_taps_add_family(struct fg_taps *taps, pid_t thread)
{
    const size_t first = taps->fd_count;

    if (!taps->heirs_left)
        return false;
    for (struct fg_tap *tap = taps->all; tap < taps->all + taps->cpu_count; tap++) {
        if (!hand_down(taps, tap, FG_SAMPLED_CLOCK, thread) || !hand_down(taps, tap, FG_SAMPLED_FAULTS, thread)) {
            close_events_from(taps, first);
            return false;
        }
    }
    taps->heirs_left--;
    return true;
}

static int open_own(struct fg_taps *taps, struct fg_tap *tap)
{
    const int clock =
        fg_sampling_open(FG_SAMPLED_CLOCK, (struct fg_sampling){tap->thread, -1, taps->in_kernel, taps->own_size});

    if (clock < 0)
        return clock;
    const int error = fg_perf_ring_map(&tap->ring, clock, taps->own_size);
    tap->fd = error ? error : open_into(taps, tap, clock, FG_SAMPLED_FAULTS, tap->thread);
    close(clock);
    return FG_MIN(tap->fd, 0);
}

int fg_taps_add_own(struct fg_taps *taps, pid_t thread)
{
    if (taps->count + taps->fd_count >= descriptor_limit())
        return -EMFILE;
    if (!fg_array_grow(&taps->all, taps->count, sizeof *taps->all))
        return -ENOMEM;
    for (;; taps->own_size /= 2) {
        struct fg_tap tap = {.cpu = -1, .thread = thread, .fd = -1};
        const size_t budget = taps->own_size > LEAST_RING ? RING_BUDGET : OWN_RING_LIMIT;
        const int error = taps->own_bytes + taps->own_size > budget ? -ENOBUFS : open_own(taps, &tap);
        if (!error) {
            taps->own_bytes += tap.ring.size;
            taps->all[taps->count++] = tap;
            return 0;
        }
        finish_tap(&tap);
        if (error != -ENOBUFS || taps->own_size == LEAST_RING)
            return error;
    }
}

void fg_taps_remove_own(struct fg_taps *taps, pid_t thread)
{
    for (size_t i = taps->cpu_count; i < taps->count; i++) {
        if (taps->all[i].thread == thread) {
            taps->own_bytes -= taps->all[i].ring.size;
            finish_tap(&taps->all[i]);
            taps->all[i] = taps->all[--taps->count];
            return;
        }
    }
}

bool fg_tap_is_of_faults(const struct fg_tap *tap, uint64_t event_id)
{
    for (size_t i = 0; i < tap->fault_id_count; i++)
        if (tap->fault_ids[i] == event_id)
            return true;
    return false;
}
