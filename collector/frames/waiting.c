#include "collector/frames/waiting.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, CAPACITY_LIMIT = 8192 };

struct fg_waiting_row {
    struct fg_frame frame;
    int64_t due_ns;
    bool awaits;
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

/* With no more room to be had, the oldest rows go without their GPU times. */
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
    const bool must_wait = awaits || waiting->first < waiting->end;

    if (!sink)
        return;
    if (must_wait && waiting->end == waiting->capacity)
        make_room(waiting, sink);
    if (must_wait && waiting->rows)
        waiting->rows[waiting->end++] = (struct fg_waiting_row){*frame, due_ns, awaits};
    else
        sink->add(sink->context, frame);
}

void fg_waiting_fill(struct fg_waiting *waiting, const struct fg_frame_sink *sink, uint32_t stream, uint32_t frame,
                     int64_t gpu_ns, int64_t gpu_span_ns)
{
    for (size_t i = waiting->first; i < waiting->end; i++) {
        struct fg_waiting_row *row = &waiting->rows[i];
        const int32_t ahead = (int32_t)((uint32_t)row->frame.number - frame);
        if (row->frame.stream != stream)
            continue;
        if (ahead > 0)
            break;
        row->awaits = false;
        if (!ahead) {
            row->frame.gpu_ns = gpu_ns;
            row->frame.gpu_span_ns = gpu_span_ns;
        }
    }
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
    *waiting = (struct fg_waiting){0};
}
