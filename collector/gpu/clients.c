/* The GPU clients source: each GPU's use by the game, by engine and by process, from fdinfo. */
#include "collector/clock.h"
#include "collector/gpu/census.h"
#include "collector/gpu/choose.h"
#include "collector/gpu/power.h"
#include "collector/gpu/tally.h"
#include "collector/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_WAIT_NS (3 * FG_SECOND) /* between searches of the game's descriptors */
#define LONGEST_WAIT_NS (120 * FG_SECOND)

enum { WAIT_PER_SEARCH_TIME = 2000 };

struct watched {
    struct fg_gpu_identity identity;
    bool is_wanted, is_resting;
    struct fg_clients clients;
    struct fg_gpu_use use;
    struct fg_gpu_users users; /* last, since a game does not touch it */
};

struct state {
    bool may_disturb, wants_counters;
    struct fg_handles games;
    int games_error;
    int64_t games_due_ns;
    struct fg_census others;
    unsigned gpu_count, capacity;
    struct watched *gpus;
};

static struct fg_held_client *find_client(const struct fg_clients *clients, uint64_t id)
{
    for (size_t i = 0; i < clients->count; i++)
        if (clients->list[i].client.id == id)
            return &clients->list[i];
    return nullptr;
}

static const struct fg_engine *find_engine(const struct fg_client *client, const char *name)
{
    for (unsigned i = 0; i < client->engine_count; i++)
        if (!strcmp(client->engines[i].name, name))
            return &client->engines[i];
    return nullptr;
}

/* A client that is new to us may be old, so its first reading gives no share. */
static void set_shares(struct fg_held_client *new, const struct fg_held_client *old)
{
    for (unsigned i = 0; i < new->client.engine_count; i++) {
        struct fg_engine *engine = &new->client.engines[i];
        new->shares[i] =
            old ? (float)fg_engine_share(find_engine(&old->client, engine->name), engine, new->ns - old->ns) : -1;
    }
}

static bool is_on(const struct fg_handle *handle, const struct fg_gpu_identity *gpu)
{
    return handle->node == (handle->is_render_node ? gpu->render_node : gpu->card);
}

/* Since the search, its number may have gone to a descriptor of another GPU. */
static bool is_client_of(const struct fg_client *client, const struct fg_gpu_identity *gpu)
{
    return !*client->address || !*gpu->address || !strcmp(client->address, gpu->address);
}

/*
 * Descriptors that were duplicated, inherited or passed on are one client. That of a render node counts for the holder
 * with the lowest pid, whose children have inherited it. That of a card counts for the highest, since logind opens it
 * for the compositor and leaves a copy with init. Returns false if the descriptor is gone.
 */
static bool read_handle(struct watched *gpu, const struct fg_scope *scope, struct fg_handle *handle,
                        struct fg_clients *new)
{
    struct fg_held_client *held = &new->list[new->count];
    const bool is_games = handle->pid == scope->pid;
    char text[FG_FDINFO_SIZE];

    new->game_has_it_open |= is_games;
    const int length = fg_handle_read(handle, scope, text, sizeof text);
    if (length == -ENOENT || length == -ESRCH)
        return false;
    new->misses_some |= length < 0;
    new->misses_games |= length < 0 && is_games;
    if (length < 0 || !fg_fdinfo_parse(text, &held->client)) {
        if (gpu->use.has_users)
            fg_gpu_users_add(&gpu->users, handle->pid);
        return true;
    }
    if (!is_client_of(&held->client, &gpu->identity))
        return false;
    struct fg_held_client *same = find_client(new, held->client.id);
    if (same) {
        same->pid = handle->is_render_node ? same->pid : handle->pid;
        return true;
    }
    held->pid = handle->pid;
    held->is_games = is_games;
    held->ns = fg_now();
    set_shares(held, find_client(&gpu->clients, held->client.id));
    new->count++;
    return true;
}

/* A read takes a lock that the client's own work needs, so where the driver has a load others are read on request. */
static bool looks_at_others(const struct state *state, const struct fg_scope *scope, const struct watched *gpu)
{
    return !scope->inside_game && gpu->is_wanted &&
           (!fg_gpu_counts_load(&gpu->identity) || state->may_disturb || state->wants_counters);
}

static void miss_others(struct fg_gpu_use *use, const char *reason)
{
    fg_value_miss(&use->seen_load, FG_UNSUPPORTED, "%s", reason);
    for (unsigned i = 0; i < use->engine_count; i++)
        use->engines[i].seen_pct = NAN;
}

static void miss_what_was_not_seen(const struct state *state, const struct fg_scope *scope, struct watched *gpu)
{
    struct fg_gpu_use *use = &gpu->use;

    if (state->games_error) {
        fg_value_fail(&use->game_load, "the process's descriptors", state->games_error);
        use->game_vram = use->game_load;
        for (unsigned i = 0; i < use->engine_count; i++)
            use->engines[i].game_pct = NAN;
    }
    if (!state->others.is_all || state->games_error)
        fg_value_miss(&use->whole_load, scope->root ? FG_UNSUPPORTED : FG_DENIED,
                      "it takes every process's fdinfo; see gpu_seen_load_pct");
    if (scope->inside_game) {
        fg_value_miss(&use->whole_load, FG_UNSUPPORTED,
                      "the driver counts no load of the whole GPU; see game_gpu_load_pct");
        miss_others(use, "inside a game, no other process is looked at");
    } else if (!looks_at_others(state, scope, gpu)) {
        miss_others(use, FG_REASON_UNWANTED);
    }
}

/* The game's descriptors come first, so that a client that it shares is its own. */
static void read_gpu(struct state *state, const struct fg_scope *scope, struct watched *gpu, struct fg_clients *new)
{
    for (size_t i = 0; i < state->games.count; i++)
        if (is_on(&state->games.list[i], &gpu->identity))
            read_handle(gpu, scope, &state->games.list[i], new);
    for (size_t i = 0; i < state->others.handles.count && looks_at_others(state, scope, gpu); i++) {
        struct fg_handle *handle = &state->others.handles.list[i];
        if (is_on(handle, &gpu->identity) && !read_handle(gpu, scope, handle, new))
            fg_census_doubt(&state->others);
    }
    fg_tally_use(&gpu->use, new, scope);
    miss_what_was_not_seen(state, scope, gpu);
    if (gpu->use.has_users) {
        fg_tally_users(&gpu->users, new, &gpu->identity);
        fg_census_mark_unseen(&state->others, &gpu->users);
    }
}

static void update_gpu(struct state *state, const struct fg_scope *scope, struct watched *gpu)
{
    static const struct fg_value would_wake = {0, FG_ASLEEP, "reading xe's fdinfo would wake the GPU"};
    const bool lists_users = fg_gpu_users_are_wanted(scope, state->may_disturb);
    const bool is_xe = gpu->is_wanted && !strcmp(gpu->identity.driver, "xe");
    const bool is_asleep = is_xe && fg_gpu_is_asleep(scope, &gpu->identity);
    const size_t most = state->games.count + state->others.handles.count + 1;
    struct fg_clients new = {.list = gpu->is_wanted ? reallocarray(nullptr, most, sizeof *new.list) : nullptr};

    fg_gpu_users_reset(&gpu->users, nullptr);
    if (!new.list) {
        fg_gpu_use_miss(&gpu->use, &(struct fg_value){0, FG_UNSUPPORTED, FG_REASON_UNWANTED});
    } else if (is_asleep || (is_xe && gpu->is_resting)) {
        fg_gpu_use_miss(&gpu->use, &would_wake);
        fg_gpu_users_reset(&gpu->users, is_asleep ? nullptr : &would_wake);
        gpu->use.has_users = lists_users;
    } else {
        gpu->use.has_users = lists_users;
        read_gpu(state, scope, gpu, &new);
    }
    free(gpu->clients.list);
    gpu->clients = new;
}

/* The longer a search takes, the longer the wait for the next. */
static void search_game(struct state *state, const struct fg_scope *scope)
{
    const int64_t began_ns = fg_now();

    if ((!scope->pid && !scope->inside_game) || (!scope->root && began_ns < state->games_due_ns))
        return;
    fg_handles_finish(&state->games);
    state->games_error = fg_handles_search(&state->games, scope, scope->pid);
    state->games_due_ns =
        began_ns + FG_CLAMP((fg_now() - began_ns) * WAIT_PER_SEARCH_TIME, LEAST_WAIT_NS, LONGEST_WAIT_NS);
}

static void read_clients(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    bool wants_others = false;

    (void)values; /* fg_derive takes them from each GPU's use */
    for (unsigned i = 0; i < state->gpu_count; i++)
        wants_others |= looks_at_others(state, scope, &state->gpus[i]);
    search_game(state, scope);
    if (wants_others)
        fg_census_update(&state->others, scope);
    for (unsigned i = 0; i < state->gpu_count; i++)
        update_gpu(state, scope, &state->gpus[i]);
}

static void start_watching(struct watched *watched, const struct fg_gpu_identity *identity)
{
    memset(watched, 0, offsetof(struct watched, users));
    watched->identity = *identity;
}

static bool prepare_clients(void *opaque, unsigned, const struct fg_snapshot *snapshot, const struct fg_wish *wish)
{
    struct state *state = opaque;
    bool any = false;

    if (snapshot->gpu_count > state->capacity) {
        struct watched *more = reallocarray(state->gpus, snapshot->gpu_count, sizeof *more);
        if (!more)
            return false;
        for (state->gpus = more; state->capacity < snapshot->gpu_count; state->capacity++)
            start_watching(&more[state->capacity], &snapshot->gpus[state->capacity].identity);
    }
    state->may_disturb = wish->may_disturb;
    state->wants_counters = wish->gpu_counters;
    state->gpu_count = snapshot->gpu_count;
    for (unsigned i = 0; i < snapshot->gpu_count; i++) {
        const struct fg_gpu *gpu = &snapshot->gpus[i];
        struct watched *watched = &state->gpus[i];
        if (!fg_gpu_is_same(&watched->identity, &gpu->identity)) {
            free(watched->clients.list);
            start_watching(watched, &gpu->identity);
        }
        watched->is_resting = gpu->is_resting;
        watched->is_wanted =
            !fg_gpu_has_nvml(&gpu->identity) && (!wish->graphics || fg_gpu_may_be(&gpu->identity, wish->graphics) ||
                                                 fg_gpu_is_asked_for(wish, &gpu->identity, i));
        any |= watched->is_wanted;
    }
    return any;
}

static void report_clients(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;

    for (unsigned i = 0; i < FG_MIN(state->gpu_count, snapshot->gpu_count); i++) {
        const struct watched *watched = &state->gpus[i];
        if (!fg_gpu_is_same(&snapshot->gpus[i].identity, &watched->identity))
            continue;
        snapshot->gpus[i].use = watched->use;
        if (watched->use.has_users)
            fg_gpu_users_copy(&snapshot->gpus[i].users, &watched->users);
    }
}

static void finish_clients(void *opaque)
{
    struct state *state = opaque;

    fg_handles_finish(&state->games);
    fg_census_finish(&state->others);
    for (unsigned i = 0; i < state->capacity; i++)
        free(state->gpus[i].clients.list);
    free(state->gpus);
}

/* A read takes a lock that the client's own work needs, so it is made once a sample and no more. */
const struct fg_source fg_gpu_clients_source = {sizeof(struct state), 100 * FG_MS,    prepare_clients,
                                                read_clients,         report_clients, finish_clients};
