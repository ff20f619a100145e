#include "collector/clock.h"
#include "monitor/cli.h"
#include "monitor/report/sample.h"

#include <stdio.h>

#define SPAN_NS (250 * FG_MS) /* between the two readings that rates need */

static const char help[] = "usage: frameglass snapshot [--json] [--pid PID] [--root DIR]\n\n"
                           "Prints one sample of the system and of every running game.\n\n"
                           "  --json       as JSON\n"
                           "  --pid PID    only this game, or any other process\n"
                           "  --root DIR   read DIR/proc and DIR/sys, and ask this machine nothing\n\n"
                           "example:\n  frameglass snapshot --json | jq .metrics.cpu_load_pct";

/* With a pid, the game's own figures. If it does not answer, ours, with its reason for the frames. */
static const struct fg_snapshot *subject(struct fg_view *view)
{
    const struct fg_seen_game *game = view->scope.pid ? view->games : NULL;

    if (game && !game->answering)
        fg_snapshot_miss(&view->own, FG_SOURCE_FRAMES, game->snapshot.values[FG_FPS].status,
                         game->snapshot.values[FG_FPS].reason);
    return game && game->answering ? &game->snapshot : &view->own;
}

static bool print(struct fg_view *view, bool json)
{
    static char online_list[FG_CPU_LIST_SIZE];
    static char allowed_list[FG_CPU_LIST_SIZE];
    const struct fg_snapshot *snapshot = subject(view);
    struct fg_sample sample = {.snapshot = snapshot, .games = view->games, .pid = view->scope.pid};
    struct fg_cpu_set online;
    struct fg_cpu_set allowed;

    fg_snapshot_cpu_sets(snapshot, &online, &allowed);
    fg_cpu_set_format(&online, online_list);
    fg_cpu_set_format(&allowed, allowed_list);
    sample.online = fg_value_ok(&snapshot->values[FG_CPU_ONLINE_COUNT]) ? online_list : NULL;
    sample.allowed = fg_value_ok(&snapshot->values[FG_CPU_ALLOWED_COUNT]) ? allowed_list : NULL;
    sample.topology = fg_topology_read(&view->scope, &online);
    sample.gpu_count = fg_gpus_list(&view->scope, sample.gpus);
    if (json)
        return fg_sample_print_json(&sample);
    fg_sample_print_text(&sample);
    return true;
}

static int sample_and_print(const struct fg_scope *scope, bool json)
{
    const struct timespec span = fg_timespec(SPAN_NS);

    if (!fg_scope_confirm(scope))
        return FG_EXIT_FAILURE;
    struct fg_view *view = fg_view_create(scope);
    if (!view)
        return fg_fail("out of memory");
    fg_view_update(view);
    if (!scope->pid || !view->games || !fg_value_ok(&view->games->snapshot.values[FG_FPS])) {
        nanosleep(&span, NULL);
        fg_view_update(view);
    }
    const bool printed = print(view, json);
    fg_view_destroy(view);
    return printed ? 0 : fg_fail("out of memory");
}

int fg_print_snapshot(pid_t pid)
{
    return sample_and_print(&(struct fg_scope){.pid = pid}, false);
}

int fg_snapshot_command(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"pid", required_argument, NULL, 'p'},
                                            {"root", required_argument, NULL, 'r'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct fg_scope scope = {0};
    bool json = false;

    for (int option; (option = fg_next_option(argc, argv, options)) != -1;) {
        if (option == 'h')
            return puts(help) < 0;
        if (option == '?')
            return FG_EXIT_USAGE;
        if (option == 'p' && !fg_parse_pid(optarg, &scope.pid))
            return fg_misuse("--pid takes a process id, not '%s'", optarg);
        if (option == 'r' && !*(scope.root = optarg))
            return fg_misuse("--root needs a folder");
        json |= option == 'j';
    }
    return fg_refuse_operands(argc, argv) ? FG_EXIT_USAGE : sample_and_print(&scope, json);
}
