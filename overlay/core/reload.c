#include "overlay/core/reload.h"

#include "collector/clock.h"
#include "collector/pages.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A look at the path sees every kind of change, on any file system, and takes none of the user's inotify instances. */
#define POLL_NS (500 * FG_MS)

#define LAST_PATIENCE_NS (200 * FG_MS)

struct fg_reload {
    struct fg_link *link;
    int64_t poll_ns;
    pthread_t thread;
    struct fg_event stop;
    struct fg_settings *_Atomic waiting;
    char *_Atomic problem;

    struct fg_settings *taken, *replaced; /* the collector's */

    /* The thread's. */
    const struct fg_settings *newest;
    struct fg_settings_record record; /* the file as it was last read, and the problems of the settings in force */
    uint64_t postponed;               /* a bit for each row of the table whose change waits for the next start */
    char told[FG_PROBLEM_SIZE];
    char path[];
};

/* Mappings, so that the empty texts take no memory. */
static struct fg_settings *allocate(void)
{
    return fg_pages_resize(nullptr, 0, sizeof(struct fg_settings));
}

static void release(struct fg_settings *settings)
{
    fg_pages_release(settings, sizeof *settings);
}

static void postpone(struct fg_reload *reload, struct fg_settings *settings)
{
    const struct fg_settings *first = reload->link->first_settings;
    char keys[FG_SETTING_ERROR_SIZE] = "";
    uint64_t postponed = 0;

    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        const uint64_t bit = UINT64_C(1) << (setting - fg_setting_table);
        if (!(setting->flags & FG_AT_START) || fg_setting_is_same(setting, settings, first))
            continue;
        memcpy((char *)settings + setting->offset, (const char *)first + setting->offset, setting->size);
        postponed |= bit;
        if (!(reload->postponed & bit))
            fg_format(keys + strlen(keys), sizeof keys - strlen(keys), "%s%s", *keys ? ", " : "", setting->key);
    }
    reload->postponed = postponed;
    if (*keys)
        reload->link->notify("%s: the change takes effect when the game is next started", keys);
}

static bool has_changed(const struct fg_reload *reload, const struct fg_settings *settings)
{
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        if (!fg_setting_is_same(setting, settings, reload->newest))
            return true;
    return false;
}

/* A problem that the settings in force were read with too does not hold the other lines back. */
static bool is_good(struct fg_reload *reload, const struct fg_load *load)
{
    char summary[FG_PROBLEM_SIZE];

    fg_load_summarise(load, summary);
    if (*summary && strcmp(summary, reload->told) != 0) {
        reload->link->notify("the settings stay as they were: %s", summary);
        free(atomic_exchange(&reload->problem, strdup(summary)));
        fg_event_signal(&reload->link->wake);
    }
    fg_format(reload->told, sizeof reload->told, "%s", summary);
    return !load->new_problems;
}

/* Returns whether it has handed `settings` over. A file that has changed since `stamp` is left for the next look. */
static bool read_into(struct fg_reload *reload, struct fg_settings *settings, const struct fg_file_stamp *stamp)
{
    struct fg_load load = {.around = &reload->link->surroundings, .known = reload->record.marks};

    fg_settings_load(settings, &load);
    const struct fg_file_stamp after = fg_file_stamp_of(reload->path);
    if (!fg_file_stamps_match(stamp, &load.record.stamp) || !fg_file_stamps_match(stamp, &after))
        return false;
    reload->record.stamp = *stamp;
    if (!is_good(reload, &load))
        return false;
    reload->record = load.record;
    postpone(reload, settings);
    if (!has_changed(reload, settings))
        return false;
    reload->newest = settings;
    release(atomic_exchange(&reload->waiting, settings));
    fg_event_signal(&reload->link->wake);
    return true;
}

FG_COLD static void read_again(struct fg_reload *reload, const struct fg_file_stamp *stamp)
{
    struct fg_settings *settings = allocate();

    if (settings && !read_into(reload, settings, stamp))
        release(settings);
}

/* False once it is to stop. */
static bool rest(struct fg_reload *reload, int64_t ns)
{
    return !fg_event_reach(&reload->stop, 1, fg_now() + ns);
}

/* A file has to stay as it is for a moment; for longer if it is empty or gone, as in the middle of being saved. */
static void *follow(void *argument)
{
    struct fg_reload *reload = argument;

    fg_thread_enter("fg-settings");
    while (rest(reload, reload->poll_ns)) {
        const struct fg_file_stamp stamp = fg_file_stamp_of(reload->path);
        if (!fg_file_stamps_match(&stamp, &reload->record.stamp) &&
            rest(reload, reload->poll_ns / (stamp.size ? 5 : 1)))
            read_again(reload, &stamp);
    }
    return nullptr;
}

struct fg_reload *fg_reload_create_polling(struct fg_link *link, int64_t poll_ns)
{
    char path[PATH_MAX];

    if (!fg_settings_path(&link->surroundings, path))
        return nullptr;
    struct fg_reload *reload = calloc(1, sizeof *reload + strlen(path) + 1);
    int error = -ENOMEM;
    if (reload) {
        reload->link = link;
        reload->poll_ns = poll_ns;
        reload->newest = link->first_settings;
        reload->record = link->first_record;
        memcpy(reload->path, path, strlen(path) + 1);
        error = fg_thread_start(&reload->thread, follow, reload);
    }
    if (!error)
        return reload;
    link->notify("changes to the settings wait for the next start: %s", strerror(-error));
    free(reload);
    return nullptr;
}

struct fg_reload *fg_reload_create(struct fg_link *link)
{
    return fg_reload_create_polling(link, POLL_NS);
}

const struct fg_settings *fg_reload_take(struct fg_reload *reload)
{
    if (!reload)
        return nullptr;
    struct fg_settings *settings = atomic_exchange(&reload->waiting, nullptr);
    release(reload->replaced);
    reload->replaced = settings ? reload->taken : nullptr;
    if (settings)
        reload->taken = settings;
    return settings;
}

char *fg_reload_take_problem(struct fg_reload *reload)
{
    return reload ? atomic_exchange(&reload->problem, nullptr) : nullptr;
}

void fg_reload_destroy(struct fg_reload *reload)
{
    const struct timespec deadline = fg_timespec(fg_clock_ns(CLOCK_REALTIME) + LAST_PATIENCE_NS);

    if (!reload)
        return;
    fg_event_signal(&reload->stop);
    if (pthread_timedjoin_np(reload->thread, nullptr, &deadline))
        return;
    free(reload->problem);
    release(reload->waiting);
    release(reload->taken);
    release(reload->replaced);
    free(reload);
}
