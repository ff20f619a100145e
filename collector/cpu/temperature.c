/* The CPU temperature source. Sensors are ranked by driver and label, never by the order in which they are found. */
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/system/hwmon.h"
#include "collector/text.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The best first. Of a rank, every sensor is read. */
enum rank { PACKAGE, CORES, ZONE, SYSTEM_ON_CHIP, NONE };

struct state {
    const struct fg_scope *scope;
    int64_t survey_due_ns;
    enum rank rank;
    struct fg_probes probes; /* numbered by package id, or for AMD by node */
    bool by_node;
    int packages; /* the sampler's latest count */
    struct fg_by_package temps_c;
};

static void offer(struct state *state, enum rank rank, const char *folder, const char *file, int package)
{
    if (rank < state->rank)
        fg_probes_finish(&state->probes);
    state->rank = FG_MIN(state->rank, rank);
    if (rank == state->rank)
        fg_probes_add(&state->probes, folder, file, package);
}

static void offer_intel(struct state *state, const struct fg_chip *chip, const struct fg_names *files)
{
    char label[32];
    uint64_t id;

    for (size_t i = 0; i < files->count; i++) {
        fg_chip_label(state->scope, chip->folder, files->names[i], label, sizeof label);
        if (fg_find_number(label, "Package id", &id) || fg_find_number(label, "Physical id", &id)) {
            offer(state, PACKAGE, chip->folder, files->names[i], id < FG_PACKAGE_LIMIT ? (int)id : FG_NOWHERE);
            return;
        }
    }
    for (size_t i = 0; i < files->count; i++)
        offer(state, CORES, chip->folder, files->names[i], FG_NOWHERE);
}

/* Tctl can carry an offset that drives the fan harder. Each node's chip is the PCI device 0x18 plus its number. */
static void offer_amd(struct state *state, const struct fg_chip *chip, const struct fg_names *files)
{
    const char *device = strrchr(chip->slot, ':');
    const long node = device ? strtol(device + 1, NULL, 16) - 0x18 : 0;
    const char *chosen = "temp1_input";
    char label[32];

    for (size_t i = 0; i < files->count; i++) {
        fg_chip_label(state->scope, chip->folder, files->names[i], label, sizeof label);
        if (!strcmp(label, "Tdie") || !strcmp(label, "Tctl"))
            chosen = files->names[i];
        if (!strcmp(label, "Tdie"))
            break;
    }
    state->by_node = true;
    offer(state, PACKAGE, chip->folder, chosen, node >= 0 && node < FG_PACKAGE_LIMIT ? (int)node : 0);
}

static enum rank rank_of_zone(const char *type)
{
    static const struct {
        const char *pattern;
        enum rank rank;
    } types[] = {{"x86_pkg_temp", ZONE},
                 {"cpu*", ZONE},
                 {"*core*thermal", ZONE},
                 {"k8temp", ZONE},
                 {"via_cputemp", ZONE},
                 {"soc[-_]*thermal", SYSTEM_ON_CHIP},
                 {"package[-_]thermal", SYSTEM_ON_CHIP},
                 {"bcm2835_thermal", SYSTEM_ON_CHIP}};

    for (size_t i = 0; i < FG_COUNT(types); i++)
        if (!fnmatch(types[i].pattern, type, FNM_CASEFOLD))
            return types[i].rank;
    return NONE; /* acpitz among them, which can be anywhere on the board */
}

static void visit_chip(void *context, const struct fg_chip *chip)
{
    struct state *state = context;
    const bool is_intel = !strcmp(chip->name, "coretemp");
    struct fg_names files = {0};

    if (is_intel || fg_has_word("k10temp zenpower", ' ', chip->name)) {
        fg_names_read(&files, state->scope, "temp*_input", "%s", chip->folder);
        (is_intel ? offer_intel : offer_amd)(state, chip, &files);
    } else if (rank_of_zone(chip->name) != NONE) {
        offer(state, rank_of_zone(chip->name), chip->folder, "temp1_input", FG_NOWHERE);
    }
    fg_names_finish(&files);
}

static void visit_zone(void *context, const char *folder, const char *type)
{
    if (rank_of_zone(type) != NONE)
        offer(context, rank_of_zone(type), folder, "temp", FG_NOWHERE);
}

static bool prepare_temperature(void *opaque, unsigned job, const struct fg_snapshot *snapshot,
                                const struct fg_wish *wish)
{
    struct state *state = opaque;

    (void)job, (void)wish;
    state->packages = (int)snapshot->topology.packages;
    return true;
}

/* FG_NOWHERE if that cannot be told. */
static int package_of(const struct state *state, const struct fg_probe *probe)
{
    const int nodes = (int)state->probes.count;

    if (!state->by_node)
        return probe->number == FG_NOWHERE && state->packages == 1 ? 0 : probe->number;
    if (!state->packages || nodes % state->packages || probe->number >= nodes)
        return nodes == 1 ? probe->number : FG_NOWHERE;
    return probe->number / (nodes / state->packages);
}

/* A package that cannot be read may be the hottest, so the figure for all is then missing. */
static void read_temperature(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    struct fg_value *hottest = &values[FG_CPU_TEMP_C];
    struct fg_value one;

    if (fg_survey_is_due(scope, &state->survey_due_ns)) {
        fg_probes_finish(&state->probes);
        state->scope = scope;
        state->rank = NONE;
        state->by_node = false;
        fg_chips_visit(scope, visit_chip, state);
        if (state->rank >= ZONE)
            fg_zones_visit(scope, visit_zone, state);
    }
    state->temps_c.span = 0;
    fg_value_miss(hottest, FG_UNSUPPORTED, "no CPU temperature sensor");
    for (size_t i = 0; i < state->probes.count; i++) {
        struct fg_probe *probe = &state->probes.list[i];
        fg_sensor_read(&probe->gauge, scope, probe->folder, probe->file, (struct fg_scale)FG_CHIP_MILLIDEGREES, &one);
        if (!i || (fg_value_ok(hottest) && (!fg_value_ok(&one) || one.number > hottest->number)))
            *hottest = one;
        if (fg_value_ok(&one) && package_of(state, probe) != FG_NOWHERE) {
            float *package = fg_by_package_at(&state->temps_c, (unsigned)package_of(state, probe));
            *package = isnan(*package) ? (float)one.number : FG_MAX(*package, (float)one.number);
        }
    }
}

static void report_temperature(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;
    snapshot->temps_c = state->temps_c;
}

static void finish_temperature(void *opaque)
{
    struct state *state = opaque;
    fg_probes_finish(&state->probes);
}

/* Reading coretemp interrupts a core, and its driver keeps a reading for a second. */
const struct fg_source fg_cpu_temp_source = {sizeof(struct state), FG_SECOND,          prepare_temperature,
                                             read_temperature,     report_temperature, finish_temperature};
