#include "collector/gpu/handles.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>

#define LEAST_WAIT_NS (3 * FG_SECOND)
#define LONGEST_WAIT_NS (120 * FG_SECOND)

enum { WAIT_PER_SEARCH_TIME = 2000, HANDLE_LIMIT = 4096 };

static void folder_of(pid_t pid, const char *name, char *out, size_t size)
{
    fg_process_path(&(struct fg_scope){.pid = pid}, name, out, size);
}

static void add_if_drm(struct fg_handles *handles, pid_t pid, int fd, const char *target)
{
    uint64_t node;
    const bool is_render_node = fg_find_number(target, "/dev/dri/renderD", &node);

    if ((!is_render_node && !fg_find_number(target, "/dev/dri/card", &node)) || node > INT32_MAX ||
        handles->count == HANDLE_LIMIT)
        return;
    struct fg_handle *list = reallocarray(handles->list, handles->count + 1, sizeof *list);
    if (!list)
        return;
    list[handles->count++] = (struct fg_handle){pid, fd, is_render_node, (int)node, {0}};
    handles->list = list;
}

/* /proc/self is the main thread's, and so shows the game's descriptors and not those of our threads. */
static int search_process(struct fg_handles *handles, const struct fg_scope *scope, pid_t pid)
{
    char folder[48];
    char path[64];
    char target[64];
    int error = 0;

    folder_of(pid, "fd", folder, sizeof folder);
    DIR *descriptors = fg_open_folder(scope, folder);
    if (!descriptors)
        return -errno;
    for (int fd; error != -EACCES && (fd = fg_next_numbered(descriptors, "")) >= 0;) {
        fg_format(path, sizeof path, "%s/%d", folder, fd);
        error = fg_read_link(scope, path, target, sizeof target);
        if (!error)
            add_if_drm(handles, pid, fd, target);
    }
    closedir(descriptors);
    return error == -EACCES ? error : 0;
}

/* In a pid namespace of its own, /proc has no kernel threads, and the first of those is pid 2. */
static bool sees_whole_machine(const struct fg_scope *scope)
{
    char name[16];

    fg_read_line(NULL, scope, name, sizeof name, "/proc/2/comm");
    return fg_has_word("kthreadd", ' ', name);
}

static bool search_others(struct fg_handles *handles, const struct fg_scope *scope)
{
    DIR *processes = fg_open_folder(scope, "/proc");
    bool is_all = processes && sees_whole_machine(scope);

    for (pid_t pid; processes && (pid = fg_next_numbered(processes, "")) >= 0;) {
        const int error = pid && pid != scope->pid ? search_process(handles, scope, pid) : 0;
        is_all &= !error || error == -ENOENT || error == -ESRCH;
    }
    if (processes)
        closedir(processes);
    return is_all;
}

void fg_handles_update(struct fg_handles *handles, const struct fg_scope *scope, bool everyone)
{
    const int64_t began_ns = fg_now();

    if (!scope->root && began_ns < handles->due_ns)
        return;
    fg_handles_finish(handles);
    handles->error = scope->pid || scope->inside_game ? search_process(handles, scope, scope->pid) : 0;
    handles->is_all = everyone && search_others(handles, scope) && !handles->error;
    handles->due_ns = began_ns + FG_CLAMP((fg_now() - began_ns) * WAIT_PER_SEARCH_TIME / (everyone ? 10 : 1),
                                          LEAST_WAIT_NS, LONGEST_WAIT_NS);
}

int fg_handle_read(struct fg_handle *handle, const struct fg_scope *scope, char *text, size_t size)
{
    char folder[48];

    folder_of(handle->pid, "fdinfo", folder, sizeof folder);
    return fg_read_bytes(&handle->fdinfo, scope, text, size, "%s/%d", folder, handle->fd);
}

void fg_handles_finish(struct fg_handles *handles)
{
    for (size_t i = 0; i < handles->count; i++)
        fg_gauge_close(&handles->list[i].fdinfo);
    free(handles->list);
    *handles = (struct fg_handles){0};
}
