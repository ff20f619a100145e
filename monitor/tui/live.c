#include "monitor/tui/live.h"

#include "collector/text.h"
#include "monitor/processes/processes.h"
#include "monitor/tui/pages/pages.h"

#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

enum { LONG_STEP = 30 };

static const struct fg_page *const pages[] = {&fg_overview_page,  &fg_cpu_page,  &fg_gpus_page,
                                              &fg_processes_page, &fg_game_page, &fg_metrics_page};

static const struct fg_hint everywhere[] = {
    {"Tab 1-6", nullptr, "Go to the next page, or to that one. Shift-Tab goes back", 0},
    {"Space", "pause", "Pause, or resume. The history goes on meanwhile", ' '},
    {"[ ]", "history", "Scroll the history back or forward; { and } go faster", '['},
    {}};

static void draw_time(struct fg_screen *screen, struct fg_area *line, int spare)
{
    const struct fg_scene *scene = &screen->scene;
    const bool stands_at_pause = !scene->rewound || pages[screen->page] == &fg_processes_page;
    const time_t now = time(nullptr);
    time_t shown = now;
    struct tm parts = {};
    char clock[16];
    char text[64];

    if (!scene->paused && spare <= 9)
        return;
    if (scene->paused)
        shown = stands_at_pause ? screen->paused_time : fg_past_time(scene->past, scene->age);
    localtime_r(&shown, &parts);
    fg_format(clock, sizeof clock, "%02d:%02d:%02d ", parts.tm_hour, parts.tm_min, parts.tm_sec);
    if (!scene->paused) {
        fg_paint_at_end(line, FG_INK_DIM, clock);
        return;
    }
    fg_format(text, sizeof text, " PAUSED %s-%s ", clock, fg_duration_text((double)(now - shown)).text);
    struct fg_area badge = fg_take_right(line, (int)strlen(text));
    fg_paint_backdrop(badge, FG_BACKDROP_ALERT);
    fg_screen_add_spot(screen, badge, ' ');
    fg_paint_text(&badge, FG_INK_STRONG, text);
}

/* The figures are of this moment, so a pause leaves them out. */
static void draw_host(struct fg_area line, bool paused)
{
    struct utsname names = {};
    struct sysinfo machine;
    char text[96];

    uname(&names);
    fg_paint_at_end(&line, FG_INK_PLAIN, names.nodename);
    if (paused || sysinfo(&machine))
        return;
    const double one = 1 << SI_LOAD_SHIFT;
    fg_format(text, sizeof text, "load %.2f %.2f %.2f  ", (double)machine.loads[0] / one,
              (double)machine.loads[1] / one, (double)machine.loads[2] / one);
    fg_paint_at_end(&line, FG_INK_DIM, text);
    fg_format(text, sizeof text, "up %s  ", fg_duration_text((double)machine.uptime).text);
    fg_paint_at_end(&line, FG_INK_DIM, text);
}

static void draw_source(struct fg_screen *screen, struct fg_area line)
{
    const struct fg_scope *scope = &screen->view->scope;

    if (scope->root)
        fg_paint_right(&line, line.width, FG_INK_WARN, scope->root);
    else
        draw_host(line, screen->scene.paused);
}

static void set_paused(struct fg_screen *screen, bool paused)
{
    struct fg_scene *scene = &screen->scene;

    if (paused == scene->paused)
        return;
    screen->paused_time = time(nullptr);
    scene->paused = paused;
    scene->wants_sample |= !paused;
    scene->rewound = false;
    scene->age = 0;
}

/* Forward from the newest sample, it resumes. */
static void scroll_back(struct fg_screen *screen, int samples)
{
    struct fg_scene *scene = &screen->scene;

    set_paused(screen, samples > 0 || scene->age);
    if (!scene->paused)
        return;
    scene->age = (unsigned)FG_CLAMP((int)scene->age + samples, 0, (int)fg_past_oldest(scene->past));
    scene->rewound = true;
    fg_past_rewind(scene->past, screen->view, scene->age);
}

static void take_key(struct fg_screen *screen, int key)
{
    static const int steps[][2] = {{'[', 1},          {']', -1},        {'{', LONG_STEP},
                                   {'}', -LONG_STEP}, {FG_KEY_LEFT, 1}, {FG_KEY_RIGHT, -1}};

    for (size_t i = 0; i < FG_COUNT(steps); i++)
        if (key == steps[i][0])
            scroll_back(screen, steps[i][1]);
    if (key == ' ' || key == FG_KEY_ESCAPE)
        set_paused(screen, key == ' ' && !screen->scene.paused);
}

const struct fg_book fg_live_book = {pages,       FG_COUNT(pages), &fg_processes_page, everywhere, draw_time,
                                     draw_source, take_key};

void fg_live_wish(const struct fg_screen *screen, struct fg_wish *wish)
{
    if (pages[screen->page]->wish)
        pages[screen->page]->wish(&screen->scene, wish);
    fg_pinned_wish(&screen->scene, wish);
}
