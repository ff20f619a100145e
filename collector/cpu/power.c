/* The CPU power source: RAPL's energy counters, which serve AMD too. */
#include "collector/clock.h"
#include "collector/counter.h"
#include "collector/gauge.h"
#include "collector/source.h"
#include "collector/text.h"

#include <math.h>
#include <string.h>

#define FOLDER "/sys/class/powercap"

enum { ZONE_LIMIT = 64 };

struct zone {
    char entry[FG_NAME_SIZE];
    unsigned package;
    uint64_t range;
    struct fg_gauge gauge;
    struct fg_counter energy;
};

struct state {
    int64_t survey_due_ns;
    size_t count;
    bool lacks_a_zone;
    struct fg_by_package powers_w;
    struct zone zones[ZONE_LIMIT];
};

static void close_from(struct state *state, size_t first)
{
    for (size_t i = first; i < state->count; i++) {
        fg_gauge_close(&state->zones[i].gauge);
        state->zones[i] = (struct zone){};
    }
    state->count = first;
}

/* At the top there are packages and psys. One that cannot be told may be a package. */
static bool may_be_package(const char *entry, const char *name)
{
    return strchr(entry, ':') == strrchr(entry, ':') && !fg_starts_with(name, "psys") &&
           !fg_has_word("core uncore dram", ' ', name);
}

/* Zones named package-N or package-N-die-M. The others overlap them, and intel-rapl-mmio repeats them. */
static void survey(struct state *state, const struct fg_scope *scope)
{
    struct fg_names entries = {};
    size_t found = 0;

    fg_names_read(&entries, scope, "intel-rapl:*", FOLDER);
    state->lacks_a_zone = false;
    for (size_t i = 0; i < entries.count; i++) {
        struct zone *zone = &state->zones[found];
        const char *entry = entries.names[i];
        char name[32];
        uint64_t package;
        int64_t range;

        fg_read_line(nullptr, scope, name, sizeof name, FOLDER "/%s/name", entry);
        const char *number = fg_find_line(name, "package-");
        if (!number || !fg_scan_u64(&number, &package) || package >= FG_PACKAGE_LIMIT || found == ZONE_LIMIT) {
            state->lacks_a_zone |= may_be_package(entry, name);
            continue;
        }
        if (strcmp(zone->entry, entry) != 0)
            close_from(state, found);
        fg_format(zone->entry, sizeof zone->entry, "%s", entry);
        zone->package = (unsigned)package;
        const int error = fg_read_number(nullptr, scope, &range, FOLDER "/%s/max_energy_range_uj", entry);
        zone->range = error ? 0 : fg_count_of(0, range).count;
        found++;
        state->count = FG_MAX(state->count, found);
    }
    close_from(state, found);
    fg_names_finish(&entries);
}

static void read_power(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    static const struct fg_counter_kind kind = {"RAPL's energy_uj", 1e-6, 3000, true, 60 * FG_SECOND};
    struct state *state = opaque;
    struct fg_value *sum = &values[FG_CPU_POWER_W];
    struct fg_value power;

    if (fg_survey_is_due(scope, &state->survey_due_ns))
        survey(state, scope);
    state->powers_w.span = 0;
    fg_value_set(sum, 0);
    for (struct zone *zone = state->zones; zone < state->zones + state->count; zone++)
        *fg_by_package_at(&state->powers_w, zone->package) = 0;
    for (struct zone *zone = state->zones; zone < state->zones + state->count; zone++) {
        int64_t energy = 0;
        const int error = fg_read_number(&zone->gauge, scope, &energy, FOLDER "/%s/energy_uj", zone->entry);
        struct fg_count reading = fg_count_of(error, energy);
        reading.range = zone->range;
        fg_counter_rate(&zone->energy, &kind, scope, reading, &power);
        fg_value_add(sum, &power);
        state->powers_w.values[zone->package] += fg_value_ok(&power) ? (float)power.number : NAN;
    }
    if (state->lacks_a_zone) {
        fg_value_miss(sum, FG_UNSUPPORTED, "a RAPL zone has no name that is understood");
        state->powers_w.span = 0;
    } else if (!state->count) {
        fg_value_miss(sum, FG_UNSUPPORTED, "no RAPL energy counter");
    }
}

static void report_power(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;
    snapshot->powers_w = state->powers_w;
}

static void finish_power(void *state)
{
    close_from(state, 0);
}

const struct fg_source fg_cpu_power_source = {sizeof(struct state), 100 * FG_MS,  nullptr,
                                              read_power,           report_power, finish_power};
