/*
 * A preload that stands in for the collector: it takes the hotkeys of any game that runs under the overlay, and writes
 * each action's name to the file that EAR_FILE names. The overlay's own keys are to be `none`.
 */
#include "collector/clock.h"
#include "collector/text.h"
#include "collector/thread.h"
#include "overlay/input/hotkeys.h"
#include "tests/hosts/check.h"

#include <dlfcn.h>
#include <fcntl.h>

static const char *const actions[FG_ACTION_COUNT][2] = {
    [FG_ACTION_HUD] = {"hud", "Shift_R+F12"},        [FG_ACTION_POSITION] = {"position", "Shift_R+F11"},
    [FG_ACTION_PRESET] = {"preset", "Ctrl+Alt_R+p"}, [FG_ACTION_RESET] = {"reset", "F9"},
    [FG_ACTION_LOG] = {"log", "Shift_L+F2"},         [FG_ACTION_SAVE] = {"save", "F8"},
    [FG_ACTION_LIMIT] = {"limit", "none"},
};

static int file;

static void *hear(void *argument)
{
    static struct fg_settings settings;
    struct fg_link *link = argument;
    struct fg_hotkeys *hotkeys = fg_hotkeys_create(link);

    for (int action = 0; action < FG_ACTION_COUNT; action++)
        fg_format(settings.keys[action], FG_CHORD_TEXT_SIZE, "%s", actions[action][1]);
    fg_hotkeys_configure(hotkeys, &settings);
    for (;;) {
        const uint32_t seen = fg_event_count(&link->wake);
        for (enum fg_action action; fg_hotkeys_take(hotkeys, &action);)
            dprintf(file, "%s\n", actions[action][0]);
        fg_event_wait(&link->wake, seen, FG_NEVER);
    }
    return nullptr;
}

__attribute__((constructor)) static void start(void)
{
    struct fg_link *(*shim)(void) = dlsym(RTLD_DEFAULT, FG_QUOTE(FG_SHIM_ENTRY));
    const char *path = getenv("EAR_FILE");
    pthread_t thread;

    if (!shim || !path)
        return;
    file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    CHECK(file >= 0 && !fg_thread_start(&thread, hear, shim()));
}
