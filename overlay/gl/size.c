#include "overlay/gl/size.h"

#include "collector/clock.h"
#include "overlay/core/frame.h"
#include "overlay/gl/window.h"

#include <string.h>

/* The window may follow the viewport a little later, so it is asked again, at doubling intervals between these. */
#define FIRST_WAIT_NS (16 * FG_MS)
#define LAST_WAIT_NS (128 * FG_MS)

/* A game whose viewport changes all the time, as with dynamic resolution, hurries us only this often. */
#define HURRY_REST_NS (500 * FG_MS)

/* Returns whether the size changed. */
FG_COLD static bool ask(struct fg_gl_size *size, struct fg_link *link, struct fg_stream *stream,
                        const struct fg_present *present)
{
    if (!fg_window_size(present, &size->width, &size->height))
        size->width = size->height = 0;
    return fg_frame_set_size(link, stream, (uint32_t)size->width, (uint32_t)size->height);
}

FG_HOT void fg_gl_size_follow(struct fg_gl_size *size, struct fg_link *link, const struct fg_turn *turn,
                              const struct fg_present *present, const float viewport[4], uint32_t picture_serial)
{
    bool moved = false;

    for (size_t i = 0; i < FG_COUNT(size->viewport); i++)
        moved |= viewport[i] != size->viewport[i];
    const bool hurry = (moved && present->ns >= size->rest_until_ns) || size->surface_opened_ns != turn->opened_ns;
    if (picture_serial != size->picture_serial) { /* this frame has the upload to do, so a later one asks */
        size->picture_serial = picture_serial;
        size->due_ns = FG_MIN(size->due_ns, present->ns + 1);
    }
    if (!hurry && present->ns < size->due_ns)
        return;

    memcpy(size->viewport, viewport, sizeof size->viewport);
    size->surface_opened_ns = turn->opened_ns;
    const bool changed = ask(size, link, turn->stream, present);
    if (changed)
        size->rest_until_ns = 0;
    else if (hurry)
        size->rest_until_ns = present->ns + HURRY_REST_NS;
    size->wait_ns = hurry || changed ? FIRST_WAIT_NS : FG_MIN(size->wait_ns, LAST_WAIT_NS) * 2;
    size->due_ns = size->wait_ns <= LAST_WAIT_NS ? present->ns + size->wait_ns : FG_NEVER;
}
