/*
 * What the monitor and `snapshot` show: the system, and every game that has a feed. A game's figures are its own
 * overlay's, never computed again. One thread at a time.
 */
#pragma once

#include "collector/feed/format.h"
#include "collector/sampler.h"

struct fg_seen_game {
    struct fg_seen_game *next;
    char feed_name[FG_FEED_NAME_SIZE];
    pid_t pid; /* 0 if it is outside our pid namespace */
    bool alive;
    bool answering; /* otherwise every value is missing */
    struct fg_game game;
    struct fg_snapshot snapshot;
};

struct fg_view {
    struct fg_scope scope;
    struct fg_sampler *sampler;
    struct fg_seen_game *games; /* in the order they were found; with a pid in the scope, only it and its descendants */
    struct fg_snapshot own;     /* the system, and the scope's process */
};

/* nullptr if out of memory. With a root, no game is looked for. */
struct fg_view *fg_view_create(const struct fg_scope *scope);
void fg_view_destroy(struct fg_view *view);

/* What a game does not read of the system is filled in from our own sample. */
void fg_view_update(struct fg_view *view, const struct fg_wish *wish, int64_t patience_ns);

/* Makes `to`, which starts as zeroed storage from calloc, a view that has no sampler. Touches only what is in use. */
void fg_view_copy(struct fg_view *to, const struct fg_view *from);

/* The game at that place, or the last one if there are fewer. nullptr if there is none. */
const struct fg_seen_game *fg_view_game(const struct fg_view *view, unsigned place);

/* The place of that game in the view, or 0 if it has gone or is nullptr. */
unsigned fg_view_place_of(const struct fg_view *view, const struct fg_seen_game *game);

unsigned fg_view_game_count(const struct fg_view *view);

/* Whether the scope's process exists, if it has one. Prints why if not. */
bool fg_scope_confirm(const struct fg_scope *scope);
