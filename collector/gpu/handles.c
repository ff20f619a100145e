#include "collector/gpu/handles.h"

#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>

enum { HANDLE_LIMIT = 4096 };

static void folder_of(pid_t pid, const char *name, char *out, size_t size)
{
    fg_process_path(&(struct fg_scope){.pid = pid}, name, out, size);
}

/* False if there is no room. */
static bool add_if_drm(struct fg_handles *handles, pid_t pid, int fd, const char *target)
{
    uint64_t node;
    const bool is_render_node = fg_find_number(target, "/dev/dri/renderD", &node);

    if ((!is_render_node && !fg_find_number(target, "/dev/dri/card", &node)) || node > INT32_MAX)
        return true;
    struct fg_handle *list =
        handles->count < HANDLE_LIMIT ? reallocarray(handles->list, handles->count + 1, sizeof *list) : nullptr;
    if (!list)
        return false;
    list[handles->count++] = (struct fg_handle){pid, fd, is_render_node, (int)node, {}};
    handles->list = list;
    return true;
}

/* /proc/self is the main thread's, and so shows the game's descriptors and not those of our threads. */
int fg_handles_search(struct fg_handles *handles, const struct fg_scope *scope, pid_t pid)
{
    char folder[48];
    char path[64];
    char target[64];
    int error = 0;

    folder_of(pid, "fd", folder, sizeof folder);
    DIR *descriptors = fg_open_folder(scope, folder);
    if (!descriptors)
        return -errno;
    for (int fd; !error && (fd = fg_next_numbered(descriptors, "")) >= 0;) {
        fg_format(path, sizeof path, "%s/%d", folder, fd);
        const int result = fg_read_link(scope, path, target, sizeof target);
        if (result == -EACCES)
            error = result;
        else if (!result && !add_if_drm(handles, pid, fd, target))
            error = -EMFILE;
    }
    closedir(descriptors);
    return error;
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
    *handles = (struct fg_handles){};
}
