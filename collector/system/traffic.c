/* The disk and network sources. Each adds up devices that have hardware behind them, so that no byte counts twice. */
#include "collector/clock.h"
#include "collector/counter.h"
#include "collector/gauge.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { IN, OUT, DIRECTIONS };

struct device {
    char name[FG_NAME_SIZE];
    struct fg_gauge gauges[DIRECTIONS];
    struct fg_count counts[DIRECTIONS]; /* the previous reading */
};

struct state {
    int64_t survey_due_ns;
    struct device *devices; /* in the order of fg_names */
    size_t count;
    int error;
    uint64_t sums[DIRECTIONS]; /* of each device's steps, so that one that comes, goes or is reset makes no jump */
    struct fg_counter counters[DIRECTIONS];
};

struct medium {
    const char *folder, *none;
    const char *always_virtual; /* names to leave out where no device has hardware; nullptr to take none then */
    enum fg_metric_id first_metric;
    struct fg_counter_kind kind;
    void (*read)(struct device *device, const struct fg_scope *scope, struct fg_count counts[DIRECTIONS]);
};

static void read_sectors(struct device *device, const struct fg_scope *scope, struct fg_count counts[DIRECTIONS])
{
    enum { SECTORS_READ = 2, SECTORS_WRITTEN = 6, FIELDS = 8 };
    uint64_t fields[FIELDS] = {};
    char text[320];
    const char *cursor = text;
    int error = FG_MIN(fg_read_bytes(device->gauges, scope, text, sizeof text, "/sys/block/%s/stat", device->name), 0);

    for (size_t i = 0; i < FIELDS && !error; i++)
        error = fg_scan_u64(&cursor, &fields[i]) ? 0 : -EBADMSG;
    counts[IN] = (struct fg_count){error, fields[SECTORS_READ], 0};
    counts[OUT] = (struct fg_count){error, fields[SECTORS_WRITTEN], 0};
}

static void read_bytes(struct device *device, const struct fg_scope *scope, struct fg_count counts[DIRECTIONS])
{
    for (int i = 0; i < DIRECTIONS; i++) {
        int64_t bytes = 0;
        const int error = fg_read_number(&device->gauges[i], scope, &bytes, "/sys/class/net/%s/statistics/%s_bytes",
                                         device->name, i == IN ? "rx" : "tx");
        counts[i] = fg_count_of(error, bytes);
    }
}

/* A sector is 512 bytes here, whatever the drive's own size. */
static const struct medium disks = {
    "/sys/block", "no drive", nullptr, FG_DISK_READ_MIB_PER_S, {"a drive's stat", 512.0 / (1 << 20), 1e6, false, 0},
    read_sectors};
static const struct medium interfaces = {"/sys/class/net",
                                         "no network interface",
                                         "lo bonding_masters",
                                         FG_NET_RECEIVE_MIB_PER_S,
                                         {"an interface's statistics", 1.0 / (1 << 20), 1e6, false, 0},
                                         read_bytes};

static void finish_traffic(void *opaque)
{
    struct state *state = opaque;

    for (size_t i = 0; i < state->count; i++) {
        fg_gauge_close(&state->devices[i].gauges[IN]);
        fg_gauge_close(&state->devices[i].gauges[OUT]);
    }
    free(state->devices);
}

static bool has_hardware(const struct medium *medium, const struct fg_scope *scope, const char *name)
{
    char uevent[2];
    int64_t hidden = 0; /* an NVMe drive's paths, which the drive's own entry counts too */

    fg_read_number(nullptr, scope, &hidden, "%s/%s/hidden", medium->folder, name);
    const int length =
        fg_read_bytes(nullptr, scope, uevent, sizeof uevent, "%s/%s/device/uevent", medium->folder, name);
    return hidden != 1 && length != -ENOENT && length != -ENOTDIR;
}

static int by_name(const void *name, const void *device)
{
    return strverscmp(name, ((const struct device *)device)->name);
}

static void keep(const struct state *old, struct device *device, const char *name)
{
    const struct device *known = old->count ? bsearch(name, old->devices, old->count, sizeof *known, by_name) : nullptr;

    *device = (struct device){.counts = {{-EAGAIN, 0, 0}, {-EAGAIN, 0, 0}}};
    fg_format(device->name, sizeof device->name, "%s", name);
    if (known)
        memcpy(device->counts, known->counts, sizeof device->counts);
}

static void survey(struct state *state, const struct medium *medium, const struct fg_scope *scope)
{
    struct fg_names names = {};
    size_t count = 0;

    state->error = fg_names_read(&names, scope, "*", "%s", medium->folder);
    struct device *devices = calloc(names.count + 1, sizeof *devices);
    if (!devices)
        state->error = -ENOMEM;
    for (size_t i = 0; devices && i < names.count; i++)
        if (has_hardware(medium, scope, names.names[i]))
            keep(state, &devices[count++], names.names[i]);
    for (size_t i = 0, end = count || !medium->always_virtual ? 0 : names.count; devices && i < end; i++)
        if (!fg_has_word(medium->always_virtual, ' ', names.names[i]))
            keep(state, &devices[count++], names.names[i]);
    finish_traffic(state);
    state->devices = devices;
    state->count = count;
    fg_names_finish(&names);
}

static void read_traffic(struct state *state, const struct medium *medium, const struct fg_scope *scope,
                         struct fg_value *values)
{
    int errors[DIRECTIONS] = {};
    bool measured[DIRECTIONS] = {};

    if (fg_survey_is_due(scope, &state->survey_due_ns))
        survey(state, medium, scope);
    for (struct device *device = state->devices; device && device < state->devices + state->count; device++) {
        struct fg_count counts[DIRECTIONS];
        medium->read(device, scope, counts);
        for (int i = 0; i < DIRECTIONS; i++) {
            const bool follows = !counts[i].error && !device->counts[i].error;
            if (counts[i].error) { /* it may have been unplugged */
                errors[i] = counts[i].error;
                state->survey_due_ns = 0;
            } else if (follows && counts[i].count >= device->counts[i].count) {
                state->sums[i] += counts[i].count - device->counts[i].count;
                measured[i] = true;
            } else if (follows) {
                state->counters[i] = (struct fg_counter){}; /* what it moved is not known */
            }
            device->counts[i] = counts[i];
        }
    }
    for (int i = 0; i < DIRECTIONS; i++) {
        struct fg_value *value = &values[(int)medium->first_metric + i];
        if (!measured[i])
            state->counters[i] = (struct fg_counter){};
        fg_counter_rate(&state->counters[i], &medium->kind, scope, (struct fg_count){errors[i], state->sums[i], 0},
                        value);
        if (state->error)
            fg_value_fail(value, medium->folder, state->error);
        else if (!state->count)
            fg_value_miss(value, FG_UNSUPPORTED, "%s", medium->none);
    }
}

static void read_disks(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    read_traffic(state, &disks, scope, values);
}

static void read_interfaces(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    read_traffic(state, &interfaces, scope, values);
}

const struct fg_source fg_disk_source = {sizeof(struct state), 100 * FG_MS, nullptr,
                                         read_disks,           nullptr,     finish_traffic};
const struct fg_source fg_network_source = {sizeof(struct state), 100 * FG_MS, nullptr,
                                            read_interfaces,      nullptr,     finish_traffic};
