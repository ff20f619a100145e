#include "monitor/tui/sampling.h"

#include "collector/clock.h"
#include "collector/thread.h"
#include "monitor/processes/processes.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define LAST_PATIENCE_NS (200 * FG_MS)

static void *sample(void *argument)
{
    struct fg_sampling *sampling = argument;

    fg_thread_enter("fg-sampling");
    for (uint32_t count = 1; fg_event_reach(&sampling->asked, count, FG_NEVER) && !sampling->stopping; count++) {
        fg_processes_sample(sampling->processes);
        fg_view_update(sampling->view, &sampling->wish, sampling->patience_ns);
        eventfd_write(sampling->done_fd, 1);
    }
    return nullptr;
}

static void release(struct fg_sampling *sampling)
{
    if (sampling->done_fd >= 0)
        close(sampling->done_fd);
    fg_processes_destroy(sampling->processes);
    fg_view_destroy(sampling->view);
    free(sampling);
}

struct fg_sampling *fg_sampling_create(const struct fg_scope *scope)
{
    struct fg_sampling *sampling = calloc(1, sizeof *sampling);

    if (!sampling)
        return nullptr;
    sampling->view = fg_view_create(scope);
    sampling->processes = fg_processes_create(scope);
    sampling->done_fd = eventfd(0, EFD_CLOEXEC);
    if (sampling->view && sampling->processes && sampling->done_fd >= 0 &&
        !fg_thread_start(&sampling->thread, sample, sampling))
        return sampling;
    release(sampling);
    return nullptr;
}

void fg_sampling_destroy(struct fg_sampling *sampling)
{
    const struct timespec deadline = fg_timespec(fg_clock_ns(CLOCK_REALTIME) + LAST_PATIENCE_NS);

    sampling->stopping = true;
    fg_event_signal(&sampling->asked);
    if (!pthread_timedjoin_np(sampling->thread, nullptr, &deadline))
        release(sampling);
}

void fg_sampling_start(struct fg_sampling *sampling, const struct fg_wish *wish, int64_t patience_ns)
{
    sampling->wish = *wish;
    sampling->patience_ns = patience_ns;
    sampling->is_busy = true;
    fg_event_signal(&sampling->asked);
}

void fg_sampling_collect(struct fg_sampling *sampling)
{
    eventfd_t count;

    eventfd_read(sampling->done_fd, &count);
    sampling->is_busy = false;
}
