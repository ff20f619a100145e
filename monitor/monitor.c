#include "collector/clock.h"
#include "monitor/cli.h"
#include "monitor/tui/screen.h"
#include "monitor/tui/terminal.h"

#include <stdio.h>
#include <unistd.h>

#define SHORTEST_INTERVAL_NS (100 * FG_MS)
#define SECOND_SAMPLE_NS (250 * FG_MS) /* rates need two samples, and should show soon */
#define PATIENCE_NS (100 * FG_MS)

static const struct fg_wish shown = {.sources = FG_SOURCE_BIT(CPU) | FG_SOURCE_BIT(CLOCKS) | FG_SOURCE_BIT(CPU_TEMP) |
                                                FG_SOURCE_BIT(CPU_POWER) | FG_SOURCE_BIT(MEMORY) |
                                                FG_SOURCE_BIT(PROCESS) | FG_SOURCE_BIT(GPU_LIST) |
                                                FG_SOURCE_BIT(GPU_CLIENTS) | FG_SOURCE_BIT(GPU)};

static const char help[] = "usage: frameglass [monitor] [--pid PID] [--interval TIME]\n\n"
                           "Shows the system and every running game until q is pressed.\n"
                           "Into a pipe it prints one snapshot.\n\n"
                           "  --pid PID         only this game, or any other process\n"
                           "  --interval TIME   between updates, 100ms or more; 1s by default\n\n"
                           "example:\n  frameglass --interval 500ms";

static void watch(struct fg_view *view, int64_t interval_ns)
{
    int64_t update_at = fg_now() + FG_MIN(interval_ns, SECOND_SAMPLE_NS);

    fg_view_update(view, &shown, PATIENCE_NS);
    do {
        if (fg_now() >= update_at) {
            update_at = fg_now() + interval_ns;
            /* What is not waited for is a whole interval old when it is next seen. */
            fg_view_update(view, &shown, FG_CLAMP(interval_ns / 2, PATIENCE_NS, FG_SECOND));
        }
        fg_screen_draw(view);
    } while (fg_terminal_wait(update_at));
}

int fg_monitor_command(int argc, char **argv)
{
    static const struct option options[] = {{"pid", required_argument, NULL, 'p'},
                                            {"interval", required_argument, NULL, 'i'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct fg_scope scope = {0};
    int64_t interval_ns = FG_SECOND;

    for (int option; (option = fg_next_option(argc, argv, options)) != -1;) {
        if (option == 'h')
            return puts(help) < 0;
        if (!fg_take_scope_option(option, &scope))
            return FG_EXIT_USAGE;
        if (option == 'i' && (!fg_parse_duration(optarg, &interval_ns) || interval_ns < SHORTEST_INTERVAL_NS))
            return fg_misuse("--interval takes a time of 100ms or more, such as 500ms or 2s, not '%s'", optarg);
    }
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (!isatty(STDOUT_FILENO))
        return fg_print_snapshot(scope.pid);
    if (!fg_scope_confirm(&scope))
        return FG_EXIT_FAILURE;

    struct fg_view *view = fg_view_create(&scope);
    if (!view)
        return fg_fail("out of memory");
    const bool opened = fg_terminal_open();
    if (opened) {
        watch(view, interval_ns);
        fg_terminal_close();
    }
    fg_view_destroy(view);
    return opened ? 0 : FG_EXIT_FAILURE;
}
