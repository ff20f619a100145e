/*
 * A sample as text that is both OpenMetrics and Prometheus's own format, which node_exporter reads. The two name
 * counters differently, so every family is a gauge.
 */
#include "monitor/snapshot/sample.h"

#include "collector/text.h"

#include <jansson.h>
#include <string.h>

enum { NAME_SIZE = 96, LABELS_SIZE = 4096 };

/* The first row whose ending a name has converts it. Any other name stays as it is. */
static const struct unit {
    const char *ending, *base;
    double factor;
    const char *of_sensor; /* its unit, or nullptr */
} units[] = {
    {"_pct", "_ratio", 0.01, "%"},
    {"_ms_per_s", "_ratio", 1e-3, nullptr},
    {"_mib_per_s", "_bytes_per_second", 1 << 20, nullptr},
    {"_per_s", "_per_second", 1, nullptr},
    {"_mib", "_bytes", 1 << 20, nullptr},
    {"_us", "_seconds", 1e-6, nullptr},
    {"_ms", "_seconds", 1e-3, nullptr},
    {"_min", "_seconds", 60, nullptr},
    {"_mhz", "_hertz", 1e6, nullptr},
    {"_c", "_celsius", 1, "C"},
    {"_w", "_watts", 1, "W"},
    {"_j", "_joules", 1, "J"},
    {"_wh", "_joules", 3600, "Wh"},
    {"_a", "_amperes", 1, "A"},
    {"_ah", "_coulombs", 3600, "Ah"},
    {"_v", "_volts", 1, "V"},
    {"_rpm", "_rpm", 1, "rpm"},
    {"_count", "_number", 1, nullptr}, /* that ending is a histogram's */
};

/* Objects keep their order and have each key once, so a family stays together and no series comes twice. */
struct page {
    json_t *helps;    /* by family */
    json_t *families; /* each has its numbers by their labels */
    bool has_failed;
};

/* What stands between a series's braces. It has room for the longest texts that a sample can hold. */
struct labels {
    char text[LABELS_SIZE];
};

/* The bytes of the character that starts there, or 0 if that is not UTF-8. */
static size_t character_size(const char *text)
{
    const unsigned char first = (unsigned char)*text;
    const size_t size = first < 0x80 ? 1 : 2U + (first >= 0xe0) + (first >= 0xf0);
    json_t *valid = json_stringn(text, strnlen(text, size));

    json_decref(valid);
    return valid ? size : 0;
}

/* An empty value means the same as no label. */
static void label(struct labels *labels, const char *name, const char *value)
{
    const char *end = labels->text + LABELS_SIZE - NAME_SIZE;
    char *out = strchr(labels->text, 0);

    if (!*value || out >= end)
        return;
    out = stpcpy(stpcpy(stpcpy(out, *labels->text ? "," : ""), name), "=\"");
    for (size_t size; *value && out < end; value += FG_MAX(size, 1)) {
        size = character_size(value);
        if (*value == '"' || *value == '\\')
            *out++ = '\\';
        out = size ? mempcpy(out, value, size) : stpcpy(out, "?");
    }
    stpcpy(out, "\"");
    fg_make_printable(labels->text);
}

/* None if it is negative. */
static void label_number(struct labels *labels, const char *name, long number)
{
    char text[24];

    if (number >= 0 && fg_format(text, sizeof text, "%ld", number))
        label(labels, name, text);
}

/* Writes the name of a metric's family, and returns what its numbers are multiplied by. */
static double convert(const char *name, char family[NAME_SIZE])
{
    const size_t length = strlen(name);

    for (const struct unit *unit = units; unit < units + FG_COUNT(units); unit++) {
        const size_t stem = length - FG_MIN(strlen(unit->ending), length);
        if (!strcmp(name + stem, unit->ending)) {
            fg_format(family, NAME_SIZE, "frameglass_%.*s%s", (int)stem, name, unit->base);
            return unit->factor;
        }
    }
    fg_format(family, NAME_SIZE, "frameglass_%s", name);
    return 1;
}

/* `name` ends in the unit of `number`, which is NaN if it is missing. */
static void add(struct page *page, const char *name, const char *help, const struct labels *labels, double number)
{
    char family[NAME_SIZE];

    number *= convert(name, family);
    if (!isfinite(number))
        return;
    if (!json_object_get(page->families, family))
        page->has_failed |= json_object_set_new(page->helps, family, json_string(help)) ||
                            json_object_set_new(page->families, family, json_object());
    page->has_failed |=
        json_object_set_new(json_object_get(page->families, family), labels->text, json_real(number)) != 0;
}

static double number_of(const struct fg_value *value)
{
    return fg_value_ok(value) ? value->number : NAN;
}

static void add_metric(struct page *page, enum fg_metric_id id, const struct labels *labels,
                       const struct fg_value *value)
{
    char help[512];

    fg_format(help, sizeof help, "%s (%s). %s", fg_metrics[id].label, fg_metrics[id].name, fg_metrics[id].help);
    for (char *at = help; (at = strpbrk(at, "\"\\"));) /* the two formats escape these differently */
        *at = '\'';
    add(page, fg_metrics[id].name, help, labels, number_of(value));
}

static void add_named(struct page *page, const struct fg_snapshot *snapshot, const struct labels *owner)
{
    static const char *const helps[FG_NAMED_KINDS][FG_NAMED_PARTS] = {
        {"The rate of a CPU event.", "The share of the time for which it was counted.",
         "How often it has happened since counting began."},
        {"An OpenGL driver's counter, as its mean over frames.", "The share of the frames in which it was counted."}};
    char name[FG_NAMED_METRIC_SIZE];

    for (enum fg_named_kind kind = 0; kind < FG_NAMED_KINDS; kind++) {
        const struct fg_named_list *list = &snapshot->named[kind];
        for (const struct fg_named *named = list->items; named < list->items + list->count; named++) {
            struct labels labels = *owner;
            label(&labels, "event", named->name);
            for (enum fg_named_part part = 0; part < FG_NAMED_PARTS; part++) {
                const struct fg_value value = fg_named_value(named, part);
                if (fg_named_metric(kind, "event", part, name))
                    add(page, name, helps[kind][part], &labels, number_of(&value));
            }
        }
    }
}

static void add_cpus(struct page *page, const struct fg_sample *sample)
{
    const struct fg_topology *topology = &sample->machine->topology;

    FG_EACH_CPU (id, &sample->online) {
        const struct fg_cpu *cpu = &sample->snapshot->cpus[id];
        const struct fg_place place = fg_topology_place_of(topology, id);
        const float clock_mhz = sample->machine->cpus[id].clock_mhz;
        struct labels labels = {""};
        label_number(&labels, "cpu", (long)id);
        add(page, "per_cpu_load_pct", "One CPU's load.", &labels, cpu->has_load ? cpu->load_pct : NAN);
        add(page, "per_cpu_steal_pct", "The part of it that a hypervisor gave to others.", &labels,
            cpu->has_steal ? cpu->steal_pct : NAN);
        add(page, "per_cpu_clock_mhz", "One CPU's clock.", &labels, clock_mhz > 0 ? clock_mhz : NAN);
        label_number(&labels, "package", place.package);
        label_number(&labels, "node", place.node);
        label_number(&labels, "l3", place.l3);
        label_number(&labels, "core", place.core);
        label(&labels, "kind", fg_topology_kind_of(topology, (int)id));
        add(page, "cpu_info", "Where an online CPU is.", &labels, 1);
    }
    for (unsigned id = 0; id < FG_PACKAGE_LIMIT; id++) {
        struct labels labels = {""};
        label_number(&labels, "physical_id", (long)id);
        add(page, "package_temp_c", "One CPU package's temperature.", &labels,
            fg_by_package_get(&sample->machine->temps_c, id));
        add(page, "package_power_w", "One CPU package's power.", &labels,
            fg_by_package_get(&sample->machine->powers_w, id));
    }
}

static void add_gpu(struct page *page, const struct fg_gpu *gpu, unsigned index, pid_t pid)
{
    struct labels labels = {""};
    char pci_id[24] = "";

    label_number(&labels, "gpu", (long)index);
    for (enum fg_metric_id id = FG_GPU_LOAD_PCT; id < FG_GAME_GPU_LOAD_PCT; id++)
        add_metric(page, id, &labels, fg_gpu_reading(gpu, id));
    for (unsigned i = 0; i < gpu->use.engine_count; i++) {
        const struct fg_engine_use *engine = &gpu->use.engines[i];
        struct labels its = labels;
        label(&its, "engine", engine->name);
        add(page, "gpu_engine_pct", "An engine's load, over the processes that may be looked at.", &its,
            engine->seen_pct);
        label_number(&its, "pid", pid);
        add(page, "game_gpu_engine_pct", "One process's part of it.", &its, engine->game_pct);
    }
    if (gpu->identity.vendor_id)
        fg_format(pci_id, sizeof pci_id, "%04x:%04x", gpu->identity.vendor_id, gpu->identity.device_id);
    label(&labels, "name", fg_gpu_name(gpu));
    label(&labels, "driver", gpu->identity.driver);
    label(&labels, "pci_id", pci_id);
    label(&labels, "pci_address", gpu->identity.address);
    add(page, "gpu_info", "What a GPU is.", &labels, 1);
}

static void add_sensor(struct page *page, const struct fg_sensor *sensor)
{
    struct labels labels = {""};
    char name[NAME_SIZE] = "sensor_value";

    for (const struct unit *unit = units; unit < units + FG_COUNT(units); unit++)
        if (unit->of_sensor && !strcmp(unit->of_sensor, sensor->unit))
            fg_format(name, sizeof name, "sensor%s", unit->ending);
    label(&labels, "path", sensor->path);
    label(&labels, "chip", sensor->chip);
    label(&labels, "label", sensor->label);
    add(page, name, "The reading of one sensor's file.", &labels, sensor->value);
}

/* What is of one game or process, and what Frameglass costs in it. */
static void add_process(struct page *page, const struct fg_snapshot *snapshot, const struct labels *labels,
                        bool with_cost)
{
    for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++)
        if (fg_metric_is_of_game(id) || (with_cost && fg_metrics[id].source == FG_SOURCE_OWN))
            add_metric(page, id, labels, &snapshot->values[id]);
}

/* A game outside our pid namespace has no pid, and is told from its like by its feed. */
static void add_game(struct page *page, const struct fg_seen_game *seen)
{
    const struct fg_graphics *graphics = &seen->game.graphics;
    struct labels labels = {""};

    label_number(&labels, "pid", seen->pid ? seen->pid : -1);
    label(&labels, "feed", seen->pid ? "" : seen->feed_name);
    label(&labels, "program", seen->game.program);
    add_process(page, &seen->snapshot, &labels, true);
    add_named(page, &seen->snapshot, &labels);
    for (enum fg_bound bound = FG_BOUND_CPU; seen->game.bound && bound < FG_BOUND_COUNT; bound++) {
        struct labels its = labels;
        label(&its, "bound", fg_bound_words[bound].name);
        add(page, "game_bound", "1 for what limits the game's frame rate, and 0 for the others.", &its,
            bound == seen->game.bound);
    }
    label(&labels, "api", graphics->api);
    label(&labels, "engine", graphics->engine);
    label(&labels, "device", graphics->device);
    label(&labels, "driver", graphics->driver);
    label(&labels, "present_mode", graphics->present_mode);
    add(page, "game_info", "What a game draws with.", &labels, 1);
}

static void add_sample(struct page *page, const struct fg_sample *sample)
{
    const struct fg_snapshot *machine = sample->machine;
    struct labels labels = {""};

    for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++)
        if (!fg_metric_is_of_game(id) && fg_metrics[id].source != FG_SOURCE_GPU)
            add_metric(page, id, &labels,
                       &(fg_metrics[id].source == FG_SOURCE_OWN ? machine : sample->snapshot)->values[id]);
    add_cpus(page, sample);
    for (unsigned i = 0; i < machine->gpu_count; i++)
        add_gpu(page, &machine->gpus[i], i, sample->pid);
    for (unsigned i = 0; i < machine->sensor_count; i++)
        add_sensor(page, &machine->sensors[i]);
    label_number(&labels, "pid", sample->pid ? sample->pid : -1);
    if (sample->pid && sample->snapshot == machine)
        add_process(page, machine, &labels, false);
    add_named(page, machine, &labels);
    for (const struct fg_seen_game *seen = sample->games; seen; seen = seen->next)
        add_game(page, seen);
}

/* Seven digits are all that a float has, but a count of bytes or hertz is given whole. */
static void print_family(const char *family, const char *help, json_t *series)
{
    printf("# HELP %s %s\n# TYPE %s gauge\n", family, help, family);
    for (void *at = json_object_iter(series); at; at = json_object_iter_next(series, at)) {
        const char *labels = json_object_iter_key(at);
        const double number = json_real_value(json_object_iter_value(at));
        printf("%s%s%s%s ", family, *labels ? "{" : "", labels, *labels ? "}" : "");
        printf(fabs(number) < 1e6 ? "%.7g\n" : "%.0f\n", number);
    }
}

bool fg_sample_print_openmetrics(const struct fg_sample *sample)
{
    struct page page = {json_object(), json_object(), false};

    add_sample(&page, sample);
    for (void *at = json_object_iter(page.families); at && !page.has_failed;
         at = json_object_iter_next(page.families, at)) {
        const char *family = json_object_iter_key(at);
        print_family(family, json_string_value(json_object_get(page.helps, family)), json_object_iter_value(at));
    }
    if (!page.has_failed)
        puts("# EOF");
    json_decref(page.helps);
    json_decref(page.families);
    return !page.has_failed;
}
