#include "collector/gauge.h"

#include "collector/text.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HELD_LIMIT = 2048, LINE_SIZE = 256 };

void fg_gauge_close(struct fg_gauge *gauge)
{
    if (gauge->is_open)
        close(gauge->fd);
    gauge->is_open = false;
}

/* The kernel gives out the lowest free number, so a high one means that few are left. */
static bool can_be_spared(int fd)
{
    struct rlimit limit;
    return fd < HELD_LIMIT && !getrlimit(RLIMIT_NOFILE, &limit) && (rlim_t)fd < limit.rlim_cur / 2;
}

/* The kernel's own files fail once they are gone. */
static bool is_gone(const struct fg_gauge *gauge, const struct fg_scope *scope)
{
    struct stat status;
    return scope->root && (fstat(gauge->fd, &status) || !status.st_nlink);
}

static int read_once(int fd, char *out, size_t size)
{
    const ssize_t length = pread(fd, out, size - 1, 0);

    out[FG_MAX(length, 0)] = 0;
    return length < 0 ? -errno : (int)length;
}

FG_PRINTF(5, 0)
static int read_gauge(struct fg_gauge *gauge, const struct fg_scope *scope, char *out, size_t size, const char *format,
                      va_list arguments)
{
    char path[PATH_MAX];

    if (gauge && gauge->is_open && !is_gone(gauge, scope)) {
        const int length = read_once(gauge->fd, out, size);
        if (length < 0)
            fg_gauge_close(gauge);
        return length;
    }
    if (gauge)
        fg_gauge_close(gauge);
    out[0] = 0;
    const int fd =
        vsnprintf(path, sizeof path, format, arguments) < PATH_MAX ? fg_open_file(scope, path) : -ENAMETOOLONG;
    if (fd < 0)
        return fd;
    const int length = read_once(fd, out, size);
    if (length >= 0 && scope->witness)
        scope->witness(path, out, (size_t)length, false);
    if (gauge && length >= 0 && can_be_spared(fd))
        *gauge = (struct fg_gauge){fd, true};
    else
        close(fd);
    return length;
}

int fg_read_bytes(struct fg_gauge *gauge, const struct fg_scope *scope, char *out, size_t size, const char *path_format,
                  ...)
{
    va_list arguments;

    va_start(arguments, path_format);
    const int length = read_gauge(gauge, scope, out, size, path_format, arguments);
    va_end(arguments);
    return length;
}

int fg_read_number(struct fg_gauge *gauge, const struct fg_scope *scope, int64_t *number, const char *path_format, ...)
{
    char text[48];
    va_list arguments;
    uint64_t size;

    va_start(arguments, path_format);
    const int length = read_gauge(gauge, scope, text, sizeof text, path_format, arguments);
    va_end(arguments);
    if (length < 0)
        return length;
    const char *cursor = text + (*text == '-');
    if (*text == '-' && (*cursor < '0' || *cursor > '9'))
        return -EBADMSG;
    if (!fg_scan_u64(&cursor, &size) || size > INT64_MAX || cursor + strspn(cursor, " \t\r\n") != text + length)
        return -EBADMSG;
    *number = *text == '-' ? -(int64_t)size : (int64_t)size;
    return 0;
}

int fg_read_line(struct fg_gauge *gauge, const struct fg_scope *scope, char *out, size_t size, const char *path_format,
                 ...)
{
    char text[LINE_SIZE];
    va_list arguments;

    va_start(arguments, path_format);
    const int error = read_gauge(gauge, scope, text, sizeof text, path_format, arguments);
    va_end(arguments);
    size_t length = strcspn(text, "\n");
    while (length && strchr(" \t\r", text[length - 1]))
        length--;
    text[length] = 0;
    fg_find_text(text, "", out, size);
    if (error < 0)
        return error;
    return *out ? 0 : -EBADMSG;
}
