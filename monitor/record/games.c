#include "monitor/record/games.h"

#include "collector/libraries.h"
#include "collector/text.h"
#include "monitor/cli.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static void report_choice(const struct fg_seen_game *games)
{
    fg_fail("several games are running; choose one:");
    for (const struct fg_seen_game *seen = games; seen; seen = seen->next) {
        if (seen->pid)
            fprintf(stderr, "  --pid %-8d %s\n", (int)seen->pid, seen->game.program);
        else
            fprintf(stderr, "  (its pid cannot be seen from here) %s\n", seen->game.program);
    }
}

/* A game that has started others is still the one that its own pid means. */
static void prefer_own(struct fg_view *view, pid_t pid)
{
    for (struct fg_seen_game **link = &view->games; *link; link = &(*link)->next) {
        struct fg_seen_game *seen = *link;
        if (seen->pid == pid) {
            *link = seen->next;
            seen->next = view->games;
            view->games = seen;
            return;
        }
    }
}

struct fg_view *fg_find_game(pid_t pid)
{
    const struct fg_scope scope = {.pid = pid};

    if (!fg_scope_confirm(&scope))
        return nullptr;
    struct fg_view *view = fg_view_create(&scope);
    if (!view) {
        fg_fail("out of memory");
        return nullptr;
    }
    fg_view_update(view, &(struct fg_wish){}, 0);
    prefer_own(view, pid);
    if (!view->games || !view->games->next || (pid && view->games->pid == pid))
        return view;
    report_choice(view->games);
    fg_view_destroy(view);
    return nullptr;
}

bool fg_may_become_game(pid_t pid)
{
    const struct fg_scope scope = {.pid = pid};
    struct fg_file file = {};
    char program[PATH_MAX];
    char path[64];

    /* In the order in which `frameglass run` goes through them. */
    fg_process_path(&scope, "exe", path, sizeof path);
    const bool may =
        (!fg_read_link(&scope, path, program, sizeof program) && !strcmp(basename(program), "frameglass") &&
         !fg_file_read(&file, &scope, "/proc/%d/cmdline", (int)pid) && *file.text &&
         !strcmp(file.text + strlen(file.text) + 1, "run")) ||
        (!fg_file_read(&file, &scope, "/proc/%d/maps", (int)pid) && strstr(file.text, "/" FG_SHIM_FILE "\n"));
    fg_file_finish(&file);
    return may;
}
