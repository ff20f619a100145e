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
enum rank { PACKAGE, ZONE, SYSTEM_ON_CHIP, NONE };

struct state {
    const struct fg_scope *scope;
    int64_t survey_due_ns;
    enum rank rank;
    struct fg_probes probes; /* numbered by package id, or for AMD by node */
    bool by_node;
    int chips;    /* of the rank PACKAGE */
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

/* Goes by the labels, so that a chosen sensor whose reading is gone is missing, and no other stands in for it. */
static bool offer_labelled(struct state *state, const struct fg_chip *chip, const char *pattern, int number)
{
    struct fg_names files = {};
    bool found = false;
    char label[32];
    char input[FG_NAME_SIZE];
    uint64_t id;

    fg_names_read(&files, state->scope, "temp*_label", "%s", chip->folder);
    for (size_t i = 0; i < files.count && !found; i++) {
        fg_chip_label(state->scope, chip->folder, files.names[i], label, sizeof label);
        found = !fnmatch(pattern, label, 0);
        if (!found)
            continue;
        const char *digits = label + strcspn(label, "0123456789");
        if (fg_scan_u64(&digits, &id) && id < FG_PACKAGE_LIMIT)
            number = (int)id;
        fg_format(input, sizeof input, "%.*s_input", (int)strcspn(files.names[i], "_"), files.names[i]);
        offer(state, PACKAGE, chip->folder, input, number);
    }
    fg_names_finish(&files);
    return found;
}

/* Offers the sensors that match `files` and whose labels do not match `left_out`. Returns whether there were any. */
static bool offer_others(struct state *state, const struct fg_chip *chip, const char *files, const char *left_out,
                         int number)
{
    struct fg_names names = {};
    bool found = false;
    char label[32];

    fg_names_read(&names, state->scope, files, "%s", chip->folder);
    for (size_t i = 0; i < names.count; i++) {
        fg_chip_label(state->scope, chip->folder, names.names[i], label, sizeof label);
        if (left_out && !fnmatch(left_out, label, 0))
            continue;
        offer(state, PACKAGE, chip->folder, names.names[i], number);
        found = true;
    }
    fg_names_finish(&names);
    return found;
}

/* "Package id N", or "Physical id N" in old kernels; else what is no core's; else the cores, as on old CPUs. */
static bool offer_intel(struct state *state, const struct fg_chip *chip)
{
    return offer_labelled(state, chip, "P* id [0-9]*", FG_NOWHERE) ||
           offer_others(state, chip, "temp*_input", "Core *", FG_NOWHERE) ||
           offer_others(state, chip, "temp*_input", nullptr, FG_NOWHERE);
}

/*
 * Tctl can carry an offset that drives the fan harder, so it comes after Tdie, which is one of the first two sensors
 * even if its label is lost. Each node's chip is the PCI device 0x18 plus its number.
 */
static bool offer_amd(struct state *state, const struct fg_chip *chip)
{
    const char *device = strrchr(chip->slot, ':');
    const long place = device ? strtol(device + 1, nullptr, 16) : 0;
    const int node = place >= 0x18 && place <= 0x1f ? (int)place - 0x18 : FG_NOWHERE;

    state->by_node = true;
    return offer_labelled(state, chip, "Tdie", node) || offer_others(state, chip, "temp2_input", "Tc[tc]*", node) ||
           offer_others(state, chip, "temp1_input", "Tc[tc]*", node) || offer_labelled(state, chip, "Tctl", node);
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

    if (!strcmp(chip->name, "coretemp"))
        state->chips += offer_intel(state, chip);
    else if (fg_has_word("k10temp zenpower", ' ', chip->name))
        state->chips += offer_amd(state, chip);
    else if (rank_of_zone(chip->name) != NONE)
        offer(state, rank_of_zone(chip->name), chip->folder, "temp1_input", FG_NOWHERE);
}

static void visit_zone(void *context, const char *folder, const char *type)
{
    if (rank_of_zone(type) != NONE)
        offer(context, rank_of_zone(type), folder, "temp", FG_NOWHERE);
}

static bool prepare_temperature(void *opaque, unsigned, const struct fg_snapshot *snapshot, const struct fg_wish *)
{
    struct state *state = opaque;

    state->packages = (int)snapshot->topology.packages;
    return true;
}

/* FG_NOWHERE if that cannot be told. */
static int package_of(const struct state *state, const struct fg_probe *probe)
{
    const int nodes = (int)state->probes.count;

    if (state->packages == 1 && (state->by_node || probe->number == FG_NOWHERE))
        return 0;
    if (!state->by_node || probe->number == FG_NOWHERE || nodes == 1)
        return probe->number;
    if (!state->packages || nodes % state->packages || probe->number >= nodes)
        return FG_NOWHERE;
    return probe->number / (nodes / state->packages);
}

static void survey(struct state *state, const struct fg_scope *scope)
{
    fg_probes_finish(&state->probes);
    state->scope = scope;
    state->rank = NONE;
    state->by_node = false;
    state->chips = 0;
    fg_chips_visit(scope, visit_chip, state);
    if (state->rank >= ZONE)
        fg_zones_visit(scope, visit_zone, state);
}

/* A sensor that cannot be read may be the hottest, so the figures for its package and for all are then missing. */
static void read_temperature(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    struct fg_value *hottest = &values[FG_CPU_TEMP_C];
    bool seen[FG_PACKAGE_LIMIT] = {};
    bool all_placed = true;
    struct fg_value one;

    if (fg_survey_is_due(scope, &state->survey_due_ns))
        survey(state, scope);
    state->temps_c.span = 0;
    fg_value_miss(hottest, FG_UNSUPPORTED, "no CPU temperature sensor");
    for (size_t i = 0; i < state->probes.count; i++) {
        struct fg_probe *probe = &state->probes.list[i];
        const int id = package_of(state, probe);
        fg_sensor_read(&probe->gauge, scope, probe->folder, probe->file, (struct fg_scale)FG_CHIP_MILLIDEGREES, &one);
        if (!i || (fg_value_ok(hottest) && (!fg_value_ok(&one) || one.number > hottest->number)))
            *hottest = one;
        all_placed &= id != FG_NOWHERE;
        if (id == FG_NOWHERE)
            continue;
        float *package = fg_by_package_at(&state->temps_c, (unsigned)id);
        if (!fg_value_ok(&one))
            *package = NAN;
        else if (!seen[id] || one.number > *package) /* never true of NaN */
            *package = (float)one.number;
        seen[id] = true;
    }
    if (!all_placed)
        state->temps_c.span = 0;
    if (state->packages && state->chips % state->packages) /* each has as many as the others */
        fg_value_miss(hottest, FG_UNSUPPORTED, "a package lacks a temperature sensor");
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
