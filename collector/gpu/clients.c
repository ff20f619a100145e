/* The GPU clients source: each GPU's use by the game, and by all processes where its driver has no figure. */
#include "collector/clock.h"
#include "collector/gpu/choose.h"
#include "collector/gpu/fdinfo.h"
#include "collector/gpu/handles.h"
#include "collector/gpu/power.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define CYCLES_PER_MS 19200 /* xe's usual clock; good enough to tell which GPU a game uses most */

struct known {
    unsigned gpu;
    int64_t ns; /* when it was read, which can take long */
    struct fg_client client;
};

struct clients {
    struct known *list;
    size_t count;
};

/* A load for each name of engine, added up over clients. */
struct loads {
    bool any_client, any_engine, any_share, any_step;
    bool has_gap; /* the share of some client's engine is not known, and it may be the busiest */
    unsigned count;
    struct {
        char name[24];
        double share;
    } engines[FG_ENGINE_LIMIT];
};

struct tally {
    struct loads all, game;
    bool has_memory;
    double memory_bytes, weight;
};

struct state {
    unsigned gpu_count;
    struct fg_handles handles;
    struct clients old;
    struct watched {
        struct fg_gpu_identity identity;
        bool is_wanted, is_resting;
        struct fg_gpu_use use;
    } gpus[FG_GPU_LIMIT];
};

static const struct known *find_known(const struct clients *clients, unsigned gpu, uint64_t id)
{
    for (size_t i = 0; i < clients->count; i++)
        if (clients->list[i].gpu == gpu && clients->list[i].client.id == id)
            return &clients->list[i];
    return NULL;
}

static const struct fg_engine *find_engine(const struct fg_client *client, const char *name)
{
    for (unsigned i = 0; i < client->engine_count; i++)
        if (!strcmp(client->engines[i].name, name))
            return &client->engines[i];
    return NULL;
}

static void add_share(struct loads *loads, const char *name, double share)
{
    unsigned i = 0;

    loads->any_engine = true;
    loads->has_gap |= share < 0;
    while (i < loads->count && strcmp(loads->engines[i].name, name) != 0)
        i++;
    if (share < 0 || i == FG_ENGINE_LIMIT)
        return;
    if (i == loads->count)
        fg_format(loads->engines[loads->count++].name, sizeof loads->engines->name, "%s", name);
    loads->engines[i].share += share;
    loads->any_share = true;
    loads->any_step |= share > 0;
}

/* A client that is new to us may be old, so its first reading gives no share. */
static void add_client(struct tally *tally, const struct known *old, struct known *new, bool is_games)
{
    struct fg_client *client = &new->client;

    tally->all.any_client = true;
    tally->game.any_client |= is_games;
    for (struct fg_engine *engine = client->engines; engine < client->engines + client->engine_count; engine++) {
        if (!fg_engine_is_timed(engine))
            continue;
        const double share =
            old ? fg_engine_share(find_engine(&old->client, engine->name), engine, new->ns - old->ns) : -1;
        add_share(&tally->all, engine->name, share);
        if (is_games) {
            add_share(&tally->game, engine->name, share);
            tally->weight += engine->has_ns ? (double)engine->busy_ns / 1e6 : (double)engine->cycles / CYCLES_PER_MS;
        }
    }
    if (is_games && client->has_memory) {
        tally->has_memory = true;
        tally->memory_bytes += (double)client->memory_bytes;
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

/* Descriptors that were duplicated, inherited or passed on are one client. The game's come first in the list. */
static void read_gpu(struct state *state, const struct fg_scope *scope, unsigned gpu, struct clients *new,
                     struct tally *tally)
{
    const bool has_process = scope->pid || scope->inside_game;
    char text[FG_FDINFO_SIZE];

    for (size_t i = 0; i < state->handles.count; i++) {
        struct fg_handle *handle = &state->handles.list[i];
        struct known *known = &new->list[new->count];
        const bool is_games = has_process && handle->pid == scope->pid;
        if (!is_on(handle, &state->gpus[gpu].identity) || (!is_games && fg_gpu_counts_load(&state->gpus[gpu].identity)))
            continue;
        tally->weight = FG_MAX(tally->weight, is_games);
        const int length = fg_handle_read(handle, scope, text, sizeof text);
        if (length < 0 && length != -ENOENT && length != -ESRCH) {
            tally->all.has_gap = true;
            tally->game.has_gap |= is_games;
        }
        if (length < 0 || !fg_fdinfo_parse(text, &known->client) ||
            !is_client_of(&known->client, &state->gpus[gpu].identity) || find_known(new, gpu, known->client.id))
            continue;
        known->gpu = gpu;
        known->ns = fg_now();
        new->count++;
        add_client(tally, find_known(&state->old, gpu, known->client.id), known, is_games);
    }
}

static void set_load(struct fg_value *value, const struct loads *loads, const struct fg_scope *scope,
                     const char *no_client)
{
    double busiest = 0;

    for (unsigned i = 0; i < loads->count; i++)
        busiest = FG_MAX(busiest, loads->engines[i].share);
    if (!loads->any_client)
        fg_value_miss(value, FG_UNSUPPORTED, "%s", no_client);
    else if (!loads->any_engine)
        fg_value_miss(value, FG_UNSUPPORTED, "the driver's fdinfo shows no engine time");
    else if (!loads->any_share || (scope->root && !loads->any_step)) /* no time passes in a captured tree */
        fg_value_miss(value, FG_STALE, FG_REASON_FIRST_SAMPLE);
    else
        fg_value_set(value, 100 * FG_MIN(busiest, 1));
}

static void miss_if_partial(struct fg_value *load, const struct loads *loads)
{
    if (fg_value_ok(load) && loads->has_gap)
        fg_value_miss(load, FG_STALE, "a client's engine time is new, unreadable, or has jumped");
}

static void set_use(struct fg_gpu_use *use, const struct tally *tally, const struct fg_handles *handles,
                    const struct fg_scope *scope)
{
    set_load(&use->seen_load, &tally->all, scope, "no process that may be looked at has an fdinfo for this GPU");
    set_load(&use->game_load, &tally->game, scope, "the process has no fdinfo for this GPU");
    miss_if_partial(&use->game_load, &tally->game);
    if (handles->error)
        fg_value_fail(&use->game_load, "the process's descriptors", handles->error);
    if (tally->has_memory)
        fg_value_set_within(&use->game_vram, (double)tally->memory_bytes / (1 << 20), 0, 1e8, "fdinfo");
    else if (tally->game.any_client)
        fg_value_miss(&use->game_vram, FG_UNSUPPORTED, "the driver's fdinfo shows no memory");
    else
        use->game_vram = use->game_load;
    use->whole_load = use->seen_load;
    miss_if_partial(&use->whole_load, &tally->all);
    if (scope->inside_game)
        fg_value_miss(&use->whole_load, FG_UNSUPPORTED,
                      "the driver counts no load of the whole GPU; see game_gpu_load_pct");
    else if (!handles->is_all)
        fg_value_miss(&use->whole_load, scope->root ? FG_UNSUPPORTED : FG_DENIED,
                      "it takes every process's fdinfo; see gpu_seen_load_pct");
    if (scope->inside_game)
        fg_value_miss(&use->seen_load, FG_UNSUPPORTED, "inside a game, no other process is looked at");
    use->game_weight = tally->weight;
}

static bool wants_everyone(const struct state *state, const struct fg_scope *scope)
{
    for (unsigned i = 0; i < state->gpu_count && !scope->inside_game; i++)
        if (!fg_gpu_counts_load(&state->gpus[i].identity))
            return true;
    return false;
}

static void read_clients(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;

    (void)values; /* fg_derive takes them from each GPU's use */
    fg_handles_update(&state->handles, scope, wants_everyone(state, scope));
    struct clients new = {calloc(state->handles.count + 1, sizeof *new.list), 0};
    for (unsigned i = 0; i < state->gpu_count; i++) {
        struct watched *gpu = &state->gpus[i];
        struct tally tally = {0};
        if (!gpu->is_wanted || !new.list) {
            fg_gpu_use_miss(&gpu->use, &(struct fg_value){0, FG_UNSUPPORTED, FG_REASON_UNWANTED});
        } else if (!strcmp(gpu->identity.driver, "xe") &&
                   (gpu->is_resting || fg_gpu_is_asleep(scope, &gpu->identity))) {
            fg_gpu_use_miss(&gpu->use, &(struct fg_value){0, FG_ASLEEP, "reading xe's fdinfo would wake the GPU"});
        } else {
            read_gpu(state, scope, i, &new, &tally);
            set_use(&gpu->use, &tally, &state->handles, scope);
        }
    }
    free(state->old.list);
    state->old = new;
}

static bool prepare_clients(void *opaque, unsigned job, const struct fg_snapshot *snapshot, const struct fg_wish *wish)
{
    struct state *state = opaque;
    bool any = false;

    (void)job;
    state->gpu_count = snapshot->gpu_count;
    for (unsigned i = 0; i < snapshot->gpu_count; i++) {
        const struct fg_gpu *gpu = &snapshot->gpus[i];
        struct watched *watched = &state->gpus[i];
        if (!fg_gpu_is_same(&watched->identity, &gpu->identity))
            *watched = (struct watched){.identity = gpu->identity};
        watched->is_resting = gpu->is_resting;
        watched->is_wanted = strcmp(gpu->identity.driver, "nvidia") != 0 &&
                             (!wish->graphics || fg_gpu_may_be(&gpu->identity, wish->graphics));
        any |= watched->is_wanted;
    }
    return any;
}

static void report_clients(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;

    for (unsigned i = 0; i < FG_MIN(state->gpu_count, snapshot->gpu_count); i++)
        if (fg_gpu_is_same(&snapshot->gpus[i].identity, &state->gpus[i].identity))
            snapshot->gpus[i].use = state->gpus[i].use;
}

static void finish_clients(void *opaque)
{
    struct state *state = opaque;

    fg_handles_finish(&state->handles);
    free(state->old.list);
}

/* A read takes a lock that the client's own work needs, so it is made once a sample and no more. */
const struct fg_source fg_gpu_clients_source = {sizeof(struct state), 100 * FG_MS,    prepare_clients,
                                                read_clients,         report_clients, finish_clients};
