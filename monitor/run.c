#include "monitor/run.h"

#include "collector/log/claim.h"
#include "collector/profile/profile.h"
#include "collector/settings/write.h"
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

/* A shell leaves the ~ of --log=~/FILE to us. */
int fg_make_absolute(const char *given, char path[PATH_MAX])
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

bool fg_pass_log(const char *given)
{
    char path[PATH_MAX];
    struct stat status;

    int error = fg_make_absolute(given, path);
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

/* What the options have set, with its paths made absolute. The game reads the other places itself. */
static bool pass_options(const struct fg_gathered *gathered)
{
    char *lines = nullptr;
    size_t length;
    FILE *out = open_memstream(&lines, &length);

    for (const struct fg_setting *setting = fg_setting_table; out && setting->key; setting++)
        if (gathered->origins[setting - fg_setting_table].place == FG_FROM_OPTION)
            fg_setting_write(setting, &gathered->settings, nullptr, out);
    const bool passed = out && !fclose(out) && !setenv(FG_SET_VARIABLE, lines, 1);
    free(lines);
    return passed;
}

static bool pass_settings(const struct fg_gathered *gathered)
{
    const char *marks = gathered->load.record.marks;
    char path[PATH_MAX];

    if ((*gathered->options && !pass_options(gathered)) || (*marks && setenv(FG_TOLD_VARIABLE, marks, 1)) ||
        (fg_variable_names_file(&gathered->around) && fg_settings_path(&gathered->around, path) &&
         setenv(FG_CONFIG_VARIABLE, path, 1)))
        return !fg_fail("cannot pass the settings on: %s", strerror(errno));
    return true;
}

static bool take_setting(struct fg_gathered *gathered, int option)
{
    static char events[FG_NAMED_LIST_SIZE];
    char assignment[sizeof "events=" + sizeof events];

    if (option != 'e')
        return fg_gather_option(gathered, option == 'p' ? "profile" : optarg);
    return fg_take_events(optarg, events) && fg_format(assignment, sizeof assignment, "events=%s", events) &&
           fg_gather_option(gathered, assignment);
}

static bool has_no_library(const char *)
{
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

int fg_prepare_games(const struct fg_gathered *gathered, const char *log, const char *command)
{
    const struct fg_settings *settings = &gathered->settings;
    const bool must_profile = settings->profile && fg_gathered_origin(gathered, "profile").place == FG_FROM_OPTION;

    if (must_profile && !log)
        return fg_misuse("--profile needs --log FILE, since the profile is kept beside the log");
    if ((log && !fg_pass_log(log)) || !pass_settings(gathered) || !fg_preload_overlay())
        return FG_EXIT_FAILURE;
    const char *obstacle = must_profile ? fg_profile_check(log) : nullptr;
    if (obstacle)
        return fg_fail("cannot profile: %s", obstacle);
    tell_if_blocked(settings, command);
    return 0;
}

static int run_command(int argc, char **argv)
{
    static struct fg_gathered gathered;
    const char *log = nullptr;

    for (int option; (option = fg_next_option(argc, argv, &fg_run_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_run_command);
        if (option == '?')
            return FG_EXIT_USAGE;
        if (option == 'l' && (!*optarg || !strncmp(optarg, "--", 2) || !strcmp(optarg, "-")))
            return fg_misuse("--log needs a file name, not '%s'", optarg);
        log = option == 'l' ? optarg : log;
        if (option != 'l' && !take_setting(&gathered, option))
            return FG_EXIT_USAGE;
    }
    if (optind == argc)
        return fg_misuse("run needs a command to run");
    if (!fg_gather(&gathered, basename(argv[optind]), nullptr))
        return FG_EXIT_USAGE;
    const int status = fg_prepare_games(&gathered, log, argv[optind]);
    if (status)
        return status;

    execvp(argv[optind], argv + optind);
    const int cause = errno;
    fg_fail("cannot run %s: %s", argv[optind], strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static const struct fg_usage_entry entries[] = {
    {.help = "Runs COMMAND with the HUD. In Steam's launch options: frameglass run %command%"},
    {"--log", "FILE", 'l', "write a CSV row for every frame; FILE must not exist", fg_offer_files},
    {"--profile", .option = 'p', .help = "with --log, keep which code ran in each hitch, for frameglass report"},
    {"--events", "LIST", 'e', "show and log these CPU events; frameglass metrics --events lists them", fg_offer_events},
    {"--set", "KEY=VALUE", 's', "change a setting for this run; frameglass config lists them", fg_offer_settings},
    {},
};

const struct fg_subcommand fg_run_command = {
    .name = "run",
    .run = run_command,
    .summary = "start a game with the HUD, and log its frames if asked",
    .forms = "frameglass run [OPTION]... [--] COMMAND...\n",
    .examples = "frameglass run --log run.csv --set preset=detailed -- neverball\n",
    .entries = entries,
    .offer = fg_offer_program,
};
