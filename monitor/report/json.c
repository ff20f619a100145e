#include "monitor/report/sample.h"

#include "collector/text.h"

#include <jansson.h>
#include <stdlib.h>

/* JSON is UTF-8, and a program's name need not be. */
static json_t *text_of(const char *text)
{
    char ascii[256];

    json_t *string = json_string(text);
    if (string)
        return string;
    fg_format(ascii, sizeof ascii, "%s", text);
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 0x7f)
            *at = '?';
    return json_string(ascii);
}

static json_t *text_or_null(const char *text)
{
    return *text ? text_of(text) : json_null();
}

static json_t *count_or_null(unsigned count)
{
    return count ? json_integer(count) : json_null();
}

/* Rounded as every other view shows it. */
static json_t *number_of(const struct fg_value *value, enum fg_metric_id id)
{
    char text[FG_VALUE_TEXT_SIZE];

    fg_value_format(value, id, text);
    if (!*text)
        return json_null();
    return fg_metrics[id].decimals ? json_real(strtod(text, NULL)) : json_integer(strtoll(text, NULL, 10));
}

/* Adds "metrics" and "missing". */
static json_t *with_metrics(json_t *object, const struct fg_snapshot *snapshot)
{
    json_t *metrics = json_object();
    json_t *missing = json_object();

    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        const struct fg_value *value = &snapshot->values[id];
        json_object_set_new(metrics, fg_metrics[id].name, number_of(value, (enum fg_metric_id)id));
        if (!fg_value_ok(value))
            json_object_set_new(missing, fg_metrics[id].name, text_of(value->reason));
    }
    json_object_set_new(object, "metrics", metrics);
    json_object_set_new(object, "missing", missing);
    return object;
}

static json_t *describe_cpus(const struct fg_sample *sample)
{
    const struct fg_snapshot *snapshot = sample->snapshot;
    const struct fg_topology *topology = &sample->topology;
    json_t *loads = json_object();

    for (unsigned id = 0; id < snapshot->cpu_span; id++) {
        const struct fg_cpu *cpu = &snapshot->cpus[id];
        const struct fg_value load = {.number = cpu->load_pct, .status = cpu->has_load ? FG_OK : FG_STALE};
        char key[16];
        if (cpu->online && fg_format(key, sizeof key, "%u", id))
            json_object_set_new(loads, key, number_of(&load, FG_CPU_LOAD_PCT));
    }
    return json_pack("{s:s?, s:s?, s:o, s:o, s:o, s:o, s:o, s:o}", "online", sample->online, "allowed", sample->allowed,
                     "threads", number_of(&snapshot->values[FG_CPU_ONLINE_COUNT], FG_CPU_ONLINE_COUNT), "cores",
                     count_or_null(topology->cores), "packages", count_or_null(topology->packages), "numa_nodes",
                     count_or_null(topology->numa_nodes), "kinds", count_or_null(topology->kinds), "load_pct", loads);
}

static json_t *describe_gpus(const struct fg_sample *sample)
{
    json_t *gpus = json_array();

    for (const struct fg_gpu *gpu = sample->gpus; gpu < sample->gpus + sample->gpu_count; gpu++)
        json_array_append_new(gpus, json_pack("{s:o, s:o, s:{}}", "driver", text_of(gpu->driver), "pci_id",
                                              text_or_null(gpu->pci_id), "metrics"));
    return gpus;
}

static json_t *describe_graphics(const struct fg_graphics *graphics)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "api", text_or_null(graphics->api), "engine",
                     text_or_null(graphics->engine), "device", text_or_null(graphics->device), "driver",
                     text_or_null(graphics->driver), "present_mode", text_or_null(graphics->present_mode));
}

static json_t *describe_games(const struct fg_sample *sample)
{
    json_t *games = json_array();

    for (const struct fg_seen_game *seen = sample->games; seen; seen = seen->next) {
        json_t *game = json_pack("{s:o, s:o, s:o, s:o}", "program", text_of(seen->game.program), "pid",
                                 count_or_null((unsigned)seen->pid), "width", count_or_null(seen->game.width), "height",
                                 count_or_null(seen->game.height));
        json_object_set_new(game, "graphics", describe_graphics(&seen->game.graphics));
        json_object_set_new(game, "bound", text_or_null(fg_bound_words[seen->game.bound].name));
        with_metrics(game, &seen->snapshot);
        if (!seen->game.bound)
            json_object_set_new(json_object_get(game, "missing"), "bound", text_of(seen->game.bound_reason));
        json_array_append_new(games, game);
    }
    return games;
}

bool fg_sample_print_json(const struct fg_sample *sample)
{
    json_t *root = json_pack("{s:o, s:o}", "cpu", describe_cpus(sample), "gpus", describe_gpus(sample));

    with_metrics(root, sample->snapshot);
    json_object_set_new(root, "events", json_object());
    json_object_set_new(root, "games", describe_games(sample));
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(root);
    if (!text)
        return false;
    puts(text);
    free(text);
    return true;
}
