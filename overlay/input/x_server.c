#include "overlay/input/x_server.h"

#include "collector/text.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define COOKIE_NAME "MIT-MAGIC-COOKIE-1"

enum { FAMILY_LOCAL = 256, FAMILY_WILD = 65535, ENTRY_LIMIT = 4096 };

int fg_x_display_number(const char *name)
{
    const char *cursor = strchr(name, ':');
    uint64_t number;

    if (!cursor || (cursor != name && !fg_starts_with(name, "unix:") && !fg_starts_with(name, "unix/")))
        return -1;
    cursor++;
    return fg_scan_u64(&cursor, &number) && number <= INT_MAX && (!*cursor || *cursor == '.') ? (int)number : -1;
}

/* An entry is a family and four fields that each start with their length. Numbers have 16 bits, high byte first. */
struct field {
    size_t length;
    char text[HOST_NAME_MAX + 1]; /* its start */
};

static bool read_number(FILE *file, size_t *number)
{
    unsigned char bytes[2];

    if (fread(bytes, sizeof bytes, 1, file) != 1)
        return false;
    *number = (size_t)bytes[0] << 8 | bytes[1];
    return true;
}

static bool read_field(FILE *file, struct field *field)
{
    if (!read_number(file, &field->length))
        return false;
    const size_t kept = FG_MIN(field->length, sizeof field->text);
    return fread(field->text, 1, kept, file) == kept &&
           (kept == field->length || !fseek(file, (long)(field->length - kept), SEEK_CUR));
}

static bool holds(const struct field *field, const char *text)
{
    return field->length == strlen(text) && field->length <= sizeof field->text &&
           !memcmp(field->text, text, field->length);
}

bool fg_x_find_cookie(FILE *file, const char *host, int number, char cookie[FG_X_COOKIE_SIZE])
{
    enum { ADDRESS, DISPLAY, NAME, DATA, FIELD_COUNT };
    struct field fields[FIELD_COUNT];
    char display[16];
    size_t family;

    fg_format(display, sizeof display, "%d", number);
    for (int entry = 0; entry < ENTRY_LIMIT && read_number(file, &family); entry++) {
        for (int i = 0; i < FIELD_COUNT; i++)
            if (!read_field(file, &fields[i]))
                return false;
        if ((family == FAMILY_WILD || (family == FAMILY_LOCAL && holds(&fields[ADDRESS], host))) &&
            (!fields[DISPLAY].length || holds(&fields[DISPLAY], display)) && holds(&fields[NAME], COOKIE_NAME) &&
            fields[DATA].length == FG_X_COOKIE_SIZE) {
            memcpy(cookie, fields[DATA].text, FG_X_COOKIE_SIZE);
            return true;
        }
    }
    return false;
}

/* The abstract name comes first, as it did for the game. */
int fg_x_dial(int number)
{
    for (int is_abstract = 1; is_abstract >= 0; is_abstract--) {
        struct sockaddr_un address = {.sun_family = AF_UNIX};
        char *path = address.sun_path + is_abstract;
        const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

        if (fd < 0)
            return -1;
        fg_format(path, sizeof address.sun_path - 1, "/tmp/.X11-unix/X%d", number);
        if (!connect(fd, (struct sockaddr *)&address,
                     (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(path) + 1)))
            return fd;
        close(fd);
    }
    return -1;
}

/* libxcb could find the cookie itself, but only with getenv, which races the game's setenv. */
static bool read_cookie(const char *path, int number, char cookie[FG_X_COOKIE_SIZE])
{
    char host[HOST_NAME_MAX + 1] = "";
    FILE *file = fopen(path, "rbe");

    if (!file)
        return false;
    gethostname(host, sizeof host - 1);
    const bool found = fg_x_find_cookie(file, host, number, cookie);
    fclose(file);
    return found;
}

bool fg_x_open(struct fg_x_server *server, int socket, int number, const char *authority_path)
{
    char name[] = COOKIE_NAME;
    char cookie[FG_X_COOKIE_SIZE];
    xcb_auth_info_t authority = {sizeof name - 1, name, sizeof cookie, cookie};

    if (!fg_library_find("libxcb.so.1", FG_IF_LOADED, FG_XCB_FUNCTIONS(FG_LIBRARY_NAME), &server->calls))
        return false;
    const int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return false;
    server->connection =
        server->calls.xcb_connect_to_fd(copy, read_cookie(authority_path, number, cookie) ? &authority : nullptr);
    if (server->calls.xcb_connection_has_error(server->connection))
        return false; /* such a connection is a constant, and its socket has been closed */
    server->setup = server->calls.xcb_get_setup(server->connection);
    server->root = server->calls.xcb_setup_roots_iterator(server->setup).data->root;
    return true;
}

void fg_x_close(struct fg_x_server *server)
{
    server->calls.xcb_disconnect(server->connection);
}

static unsigned send_request(const struct fg_x_server *server, void *request, size_t size, bool has_reply)
{
    const xcb_protocol_request_t kind = {.count = 1, .opcode = *(uint8_t *)request, .isvoid = !has_reply};
    struct iovec parts[3] = {[2] = {request, size}}; /* libxcb may use the two before */

    return server->calls.xcb_send_request(server->connection, has_reply ? XCB_REQUEST_CHECKED : 0, parts + 2, &kind);
}

void fg_x_tell(const struct fg_x_server *server, void *request, size_t size)
{
    send_request(server, request, size, false);
}

void *fg_x_ask(const struct fg_x_server *server, void *request, size_t size)
{
    return server->calls.xcb_wait_for_reply(server->connection, send_request(server, request, size, true), nullptr);
}

uint8_t fg_x_extension(const struct fg_x_server *server, const char *name)
{
    struct {
        xcb_query_extension_request_t head;
        char name[32];
    } request = {.head = {.major_opcode = XCB_QUERY_EXTENSION, .name_len = (uint16_t)strlen(name)}};

    memcpy(request.name, name, request.head.name_len);
    xcb_query_extension_reply_t *reply =
        fg_x_ask(server, &request, sizeof request.head + ((request.head.name_len + 3U) & ~3U));
    const uint8_t opcode = reply && reply->present ? reply->major_opcode : 0;
    free(reply);
    return opcode;
}
