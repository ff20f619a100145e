#include "collector/clock.h"
#include "monitor/cli.h"
#include "monitor/events.h"
#include "monitor/tui/loop.h"
#include "monitor/tui/screen.h"
#include "monitor/view.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SHORTEST_INTERVAL_NS (100 * FG_MS)

static const char help[] = "usage: frameglass [monitor] [OPTION]...\n\n"
                           "Shows the system and every running game. ? lists the keys, and q quits.\n"
                           "Into a pipe it prints one snapshot.\n\n"
                           "  --page NAME       start on overview, cpu, gpus, processes, game or metrics\n"
                           "  --pid PID         only this game, or any other process\n"
                           "  --interval TIME   between updates, 100ms or more; 1s by default\n"
                           "  --events LIST     count these CPU events, of PID or else of the machine\n"
                           "  --graphs STYLE    braille, blocks or ascii\n"
                           "  --root DIR        read DIR/proc and DIR/sys, and ask this machine nothing\n\n"
                           "example:\n  frameglass --page processes --interval 500ms";

/* Reports a wrong name. */
static bool take_graphs(const char *name, enum fg_glyphs *glyphs)
{
    for (*glyphs = 0; *glyphs < FG_GLYPHS_COUNT; ++*glyphs)
        if (!strcmp(name, fg_glyphs_names[*glyphs]))
            return true;
    return !fg_misuse("--graphs takes braille, blocks or ascii, not '%s'", name);
}

int fg_monitor_command(int argc, char **argv)
{
    static const struct option options[] = {
        {"pid", required_argument, nullptr, 'p'},      {"root", required_argument, nullptr, 'r'},
        {"interval", required_argument, nullptr, 'i'}, {"events", required_argument, nullptr, 'e'},
        {"graphs", required_argument, nullptr, 'g'},   {"page", required_argument, nullptr, 'P'},
        {"help", no_argument, nullptr, 'h'},           {}};
    static char events[FG_NAMED_LIST_SIZE];
    struct fg_loop_options chosen = {.interval_ns = FG_SECOND, .events = events, .glyphs = FG_GLYPHS_COUNT};

    for (int option; (option = fg_next_option(argc, argv, options)) != -1;) {
        if (option == 'h')
            return puts(help) < 0;
        if (!fg_take_scope_option(option, &chosen.scope) || (option == 'e' && !fg_take_events(optarg, events)) ||
            (option == 'g' && !take_graphs(optarg, &chosen.glyphs)))
            return FG_EXIT_USAGE;
        if (option == 'P' && !fg_screen_find_page(optarg, &chosen.page))
            return fg_misuse("--page takes overview, cpu, gpus, processes, game or metrics, not '%s'", optarg);
        if (option == 'i' &&
            (!fg_parse_duration(optarg, &chosen.interval_ns) || chosen.interval_ns < SHORTEST_INTERVAL_NS))
            return fg_misuse("--interval takes a time of 100ms or more, such as 500ms or 2s, not '%s'", optarg);
    }
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (!isatty(STDOUT_FILENO))
        return fg_print_snapshot(&chosen.scope, events);
    return fg_scope_confirm(&chosen.scope) ? fg_loop_run(&chosen) : FG_EXIT_FAILURE;
}
