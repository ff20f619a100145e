#include "collector/log/claim.h"
#include "collector/profile/profile.h"
#include "collector/settings/table.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/events.h"
#include "monitor/preload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static int print_help(void)
{
    puts("usage: frameglass run [--log FILE [--profile]] [--events LIST] [--set KEY=VALUE]... [--] COMMAND...\n\n"
         "Runs COMMAND with the HUD. In Steam's launch options: frameglass run %command%\n\n"
         "  --log FILE        write a CSV row for every frame; FILE must not exist\n"
         "  --profile         keep which code ran in each hitch, for frameglass report FILE\n"
         "  --events LIST     show and log these CPU events; frameglass metrics --events lists them\n"
         "  --set KEY=VALUE   change a setting\n\nsettings:");
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        printf("  %-17s %s\n  %-17s %s\n", setting->key, setting->form, "", setting->help);
    puts("\nexample:\n  frameglass run --log run.csv -- neverball");
    return 0;
}

/* The game may change its folder before it presents. A shell leaves the ~ of --log=~/FILE to us. */
static int make_absolute(const char *given, char path[PATH_MAX])
{
    const char *home = getenv("HOME");
    char folder[PATH_MAX] = "";
    bool fits;

    if (!strncmp(given, "~/", 2) && home && home[0] == '/')
        fits = fg_format(path, PATH_MAX, "%s%s", home, given + 1);
    else if (given[0] == '/' || getcwd(folder, sizeof folder))
        fits = fg_format(path, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", given);
    else
        return -errno;
    return fits ? 0 : -ENAMETOOLONG;
}

static bool pass_log(const char *given)
{
    char path[PATH_MAX];
    struct stat status;

    int error = make_absolute(given, path);
    if (!error)
        error = fg_log_check(path);
    if (!error && setenv(FG_LOG_VARIABLE, path, 1))
        error = -errno;
    if (error == -EISDIR || (error == -EEXIST && !stat(path, &status) && !S_ISREG(status.st_mode)))
        fg_fail("--log takes the name of a new file, and %s is a folder, a device or a pipe", given);
    else if (error == -EEXIST)
        fg_fail("--log takes the name of a new file, and %s exists already", given);
    else if (error)
        fg_fail("cannot write the log %s: %s", given, strerror(-error));
    return !error;
}

static bool pass_settings(const struct fg_settings *settings)
{
    char lines[FG_SET_SIZE];

    char value[FG_SETTING_VALUE_SIZE];

    *lines = 0;
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        fg_setting_format(setting, settings, value);
        for (const char *line = strtok(value, "\n"); line; line = strtok(NULL, "\n"))
            fg_format(lines + strlen(lines), sizeof lines - strlen(lines), "%s=%s\n", setting->key, line);
    }
    return !setenv(FG_SET_VARIABLE, lines, 1) || !fg_fail("cannot pass the settings on: %s", strerror(errno));
}

static bool has_no_library(const char *file)
{
    (void)file;
    return false;
}

static void tell_if_blocked(const struct fg_settings *settings, const char *command)
{
    const char *name = basename(command);
    char library[FG_BLOCKLIST_ENTRY_SIZE];

    if (fg_blocklist_blocks(settings->blocklist, &(struct fg_suspect){name, has_no_library}, library))
        fg_fail("%s is on the blocklist, so only what it starts gets the overlay; --set blocklist=-%s lets it in", name,
                name);
}

int fg_run_command(int argc, char **argv)
{
    static const struct option options[] = {
        {"log", required_argument, NULL, 'l'},    {"set", required_argument, NULL, 's'},
        {"events", required_argument, NULL, 'e'}, {"profile", no_argument, NULL, 'p'},
        {"help", no_argument, NULL, 'h'},         {0}};
    struct fg_settings settings;
    char error[FG_SETTING_ERROR_SIZE];
    const char *log = NULL;
    bool any_setting = false;

    fg_settings_init(&settings);
    for (int option; (option = fg_next_option(argc, argv, options)) != -1;) {
        if (option == 'h')
            return print_help();
        if (option == '?')
            return FG_EXIT_USAGE;
        if (option == 'l' && (!*optarg || !strncmp(optarg, "--", 2) || !strcmp(optarg, "-")))
            return fg_misuse("--log needs a file name, not '%s'", optarg);
        log = option == 'l' ? optarg : log;
        if (option == 's' && !fg_settings_apply(&settings, optarg, error))
            return fg_misuse("%s", error);
        if (option == 'e' && !fg_take_events(optarg, settings.events))
            return FG_EXIT_USAGE;
        settings.profile |= option == 'p';
        any_setting |= option != 'l';
    }
    if (*settings.events && !fg_take_events("", settings.events)) /* those that --set gave */
        return FG_EXIT_USAGE;
    if (optind == argc)
        return fg_misuse("run needs a command to run");
    if (settings.profile && !log)
        return fg_misuse("--profile needs --log FILE, since the profile is kept beside the log");
    if ((log && !pass_log(log)) || (any_setting && !pass_settings(&settings)) || !fg_preload_overlay())
        return FG_EXIT_FAILURE;
    const char *obstacle = settings.profile ? fg_profile_check(log) : NULL;
    if (obstacle)
        return fg_fail("cannot profile: %s", obstacle);

    tell_if_blocked(&settings, argv[optind]);
    execvp(argv[optind], argv + optind);
    const int cause = errno;
    fg_fail("cannot run %s: %s", argv[optind], strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
