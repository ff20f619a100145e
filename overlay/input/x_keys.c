#include "overlay/input/x_keys.h"

#include "collector/thread.h"
#include "overlay/input/x_focus.h"

#include <X11/extensions/XI2proto.h>
#include <sys/socket.h>
#include <unistd.h>

enum { STRUCK_LIMIT = 256, X_KEYCODE_LIMIT = 256 };

struct fg_x_keys {
    struct fg_link *link;
    pthread_t thread;
    int number, socket;

    pthread_mutex_t lock; /* held only to copy the chords */
    struct fg_chords chords;
    atomic_bool is_bound; /* to these chords, and to the server's keymap */

    _Atomic uint32_t put, taken;
    uint8_t struck[STRUCK_LIMIT];

    /* The thread's. */
    struct fg_x_server server;
    struct fg_keyboard keyboard;
};

static_assert(FG_ACTION_COUNT <= 8, "a byte holds a bit for each");

/* Returns XInput's opcode, or 0. Before its version 2.1, a grab hides raw events. */
static uint8_t ask_for_keys(const struct fg_x_server *server)
{
    const uint8_t opcode = fg_x_extension(server, "XInputExtension");
    xXIQueryVersionReq version = {opcode, X_XIQueryVersion, .major_version = 2, .minor_version = 1};
    struct {
        xXISelectEventsReq head;
        xXIEventMask devices;
        uint8_t mask[4];
    } selection = {{opcode, X_XISelectEvents, .win = server->root, .num_masks = 1}, {XIAllMasterDevices, 1}, {}};
    void *reply = opcode ? fg_x_ask(server, &version, sizeof version) : nullptr;

    if (!reply)
        return 0;
    free(reply);
    XISetMask(selection.mask, XI_RawKeyPress);
    XISetMask(selection.mask, XI_RawKeyRelease);
    fg_x_tell(server, &selection, sizeof selection);
    return opcode;
}

static void find_held_keys(struct fg_x_keys *keys)
{
    xcb_query_keymap_request_t request = {.major_opcode = XCB_QUERY_KEYMAP};
    xcb_query_keymap_reply_t *reply = fg_x_ask(&keys->server, &request, sizeof request);

    for (unsigned keycode = 0; reply && reply->length >= 2 && keycode < X_KEYCODE_LIMIT; keycode++)
        fg_keyboard_set(&keys->keyboard, keycode, reply->keys[keycode / 8] >> keycode % 8 & 1);
    free(reply);
}

struct mapping {
    unsigned first_keycode;
    const xcb_get_keyboard_mapping_reply_t *reply; /* the keysyms follow it */
};

static uint32_t symbol_at(const void *context, unsigned keycode, unsigned column)
{
    const struct mapping *mapping = context;
    const size_t index = (size_t)(keycode - mapping->first_keycode) * mapping->reply->keysyms_per_keycode + column;

    return keycode >= mapping->first_keycode && index < mapping->reply->length
               ? ((const xcb_keysym_t *)(mapping->reply + 1))[index]
               : 0;
}

static void bind_chords(struct fg_x_keys *keys)
{
    const xcb_setup_t *setup = keys->server.setup;
    struct {
        xcb_get_keyboard_mapping_request_t head;
        char padding[2];
    } request = {.head = {.major_opcode = XCB_GET_KEYBOARD_MAPPING,
                          .first_keycode = setup->min_keycode,
                          .count = (uint8_t)(setup->max_keycode - setup->min_keycode + 1)}};
    xcb_get_keyboard_mapping_reply_t *reply = fg_x_ask(&keys->server, &request, sizeof request);

    if (!reply)
        return;
    pthread_mutex_lock(&keys->lock);
    const struct fg_chords chords = keys->chords;
    keys->is_bound = true;
    pthread_mutex_unlock(&keys->lock);
    const struct mapping mapping = {setup->min_keycode, reply};
    fg_keyboard_bind(&keys->keyboard, &chords,
                     &(struct fg_keymap){X_KEYCODE_LIMIT, reply->keysyms_per_keycode, symbol_at, &mapping});
    free(reply);
}

static void press(struct fg_x_keys *keys, uint32_t keycode)
{
    if (!keys->is_bound)
        bind_chords(keys);
    const unsigned actions = fg_keyboard_press(&keys->keyboard, keycode);

    if (!actions || keys->put - keys->taken == STRUCK_LIMIT || !fg_x_has_focus(&keys->server, &keys->link->windows))
        return;
    keys->struck[keys->put % STRUCK_LIMIT] = (uint8_t)actions;
    keys->put++;
    fg_event_signal(&keys->link->wake);
}

static void hear(struct fg_x_keys *keys, uint8_t opcode)
{
    const struct fg_x_server *server = &keys->server;

    for (xXIRawEvent *event; (event = (xXIRawEvent *)server->calls.xcb_wait_for_event(server->connection));) {
        const bool is_raw = event->type == XCB_GE_GENERIC && event->extension == opcode;
        if (event->type == XCB_MAPPING_NOTIFY)
            keys->is_bound = false;
        else if (is_raw && event->evtype == XI_RawKeyPress)
            press(keys, event->detail);
        else if (is_raw && event->evtype == XI_RawKeyRelease)
            fg_keyboard_set(&keys->keyboard, event->detail, false);
        free(event);
    }
}

static void *listen_to_server(void *argument)
{
    struct fg_x_keys *keys = argument;

    fg_thread_enter("fg-keys");
    if (!fg_x_open(&keys->server, keys->socket, keys->number, keys->link->windows.x_authority))
        return nullptr;
    const uint8_t opcode = ask_for_keys(&keys->server);
    if (opcode) {
        find_held_keys(keys);
        hear(keys, opcode);
    }
    fg_x_close(&keys->server);
    return nullptr;
}

struct fg_x_keys *fg_x_keys_start(struct fg_link *link, const struct fg_chords *chords)
{
    const int number = fg_x_display_number(link->windows.x_server);
    const int socket = number < 0 ? -1 : fg_x_dial(number);

    if (socket < 0)
        return nullptr;
    struct fg_x_keys *keys = malloc(sizeof *keys);
    if (keys) {
        *keys = (struct fg_x_keys){
            .link = link, .number = number, .socket = socket, .lock = PTHREAD_MUTEX_INITIALIZER, .chords = *chords};
        if (!fg_thread_start(&keys->thread, listen_to_server, keys))
            return keys;
    }
    close(socket);
    free(keys);
    return nullptr;
}

void fg_x_keys_configure(struct fg_x_keys *keys, const struct fg_chords *chords)
{
    pthread_mutex_lock(&keys->lock);
    keys->chords = *chords;
    keys->is_bound = false;
    pthread_mutex_unlock(&keys->lock);
}

unsigned fg_x_keys_take(struct fg_x_keys *keys)
{
    if (keys->taken == keys->put)
        return 0;
    const unsigned actions = keys->struck[keys->taken % STRUCK_LIMIT];
    keys->taken++;
    return actions;
}

void fg_x_keys_stop(struct fg_x_keys *keys)
{
    if (!keys)
        return;
    shutdown(keys->socket, SHUT_RDWR);
    pthread_join(keys->thread, nullptr);
    close(keys->socket);
    free(keys);
}
