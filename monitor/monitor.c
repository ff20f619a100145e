#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/events.h"
#include "monitor/replay/replay.h"
#include "monitor/tui/live.h"
#include "monitor/tui/loop.h"
#include "monitor/view.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SHORTEST_INTERVAL_NS (100 * FG_MS)

/* Reports a wrong name. */
static bool take_graphs(const char *name, enum fg_glyphs *glyphs)
{
    for (*glyphs = 0; *glyphs < FG_GLYPHS_COUNT; ++*glyphs)
        if (!strcmp(name, fg_glyphs_names[*glyphs]))
            return true;
    return !fg_misuse("--graphs takes braille, blocks or ascii, not '%s'", name);
}

/* Reports a wrong name. */
static bool take_page(const char *name, bool of_replay, size_t *page)
{
    return fg_screen_find_page(of_replay ? &fg_replay_book : &fg_live_book, name, page) ||
           !fg_misuse("--page takes %s, not '%s'",
                      of_replay ? "graphs, hitches, metrics or log" : "overview, cpu, gpus, processes, game or metrics",
                      name);
}

static int print_report(const char *log, const struct fg_run_options *reading)
{
    const char *given[][2] = {{"--app", reading->app},
                              {"--stream", reading->stream},
                              {"--from", reading->from},
                              {"--to", reading->to},
                              {"--", log}};
    const char *words[2 * FG_COUNT(given) + 2] = {"report"};
    int count = 1;

    for (size_t i = 0; i < FG_COUNT(given); i++)
        for (size_t word = 0; word < 2 && given[i][1]; word++)
            words[count++] = given[i][word];
    optind = 0; /* has getopt start afresh */
    return fg_report_command.run(count, (char **)words);
}

static int replay(const char *log, const struct fg_run_options *reading, const struct fg_loop_options *chosen)
{
    if (!isatty(STDOUT_FILENO))
        return print_report(log, reading);
    struct fg_run *run = fg_run_load(log, reading);
    const int status = run ? fg_replay_run(run, chosen->page, chosen->glyphs) : FG_EXIT_FAILURE;
    fg_run_free(run);
    return status;
}

static int watch(const struct fg_loop_options *chosen)
{
    if (!isatty(STDOUT_FILENO))
        return fg_print_snapshot(&chosen->scope, chosen->events);
    return fg_scope_confirm(&chosen->scope) ? fg_loop_run(chosen) : FG_EXIT_FAILURE;
}

static int run_command(int argc, char **argv)
{
    static char events[FG_NAMED_LIST_SIZE];
    struct fg_loop_options chosen = {.interval_ns = FG_SECOND, .events = events, .glyphs = FG_GLYPHS_COUNT};
    struct fg_run_options reading = {.keep = FG_KEEP_ALL};
    const char *log = nullptr;
    const char *page = nullptr;
    bool is_live = false;

    for (int option; (option = fg_next_option(argc, argv, &fg_monitor_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_monitor_command);
        if (!fg_take_scope_option(option, &chosen.scope) || (option == 'e' && !fg_take_events(optarg, events)) ||
            (option == 'g' && !take_graphs(optarg, &chosen.glyphs)) || !fg_take_run_option(option, &reading))
            return FG_EXIT_USAGE;
        log = option == 'R' ? optarg : log;
        page = option == 'P' ? optarg : page;
        is_live |= option < FG_OPTION_APP && strchr("prie", option);
        if (option == 'i' &&
            (!fg_parse_duration(optarg, &chosen.interval_ns) || chosen.interval_ns < SHORTEST_INTERVAL_NS))
            return fg_misuse("--interval takes a time of 100ms or more, such as 500ms or 2s, not '%s'", optarg);
    }
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (page && !take_page(page, log, &chosen.page))
        return FG_EXIT_USAGE;
    if (log && is_live)
        return fg_misuse(
            "--pid, --interval, --events and --root are for the running machine, and do not go with --replay");
    if (log)
        return replay(log, &reading, &chosen);
    if (reading.app || reading.stream || reading.from || reading.to)
        return fg_misuse("--app, --stream, --from and --to need --replay LOG");
    return watch(&chosen);
}

static void offer_graphs(struct fg_typing *typing)
{
    for (size_t i = 0; i < FG_GLYPHS_COUNT; i++)
        fg_offer(typing, fg_glyphs_names[i], "");
}

static void offer_book(struct fg_typing *typing, const struct fg_book *book, const char *help)
{
    char name[32];

    for (size_t i = 0; i < book->page_count; i++) {
        fg_format(name, sizeof name, "%s", book->pages[i]->name);
        for (char *at = name; *at; at++)
            *at = (char)tolower(*at);
        fg_offer(typing, name, help);
    }
}

static void offer_pages(struct fg_typing *typing)
{
    offer_book(typing, &fg_live_book, "live");
    offer_book(typing, &fg_replay_book, "with --replay");
}

static const struct fg_usage_entry entries[] = {
    {.help =
         "Shows the system and every running game. ? lists the keys, and q quits. Into a pipe it prints one snapshot."},
    {"--page", "NAME", 'P',
     "start on overview, cpu, gpus, processes, game or metrics; of a log, on graphs, hitches, metrics or log",
     offer_pages},
    {"--graphs", "STYLE", 'g', "braille, blocks or ascii", offer_graphs},
    {"--pid", "PID", 'p', "only this game, or any other process", fg_offer_processes},
    {"--interval", "TIME", 'i', .help = "between updates, 100ms or more; 1s by default"},
    FG_EVENTS_OPTION,
    FG_ROOT_OPTION,
    {.help = "Of those, only --page and --graphs go with these:"},
    {"--replay", "LOG", 'R', "browse a log, ours or another tool's; into a pipe, print its report", fg_offer_files},
    FG_RUN_OPTIONS,
    {},
};

const struct fg_subcommand fg_monitor_command = {
    .name = "monitor",
    .run = run_command,
    .summary = "show the system and every running game, live",
    .forms = "frameglass [monitor] [OPTION]...\n"
             "frameglass [monitor] --replay LOG [OPTION]...\n",
    .examples = "frameglass --page processes --interval 500ms\n"
                "frameglass --replay run.csv\n",
    .entries = entries,
};
