#include "collector/environment.h"

#include "collector/text.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bool fg_first_variable(const char *name, char *out, size_t size)
{
    char text[2 * PATH_MAX];
    bool found = false;
    bool is_at_start = true;
    ssize_t length;

    const int fd = open("/proc/thread-self/environ", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    for (off_t at = 0; !found && (length = pread(fd, text, sizeof text, at)) > 0;) {
        const size_t entry = strnlen(text, (size_t)length);
        const bool is_whole = entry < (size_t)length;
        found = is_at_start && is_whole && fg_starts_with(text, name) && text[strlen(name)] == '=' &&
                fg_format(out, size, "%s", text + strlen(name) + 1);
        at += (off_t)entry + is_whole;
        is_at_start = is_whole;
    }
    close(fd);
    return found;
}
