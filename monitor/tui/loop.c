#include "monitor/tui/loop.h"

#include "collector/clock.h"
#include "collector/trim.h"
#include "monitor/cli.h"
#include "monitor/processes/processes.h"
#include "monitor/tui/errand.h"
#include "monitor/tui/live.h"
#include "monitor/tui/output.h"
#include "monitor/tui/past.h"
#include "monitor/tui/sampling.h"
#include "monitor/tui/terminal.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#define SECOND_SAMPLE_NS (250 * FG_MS) /* rates need two samples, and should show soon */
#define PATIENCE_NS (100 * FG_MS)
#define FIRST_PATIENCE_NS (15 * FG_MS) /* a driver that is slow to start must not hold up the first screen */

/* What the Overview's graphs need is read whichever page is shown. */
#define ALWAYS_READ                                                                                                    \
    (FG_SOURCE_BIT(CPU) | FG_SOURCE_BIT(CLOCKS) | FG_SOURCE_BIT(CPU_TEMP) | FG_SOURCE_BIT(CPU_POWER) |                 \
     FG_SOURCE_BIT(MEMORY) | FG_SOURCE_BIT(PRESSURE) | FG_SOURCE_BIT(DISK) | FG_SOURCE_BIT(NETWORK) |                  \
     FG_SOURCE_BIT(BATTERY) | FG_SOURCE_BIT(PROCESS) | FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS) |          \
     FG_SOURCE_BIT(GPU))

struct loop {
    const struct fg_loop_options *options;
    struct fg_sampling *sampling;
    struct fg_screen screen;
    unsigned samples; /* that were due; the early ones between them stay out of the history */
    bool is_early;    /* the running one */
    int64_t due_ns;
    struct fg_past past;
};

/* What is not waited for is a whole interval old when it is next seen. */
static int64_t patience_ns(const struct loop *loop)
{
    if (loop->is_early)
        return PATIENCE_NS;
    return loop->samples < 2 ? FIRST_PATIENCE_NS : FG_CLAMP(loop->options->interval_ns / 2, PATIENCE_NS, FG_SECOND);
}

static void sample_if_due(struct loop *loop)
{
    const struct fg_loop_options *options = loop->options;
    struct fg_wish wish = {.sources = ALWAYS_READ, .cpu_counters = FG_COUNTERS_OFF};
    const int64_t now = fg_now();

    if (loop->sampling->is_busy || (now < loop->due_ns && !loop->screen.scene.wants_sample))
        return;
    loop->screen.scene.wants_sample = false;
    loop->is_early = now < loop->due_ns;
    if (!loop->is_early && !loop->samples++)
        loop->due_ns = now + FG_MIN(options->interval_ns, SECOND_SAMPLE_NS);
    else if (!loop->is_early)
        loop->due_ns = FG_MAX(loop->due_ns + options->interval_ns, now + options->interval_ns / 2);
    if (*options->events) {
        wish.events = options->events;
        wish.sources |= options->scope.pid ? FG_SOURCE_BIT(GAME_PERF) : FG_SOURCE_BIT(CPU_PERF);
    }
    fg_live_wish(&loop->screen, &wish);
    fg_sampling_start(loop->sampling, &wish, patience_ns(loop));
}

static void take_sample(struct loop *loop)
{
    struct fg_scene *scene = &loop->screen.scene;

    fg_sampling_collect(loop->sampling);
    if (!loop->is_early && loop->samples > 1) {
        fg_past_add(&loop->past, loop->sampling->view);
        scene->age = FG_MIN(scene->age + scene->paused, fg_past_oldest(&loop->past));
    }
    if (!scene->paused) {
        scene->game = fg_view_place_of(loop->sampling->view, fg_view_game(scene->view, scene->game));
        fg_view_copy(loop->screen.view, loop->sampling->view);
        fg_processes_publish(scene->processes);
    }
}

static void watch(struct loop *loop)
{
    for (unsigned woken = FG_WOKEN_TO_DRAW; !(woken & FG_WOKEN_TO_END);) {
        if (woken & FG_WOKEN_BY_OTHER)
            take_sample(loop);
        if (woken & FG_WOKEN_BY_KEYS && !fg_screen_take_keys(&loop->screen))
            return;
        if (fg_errand_follow() || woken) {
            fg_terminal_begin();
            fg_screen_draw(&loop->screen);
            if (!fg_output_show())
                return;
        }
        sample_if_due(loop);
        woken = fg_terminal_wait(FG_MIN(loop->sampling->is_busy ? FG_NEVER : loop->due_ns, fg_errand_due_ns()),
                                 loop->sampling->done_fd);
    }
}

/* Loading touches the tables of every command's code, and libraries that only other commands call. */
static void release_loaded_pages(void)
{
    struct fg_trim trim = {};

    fg_trim_note(&trim, (const void *)release_loaded_pages, FG_KEEP_CODE);
    fg_trim_note(&trim, (const void *)exp2, FG_CODE_TOO);
    fg_trim_note(&trim, (const void *)json_object, FG_CODE_TOO);
    fg_trim_release(&trim);
}

int fg_loop_run(const struct fg_loop_options *options)
{
    static struct loop loop;
    struct fg_view *shown = calloc(1, sizeof *shown);

    release_loaded_pages();
    loop.options = options;
    loop.past.interval_ns = options->interval_ns;
    loop.sampling = shown ? fg_sampling_create(&options->scope) : nullptr;
    if (!loop.sampling) {
        free(shown);
        return fg_fail("out of memory, descriptors or threads");
    }
    shown->scope = options->scope;
    fg_processes_count_events(loop.sampling->processes, options->events);
    loop.screen =
        (struct fg_screen){.book = &fg_live_book,
                           .scene = {.view = shown, .past = &loop.past, .processes = loop.sampling->processes},
                           .view = shown,
                           .page = options->page};
    const bool opened = fg_terminal_open(options->glyphs);
    if (opened) {
        watch(&loop);
        fg_terminal_close();
    }
    fg_sampling_destroy(loop.sampling);
    fg_past_finish(&loop.past);
    fg_view_destroy(shown);
    return opened ? 0 : FG_EXIT_FAILURE;
}
