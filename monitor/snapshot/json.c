#include "monitor/snapshot/sample.h"

#include "collector/gpu/answer.h"
#include "collector/perf/answer.h"
#include "collector/text.h"
#include "monitor/json_text.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static json_t *count_or_null(unsigned count)
{
    return count ? json_integer(count) : json_null();
}

static json_t *index_or_null(int index)
{
    return index < 0 ? json_null() : json_integer(index);
}

static json_t *parsed(const char *number)
{
    if (!*number)
        return json_null();
    return strchr(number, '.') ? json_real(strtod(number, nullptr)) : json_integer(strtoll(number, nullptr, 10));
}

/* Rounded as every other view shows it. */
static json_t *number_of(const struct fg_value *value, enum fg_metric_id id)
{
    char text[FG_VALUE_TEXT_SIZE];

    fg_value_format(value, id, text);
    return parsed(text);
}

/* Rounded like a metric. */
static json_t *number_like(enum fg_metric_id id, bool known, double number)
{
    return number_of(&(struct fg_value){.number = number, .status = known ? FG_OK : FG_STALE}, id);
}

static json_t *unless_negative(enum fg_metric_id id, double number)
{
    return number_like(id, number >= 0, number);
}

static json_t *list_of(const struct fg_cpu_set *set)
{
    static char list[FG_CPU_LIST_SIZE];

    fg_cpu_set_format(set, list, sizeof list);
    return fg_json_text_or_null(list);
}

/* Adds "metrics" and "missing". `values` are those of `count` metrics from `first` on. */
static json_t *with_metrics(json_t *object, const struct fg_value *values, int first, int count)
{
    json_t *metrics = json_object();
    json_t *missing = json_object();

    for (int id = first; id < first + count; id++) {
        const struct fg_value *value = &values[id - first];
        json_object_set_new(metrics, fg_metrics[id].name, number_of(value, (enum fg_metric_id)id));
        if (!fg_value_ok(value))
            json_object_set_new(missing, fg_metrics[id].name, fg_json_text(value->reason));
    }
    json_object_set_new(object, "metrics", metrics);
    json_object_set_new(object, "missing", missing);
    return object;
}

static json_t *describe_cpu(const struct fg_sample *sample, unsigned id)
{
    const struct fg_topology *topology = &sample->machine->topology;
    const struct fg_cpu *cpu = &sample->snapshot->cpus[id];
    const struct fg_place place = fg_topology_place_of(topology, id);
    const float clock_mhz = sample->machine->cpus[id].clock_mhz;

    return json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "id", (int)id, "package",
                     index_or_null(place.package), "node", index_or_null(place.node), "l3", index_or_null(place.l3),
                     "core", index_or_null(place.core), "kind",
                     fg_json_text_or_null(fg_topology_kind_of(topology, (int)id)), "load_pct",
                     number_like(FG_CPU_LOAD_PCT, cpu->has_load, cpu->load_pct), "steal_pct",
                     number_like(FG_CPU_STEAL_PCT, cpu->has_steal, cpu->steal_pct), "clock_mhz",
                     number_like(FG_CPU_CLOCK_MHZ, clock_mhz > 0, clock_mhz));
}

static json_t *describe_packages(const struct fg_snapshot *machine)
{
    json_t *packages = json_array();

    for (unsigned id = 0; id < FG_PACKAGE_LIMIT; id++) {
        const float temp_c = fg_by_package_get(&machine->temps_c, id);
        const float power_w = fg_by_package_get(&machine->powers_w, id);
        if (!isnan(temp_c) || !isnan(power_w))
            json_array_append_new(packages, json_pack("{s:i, s:o, s:o}", "physical_id", (int)id, "temp_c",
                                                      number_like(FG_CPU_TEMP_C, !isnan(temp_c), temp_c), "power_w",
                                                      number_like(FG_CPU_POWER_W, !isnan(power_w), power_w)));
    }
    return packages;
}

static json_t *describe_cpus(const struct fg_sample *sample)
{
    const struct fg_topology *topology = &sample->machine->topology;
    const struct fg_cpu_sets *sets = &sample->snapshot->sets;
    json_t *each = json_array();

    FG_EACH_CPU (id, &sample->online)
        json_array_append_new(each, describe_cpu(sample, id));
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "possible",
                     list_of(&sets->possible), "present", list_of(&sets->present), "online", list_of(&sample->online),
                     "cpuset", list_of(&sets->cpuset), "affinity", list_of(&sets->affinity), "allowed",
                     list_of(&sample->allowed), "threads", count_or_null(fg_cpu_set_count(&sample->online)), "cores",
                     count_or_null(topology->cores), "packages", count_or_null(topology->packages), "numa_nodes",
                     count_or_null(topology->numa_nodes), "l3_groups", count_or_null(topology->l3_groups), "kinds",
                     count_or_null(topology->kinds), "each", each, "each_package", describe_packages(sample->machine));
}

static json_t *describe_engines(const struct fg_gpu_use *use)
{
    json_t *engines = json_object();

    for (unsigned i = 0; i < use->engine_count; i++)
        json_object_set_new(engines, use->engines[i].name,
                            json_pack("{s:o, s:o}", "seen_pct",
                                      unless_negative(FG_GPU_SEEN_LOAD_PCT, use->engines[i].seen_pct), "game_pct",
                                      unless_negative(FG_GAME_GPU_LOAD_PCT, use->engines[i].game_pct)));
    return engines;
}

static json_t *describe_gpus(const struct fg_snapshot *machine)
{
    json_t *gpus = json_array();

    for (const struct fg_gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        const struct fg_gpu_identity *identity = &gpu->identity;
        char pci_id[24] = "";
        if (identity->vendor_id)
            fg_format(pci_id, sizeof pci_id, "%04x:%04x", identity->vendor_id, identity->device_id);
        json_t *object = json_pack("{s:o, s:o, s:o, s:o}", "name", fg_json_text(fg_gpu_name(gpu)), "driver",
                                   fg_json_text(identity->driver), "pci_id", fg_json_text_or_null(pci_id),
                                   "pci_address", fg_json_text_or_null(identity->address));
        json_object_set_new(object, "engines", describe_engines(&gpu->use));
        json_object_set_new(object, "answer", fg_json_text_or_null(fg_gpu_answer(gpu->values)));
        json_array_append_new(gpus, with_metrics(object, gpu->values, FG_FIRST_GPU_METRIC, FG_GPU_METRIC_COUNT));
    }
    return gpus;
}

static json_t *describe_sensors(const struct fg_snapshot *machine)
{
    json_t *sensors = json_array();

    for (const struct fg_sensor *sensor = machine->sensors; sensor < machine->sensors + machine->sensor_count; sensor++)
        json_array_append_new(sensors, json_pack("{s:o, s:o, s:o, s:o, s:s}", "path", fg_json_text(sensor->path),
                                                 "chip", fg_json_text_or_null(sensor->chip), "label",
                                                 fg_json_text_or_null(sensor->label), "value",
                                                 isnan(sensor->value) ? json_null() : json_real(sensor->value), "unit",
                                                 sensor->unit));
    return sensors;
}

static json_t *seconds_or_null(double seconds)
{
    return seconds < 0 ? json_null() : json_real(round(seconds * 1000) / 1000);
}

static json_t *describe_threads(const struct fg_snapshot *snapshot, const struct fg_topology *topology)
{
    json_t *threads = json_array();

    for (const struct fg_game_thread *thread = snapshot->threads; thread < snapshot->threads + snapshot->thread_count;
         thread++)
        json_array_append_new(threads,
                              json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "id", (int)thread->id, "name",
                                        fg_json_text_or_null(thread->name), "cpu_pct",
                                        unless_negative(FG_BUSIEST_THREAD_PCT, thread->cpu_pct), "wait_pct",
                                        unless_negative(FG_BUSIEST_THREAD_WAIT_PCT, thread->wait_pct), "cpu_s",
                                        seconds_or_null(thread->cpu_s), "wait_s", seconds_or_null(thread->wait_s),
                                        "last_cpu", index_or_null(thread->last_cpu), "kind",
                                        fg_json_text_or_null(fg_topology_kind_of(topology, thread->last_cpu)),
                                        "affinity", fg_json_text_or_null(thread->affinity)));
    return threads;
}

static json_t *describe_named(const struct fg_snapshot *snapshot, enum fg_named_kind kind)
{
    const struct fg_named_list *list = &snapshot->named[kind];
    json_t *all = json_object();

    for (const struct fg_named *named = list->items; named < list->items + list->count; named++) {
        json_t *one = json_object();
        for (enum fg_named_part part = 0; part < FG_NAMED_PARTS; part++) {
            char text[FG_VALUE_TEXT_SIZE];
            fg_named_format_value(named, part, text);
            if (fg_named_ending(kind, part))
                json_object_set_new(one, fg_named_ending(kind, part), parsed(text));
        }
        json_object_set_new(one, "status", json_string(fg_status_name(named->value.status)));
        if (!fg_value_ok(&named->value))
            json_object_set_new(one, "reason", fg_json_text(named->value.reason));
        json_object_set_new(all, named->name, one);
    }
    return all;
}

static json_t *describe_counted_thread(const struct fg_counted_thread *thread, const struct fg_named_list *events)
{
    json_t *rates = json_object();

    for (unsigned i = 0; i < events->count; i++)
        json_object_set_new(rates, events->items[i].name, unless_negative(FG_GAME_IPC, thread->events_per_s[i]));
    return json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "id", (int)thread->id, "name",
                     fg_json_text_or_null(thread->name), "ipc", unless_negative(FG_GAME_IPC, thread->ipc),
                     "effective_mhz", unless_negative(FG_GAME_EFFECTIVE_MHZ, thread->effective_mhz), "cache_mpki",
                     unless_negative(FG_GAME_CACHE_MPKI, thread->cache_mpki), "branch_mpki",
                     unless_negative(FG_GAME_BRANCH_MPKI, thread->branch_mpki), "counted_pct",
                     unless_negative(FG_GAME_COUNTED_PCT, thread->counted_pct), "events_per_s", rates);
}

/* Adds "events", "counted_threads" and "cpu_answer". */
static void add_counters(json_t *object, const struct fg_snapshot *snapshot, enum fg_source_id source)
{
    json_t *threads = json_array();

    for (unsigned i = 0; i < snapshot->counted_thread_count; i++)
        json_array_append_new(threads,
                              describe_counted_thread(&snapshot->counted_threads[i], &snapshot->named[FG_NAMED_CPU]));
    json_object_set_new(object, "events", describe_named(snapshot, FG_NAMED_CPU));
    json_object_set_new(object, "counted_threads", threads);
    json_object_set_new(object, "cpu_answer",
                        fg_json_text_or_null(fg_cpu_answer_text(fg_cpu_answer_of(snapshot->values, source))));
}

static json_t *describe_hitches(const struct fg_game *game)
{
    json_t *hitches = json_array();

    for (const struct fg_hitch *hitch = game->hitches; hitch < game->hitches + game->hitch_count; hitch++) {
        const struct fg_blame *blame = &hitch->blame;
        json_array_append_new(
            hitches,
            json_pack(
                "{s:I, s:I, s:o, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o}", "frame", (json_int_t)hitch->frame, "stream",
                (json_int_t)hitch->stream, "time_s", seconds_or_null((double)hitch->time_ns / 1e9), "frame_ms",
                unless_negative(FG_FRAME_MS, hitch->frame_ms), "usual_ms",
                unless_negative(FG_FRAME_MS, hitch->usual_ms), "cause", fg_cause_words[blame->cause].name, "culprit",
                fg_json_text_or_null(blame->culprit), "running_ms", unless_negative(FG_FRAME_MS, blame->running_ms),
                "waiting_ms", unless_negative(FG_FRAME_MS, blame->waiting_ms), "blocked_ms",
                unless_negative(FG_FRAME_MS, blame->blocked_ms), "evidence", fg_json_text_or_null(hitch->evidence)));
    }
    return hitches;
}

static json_t *describe_graphics(const struct fg_graphics *graphics)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "api", fg_json_text_or_null(graphics->api), "engine",
                     fg_json_text_or_null(graphics->engine), "device", fg_json_text_or_null(graphics->device), "driver",
                     fg_json_text_or_null(graphics->driver), "present_mode",
                     fg_json_text_or_null(graphics->present_mode));
}

static json_t *describe_games(const struct fg_sample *sample)
{
    json_t *games = json_array();

    for (const struct fg_seen_game *seen = sample->games; seen; seen = seen->next) {
        json_t *game = json_pack("{s:o, s:o, s:o, s:o}", "program", fg_json_text(seen->game.program), "pid",
                                 count_or_null((unsigned)seen->pid), "width", count_or_null(seen->game.width), "height",
                                 count_or_null(seen->game.height));
        json_object_set_new(game, "graphics", describe_graphics(&seen->game.graphics));
        json_object_set_new(game, "bound", fg_json_text_or_null(fg_bound_words[seen->game.bound].name));
        with_metrics(game, seen->snapshot.values, 0, FG_METRIC_COUNT);
        if (!seen->game.bound)
            json_object_set_new(json_object_get(game, "missing"), "bound", fg_json_text(seen->game.bound_reason));
        json_object_set_new(game, "threads", describe_threads(&seen->snapshot, &sample->machine->topology));
        add_counters(game, &seen->snapshot, FG_SOURCE_GAME_PERF);
        json_object_set_new(game, "gpu_events", describe_named(&seen->snapshot, FG_NAMED_GPU));
        json_object_set_new(game, "hitches", describe_hitches(&seen->game));
        json_array_append_new(games, game);
    }
    return games;
}

bool fg_sample_print_json(const struct fg_sample *sample)
{
    json_t *root = json_pack("{s:o, s:o}", "cpu", describe_cpus(sample), "gpus", describe_gpus(sample->machine));

    with_metrics(root, sample->snapshot->values, 0, FG_METRIC_COUNT);
    json_object_set_new(root, "threads", describe_threads(sample->snapshot, &sample->machine->topology));
    json_object_set_new(root, "sensors", describe_sensors(sample->machine));
    add_counters(root, sample->counted, sample->pid ? FG_SOURCE_GAME_PERF : FG_SOURCE_CPU_PERF);
    json_object_set_new(root, "games", describe_games(sample));
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(root);
    if (!text)
        return false;
    puts(text);
    free(text);
    return true;
}
