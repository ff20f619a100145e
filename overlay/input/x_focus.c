#include "overlay/input/x_focus.h"

#include "collector/util.h"

#include <X11/Xmd.h>
#include <X11/extensions/XResproto.h>
#include <stdlib.h>

enum { DEPTH_LIMIT = 64 };

/* The innermost, or 0 over the bare root. */
static xcb_window_t under_pointer(const struct fg_x_server *server)
{
    xcb_window_t found = XCB_NONE;
    xcb_window_t next = server->root;

    for (int depth = 0; next && depth < DEPTH_LIMIT; depth++) {
        xcb_query_pointer_request_t request = {.major_opcode = XCB_QUERY_POINTER, .window = next};
        xcb_query_pointer_reply_t *reply = fg_x_ask(server, &request, sizeof request);
        if (!reply)
            return XCB_NONE;
        found = next == reply->root ? XCB_NONE : next;
        next = reply->same_screen ? reply->child : reply->root;
        free(reply);
    }
    return found;
}

/* Without a window manager, keys follow the pointer. */
static xcb_window_t focused_window(const struct fg_x_server *server)
{
    xcb_get_input_focus_request_t request = {.major_opcode = XCB_GET_INPUT_FOCUS};
    xcb_get_input_focus_reply_t *reply = fg_x_ask(server, &request, sizeof request);
    const xcb_window_t focus = reply ? reply->focus : XCB_NONE;

    free(reply);
    return focus == XCB_INPUT_FOCUS_POINTER_ROOT || focus == server->root ? under_pointer(server) : focus;
}

/* The process that made a resource, as the server numbers it, which holds across containers. 0 if it cannot tell. */
static uint32_t owner_of(const struct fg_x_server *server, uint8_t extension, uint32_t id)
{
    struct {
        xXResQueryClientIdsReq head;
        xXResClientIdSpec client;
    } request = {{.reqType = extension, .XResReqType = X_XResQueryClientIds, .numSpecs = 1},
                 {id, X_XResLocalClientPIDMask}};
    struct {
        xXResQueryClientIdsReply head;
        xXResClientIdValue value;
        uint32_t pid;
    } *reply = extension ? fg_x_ask(server, &request, sizeof request) : nullptr;
    const uint32_t pid = reply && reply->head.length >= (sizeof *reply - sizeof reply->head) / 4 ? reply->pid : 0;

    free(reply);
    return pid;
}

static bool lies_within(const struct fg_x_server *server, xcb_window_t window, xcb_window_t outer)
{
    for (int depth = 0; window && window != outer && depth < DEPTH_LIMIT; depth++) {
        xcb_query_tree_request_t request = {.major_opcode = XCB_QUERY_TREE, .window = window};
        xcb_query_tree_reply_t *reply = fg_x_ask(server, &request, sizeof request);
        window = reply && reply->parent != reply->root ? reply->parent : XCB_NONE;
        free(reply);
    }
    return window == outer;
}

bool fg_x_has_focus(const struct fg_x_server *server, const struct fg_windows *windows)
{
    const xcb_window_t focus = focused_window(server);

    if (!focus)
        return false;
    const uint8_t extension = fg_x_extension(server, XRES_NAME);
    const uint32_t own = owner_of(server, extension, server->setup->resource_id_base);
    if (own && own == owner_of(server, extension, focus))
        return true;
    for (size_t i = 0; i < FG_COUNT(windows->places); i++) {
        const uint32_t id = windows->places[i].x_id;
        const bool same_client = !((id ^ focus) & ~server->setup->resource_id_mask); /* a GLXWindow is in no tree */
        if (id && ((!own && same_client) || lies_within(server, id, focus)))
            return true;
    }
    return false;
}
