#include "collector/log/claim.h"
#include "monitor/cli.h"
#include "monitor/events.h"
#include "monitor/record/games.h"
#include "monitor/record/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SHORTEST_INTERVAL_NS (10 * FG_MS)
#define FIRST_UPDATE_NS (3 * FG_SECOND) /* of a feed that is there */
#define EXEC_NS (250 * FG_MS)           /* a process shows no sign of the overlay while it is being started */

enum { LOOK_EVERY_US = 50000 };

static bool take_option(int option, struct fg_record_options *options)
{
    struct fg_scope scope = {.pid = options->pid};

    if (option == 'i' &&
        !(fg_parse_duration(optarg, &options->interval_ns) && options->interval_ns >= SHORTEST_INTERVAL_NS))
        return !fg_misuse("--interval takes a time of 10ms or more, not '%s'", optarg);
    if (option == 'd' && !fg_parse_duration(optarg, &options->duration_ns))
        return !fg_misuse("--duration takes a time such as 30s or 5m, not '%s'", optarg);
    if (option == 'o' && (!*optarg || !strncmp(optarg, "--", 2)))
        return !fg_misuse("--output needs a file name, not '%s'", optarg);
    if (option == 'o')
        options->output = strcmp(optarg, "-") != 0 ? optarg : nullptr;
    if (option == 'm' && options->metrics)
        return !fg_misuse("--metrics is given once, with commas between the names");
    if (option == 'm' && !optarg[strspn(optarg, " ,")])
        return !fg_misuse("--metrics needs names, between commas");
    if (option == 'm')
        options->metrics = optarg;
    if ((option == 'e' && !fg_take_events(optarg, options->events)) || !fg_take_scope_option(option, &scope))
        return false;
    options->pid = scope.pid;
    return true;
}

static bool check_output(const char *path)
{
    const int error = path ? fg_log_check(path) : 0;

    if (error == -EEXIST)
        return !fg_fail("--output takes the name of a new file, and %s exists already", path);
    return !error || !fg_fail("cannot write %s: %s", path, strerror(-error));
}

enum { UNDECIDED = -1 };

struct search {
    int64_t hopeful_ns; /* when the process last looked as if it might become a game */
    int64_t found_ns;   /* when its feed was first seen, or 0 */
};

/* Records the game that the process is or has started, or the process if it will be none. */
static int record_if_decided(const struct fg_record_options *options, struct search *search)
{
    struct fg_view *view = fg_find_game(options->pid);
    if (!view)
        return FG_EXIT_FAILURE;

    struct fg_seen_game *game = view->games;
    int status = UNDECIDED;
    if (game && !search->found_ns)
        search->found_ns = fg_now();
    if (!game && fg_may_become_game(options->pid))
        search->hopeful_ns = fg_now();
    if (game && game->answering)
        status = fg_record_frames(options, game);
    else if (game && fg_now() - search->found_ns > FIRST_UPDATE_NS)
        status = fg_fail("%s", game->game.bound_reason);
    else if (!game && (options->interval_ns || fg_now() - search->hopeful_ns > EXEC_NS))
        status = fg_record_samples(options);
    fg_view_destroy(view);
    return status;
}

static int record_process(const struct fg_record_options *options)
{
    const int64_t start_ns = fg_now();
    struct search search = {start_ns, 0};
    bool has_told = false;
    int status;

    while ((status = record_if_decided(options, &search)) == UNDECIDED) {
        const int64_t waited_ns = search.found_ns ? 0 : fg_now() - start_ns;
        if (options->duration_ns && waited_ns > options->duration_ns + FIRST_UPDATE_NS)
            return fg_fail("process %d has presented no frame", (int)options->pid);
        if (!has_told && waited_ns > 2 * FG_SECOND) {
            fg_tell("waiting for the first frame; with --interval the process is recorded without frames");
            has_told = true;
        }
        usleep(LOOK_EVERY_US);
    }
    return status;
}

static int run_command(int argc, char **argv)
{
    struct fg_record_options options = {};

    for (int option; (option = fg_next_option(argc, argv, &fg_record_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_record_command);
        if (!take_option(option, &options))
            return FG_EXIT_USAGE;
    }
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (!options.output && fcntl(STDOUT_FILENO, F_GETFL) < 0) /* the next file that we open would take its place */
        return fg_fail("cannot write stdout: %s", strerror(errno));
    if (!check_output(options.output))
        return FG_EXIT_FAILURE;
    return options.pid ? record_process(&options) : fg_record_samples(&options);
}

static const struct fg_usage_entry entries[] = {
    {.help = "Logs the system or a process as CSV, until the duration is over, a signal comes or the process ends."},
    {"--pid", "PID", 'p', "a process too; for a game under frameglass run, or its launcher, a row for each frame",
     fg_offer_processes},
    {"--interval", "TIME", 'i', .help = "between rows: 10ms or more, and 1s by default"},
    {"--duration", "TIME", 'd', .help = "such as 30s or 5m"},
    {"--output", "FILE", 'o', "a new file in place of stdout", fg_offer_files},
    {"--metrics", "LIST", 'm', "only these, between commas; frameglass metrics lists them", fg_offer_metrics},
    FG_EVENTS_OPTION,
    {},
};

const struct fg_subcommand fg_record_command = {
    .name = "record",
    .run = run_command,
    .summary = "log the system, a process or a running game as CSV",
    .forms = "frameglass record [OPTION]...\n",
    .examples = "frameglass record --duration 1m --output run.csv\n"
                "frameglass record --interval 100ms --metrics cpu_load_pct,gpu_temp_c\n",
    .entries = entries,
};
