#include "monitor/cli.h"
#include "monitor/events.h"
#include "monitor/snapshot/sample.h"

#include <stdio.h>
#include <string.h>

enum format { TEXT, JSON, OPENMETRICS };

static const char *const format_names[] = {"text", "json", "openmetrics"};

/* Reports a wrong name. */
static bool take_format(const char *name, enum format *format)
{
    for (*format = TEXT; *format <= OPENMETRICS; ++*format)
        if (!strcmp(name, format_names[*format]))
            return true;
    fg_misuse("--format takes text, json or openmetrics, not '%s'", name);
    return false;
}

static int sample_and_print(const struct fg_scope *scope, const char *events, enum format format)
{
    struct fg_sample sample;

    if (!fg_sample_take_counting(&sample, scope, events))
        return FG_EXIT_FAILURE;
    if (format == TEXT)
        fg_sample_print_text(&sample);
    const bool printed =
        format == TEXT || (format == JSON ? fg_sample_print_json : fg_sample_print_openmetrics)(&sample);
    fg_view_destroy(sample.view);
    return printed ? 0 : fg_fail("out of memory");
}

int fg_print_snapshot(const struct fg_scope *scope, const char *events)
{
    return sample_and_print(scope, events, TEXT);
}

static int run_command(int argc, char **argv)
{
    struct fg_scope scope = {};
    char events[FG_NAMED_LIST_SIZE] = "";
    enum format format = TEXT;

    for (int option; (option = fg_next_option(argc, argv, &fg_snapshot_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_snapshot_command);
        if (!fg_take_scope_option(option, &scope))
            return FG_EXIT_USAGE;
        if (option == 'e' && !fg_take_events(optarg, events))
            return FG_EXIT_USAGE;
        if (option == 'f' && !take_format(optarg, &format))
            return FG_EXIT_USAGE;
        if (option == 'j')
            format = JSON;
    }
    return fg_refuse_operands(argc, argv) ? FG_EXIT_USAGE : sample_and_print(&scope, events, format);
}

static void offer_formats(struct fg_typing *typing)
{
    for (size_t i = 0; i < FG_COUNT(format_names); i++)
        fg_offer(typing, format_names[i], "");
}

static const struct fg_usage_entry entries[] = {
    {.help = "Prints one sample of the system and of every running game."},
    {"--format", "NAME", 'f', "text, json, or openmetrics for Prometheus", offer_formats},
    {"--json", .option = 'j', .help = "the same as --format json"},
    {"--pid", "PID", 'p', "only this game, or any other process", fg_offer_processes},
    FG_EVENTS_OPTION,
    FG_ROOT_OPTION,
    {},
};

const struct fg_subcommand fg_snapshot_command = {
    .name = "snapshot",
    .run = run_command,
    .summary = "print one sample, as text, JSON or OpenMetrics",
    .forms = "frameglass snapshot [OPTION]...\n",
    .examples = "frameglass snapshot --json | jq .metrics.cpu_load_pct\n",
    .entries = entries,
};
