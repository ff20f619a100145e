#include "collector/frames/waiting.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, CAPACITY_LIMIT = 8192, GPU_TIME = 1 << FG_WORK_COUNT };

struct fg_waiting_row {
    struct fg_frame frame;
    int64_t due_ns;
    unsigned awaits; /* GPU_TIME, and a bit for each of `work` */
};

static void release_first(struct fg_waiting *waiting, const struct fg_frame_sink *sink)
{
    sink->add(sink->context, &waiting->rows[waiting->first++].frame);
}

static void release_ready(struct fg_waiting *waiting, const struct fg_frame_sink *sink)
{
    while (waiting->first < waiting->end && !waiting->rows[waiting->first].awaits)
        release_first(waiting, sink);
}

/* With no more room to be had, the oldest rows go without what they wait for. */
static void make_room(struct fg_waiting *waiting, const struct fg_frame_sink *sink)
{
    const size_t capacity = waiting->capacity ? 2 * waiting->capacity : FIRST_CAPACITY;

    if (2 * waiting->first <= waiting->capacity && capacity <= CAPACITY_LIMIT) {
        struct fg_waiting_row *rows = reallocarray(waiting->rows, capacity, sizeof *rows);
        if (rows) {
            waiting->rows = rows;
            waiting->capacity = capacity;
            return;
        }
    }
    if (!waiting->rows)
        return;
    while (2 * waiting->first < waiting->capacity)
        release_first(waiting, sink);
    waiting->end -= waiting->first;
    memmove(waiting->rows, waiting->rows + waiting->first, waiting->end * sizeof *waiting->rows);
    waiting->first = 0;
}

void fg_waiting_add(struct fg_waiting *waiting, const struct fg_frame_sink *sink, const struct fg_frame *frame,
                    int64_t due_ns, bool awaits)
{
    unsigned awaited = awaits ? GPU_TIME : 0;

    if (!sink)
        return;
    for (unsigned id = 0; id < FG_WORK_COUNT; id++)
        awaited |= frame->work[id] <= FG_WORK_AWAITED ? 1U << id : 0;
    const bool must_wait = awaited || waiting->first < waiting->end;
    if (must_wait && waiting->end == waiting->capacity)
        make_room(waiting, sink);
    if (must_wait && waiting->rows)
        waiting->rows[waiting->end++] = (struct fg_waiting_row){*frame, due_ns, awaited};
    else
        sink->add(sink->context, frame);
}

/* Ends the wait of the stream's rows up to `frame` for one thing, and returns that frame if it is still there. */
static struct fg_frame *settle(struct fg_waiting *waiting, uint32_t stream, uint32_t frame, unsigned thing)
{
    for (size_t i = waiting->first; i < waiting->end; i++) {
        struct fg_waiting_row *row = &waiting->rows[i];
        const int32_t ahead = (int32_t)((uint32_t)row->frame.number - frame);
        if (row->frame.stream != stream)
            continue;
        if (ahead > 0)
            break;
        row->awaits &= ~thing;
        if (!ahead)
            return &row->frame;
    }
    return nullptr;
}

void fg_waiting_fill(struct fg_waiting *waiting, const struct fg_frame_sink *sink, uint32_t stream, uint32_t frame,
                     int64_t gpu_ns, int64_t gpu_span_ns, int64_t gpu_least_ns)
{
    struct fg_frame *row = settle(waiting, stream, frame, GPU_TIME);

    if (row) {
        row->gpu_ns = gpu_ns;
        row->gpu_span_ns = gpu_span_ns;
        row->gpu_least_ns = gpu_least_ns;
    }
    release_ready(waiting, sink);
}

void fg_waiting_fill_work(struct fg_waiting *waiting, const struct fg_frame_sink *sink, uint32_t stream, uint32_t frame,
                          unsigned id, double count)
{
    struct fg_frame *row = settle(waiting, stream, frame, 1U << id);

    if (row)
        row->work[id] = count;
    release_ready(waiting, sink);
}

void fg_waiting_release(struct fg_waiting *waiting, const struct fg_frame_sink *sink, int64_t now_ns)
{
    size_t end = waiting->end;

    while (end > waiting->first && waiting->rows[end - 1].due_ns > now_ns)
        end--;
    while (waiting->first < end)
        release_first(waiting, sink);
    release_ready(waiting, sink);
}

void fg_waiting_finish(struct fg_waiting *waiting)
{
    free(waiting->rows);
    *waiting = (struct fg_waiting){};
}
