#include "monitor/tui/screen.h"

#include "collector/text.h"
#include "monitor/tui/boxes.h"

#include <curses.h>

/* In lines. */
enum { LEAST_BOX = 3, ROOMY_GAME = 7, LEAST_CPU = 4, PROCESS = 5, MEMORY = 4, GPU = 4 };

static void draw_footer(struct fg_area line, const struct fg_view *view, int games_left_out)
{
    char more[48];

    fg_paint_text(&line, FG_INK_STRONG, " q");
    fg_paint_text(&line, FG_INK_DIM, " quit   ");
    if (games_left_out && fg_format(more, sizeof more, "%d more game(s) do not fit", games_left_out))
        fg_paint_text(&line, FG_INK_SLOW, more);
    else if (!view->games && !view->scope.pid)
        fg_paint_text(&line, FG_INK_DIM, "No game is running. Start one with: frameglass run COMMAND");
}

/* Takes the games' lines from the top of the area, and returns how many did not fit. */
static int draw_games(struct fg_area *screen, const struct fg_view *view, int games)
{
    int height = FG_MAX(screen->height * 3 / 5, games * ROOMY_GAME);

    if (screen->height - height < LEAST_CPU) /* the CPU box stays while each game can have a box too */
        height = screen->height - (screen->height - LEAST_CPU > games * LEAST_BOX ? LEAST_CPU : 0);
    struct fg_area area = fg_take_lines(screen, height);
    for (const struct fg_seen_game *seen = view->games; seen; seen = seen->next, games--) {
        if (area.height < LEAST_BOX && seen != view->games)
            break;
        fg_draw_game(fg_take_lines(&area, FG_MAX(area.height / games, LEAST_BOX)), seen);
    }
    return games;
}

void fg_screen_draw(const struct fg_view *view)
{
    struct fg_area area = {0, 0, COLS, LINES - (LINES > 5)};
    int games = 0;

    erase();
    for (const struct fg_seen_game *seen = view->games; seen; seen = seen->next)
        games++;
    const int memory_height = area.height >= 10 + games * ROOMY_GAME ? MEMORY : 0;
    area.height -= memory_height;
    fg_draw_memory((struct fg_area){0, area.height, COLS, memory_height}, fg_view_system(view));
    const int gpus = FG_CLAMP((area.height - 10 - games * ROOMY_GAME) / GPU, 0, (int)view->own.gpu_count);
    area.height -= gpus * GPU;
    for (int i = 0; i < gpus; i++)
        fg_draw_gpu((struct fg_area){0, area.height + i * GPU, COLS, GPU}, &view->own.gpus[i]);
    const int left_out = games ? draw_games(&area, view, games) : 0;
    if (view->scope.pid && !games)
        fg_draw_process(fg_take_lines(&area, PROCESS), view);
    fg_draw_cpu(area, view);
    draw_footer((struct fg_area){0, LINES - 1, COLS, LINES > 5}, view, left_out);
    refresh();
}
