#include "monitor/import/import.h"

#include "collector/settings/file.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/import/notes.h"
#include "monitor/import/presets.h"
#include "monitor/import/set.h"
#include "monitor/import/values.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define MAIN_FILE "MangoHud.conf"
#define PRESETS_FILE "presets.conf"
#define SYSTEM_PATH "/etc/" MAIN_FILE
#define WINE "wine-"
#define ENDING ".conf"

enum { GAME_LIMIT = 256 };

struct import {
    char folder[PATH_MAX - NAME_MAX - 1]; /* the user's; empty if there is no home */
    char main_path[PATH_MAX], presets_path[PATH_MAX];
    struct fg_mango_sources sources;
    struct dirent **games;
    int game_count;
    bool has_failed;
    FILE *out; /* in memory */
    struct fg_settings defaults, top, section;
    struct fg_mango config;
};

static bool is_file(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

static void find_folder(struct import *import)
{
    const char *config = getenv("XDG_CONFIG_HOME");
    const char *start = config && *config ? config : getenv("HOME");
    const char *presets = getenv("MANGOHUD_PRESETSFILE");

    if (!start ||
        !fg_format(import->folder, sizeof import->folder, "%s%s/MangoHud", start, start == config ? "" : "/.config"))
        *import->folder = 0;
    if (*import->folder) {
        fg_format(import->main_path, PATH_MAX, "%s/" MAIN_FILE, import->folder);
        fg_format(import->presets_path, PATH_MAX, "%s/" PRESETS_FILE, import->folder);
    }
    import->sources.presets_path = presets ? presets : import->presets_path;
}

static int is_games(const struct dirent *entry)
{
    const char *ending = strrchr(entry->d_name, '.');

    return ending && ending > entry->d_name && !strcmp(ending, ENDING) && strcmp(entry->d_name, MAIN_FILE) != 0 &&
           strcmp(entry->d_name, PRESETS_FILE) != 0;
}

/* Wine's come first, as in MangoHud's search. */
static int by_precedence(const struct dirent **a, const struct dirent **b)
{
    const int wine = fg_starts_with((*b)->d_name, WINE) - fg_starts_with((*a)->d_name, WINE);
    return wine ? wine : strcmp((*a)->d_name, (*b)->d_name);
}

/* Chooses what MangoHud would read, and says what that is. False if there is nothing. */
static bool search(struct import *import)
{
    struct fg_mango_sources *sources = &import->sources;
    const char *named = getenv("MANGOHUD_CONFIGFILE");

    sources->variable = getenv("MANGOHUD_CONFIG");
    sources->limit_variable = getenv("MANGOHUD_FPS_LIMIT");
    if (sources->variable) {
        fg_mango_add_variable(&import->config, sources->variable, "");
        const bool reads_files = fg_mango_is_on(&import->config, "read_cfg");
        fg_tell("taking MANGOHUD_CONFIG%s", reads_files ? "" : ", and no file, since it has no read_cfg");
        if (!reads_files)
            return true;
    }
    sources->file_path = named                        ? named
                         : is_file(SYSTEM_PATH)       ? SYSTEM_PATH
                         : is_file(import->main_path) ? import->main_path
                                                      : nullptr;
    if (sources->file_path)
        fg_mango_note(nullptr, "taking %s%s", sources->file_path, named ? ", which MANGOHUD_CONFIGFILE names" : "");
    if (!named && is_file(SYSTEM_PATH) && is_file(import->main_path))
        fg_mango_note(nullptr, "MangoHud prefers that to %s; give this as FILE to import it", import->main_path);
    if (!named && *import->folder) {
        const int count = scandir(import->folder, &import->games, is_games, by_precedence);
        import->game_count = FG_MAX(count, 0);
    }
    return sources->variable || sources->file_path || import->game_count;
}

/* With no path there is no file among the sources. */
static bool translate(struct import *import, const char *path, struct fg_settings *settings)
{
    char *text = path ? fg_mango_load(path) : nullptr;

    import->sources.file = text;
    import->sources.file_path = path;
    const bool is_read = (text || !path) && fg_mango_gather(&import->config, &import->sources);
    if (is_read)
        fg_mango_translate(&import->config, settings);
    free(text);
    import->has_failed |= !is_read;
    return is_read;
}

/* A heading holds for a program with and without .exe. Returns the length without it. */
static size_t program_of(const char *file, char out[NAME_MAX + 1])
{
    const char *name = file + (fg_starts_with(file, WINE) ? strlen(WINE) : 0);

    fg_format(out, NAME_MAX + 1, "%.*s%s", (int)(strlen(name) - strlen(ENDING)), name, name > file ? ".exe" : "");
    const char *dot = strrchr(out, '.');
    return dot && !strcasecmp(dot, ".exe") ? (size_t)(dot - out) : strlen(out);
}

static const char *earlier_namesake(const struct import *import, int index)
{
    char name[NAME_MAX + 1];
    char other[NAME_MAX + 1];
    const size_t length = program_of(import->games[index]->d_name, name);

    for (int i = 0; i < index; i++)
        if (program_of(import->games[i]->d_name, other) == length && !strncasecmp(name, other, length))
            return import->games[i]->d_name;
    return nullptr;
}

/* MangoHud's files never merge, so a section has all in which it differs from the top. */
static void add_game(struct import *import, int index)
{
    const char *file = import->games[index]->d_name;
    const char *namesake = earlier_namesake(import, index);
    char name[NAME_MAX + 1];
    char path[PATH_MAX];

    program_of(file, name);
    fg_format(path, sizeof path, "%s/%s", import->folder, file);
    if (!is_file(path))
        return;
    if (namesake) {
        fg_mango_note(nullptr, "%s is left out: %s has its section", path, namesake);
    } else if (!fg_mango_can_head(name)) {
        fg_mango_note(nullptr, "%s is left out: no section can be named '%s'", path, name);
    } else if (translate(import, path, &import->section)) {
        const long start = ftell(import->out);
        fprintf(import->out, "\n# From %s\n[%s]\n", file, name);
        fg_mango_write(&import->section, &import->top, false, import->out);
        if (ftell(import->out) < FG_SETTINGS_FILE_LIMIT) {
            fg_mango_note(nullptr, "taking %s for [%s]", path, name);
        } else {
            fseek(import->out, start, SEEK_SET);
            fg_mango_note(nullptr, "%s is left out: a file of settings has no room for more", path);
            import->has_failed = true;
        }
    }
}

static void write_settings(struct import *import)
{
    char origin[PATH_MAX];

    fg_format(origin, sizeof origin, "%s",
              import->sources.file_path  ? import->sources.file_path
              : import->sources.variable ? "MANGOHUD_CONFIG"
                                         : "MangoHud's defaults");
    fg_mango_clean(origin);
    const bool is_read = translate(import, import->sources.file_path, &import->top);
    if (!is_read)
        return;
    fprintf(import->out,
            "# Frameglass's settings, from %s\n# A remark names the option of MangoHud that its line stands for.\n",
            origin);
    fg_settings_init(&import->defaults);
    fg_mango_write(&import->top, &import->defaults, true, import->out);
    for (int i = 0; i < FG_MIN(import->game_count, GAME_LIMIT); i++)
        add_game(import, i);
    if (import->game_count > GAME_LIMIT)
        import->has_failed = fg_fail("only %d of the %d files for games are taken", GAME_LIMIT, import->game_count);
}

static void print_settings(struct import *import)
{
    char *text = nullptr;
    size_t size;

    import->out = open_memstream(&text, &size);
    if (import->out)
        write_settings(import);
    fg_mango_notes_flush();
    if (!import->out || fclose(import->out) || fwrite(text, 1, size, stdout) != size || fflush(stdout))
        import->has_failed = fg_fail("cannot write the settings: %s", strerror(errno));
    free(text);
}

int fg_import_mangohud(const char *path_or_null)
{
    struct import *import = calloc(1, sizeof *import);
    char *presets = nullptr;

    if (!import)
        return fg_fail("%s", strerror(errno));
    find_folder(import);
    import->sources.file_path = path_or_null;
    if (!path_or_null && !search(import))
        import->has_failed =
            fg_fail("found no file of MangoHud's in %s or /etc; name one", *import->folder ? import->folder : "a home");
    else if (is_file(import->sources.presets_path))
        import->has_failed = !(presets = fg_mango_load(import->sources.presets_path));
    import->sources.presets = presets;
    if (!import->has_failed)
        print_settings(import);

    const int status = import->has_failed ? FG_EXIT_FAILURE : 0;
    for (int i = 0; i < import->game_count; i++)
        free(import->games[i]);
    free(import->games);
    free(presets);
    free(import);
    return status;
}
