#include "monitor/config/reference.h"

#include "collector/log/folder.h"
#include "collector/planted.h"
#include "collector/settings/file.h"
#include "collector/settings/write.h"
#include "collector/text.h"
#include "monitor/cli.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void fg_format_default(const struct fg_setting *setting, char out[FG_SETTING_VALUE_SIZE])
{
    struct fg_settings defaults;

    fg_settings_init(&defaults);
    fg_setting_format(setting, &defaults, out);
}

static void print_cell(const char *text)
{
    for (putchar(' '); *text; text++)
        printf("%s%c", strchr("|~", *text) ? "\\" : "", *text);
    fputs(" |", stdout);
}

int fg_print_settings_markdown(void)
{
    char value[FG_SETTING_VALUE_SIZE];

    puts("| Key | Values | Default | Live | Effect |\n|---|---|---|---|---|");
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        fg_format_default(setting, value);
        printf("| `%s` |", setting->key);
        print_cell(setting->form);
        printf(*value ? " `%s` |" : "%s |", value);
        print_cell(setting->flags & FG_AT_START ? "no" : "yes");
        print_cell(setting->help);
        putchar('\n');
    }
    return 0;
}

static void print_starter(FILE *out)
{
    char value[FG_SETTING_VALUE_SIZE];

    fputs("## Frameglass's settings, each with its default. To change one, take the # off its line.\n"
          "## Running games follow this file, and frameglass config --check finds mistakes in it.\n",
          out);
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        fg_format_default(setting, value);
        fprintf(out, "\n## %s%s\n## Values: %s\n", setting->help,
                setting->flags & FG_AT_START ? " " FG_AT_START_NOTE : "", setting->form);
        if (setting->type->repeats)
            fputs("# row = gpu_load_pct label=\"GPU\" warn=50,90 | gpu_temp_c | gpu_power_w\n"
                  "# row = fps | frame_ms\n"
                  "# row = frames\n",
                  out);
        else
            fprintf(out, "# %s =%s%s\n", setting->key, *value ? " " : "", value);
    }
    fputs("\n## What follows a heading is for one game, by its program's name or its Steam app id.\n"
          "# [supertuxkart]\n"
          "# fps_limit = 60\n",
          out);
}

int fg_write_starter(void)
{
    static char room[FG_SURROUNDINGS_SIZE];
    struct fg_surroundings around = {};
    char path[PATH_MAX];

    fg_surroundings_take(&around, room);
    if (!fg_settings_path(&around, path))
        return fg_fail("there is no place for the file: set HOME or XDG_CONFIG_HOME");
    const int error = fg_make_folders_for(path, 0700);
    if (error)
        return fg_fail("cannot create the folder of %s: %s", path, fg_file_trouble(-error));
    FILE *out = fopen(path, "wxe");
    if (!out && errno == EEXIST)
        return fg_fail("%s exists already, and is left as it is", path);
    if (!out)
        return fg_fail("cannot write %s: %s", path, strerror(errno));
    print_starter(out);
    const bool failed = ferror(out);
    if (fclose(out) || failed) {
        fg_fail("cannot write %s: %s", path, strerror(errno));
        unlink(path);
        return FG_EXIT_FAILURE;
    }
    fg_make_printable(path);
    puts(path);
    return 0;
}
