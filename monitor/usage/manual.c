/* manual FOLDER: writes the man pages into FOLDER/man1 and FOLDER/man5. The build runs it, and it is not installed. */
#include "collector/settings/table.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/config/reference.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SETTINGS_PAGE "frameglass.ini"

static const struct fg_usage_entry environment[] = {
    {"FRAMEGLASS=1", .help = "turns the installed Vulkan layer on without frameglass run"},
    {"DISABLE_FRAMEGLASS=1", .help = "keeps the Vulkan layer out"},
    {"FRAMEGLASS_CONFIG", .help = "KEY=VALUE pairs that go over those of the settings file, or the path of another"},
    {"NO_COLOR", .help = "turns the terminal's colours off"},
    {},
};

static const struct fg_usage_entry statuses[] = {
    {.help = "0, 1 for a failure, 2 for wrong usage, or 3 for a failed --fail-if. frameglass run has the game's own, "
             "or 126 or 127 if it cannot be started."},
    {},
};

static const struct fg_usage_entry files[] = {
    {"~/.config/frameglass/frameglass.ini", .help = "the settings"},
    {"~/.local/share/frameglass", .help = "logs that keys, frameglass ctl and triggers make"},
    {"LOG.frameglass.ini", .help = "what a log was run on"},
    {"/dev/shm/frameglass-*", .help = "what running games publish to the monitor"},
    {},
};

static const struct fg_usage_entry syntax[] = {
    {.help = "Each line is KEY = VALUE, and a comment starts with # or ;. The lines at the top hold for every game. "
             "Those under a [HEADING] are for one, by its program's name or its Steam app id, and go over the former. "
             "FRAMEGLASS_CONFIG goes over the file, and frameglass run --set over both."},
    {.help = "Running games follow the file within about a second. frameglass config --init writes a first one, "
             "and frameglass config --check finds mistakes in it."},
    {},
};

static void print_escaped(const char *text, size_t length)
{
    static const char specials[] = "\\-'`~^";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ti", "\\(ha"};

    for (size_t i = 0; i < length; i++) {
        const char *special = strchr(specials, text[i]);
        if (special)
            fputs(escapes[special - specials], stdout);
        else
            putchar(text[i]);
    }
}

/* Up to the line's end. Options are bold, and where it `has_values`, words in capitals are italic. */
static void print_line(const char *text, bool has_values)
{
    if (*text == '.')
        fputs("\\&", stdout);
    for (size_t length; *text && *text != '\n'; text += length) {
        const size_t option = fg_starts_with(text, "--") ? strspn(text, "-abcdefghijklmnopqrstuvwxyz") : 0;
        const size_t value = has_values && !islower(text[strspn(text, CAPITALS)]) ? strspn(text, CAPITALS) : 0;
        length = option + value ? option + value : 1;
        fputs(option ? "\\fB" : value ? "\\fI" : "", stdout);
        print_escaped(text, length);
        fputs(option + value ? "\\fR" : "", stdout);
    }
    putchar('\n');
}

static void print_term(const char *name, const char *value)
{
    fputs(".TP\n\\fB", stdout);
    print_escaped(name, strlen(name));
    fputs(value ? "\\fR " : "\\fR", stdout);
    print_line(value ? value : "", true);
}

static void print_entries(const char *heading, const struct fg_usage_entry *entries)
{
    printf(".SH %s\n", heading);
    for (const struct fg_usage_entry *entry = entries; entry->help; entry++) {
        if (entry->name)
            print_term(entry->name, entry->value);
        else if (entry != entries)
            puts(".PP");
        print_line(entry->help, false);
    }
}

static void print_lines(const char *heading, const char *lines, bool has_values)
{
    printf(".SH %s\n.nf\n", heading);
    for (const char *line = lines; *line; line = fg_next_line(line))
        print_line(line, has_values);
    puts(".fi");
}

/* Makes the page stdout. */
static bool start_page(const char *folder, const char *name, int section, const char *summary)
{
    char path[PATH_MAX];

    if (!fg_format(path, sizeof path, "%s/man%d", folder, section) || (mkdir(path, 0777) && errno != EEXIST) ||
        !fg_format(path, sizeof path, "%s/man%d/%s.%d", folder, section, name, section) || !freopen(path, "w", stdout))
        return false;
    fputs(".TH ", stdout);
    for (const char *at = name; *at; at++)
        putchar(toupper(*at));
    printf(" %d \"\" \"Frameglass " FG_VERSION "\"\n.nh\n.ad l\n.SH NAME\n", section);
    print_escaped(name, strlen(name));
    fputs(" \\- ", stdout);
    print_line(summary, false);
    return true;
}

static bool finish_page(const char *others)
{
    printf(".SH SEE ALSO\n%s.PP\nThe whole manual is installed in share/doc/frameglass.\n", others);
    return !fflush(stdout) && !ferror(stdout);
}

static bool write_command(const char *folder, const struct fg_subcommand *command)
{
    const bool is_overview = command == &fg_overview;
    char name[32] = "frameglass";

    if (!is_overview)
        fg_format(name, sizeof name, "frameglass-%s", command->name);
    if (!start_page(folder, name, 1, command->summary))
        return false;
    print_lines("SYNOPSIS", command->forms, true);
    print_entries("DESCRIPTION", command->entries);
    if (is_overview) {
        puts(".SH COMMANDS");
        for (const struct fg_subcommand *const *each = fg_subcommands; *each; each++) {
            printf(".TP\n.BR frameglass\\-%s (1)\n", (*each)->name);
            print_line((*each)->summary, false);
        }
        print_entries("ENVIRONMENT", environment);
        print_entries("FILES", files);
        print_entries("EXIT STATUS", statuses);
    }
    print_lines("EXAMPLES", command->examples, false);
    return finish_page(is_overview ? ".BR " SETTINGS_PAGE " (5)\n"
                                   : ".BR frameglass (1),\n.BR " SETTINGS_PAGE " (5)\n");
}

static bool write_settings(const char *folder)
{
    char value[FG_SETTING_VALUE_SIZE];

    if (!start_page(folder, SETTINGS_PAGE, 5, "the settings of the Frameglass HUD"))
        return false;
    print_lines("SYNOPSIS", "$XDG_CONFIG_HOME/frameglass/frameglass.ini\n~/.config/frameglass/frameglass.ini\n", false);
    print_entries("DESCRIPTION", syntax);
    puts(".SH SETTINGS");
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        fg_format_default(setting, value);
        print_term(setting->key, nullptr);
        print_line(setting->help, false);
        printf("%s.br\nValues: ", setting->flags & FG_AT_START ? FG_AT_START_NOTE "\n" : "");
        print_line(setting->form, false);
        if (*value) {
            fputs(".br\nDefault: ", stdout);
            print_line(value, false);
        }
    }
    print_lines("EXAMPLES", "position = top-right\nopacity = 60%\n\n[supertuxkart]\nfps_limit = 60\n", false);
    return finish_page(".BR frameglass (1),\n.BR frameglass\\-config (1)\n");
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return fg_misuse("manual needs a folder");
    bool written = write_command(argv[1], &fg_overview) && write_settings(argv[1]);
    for (const struct fg_subcommand *const *command = fg_subcommands; written && *command; command++)
        written = write_command(argv[1], *command);
    return written ? 0 : fg_fail("cannot write the man pages into %s: %s", argv[1], strerror(errno));
}
