/* A preload under which reads of the files that match the pattern STUCK_FILE block while the file `gate` exists. */
#include "tests/hosts/check.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <unistd.h>

ssize_t pread64(int fd, void *buffer, size_t size, off64_t offset)
{
    typeof(pread64) *real = dlsym(RTLD_NEXT, "pread64");
    const char *pattern = getenv("STUCK_FILE");
    char link[64];
    char target[512] = "";

    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", fd);
    if (pattern && readlink(link, target, sizeof target - 1) > 0 && !fnmatch(pattern, target, FNM_EXTMATCH))
        while (!access("gate", F_OK))
            sleep_ms(20);
    return real(fd, buffer, size, offset);
}
