#include "collector/system/hwmon.h"

#include "collector/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define CHIPS "/sys/class/hwmon"
#define ZONES "/sys/class/thermal"
#define GPU_DRIVERS "amdgpu radeon nouveau i915 xe"

static struct fg_chip describe(const struct fg_scope *scope, const char *entry)
{
    struct fg_chip chip = {};
    char uevent[1024];
    char driver[32];

    fg_format(chip.folder, sizeof chip.folder, CHIPS "/%s", entry);
    /* Old drivers keep everything in the device's own folder. */
    if (fg_read_line(nullptr, scope, chip.name, sizeof chip.name, "%s/name", chip.folder) == -ENOENT &&
        !fg_read_line(nullptr, scope, chip.name, sizeof chip.name, "%s/device/name", chip.folder))
        fg_format(chip.folder, sizeof chip.folder, CHIPS "/%s/device", entry);
    fg_read_bytes(nullptr, scope, uevent, sizeof uevent, CHIPS "/%s/device/uevent", entry);
    fg_find_text(uevent, "PCI_SLOT_NAME=", chip.slot, sizeof chip.slot);
    fg_find_text(uevent, "DRIVER=", driver, sizeof driver);
    chip.is_gpu = fg_has_word(GPU_DRIVERS, ' ', chip.name) || fg_has_word(GPU_DRIVERS, ' ', driver) ||
                  fg_starts_with(chip.name, "i915_gt");
    return chip;
}

void fg_chips_visit(const struct fg_scope *scope, void (*visit)(void *context, const struct fg_chip *chip),
                    void *context)
{
    struct fg_names entries = {};

    fg_names_read(&entries, scope, "hwmon*", CHIPS);
    for (size_t i = 0; i < entries.count; i++) {
        const struct fg_chip chip = describe(scope, entries.names[i]);
        visit(context, &chip);
    }
    fg_names_finish(&entries);
}

void fg_zones_visit(const struct fg_scope *scope, void (*visit)(void *context, const char *folder, const char *type),
                    void *context)
{
    struct fg_names entries = {};
    char folder[96];
    char type[32];

    fg_names_read(&entries, scope, "thermal_zone*", ZONES);
    for (size_t i = 0; i < entries.count; i++) {
        fg_format(folder, sizeof folder, ZONES "/%s", entries.names[i]);
        fg_read_line(nullptr, scope, type, sizeof type, "%s/type", folder);
        visit(context, folder, type);
    }
    fg_names_finish(&entries);
}

void fg_chip_label(const struct fg_scope *scope, const char *folder, const char *file, char *out, size_t size)
{
    fg_read_line(nullptr, scope, out, size, "%s/%.*s_label", folder, (int)strcspn(file, "_"), file);
}

int fg_sensor_read(struct fg_gauge *gauge, const struct fg_scope *scope, const char *folder, const char *file,
                   struct fg_scale scale, struct fg_value *value)
{
    int64_t number;
    const int error = fg_read_number(gauge, scope, &number, "%s/%s", folder, file);

    if (error)
        fg_value_fail(value, basename(file), error);
    else
        fg_value_set_within(value, (double)number / scale.per_unit, scale.least, scale.most, basename(file));
    return error;
}

struct fg_probe *fg_probes_add(struct fg_probes *probes, const char *folder, const char *file, int number)
{
    struct fg_probe *list = reallocarray(probes->list, probes->count + 1, sizeof *list);

    if (!list)
        return nullptr;
    struct fg_probe *probe = &list[probes->count++];
    probes->list = list;
    *probe = (struct fg_probe){.number = number};
    fg_format(probe->folder, sizeof probe->folder, "%s", folder);
    fg_format(probe->file, sizeof probe->file, "%s", file);
    return probe;
}

void fg_probes_finish(struct fg_probes *probes)
{
    for (size_t i = 0; i < probes->count; i++)
        fg_gauge_close(&probes->list[i].gauge);
    free(probes->list);
    *probes = (struct fg_probes){};
}
