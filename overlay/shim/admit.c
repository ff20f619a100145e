#include "overlay/shim/admit.h"

#include "collector/text.h"
#include "overlay/core/notices.h"
#include "overlay/shim/boot.h"

#include <errno.h>
#include <fnmatch.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

static const char *file_name_of(const char *path)
{
    const char *name = path;

    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

/* Wine starts as `wine64`, and later writes the Windows program's path over its first argument. */
static void take_windows_name(void)
{
    const char *name = file_name_of(program_invocation_name);
    const char *dot = strrchr(name, '.');

    if (dot && !strcasecmp(dot, ".exe"))
        fg_format(fg_link.program, sizeof fg_link.program, "%s", name);
}

static int is_library(struct dl_phdr_info *library, size_t, void *file)
{
    return !fnmatch(file, file_name_of(library->dlpi_name), 0);
}

static bool has_library(const char *file)
{
    return dl_iterate_phdr(is_library, (void *)file);
}

static char problem[FG_PROBLEM_SIZE];
static bool is_problem_new;

/* It takes no lock of the dynamic loader's, since a lookup that holds one may be waiting for it. */
FG_COLD static void read_settings(void)
{
    static struct fg_settings settings;
    struct fg_load load = {.around = &fg_link.surroundings};
    const int saved_errno = errno;
    int cancel_state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    fg_boot_prepare();
    take_windows_name();
    fg_link.surroundings.program = fg_link.program;
    load.known = fg_link.surroundings.told;
    fg_settings_load(&settings, &load);
    is_problem_new = load.new_problems;
    if (is_problem_new)
        fg_load_summarise(&load, problem);
    else if (*load.first_problem)
        fg_format(problem, sizeof problem, "%s", load.first_problem);
    fg_link.first_record = load.record;
    fg_link.first_problem = problem;
    fg_link.first_settings = &settings;
    fg_link.times_gpu = !settings.no_gpu_timing;
    fg_link.streams.counters_on = settings.gpu_counters;
    fg_link.streams.gpu_events = *settings.gpu_events ? settings.gpu_events : nullptr;
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = saved_errno;
}

void fg_read_first_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
}

static void decide(void)
{
    char library[FG_BLOCKLIST_ENTRY_SIZE];

    fg_read_first_settings();
    if (!fg_blocklist_blocks(fg_link.first_settings->blocklist, &(struct fg_suspect){fg_link.program, has_library},
                             library)) {
        if (is_problem_new)
            fg_notify("%s", problem);
        return;
    }
    fg_link.state = FG_OFF;
    if (*library) { /* a game can be mistaken for one of those, and its player has to learn why */
        fg_notify("off: %s uses %s, as desktop programs do; --set blocklist=-%s lets it in", fg_link.program, library,
                  fg_link.program);
        fg_notices_write_now();
    }
}

bool fg_admit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, decide);
    return fg_link.state != FG_OFF;
}
