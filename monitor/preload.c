#include "monitor/preload.h"

#include "collector/text.h"
#include "monitor/cli.h"
#include "overlay/core/files.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEPARATORS " :"

/* Relative to this program, so that a prefix can be moved. */
static bool find_shim(char shim[PATH_MAX])
{
    static const char *const folders[] = {"overlay" /* in a build folder */, FG_OVERLAY_FROM_BINDIR};
    char own[PATH_MAX];
    char path[PATH_MAX];

    if (!realpath("/proc/self/exe", own)) {
        fg_fail("cannot tell where it is installed: /proc/self/exe: %s", strerror(errno));
        return false;
    }
    *strrchr(own, '/') = 0;
    for (size_t i = 0; i < FG_COUNT(folders); i++)
        if (fg_format(path, sizeof path, "%s/%s/" FG_SHIM_FILE, own, folders[i]) && realpath(path, shim))
            return true;
    fg_fail("cannot find the overlay: %s: %s", path, strerror(errno));
    return false;
}

/* Creates a folder, or accepts one that only this user can write to. */
static bool make_private_folder(const char *path)
{
    struct stat status;

    if ((mkdir(path, 0700) && errno != EEXIST) || lstat(path, &status))
        return false;
    errno = EPERM;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* LD_PRELOAD has no quoting, so a folder with a separator or a dollar sign in its path is reached through a link. */
static bool link_plainly(char shim[PATH_MAX])
{
    char link[128];
    char target[PATH_MAX];
    uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a: each prefix gets a link of its own */

    *strrchr(shim, '/') = 0;
    for (const char *at = shim; *at; at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(1099511628211);
    fg_format(link, sizeof link, "/tmp/frameglass-%u-%016" PRIx64, (unsigned)geteuid(), hash);
    if (make_private_folder(link)) {
        fg_format(link + strlen(link), sizeof link - strlen(link), "/overlay");
        if ((!symlink(shim, link) || errno == EEXIST) && realpath(link, target) && !strcmp(target, shim))
            return fg_format(shim, PATH_MAX, "%s/" FG_SHIM_FILE, link);
    }
    fg_fail("LD_PRELOAD cannot name %s, and a link to it cannot be made: %s: %s", shim, link, strerror(errno));
    return false;
}

/* Ours goes first, since we pass every call on and some overlays do not. Only AddressSanitizer insists on that place.
 */
static void print_list(FILE *out, const char *shim, const char *others)
{
    const char *before = "";

    while (*(others += strspn(others, SEPARATORS))) {
        const char *entry = others;
        others += strcspn(others, SEPARATORS);
        const char *slash = memrchr(entry, '/', (size_t)(others - entry));
        const char *name = slash ? slash + 1 : entry;
        const size_t length = (size_t)(others - name);
        if (length == strlen(FG_SHIM_FILE) && !memcmp(name, FG_SHIM_FILE, length))
            continue;
        if (shim && !memmem(name, length, "asan", strlen("asan"))) {
            fprintf(out, "%s%s", before, shim);
            shim = NULL;
            before = ":";
        }
        fprintf(out, "%s%.*s", before, (int)(others - entry), entry);
        before = ":";
    }
    if (shim)
        fprintf(out, "%s%s", before, shim);
}

bool fg_preload_overlay(void)
{
    const char *existing = getenv("LD_PRELOAD");
    char shim[PATH_MAX];
    char *list = NULL;
    size_t length;

    if (!find_shim(shim) || (strpbrk(shim, SEPARATORS "$") && !link_plainly(shim)))
        return false;
    FILE *out = open_memstream(&list, &length);
    if (out)
        print_list(out, shim, existing ? existing : "");
    const bool done = out && !fclose(out) && !setenv("LD_PRELOAD", list, 1);
    if (!done)
        fg_fail("cannot set LD_PRELOAD: %s", strerror(errno));
    free(list);
    return done;
}
