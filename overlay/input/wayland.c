#include "overlay/input/wayland.h"

#include "overlay/input/keyboard.h"
#include "overlay/input/library.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wayland-client.h>

/* All are in libwayland 1.11. */
/* clang-format off */
#define SYMBOLS(F) \
    F(wl_display_create_queue) F(wl_display_dispatch_queue_pending) F(wl_display_get_fd) F(wl_event_queue_destroy) \
    F(wl_proxy_add_listener) F(wl_proxy_create_wrapper) F(wl_proxy_destroy) F(wl_proxy_marshal) \
    F(wl_proxy_marshal_constructor_versioned) F(wl_proxy_set_queue) F(wl_proxy_wrapper_destroy) \
    F(wl_keyboard_interface) F(wl_registry_interface) F(wl_seat_interface)
/* clang-format on */

enum { CONNECTION_LIMIT = 4, NO_CONNECTION = -1, EVENT_LIMIT = 512, SEAT_VERSION = WL_SEAT_RELEASE_SINCE_VERSION };

struct connection {
    struct wl_display *display; /* nullptr if the place is free */
    ino_t socket;               /* tells a connection from a later one at the same address */
    struct wl_event_queue *queue;
    struct wl_proxy *registry;
    int fd;
    bool has_news; /* a seat has come, or has changed */
};

struct seat {
    struct connection *connection; /* nullptr if the place is free */
    uint32_t name, version;
    bool has_keys, lost_events;
    struct wl_proxy *proxy, *keyboard; /* may be nullptr */
};

static struct {
    SYMBOLS(FG_LIBRARY_MEMBER)
} calls;

static struct fg_link *shared;

/* Under `busy`, which only the game's threads take. */
static atomic_bool busy;
static struct connection connections[CONNECTION_LIMIT];
static struct seat seats[FG_SEAT_LIMIT];

static _Atomic uint32_t put, taken;
static struct fg_key_event events[EVENT_LIMIT];

static bool put_event(const struct seat *seat, struct fg_key_event event)
{
    if (put - taken == EVENT_LIMIT)
        return false;
    event.seat = (uint8_t)(seat - seats);
    events[put % EVENT_LIMIT] = event;
    put++;
    return true;
}

/* A release may have been among those that found the ring full. */
static bool post(struct seat *seat, struct fg_key_event event)
{
    seat->lost_events =
        (seat->lost_events && !put_event(seat, (struct fg_key_event){.kind = FG_KEYS_LEFT})) || !put_event(seat, event);
    return !seat->lost_events;
}

bool fg_wayland_take(struct fg_key_event *event)
{
    if (taken == put)
        return false;
    *event = events[taken % EVENT_LIMIT];
    events[taken % EVENT_LIMIT] = (struct fg_key_event){};
    taken++;
    return true;
}

/* NOLINTBEGIN(misc-unused-parameters): the protocol sets them */

/* The descriptor is in the game's table, and a mapping is what our threads can use. */
static void on_keymap(void *seat, struct wl_keyboard *keyboard, uint32_t format, int32_t fd, uint32_t size)
{
    char *text =
        format == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;

    close(fd);
    if (text == MAP_FAILED)
        text = nullptr;
    if (!post(seat, (struct fg_key_event){.kind = FG_KEYMAP, .value = size, .keymap = text}) && text)
        munmap(text, size);
}

static void on_enter(void *seat, struct wl_keyboard *keyboard, uint32_t serial, struct wl_surface *surface,
                     struct wl_array *held)
{
    post(seat, (struct fg_key_event){.kind = FG_KEYS_LEFT});
    for (size_t i = 0; i < held->size / sizeof(uint32_t); i++)
        post(seat, (struct fg_key_event){.kind = FG_KEY_HELD, .value = FG_FIRST_KEYCODE + ((uint32_t *)held->data)[i]});
}

static void on_leave(void *seat, struct wl_keyboard *keyboard, uint32_t serial, struct wl_surface *surface)
{
    post(seat, (struct fg_key_event){.kind = FG_KEYS_LEFT});
}

static void on_key(void *seat, struct wl_keyboard *keyboard, uint32_t serial, uint32_t time, uint32_t key,
                   uint32_t state)
{
    post(seat, (struct fg_key_event){.kind = state == WL_KEYBOARD_KEY_STATE_RELEASED ? FG_KEY_RELEASED : FG_KEY_PRESSED,
                                     .value = FG_FIRST_KEYCODE + key});
}

/* They do not tell left from right. */
static void on_modifiers(void *seat, struct wl_keyboard *keyboard, uint32_t serial, uint32_t depressed,
                         uint32_t latched, uint32_t locked, uint32_t group)
{
}

static void on_repeat_info(void *seat, struct wl_keyboard *keyboard, int32_t rate, int32_t delay)
{
}

static void on_name(void *seat, struct wl_seat *proxy, const char *name)
{
}

static void drop_proxy(struct wl_proxy **proxy, bool can_release, uint32_t release)
{
    if (*proxy && can_release)
        calls.wl_proxy_marshal(*proxy, release);
    if (*proxy)
        calls.wl_proxy_destroy(*proxy);
    *proxy = nullptr;
}

static void drop_keyboard(struct seat *seat)
{
    drop_proxy(&seat->keyboard, seat->version >= WL_KEYBOARD_RELEASE_SINCE_VERSION, WL_KEYBOARD_RELEASE);
    post(seat, (struct fg_key_event){.kind = FG_KEYS_LEFT});
}

static void drop_seat(struct seat *seat)
{
    drop_keyboard(seat);
    drop_proxy(&seat->proxy, seat->version >= WL_SEAT_RELEASE_SINCE_VERSION, WL_SEAT_RELEASE);
    seat->connection = nullptr;
}

static void on_capabilities(void *data, struct wl_seat *proxy, uint32_t capabilities)
{
    struct seat *seat = data;

    seat->has_keys = capabilities & WL_SEAT_CAPABILITY_KEYBOARD;
    seat->connection->has_news = true;
    if (!seat->has_keys)
        drop_keyboard(seat);
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    struct connection *connection = data;

    for (struct seat *seat = seats; seat < seats + FG_SEAT_LIMIT && !strcmp(interface, "wl_seat"); seat++) {
        if (!seat->connection) {
            *seat = (struct seat){.connection = connection, .name = name, .version = FG_MIN(version, SEAT_VERSION)};
            connection->has_news = true;
            return;
        }
    }
}

static void on_global_remove(void *connection, struct wl_registry *registry, uint32_t name)
{
    for (struct seat *seat = seats; seat < seats + FG_SEAT_LIMIT; seat++)
        if (seat->connection == connection && seat->name == name)
            drop_seat(seat);
}

/* NOLINTEND(misc-unused-parameters) */

static const struct wl_registry_listener registry_listener = {on_global, on_global_remove};
static const struct wl_seat_listener seat_listener = {on_capabilities, on_name};
static const struct wl_keyboard_listener keyboard_listener = {on_keymap, on_enter,     on_leave,
                                                              on_key,    on_modifiers, on_repeat_info};

static struct wl_proxy *listened(struct wl_proxy *proxy, const void *listener, void *data)
{
    if (proxy)
        calls.wl_proxy_add_listener(proxy, (void (**)(void))listener, data);
    return proxy;
}

/* Only once the queue is empty: asking for what has gone again is an error, which would end the game's connection. */
FG_COLD static void follow_news(struct connection *connection)
{
    connection->has_news = false;
    for (struct seat *seat = seats; seat < seats + FG_SEAT_LIMIT; seat++) {
        if (seat->connection == connection && !seat->proxy)
            seat->proxy = listened(calls.wl_proxy_marshal_constructor_versioned(
                                       connection->registry, WL_REGISTRY_BIND, calls.wl_seat_interface, seat->version,
                                       seat->name, "wl_seat", seat->version, nullptr),
                                   &seat_listener, seat);
        else if (seat->connection == connection && seat->has_keys && !seat->keyboard)
            seat->keyboard =
                listened(calls.wl_proxy_marshal_constructor_versioned(
                             seat->proxy, WL_SEAT_GET_KEYBOARD, calls.wl_keyboard_interface, seat->version, nullptr),
                         &keyboard_listener, seat);
    }
}

static ino_t socket_of(int fd)
{
    struct stat status;

    return !fstat(fd, &status) && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

/* Disconnecting closes the socket. */
static bool is_alive(const struct connection *connection)
{
    return socket_of(connection->fd) == connection->socket;
}

/* What we had on a connection that has gone can no longer be freed. */
static void leave(struct connection *connection)
{
    const bool can_free = is_alive(connection);

    for (struct seat *seat = seats; seat < seats + FG_SEAT_LIMIT; seat++) {
        if (seat->connection != connection)
            continue;
        if (!can_free)
            seat->proxy = seat->keyboard = nullptr;
        drop_seat(seat);
    }
    if (can_free && connection->registry)
        calls.wl_proxy_destroy(connection->registry);
    if (can_free && connection->queue)
        calls.wl_event_queue_destroy(connection->queue);
    connection->display = nullptr;
}

/* The request goes out with the game's next ones. */
static bool join(struct connection *connection, struct wl_display *display)
{
    const int fd = calls.wl_display_get_fd(display);

    *connection = (struct connection){.fd = fd, .socket = socket_of(fd)};
    if (!connection->socket)
        return false;
    connection->display = display;
    connection->queue = calls.wl_display_create_queue(display);
    struct wl_proxy *wrapper = connection->queue ? calls.wl_proxy_create_wrapper(display) : nullptr;
    if (wrapper) {
        calls.wl_proxy_set_queue(wrapper, connection->queue);
        connection->registry = listened(calls.wl_proxy_marshal_constructor_versioned(
                                            wrapper, WL_DISPLAY_GET_REGISTRY, calls.wl_registry_interface, 1, nullptr),
                                        &registry_listener, connection);
        calls.wl_proxy_wrapper_destroy(wrapper);
    }
    if (!connection->registry)
        leave(connection);
    return connection->registry;
}

/* One more than its index, or NO_CONNECTION. */
FG_COLD static int connection_for(struct wl_display *display)
{
    int vacant = NO_CONNECTION;

    for (int i = CONNECTION_LIMIT - 1; i >= 0 && display; i--) {
        if (connections[i].display && !is_alive(&connections[i]))
            leave(&connections[i]);
        if (connections[i].display == display)
            return 1 + i;
        if (!connections[i].display)
            vacant = i;
    }
    return vacant != NO_CONNECTION && join(&connections[vacant], display) ? 1 + vacant : NO_CONNECTION;
}

/* With an empty queue this makes no system call. */
FG_HOT static void presented(struct fg_window *window)
{
    if (!window || shared->exiting || atomic_exchange_explicit(&busy, true, memory_order_acquire))
        return;
    const uint32_t put_before = put;

    if (!window->wl_connection)
        window->wl_connection = connection_for(window->wl_display);
    const int number = window->wl_connection;
    struct connection *connection = number > 0 ? &connections[number - 1] : nullptr;
    if (connection && connection->display && connection->display == window->wl_display &&
        calls.wl_display_dispatch_queue_pending(connection->display, connection->queue) > 0 && connection->has_news)
        follow_news(connection);
    fg_flag_unlock(&busy);
    if (put != put_before)
        fg_event_signal(&shared->wake);
}

/* Without a present to empty it, our queue would grow with every key. */
static void forgotten(struct fg_window *window)
{
    fg_flag_lock(&busy);
    const int number = atomic_exchange(&window->wl_connection, 0);
    bool is_last = number > 0;

    for (size_t i = 0; i < FG_COUNT(shared->windows.places); i++)
        is_last &= shared->windows.places[i].wl_connection != number;
    if (is_last && connections[number - 1].display)
        leave(&connections[number - 1]);
    fg_flag_unlock(&busy);
}

void fg_wayland_start(struct fg_link *link)
{
    static const struct fg_wayland_calls for_game = {presented, forgotten};

    shared = link;
    if (fg_library_find("libwayland-client.so.0", FG_IF_LOADED, SYMBOLS(FG_LIBRARY_NAME), &calls))
        link->windows.wayland = &for_game;
}
