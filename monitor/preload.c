#include "monitor/preload.h"

#include "collector/libraries.h"
#include "collector/text.h"
#include "monitor/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEPARATORS " :"

/* The dynamic loader puts in its own word size's folder. */
#ifdef __x86_64__
#define SHIM_IN_FOLDER "/$PLATFORM/" FG_SHIM_FILE
#else
#define SHIM_IN_FOLDER "/" FG_PLATFORM "/" FG_SHIM_FILE
#endif

bool fg_find_overlay(char folder[PATH_MAX])
{
    static const char *const folders[] = {"libs" /* in a build folder */, FG_OVERLAY_FROM_BINDIR};
    char own[PATH_MAX];
    char path[PATH_MAX];

    if (!realpath("/proc/self/exe", own)) {
        fg_fail("cannot tell where it is installed: /proc/self/exe: %s", strerror(errno));
        return false;
    }
    *strrchr(own, '/') = 0;
    for (size_t i = 0; i < FG_COUNT(folders); i++)
        if (fg_format(path, sizeof path, "%s/%s/" FG_PLATFORM "/" FG_SHIM_FILE, own, folders[i]) &&
            !access(path, F_OK) && fg_format(path, sizeof path, "%s/%s", own, folders[i]) && realpath(path, folder))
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
static bool link_plainly(char folder[PATH_MAX])
{
    char link[128];
    char target[PATH_MAX];
    uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a: each prefix gets a link of its own */

    for (const char *at = folder; *at; at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(1099511628211);
    fg_format(link, sizeof link, "/tmp/frameglass-%u-%016" PRIx64, (unsigned)geteuid(), hash);
    /* Another user who takes that name is not to keep the game from starting. */
    if (make_private_folder(link) ||
        (fg_format(link + strlen(link), sizeof link - strlen(link), "-XXXXXX") && mkdtemp(link))) {
        fg_format(link + strlen(link), sizeof link - strlen(link), "/overlay");
        if ((!symlink(folder, link) || errno == EEXIST) && realpath(link, target) && !strcmp(target, folder))
            return fg_format(folder, PATH_MAX, "%s", link);
    }
    fg_fail("LD_PRELOAD cannot name %s, and a link to it cannot be made: %s: %s", folder, link, strerror(errno));
    return false;
}

/* Ours goes first, since we pass every call on and some overlays do not. Only AddressSanitizer insists on that. */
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
            shim = nullptr;
            before = ":";
        }
        fprintf(out, "%s%.*s", before, (int)(others - entry), entry);
        before = ":";
    }
    if (shim)
        fprintf(out, "%s%s", before, shim);
}

static bool preload(const char *folder)
{
    const char *existing = getenv("LD_PRELOAD");
    char shim[PATH_MAX + sizeof SHIM_IN_FOLDER];
    char *list = nullptr;
    size_t length;

    fg_format(shim, sizeof shim, "%s" SHIM_IN_FOLDER, folder);
    FILE *out = open_memstream(&list, &length);
    if (out)
        print_list(out, shim, existing ? existing : "");
    const bool done = out && !fclose(out) && !setenv("LD_PRELOAD", list, 1);
    free(list);
    return done;
}

/*
 * Only recent Vulkan loaders have a variable for implicit layers, but every one looks in XDG_CONFIG_DIRS, and does so
 * before the places where another install's manifest may be. Our folder holds nothing else that a program would find.
 */
static bool enable_layer(const char *folder)
{
    const char *existing = getenv("XDG_CONFIG_DIRS");
    char *list;

    if (asprintf(&list, "%s:%s", folder, existing && *existing ? existing : "/etc/xdg") < 0)
        return false;
    const bool done = !setenv("XDG_CONFIG_DIRS", list, 1) && !setenv("FRAMEGLASS", "1", 1);
    free(list);
    return done;
}

bool fg_preload_overlay(void)
{
    char folder[PATH_MAX];

    if (!fg_find_overlay(folder) || (strpbrk(folder, SEPARATORS "$") && !link_plainly(folder)))
        return false;
    return (preload(folder) && enable_layer(folder)) || !fg_fail("cannot set the environment: %s", strerror(errno));
}
