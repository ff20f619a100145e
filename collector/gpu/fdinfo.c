#include "collector/gpu/fdinfo.h"

#include "collector/text.h"

#include <string.h>

#define MOST_BYTES (UINT64_C(1) << 60) /* so that no sum wraps to a likely number */

/* The best first: what is resident, the same under amdgpu's older name, and all that is allocated. */
static const char *const memory_keys[] = {"drm-resident-", "drm-memory-", "drm-total-"};

enum { OWN, SHARED, PLACES };

struct memory {
    bool seen[FG_COUNT(memory_keys)][PLACES];
    uint64_t bytes[FG_COUNT(memory_keys)][PLACES];
};

/* The kernel allows no space in a key. */
static bool is_engines_name(const char *name)
{
    size_t length = 0;

    while (name[length] > ' ' && name[length] <= '~')
        length++;
    return length && !name[length] && length < FG_ENGINE_NAME_SIZE;
}

static struct fg_engine *engine_named(struct fg_client *client, const char *name)
{
    for (unsigned i = 0; i < client->engine_count; i++)
        if (!strcmp(client->engines[i].name, name))
            return &client->engines[i];
    if (client->engine_count == FG_ENGINE_LIMIT || !is_engines_name(name))
        return nullptr;
    struct fg_engine *engine = &client->engines[client->engine_count++];
    *engine = (struct fg_engine){.capacity = 1};
    fg_format(engine->name, sizeof engine->name, "%s", name);
    return engine;
}

/* Longer keys come before those that they start with. Returns whether the key is an engine's. */
static bool take_engine(struct fg_client *client, const char *key, uint64_t number, const char *unit)
{
    enum { CAPACITY, NS, TOTAL_CYCLES, CYCLES, KEYS };
    static const char *const starts[KEYS] = {"drm-engine-capacity-", "drm-engine-", "drm-total-cycles-", "drm-cycles-"};
    int kind = 0;

    while (kind < KEYS && !fg_starts_with(key, starts[kind]))
        kind++;
    struct fg_engine *engine = kind < KEYS && !strcmp(unit, kind == NS ? "ns" : "")
                                   ? engine_named(client, key + strlen(starts[kind]))
                                   : nullptr;
    if (engine) {
        uint64_t *const fields[KEYS] = {&engine->capacity, &engine->busy_ns, &engine->total_cycles, &engine->cycles};
        *fields[kind] = kind == CAPACITY ? FG_MAX(number, 1) : number;
        engine->has_ns |= kind == NS;
        engine->has_cycles |= kind == CYCLES;
    }
    return kind < KEYS;
}

static void take_memory(struct memory *memory, const char *key, uint64_t number, const char *unit)
{
    const unsigned shift = !strcmp(unit, "KiB") ? 10 : 20;

    if (*unit && (!fg_has_word("KiB MiB", ' ', unit) || number >> 40))
        return;
    for (size_t i = 0; i < FG_COUNT(memory_keys); i++) {
        const char *region = fg_find_line(key, memory_keys[i]);
        if (!region || fg_starts_with(region, "stolen"))
            continue;
        const int place = fg_starts_with(region, "vram") || fg_starts_with(region, "local") ? OWN : SHARED;
        memory->seen[i][place] = true;
        const uint64_t bytes = *unit ? number << shift : FG_MIN(number, MOST_BYTES);
        memory->bytes[i][place] = FG_MIN(memory->bytes[i][place] + bytes, MOST_BYTES);
    }
}

static void choose_memory(struct fg_client *client, const struct memory *memory)
{
    for (size_t place = 0; place < PLACES; place++) {
        for (size_t i = 0; i < FG_COUNT(memory_keys) && !client->has_memory; i++) {
            client->has_memory = memory->seen[i][place];
            client->memory_bytes = memory->bytes[i][place];
        }
    }
}

bool fg_fdinfo_parse(const char *text, struct fg_client *client)
{
    struct memory memory = {};

    client->has_memory = false;
    client->engine_count = 0;
    if (!fg_find_line(text, "drm-driver:") || !fg_find_number(text, "drm-client-id:", &client->id))
        return false;
    fg_find_text(text, "drm-pdev:", client->address, sizeof client->address);
    for (const char *line = text; *line; line = fg_next_line(line)) {
        const size_t length = strcspn(line, ":\n");
        const char *cursor = line + length + 1;
        char key[64];
        char unit[8];
        uint64_t number;

        if (line[length] != ':' || length >= sizeof key || !fg_starts_with(line, "drm-") ||
            !fg_scan_u64(&cursor, &number))
            continue;
        *(char *)mempcpy(key, line, length) = 0;
        fg_find_text(cursor, "", unit, sizeof unit);
        if (!take_engine(client, key, number, unit))
            take_memory(&memory, key, number, unit);
    }
    choose_memory(client, &memory);
    return true;
}

bool fg_engine_is_timed(const struct fg_engine *engine)
{
    return engine->has_ns || (engine->has_cycles && engine->total_cycles);
}

/* Drivers add a job's time when it ends, so one period can get more than its length. Much more is a jump. */
static double share_of(uint64_t old, uint64_t *new, double whole)
{
    const double share = *new >= old ? (double)(*new - old) / whole : -(double)(old - *new) / whole;

    if (share > 8 || share < -1)
        return -1;
    *new = FG_MAX(*new, old);
    return FG_CLAMP(share, 0, 1);
}

double fg_engine_share(const struct fg_engine *old, struct fg_engine *new, int64_t period_ns)
{
    const double capacity = (double)new->capacity;

    if (!old || !fg_engine_is_timed(old) || old->has_ns != new->has_ns)
        return -1;
    if (new->has_ns)
        return period_ns > 0 ? share_of(old->busy_ns, &new->busy_ns, (double)period_ns * capacity) : -1;
    if (!new->has_cycles || new->total_cycles <= old->total_cycles)
        return -1;
    return share_of(old->cycles, &new->cycles, (double)(new->total_cycles - old->total_cycles) * capacity);
}
