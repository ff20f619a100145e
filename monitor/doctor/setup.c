#include "monitor/doctor/setup.h"

#include "collector/feed/format.h"
#include "collector/libraries.h"
#include "collector/text.h"
#include "monitor/preload.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static void report(bool passed, const char *what, const char *lack, const char *command)
{
    printf("  %-8s %s\n", passed ? "ok" : "missing", what);
    if (!passed)
        printf("           why: %s\n           fix: %s\n", lack, command);
}

static bool has_file(const char *folder, const char *platform, const char *file)
{
    char path[PATH_MAX];
    return fg_format(path, sizeof path, "%s/%s/%s", folder, platform, file) && !access(path, R_OK);
}

static bool can_load(const char *library)
{
    return dlopen(library, RTLD_LAZY) != nullptr;
}

void fg_setup_check(void)
{
    char folder[PATH_MAX];
    const bool found = fg_find_overlay(folder) && has_file(folder, FG_PLATFORM, FG_CORE_FILE);

    puts("The overlay");
    report(found, "its libraries", "they are not where this program was installed",
           "./dev install    # in the source folder");
    report(!close_range(~0U, ~0U, 0), "a descriptor table of its own",
           "close_range needs Linux 5.9, and a sandbox may forbid it", "sudo apt full-upgrade && sudo reboot");
    report(!access(FG_FEED_FOLDER, W_OK | X_OK), "the feed to the monitor", FG_FEED_FOLDER " cannot be written to",
           "sudo chmod 1777 " FG_FEED_FOLDER);
    if (!found)
        return;
    report(has_file(folder, FG_PLATFORM, FG_BUNDLED_EPOXY_FILE) || can_load("libepoxy.so.0"), "the HUD in OpenGL",
           "there is no libepoxy.so.0", "sudo apt install libepoxy0");
    report(can_load("libvulkan.so.1"), "the HUD in Vulkan", "there is no Vulkan loader", "sudo apt install libvulkan1");
#ifdef __x86_64__
    report(has_file(folder, "i686", FG_CORE_FILE), "32-bit games", "it was built without the 32-bit packages",
           "./dev i386 && ./dev install    # in the source folder; or install the package frameglass-i386");
#endif
}
