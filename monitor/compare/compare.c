#include "monitor/cli.h"
#include "monitor/compare/print.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct request {
    const char **paths;
    size_t count, first_of_b;
    bool has_b, is_json, is_markdown, passes_unsure, wants_help;
    struct fg_run_options reading;
    struct fg_gates gates;
};

static bool take_option(struct request *request, int option)
{
    char error[FG_GATE_ERROR_SIZE];

    if (option == 'f' && !fg_gates_parse(&request->gates, optarg, error))
        return !fg_misuse("--fail-if '%.200s': %s", optarg, error);
    if (option == 'v' && request->has_b)
        return !fg_misuse("there are two sides, so --vs comes once");
    if (option == FG_OPERAND) {
        request->paths[request->count++] = optarg;
        request->first_of_b += !request->has_b;
    }
    request->has_b |= option == 'v';
    request->is_json |= option == 'j';
    request->is_markdown |= option == 'm';
    request->passes_unsure |= option == 'u';
    request->wants_help |= option == 'h';
    return fg_take_run_option(option, &request->reading);
}

static bool take_arguments(struct request *request, int argc, char **argv)
{
    for (int option; !request->wants_help && (option = fg_next_argument(argc, argv, &fg_compare_command)) != -1;)
        if (!take_option(request, option))
            return false;
    return true;
}

static bool check_request(const struct request *request)
{
    if (!request->first_of_b)
        return !fg_misuse("compare needs logs or folders of them%s", request->has_b ? " before --vs" : "");
    if (request->has_b && request->first_of_b == request->count)
        return !fg_misuse("--vs needs logs or folders of them after it");
    if (request->is_json && request->is_markdown)
        return !fg_misuse("choose one of --json and --markdown");
    for (const struct fg_gate *gate = request->gates.list; gate < request->gates.list + request->gates.count; gate++) {
        if (gate->is_relative && !request->has_b)
            return !fg_misuse("'%s' is a change from A to B, and needs --vs", gate->text);
        if (gate->direction == fg_statistics[gate->id].better)
            fg_tell("'%s' fails when the figure is good; --fail-if takes what must not happen", gate->text);
    }
    return true;
}

/* On stderr too, since a job that keeps the table in a file must still say why it stopped. */
static int conclude(const struct fg_comparison *comparison, bool passes_unsure)
{
    char reason[FG_RULING_TEXT_SIZE];
    int status = 0;

    for (const struct fg_ruling *ruling = comparison->rulings; ruling < comparison->rulings + comparison->ruling_count;
         ruling++) {
        if (ruling->result == FG_GATE_PASSED)
            continue;
        fg_ruling_describe(comparison, ruling, reason);
        if (!isatty(STDOUT_FILENO))
            fg_tell("gate %s (fail if %s): %s", fg_gate_result_word(ruling->result), ruling->gate->text, reason);
        if (ruling->result == FG_GATE_FAILED)
            status = FG_EXIT_GATE;
        else if (!status && (ruling->result == FG_GATE_UNJUDGED || !passes_unsure))
            status = FG_EXIT_FAILURE;
    }
    return status;
}

static int carry_out(const struct request *request, struct fg_side sides[2])
{
    struct fg_comparison comparison;

    for (size_t i = 0; i < request->count; i++) {
        const bool is_b = i >= request->first_of_b;
        if (!fg_side_load(&sides[is_b], &sides[!is_b], request->paths[i], &request->reading))
            return FG_EXIT_FAILURE;
    }
    fg_compare(&comparison, sides, &request->gates);
    if (request->is_json ? !fg_print_comparison_json(&comparison)
                         : !fg_print_comparison(&comparison, request->is_markdown))
        return fg_fail("out of memory");
    fflush(stdout);
    return conclude(&comparison, request->passes_unsure);
}

static int run_command(int argc, char **argv)
{
    struct request request = {.paths = (const char **)calloc((size_t)argc, sizeof *request.paths)};
    struct fg_side sides[2] = {};
    int status = FG_EXIT_USAGE;

    if (!request.paths)
        return fg_fail("out of memory");
    if (take_arguments(&request, argc, argv) && (request.wants_help || check_request(&request)))
        status = request.wants_help ? fg_print_help(&fg_compare_command) : carry_out(&request, sides);
    fg_side_finish(&sides[0]);
    fg_side_finish(&sides[1]);
    free((void *)request.paths);
    return status;
}

static const char figures[] = "The figures:"
#define STATISTIC(id, name, ...) " " name
#include "monitor/statistics/figures.def"
#undef STATISTIC
    ;

static const struct fg_usage_entry entries[] = {
    {.help = "Tells whether the runs B differ from the runs A by more than runs differ by chance. Each is a log, of "
             "any tool, or a folder of logs. With no --vs it lists the runs and their spread."},
    {"--vs", .option = 'v', .help = "what follows is B"},
    {"--fail-if", "CONDITIONS", 'f', .help = "exit with 3 if one of these, between commas, is true"},
    {"--pass-unsure", .option = 'u', .help = "exit with 0, not 1, when runs are too noisy to decide on a CHANGE"},
    {"--markdown", .option = 'm', .help = "print a table for a pull request"},
    {"--json", .option = 'j', .help = "print everything, for scripts"},
    FG_RUN_OPTIONS,
    {.help = "The conditions:"},
    {"FIGURE < LEVEL", .help = "B's mean is below LEVEL; or with >, above it"},
    {"FIGURE < -CHANGE%", .help = "it fell from A's by more; or with > +CHANGE%, it rose by more"},
    {.help = figures},
    {},
};

const struct fg_subcommand fg_compare_command = {
    .name = "compare",
    .run = run_command,
    .summary = "tell whether two sets of runs differ, and fail a job if so",
    .forms = "frameglass compare [OPTION]... A... [--vs B...]\n",
    .examples = "frameglass compare before --vs after --fail-if 'avg_fps < -3%, p99_frame_ms > 20'\n",
    .entries = entries,
    .offer = fg_offer_files,
};
