#include "monitor/cli.h"
#include "monitor/events.h"
#include "monitor/snapshot/sample.h"

#include <stdio.h>
#include <string.h>

static const char help[] = "usage: frameglass snapshot [--format NAME] [--pid PID] [--root DIR] [--events LIST]\n\n"
                           "Prints one sample of the system and of every running game.\n\n"
                           "  --format NAME   text, json, or openmetrics for Prometheus\n"
                           "  --json          the same as --format json\n"
                           "  --pid PID       only this game, or any other process\n"
                           "  --root DIR      read DIR/proc and DIR/sys, and ask this machine nothing\n"
                           "  --events LIST   count these CPU events, of PID or else of the machine\n\n"
                           "example:\n  frameglass snapshot --json | jq .metrics.cpu_load_pct";

enum format { TEXT, JSON, OPENMETRICS };

/* Reports a wrong name. */
static bool take_format(const char *name, enum format *format)
{
    static const char *const names[] = {"text", "json", "openmetrics"};

    for (*format = TEXT; *format <= OPENMETRICS; ++*format)
        if (!strcmp(name, names[*format]))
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

int fg_snapshot_command(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, nullptr, 'j'},
                                            {"pid", required_argument, nullptr, 'p'},
                                            {"root", required_argument, nullptr, 'r'},
                                            {"events", required_argument, nullptr, 'e'},
                                            {"format", required_argument, nullptr, 'f'},
                                            {"help", no_argument, nullptr, 'h'},
                                            {}};
    struct fg_scope scope = {};
    char events[FG_NAMED_LIST_SIZE] = "";
    enum format format = TEXT;

    for (int option; (option = fg_next_option(argc, argv, options)) != -1;) {
        if (option == 'h')
            return puts(help) < 0;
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
