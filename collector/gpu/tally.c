#include "collector/gpu/tally.h"

#include "collector/gpu/engines.h"
#include "collector/source.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

#define CYCLES_PER_MS 19200 /* xe's usual clock; good enough to tell which GPU a game uses most */

/* Of some clients. */
struct sum {
    bool any_client, any_share, any_step, has_memory;
    bool has_gap;     /* the share of some engine is not known, and it may be the busiest */
    bool misses_some; /* so that goes for every engine */
    double memory_bytes, busy_ms;
    unsigned count;
    struct engine_sum {
        const char *name;
        double share;
        bool has_gap;
    } engines[FG_ENGINE_LIMIT];
};

static unsigned index_of(const struct sum *sum, const char *name)
{
    unsigned i = 0;

    while (i < sum->count && strcmp(sum->engines[i].name, name) != 0)
        i++;
    return i;
}

static void add_engine(struct sum *sum, const struct fg_engine *engine, double share)
{
    const unsigned i = index_of(sum, engine->name);

    sum->has_gap |= share < 0 || i == FG_ENGINE_LIMIT;
    sum->busy_ms += engine->has_ns ? (double)engine->busy_ns / 1e6 : (double)engine->cycles / CYCLES_PER_MS;
    if (i == FG_ENGINE_LIMIT)
        return;
    if (i == sum->count)
        sum->engines[sum->count++].name = engine->name;
    sum->engines[i].share += FG_MAX(share, 0);
    sum->engines[i].has_gap |= share < 0;
    sum->any_share |= share >= 0;
    sum->any_step |= share > 0;
}

static void add_client(struct sum *sum, const struct fg_held_client *held)
{
    const struct fg_client *client = &held->client;

    sum->any_client = true;
    for (unsigned i = 0; i < client->engine_count; i++)
        if (fg_engine_is_timed(&client->engines[i]))
            add_engine(sum, &client->engines[i], held->shares[i]);
    sum->has_memory |= client->has_memory;
    sum->memory_bytes += client->has_memory ? (double)client->memory_bytes : 0;
}

static double busiest_pct(const struct sum *sum)
{
    double busiest = 0;

    for (unsigned i = 0; i < sum->count; i++)
        busiest = FG_MAX(busiest, sum->engines[i].share);
    return 100 * FG_MIN(busiest, 1);
}

static void set_load(struct fg_value *value, const struct sum *sum, const struct fg_scope *scope, const char *no_client)
{
    if (!sum->any_client)
        fg_value_miss(value, FG_UNSUPPORTED, "%s", no_client);
    else if (!sum->count)
        fg_value_miss(value, FG_UNSUPPORTED, "the driver's fdinfo shows no engine time");
    else if (!sum->any_share || (scope->root && !sum->any_step)) /* no time passes in a captured tree */
        fg_value_miss(value, FG_STALE, FG_REASON_FIRST_SAMPLE);
    else
        fg_value_set(value, busiest_pct(sum));
}

static void miss_if_partial(struct fg_value *load, const struct sum *sum)
{
    if (fg_value_ok(load) && (sum->has_gap || sum->misses_some))
        fg_value_miss(load, FG_STALE, FG_REASON_ENGINE_GAP);
}

/* Clients that show other engines but not this one have not used it. */
static float engine_pct(const struct sum *sum, const struct fg_value *load, const char *name)
{
    const unsigned i = index_of(sum, name);

    if (!fg_value_ok(load) || sum->misses_some || (i < sum->count && sum->engines[i].has_gap))
        return NAN;
    return i < sum->count ? (float)(100 * FG_MIN(sum->engines[i].share, 1)) : 0;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct fg_engine_use *)left)->name, ((const struct fg_engine_use *)right)->name);
}

static void list_engines(struct fg_gpu_use *use, const struct sum *all, const struct sum *game)
{
    use->engine_count = all->count;
    for (unsigned i = 0; i < all->count; i++) {
        struct fg_engine_use *engine = &use->engines[i];
        fg_format(engine->name, sizeof engine->name, "%s", all->engines[i].name);
        engine->seen_pct = engine_pct(all, &use->seen_load, engine->name);
        engine->game_pct = engine_pct(game, &use->game_load, engine->name);
    }
    qsort(use->engines, use->engine_count, sizeof *use->engines, by_name);
}

void fg_tally_use(struct fg_gpu_use *use, const struct fg_clients *clients, const struct fg_scope *scope)
{
    struct sum all = {.misses_some = clients->misses_some};
    struct sum game = {.misses_some = clients->misses_games};

    for (size_t i = 0; i < clients->count; i++) {
        add_client(&all, &clients->list[i]);
        if (clients->list[i].is_games)
            add_client(&game, &clients->list[i]);
    }
    set_load(&use->seen_load, &all, scope, "no process that may be looked at has an fdinfo for this GPU");
    set_load(&use->game_load, &game, scope, "the process has no fdinfo for this GPU");
    list_engines(use, &all, &game);
    use->whole_load = use->seen_load;
    miss_if_partial(&use->whole_load, &all);
    miss_if_partial(&use->game_load, &game);
    if (game.has_memory)
        fg_value_set_within(&use->game_vram, game.memory_bytes / (1 << 20), 0, 1e8, "fdinfo");
    else if (game.any_client)
        fg_value_miss(&use->game_vram, FG_UNSUPPORTED, "the driver's fdinfo shows no memory");
    else
        use->game_vram = use->game_load;
    use->game_weight = clients->game_has_it_open + game.busy_ms;
}

void fg_tally_users(struct fg_gpu_users *users, const struct fg_clients *clients,
                    const struct fg_gpu_identity *identity)
{
    for (size_t i = 0; i < clients->count; i++)
        fg_gpu_users_add(users, clients->list[i].pid);
    for (struct fg_gpu_user *user = users->list; user < users->list + users->count; user++) {
        struct sum sum = {};
        for (size_t i = 0; i < clients->count; i++)
            if (clients->list[i].pid == user->pid)
                add_client(&sum, &clients->list[i]);
        if (sum.count ? !sum.has_gap : sum.any_client && fg_engines_show_when_used(identity))
            user->load_pct = (float)busiest_pct(&sum);
        if (sum.has_memory && sum.memory_bytes / (1 << 20) <= 1e8)
            user->vram_mib = (float)(sum.memory_bytes / (1 << 20));
    }
}
