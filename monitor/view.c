#include "monitor/view.h"

#include "collector/feed/reader.h"
#include "collector/text.h"
#include "monitor/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool fg_scope_confirm(const struct fg_scope *scope)
{
    char path[64] = "/";

    DIR *folder = fg_open_folder(scope, path);
    if (!folder && scope->root) {
        fg_fail("cannot read the root %s: %s", scope->root, strerror(errno));
        return false;
    }
    if (folder)
        closedir(folder);
    if (!scope->pid)
        return true;
    fg_process_path(scope, "", path, sizeof path);
    folder = fg_open_folder(scope, path);
    if (folder)
        closedir(folder);
    else
        fg_fail("process %d: %s", (int)scope->pid, strerror(errno == ENOENT ? ESRCH : errno));
    return folder != nullptr;
}

/* A number from /proc/PID/status. */
static bool read_status(pid_t pid, const char *key, uint64_t *number)
{
    struct fg_file status = {};
    const bool found = !fg_file_read(&status, &(struct fg_scope){}, "/proc/%d/status", (int)pid) &&
                       fg_find_number(status.text, key, number);

    fg_file_finish(&status);
    return found;
}

/* Games are often started by a script, whose pid is the one that a shell tells. */
static bool is_or_descends_from(pid_t pid, pid_t ancestor)
{
    uint64_t parent;

    for (int depth = 0; pid != ancestor && depth < 64 && read_status(pid, "PPid:", &parent); depth++)
        pid = (pid_t)parent;
    return pid == ancestor;
}

static void explain_no_frames(const struct fg_scope *scope, struct fg_snapshot *snapshot)
{
    uint64_t owner;

    if (!scope->pid)
        fg_snapshot_miss(snapshot, FG_SOURCE_FRAMES, FG_UNSUPPORTED, FG_REASON_NO_PROCESS);
    else if (!scope->root && read_status(scope->pid, "Uid:", &owner) && owner != geteuid())
        fg_snapshot_miss(snapshot, FG_SOURCE_FRAMES, FG_DENIED, "the process belongs to another user");
    else
        fg_snapshot_miss(snapshot, FG_SOURCE_FRAMES, FG_UNSUPPORTED,
                         "the process presents no frames under frameglass run");
}

struct fg_view *fg_view_create(const struct fg_scope *scope)
{
    struct fg_view *view = calloc(1, sizeof *view);
    if (!view)
        return nullptr;
    view->scope = *scope;
    explain_no_frames(scope, &view->own);
    view->sampler = fg_sampler_create(scope, fg_sources);
    if (view->sampler)
        return view;
    free(view);
    return nullptr;
}

static void drop_dead_games(struct fg_view *view)
{
    for (struct fg_seen_game **link = &view->games; *link;) {
        struct fg_seen_game *game = *link;
        if (game->alive) {
            link = &game->next;
        } else {
            *link = game->next;
            free(game);
        }
    }
}

static void presume_games_dead(struct fg_view *view)
{
    for (struct fg_seen_game *game = view->games; game; game = game->next)
        game->alive = false;
}

void fg_view_destroy(struct fg_view *view)
{
    if (!view)
        return;
    presume_games_dead(view);
    drop_dead_games(view);
    fg_sampler_destroy(view->sampler);
    free(view);
}

/* The GPU that we chose may not be the game's. */
static void fill_in(struct fg_snapshot *game, const struct fg_snapshot *own)
{
    for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++)
        if (!(game->sources >> fg_metrics[id].source & 1) && !fg_metric_is_of_game(id) &&
            fg_metrics[id].source != FG_SOURCE_GPU)
            game->values[id] = own->values[id];
    game->sets.possible = own->sets.possible;
    game->sets.present = own->sets.present;
}

static void read_game(const struct fg_feed *feed, void *context)
{
    struct fg_view *view = context;
    struct fg_seen_game **link = &view->games;

    if (view->scope.pid && !is_or_descends_from(feed->pid, view->scope.pid))
        return;
    while (*link && strcmp((*link)->feed_name, feed->name) != 0)
        link = &(*link)->next;
    if (!*link)
        *link = calloc(1, sizeof **link);
    struct fg_seen_game *seen = *link;
    if (!seen)
        return;
    fg_format(seen->feed_name, sizeof seen->feed_name, "%s", feed->name);
    seen->pid = feed->pid;
    seen->alive = true;

    const int error = fg_feed_read(feed->fd, &seen->game, &seen->snapshot);
    seen->answering = !error;
    if (!error) {
        fill_in(&seen->snapshot, &view->own);
        return;
    }
    seen->game.bar_count = 0;
    memset(seen->game.histogram, 0, sizeof seen->game.histogram);
    seen->game.bound = FG_BOUND_UNKNOWN;
    if (error == -ETIMEDOUT)
        fg_snapshot_miss_all(&seen->snapshot, FG_STALE, "the game is stopped");
    else if (error == -EAGAIN)
        fg_snapshot_miss_all(&seen->snapshot, FG_STALE, "the game has no sample ready");
    else if (error == -EPROTONOSUPPORT)
        fg_snapshot_miss_all(&seen->snapshot, FG_UNSUPPORTED, "the game runs another version of Frameglass");
    else
        fg_snapshot_miss_all(&seen->snapshot, FG_UNSUPPORTED, "the game's feed cannot be read");
    memcpy(seen->game.bound_reason, seen->snapshot.values[FG_FPS].reason, sizeof seen->game.bound_reason);
}

void fg_view_update(struct fg_view *view, const struct fg_wish *wish, int64_t patience_ns)
{
    fg_sampler_sample(view->sampler, &view->own, wish, patience_ns);
    presume_games_dead(view);
    if (!view->scope.root)
        fg_feeds_visit(read_game, view);
    drop_dead_games(view);
}

static void copy_snapshot(struct fg_snapshot *to, const struct fg_snapshot *from)
{
    memcpy(to, from, offsetof(struct fg_snapshot, named));
    to->main_gpu = from->main_gpu ? to->gpus + (from->main_gpu - from->gpus) : nullptr;
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++)
        fg_named_copy(&to->named[kind], &from->named[kind]);
    memcpy(to->cpus, from->cpus, from->cpu_span * sizeof *to->cpus);
    fg_topology_copy(&to->topology, &from->topology);
    memcpy(to->threads, from->threads, from->thread_count * sizeof *to->threads);
    for (unsigned i = 0; i < from->gpu_count; i++) {
        memcpy(&to->gpus[i], &from->gpus[i], offsetof(struct fg_gpu, users));
        fg_gpu_users_copy(&to->gpus[i].users, &from->gpus[i].users);
    }
    memcpy(to->sensors, from->sensors, from->sensor_count * sizeof *to->sensors);
}

void fg_view_copy(struct fg_view *to, const struct fg_view *from)
{
    struct fg_seen_game **link = &to->games;

    to->scope = from->scope;
    copy_snapshot(&to->own, &from->own);
    presume_games_dead(to);
    for (const struct fg_seen_game *game = from->games; game; game = game->next, link = &(*link)->next) {
        if (!*link && !(*link = calloc(1, sizeof **link)))
            break;
        struct fg_seen_game *next = (*link)->next;
        memcpy(*link, game, offsetof(struct fg_seen_game, snapshot));
        (*link)->next = next;
        copy_snapshot(&(*link)->snapshot, &game->snapshot);
    }
    drop_dead_games(to);
}

const struct fg_seen_game *fg_view_game(const struct fg_view *view, unsigned place)
{
    const struct fg_seen_game *game = view->games;

    while (game && game->next && place--)
        game = game->next;
    return game;
}

unsigned fg_view_place_of(const struct fg_view *view, const struct fg_seen_game *game)
{
    unsigned place = 0;

    for (const struct fg_seen_game *other = view->games; game && other; other = other->next, place++)
        if (!strcmp(other->feed_name, game->feed_name))
            return place;
    return 0;
}

unsigned fg_view_game_count(const struct fg_view *view)
{
    unsigned count = 0;

    for (const struct fg_seen_game *game = view->games; game; game = game->next)
        count++;
    return count;
}
