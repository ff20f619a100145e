#include "collector/root.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SURVEY_PERIOD_NS (10 * FG_SECOND)

enum { FIRST_CAPACITY = 4096, CAPACITY_LIMIT = 16 << 20 };

static bool rooted(const struct fg_scope *scope, const char *path, char out[PATH_MAX])
{
    if (fg_format(out, PATH_MAX, "%s%s", scope->root ? scope->root : "", path))
        return true;
    errno = ENAMETOOLONG;
    return false;
}

int fg_open_file(const struct fg_scope *scope, const char *path)
{
    char full[PATH_MAX];
    const int fd = rooted(scope, path, full) ? open(full, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1;

    return fd < 0 ? -errno : fd;
}

int fg_read_link(const struct fg_scope *scope, const char *path, char *out, size_t size)
{
    char full[PATH_MAX];
    const ssize_t length = rooted(scope, path, full) ? readlink(full, out, size - 1) : -1;

    if (length < 0)
        return -errno;
    out[length] = 0;
    if (scope->witness)
        scope->witness(path, out, (size_t)length, true);
    return 0;
}

static void close_file(struct fg_file *file)
{
    if (file->is_open)
        close(file->fd);
    file->is_open = false;
}

static int read_whole(struct fg_file *file)
{
    for (size_t length = 0;;) {
        if (length + 1 >= file->capacity) {
            size_t capacity = file->capacity ? file->capacity * 2 : FIRST_CAPACITY;
            if (capacity > CAPACITY_LIMIT)
                return -EFBIG;
            char *text = realloc(file->text, capacity);
            if (!text)
                return -ENOMEM;
            file->text = text;
            file->capacity = capacity;
        }
        ssize_t count = pread(file->fd, file->text + length, file->capacity - length - 1, (off_t)length);
        if (count < 0)
            return -errno;
        length += (size_t)count;
        file->text[length] = 0;
        if (!count)
            return 0;
    }
}

int fg_file_reread(struct fg_file *file, const struct fg_scope *scope, const char *path)
{
    if (!file->is_open) {
        file->fd = fg_open_file(scope, path);
        if (file->fd < 0)
            return file->fd;
        file->is_open = true;
    }
    /* A live file stays open even after an error: once its process is gone, it must not follow a reused pid. */
    int error = read_whole(file);
    if (!error && scope->witness)
        scope->witness(path, file->text, strlen(file->text), false);
    if (scope->root)
        close_file(file);
    return error;
}

int fg_file_read(struct fg_file *file, const struct fg_scope *scope, const char *path_format, ...)
{
    char path[PATH_MAX];
    va_list arguments;

    va_start(arguments, path_format);
    int length = vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    if (length < 0 || length >= PATH_MAX)
        return -ENAMETOOLONG;
    int error = fg_file_reread(file, scope, path);
    close_file(file);
    return error;
}

void fg_file_finish(struct fg_file *file)
{
    close_file(file);
    free(file->text);
    *file = (struct fg_file){};
}

DIR *fg_open_folder(const struct fg_scope *scope, const char *path)
{
    char full[PATH_MAX];
    return rooted(scope, path, full) ? opendir(full) : nullptr;
}

static int by_version(const void *left, const void *right)
{
    return strverscmp(left, right);
}

static int add_names(struct fg_names *names, DIR *folder, const char *pattern)
{
    size_t capacity = 0;

    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strlen(entry->d_name) >= FG_NAME_SIZE || fnmatch(pattern, entry->d_name, FNM_PERIOD))
            continue;
        if (names->count == capacity) {
            capacity = 2 * capacity + 8;
            void *more = reallocarray(names->names, capacity, sizeof *names->names);
            if (!more)
                return -ENOMEM;
            names->names = more;
        }
        fg_format(names->names[names->count++], FG_NAME_SIZE, "%s", entry->d_name);
    }
    if (names->count)
        qsort(names->names, names->count, sizeof *names->names, by_version);
    return 0;
}

int fg_names_read(struct fg_names *names, const struct fg_scope *scope, const char *pattern, const char *path_format,
                  ...)
{
    char path[PATH_MAX];
    va_list arguments;

    fg_names_finish(names);
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    DIR *folder = fg_open_folder(scope, path);
    if (!folder)
        return -errno;
    const int error = add_names(names, folder, pattern);
    closedir(folder);
    if (error)
        fg_names_finish(names);
    return error;
}

void fg_names_finish(struct fg_names *names)
{
    free(names->names);
    *names = (struct fg_names){};
}

bool fg_survey_is_due(const struct fg_scope *scope, int64_t *due_ns)
{
    const int64_t now = fg_now();

    if (!scope->root && now < *due_ns)
        return false;
    *due_ns = now + SURVEY_PERIOD_NS;
    return true;
}

int fg_next_numbered(DIR *folder, const char *prefix)
{
    size_t length = strlen(prefix);

    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strncmp(entry->d_name, prefix, length) != 0)
            continue;
        const char *rest = entry->d_name + length;
        uint64_t number;
        if (fg_scan_u64(&rest, &number) && !*rest && number <= INT_MAX)
            return (int)number;
    }
    return -1;
}

void fg_process_path(const struct fg_scope *scope, const char *name, char *out, size_t size)
{
    if (scope->pid)
        fg_format(out, size, "/proc/%d/%s", (int)scope->pid, name);
    else
        fg_format(out, size, "/proc/self/%s", name);
}
