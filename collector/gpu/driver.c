#include "collector/gpu/driver.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <errno.h>

struct fg_gauge *fg_gpu_gauge(struct fg_gpu_reader *reader)
{
    return reader->gauges_used < FG_GPU_GAUGE_LIMIT ? &reader->gauges[reader->gauges_used++] : nullptr;
}

/* A file that is not there leaves the reason as it was. */
static void apply(struct fg_gpu_reader *reader, const struct fg_gpu_rule *rule, struct fg_value *value)
{
    struct fg_gauge *gauge = fg_gpu_gauge(reader);
    struct fg_value reading;

    if (fg_value_ok(value) || !*reader->folders[rule->folder])
        return;
    const int error =
        fg_sensor_read(gauge, reader->scope, reader->folders[rule->folder], rule->file, rule->scale, &reading);
    if (error == -EPERM || error == -EBUSY) /* so answers amdgpu while it sleeps or is reset */
        fg_value_miss(value, FG_ASLEEP, "the GPU is asleep, or is being reset");
    else if (error != -ENOENT)
        *value = reading;
}

void fg_gpu_apply_rules(struct fg_gpu_reader *reader, const struct fg_gpu_rule *rules)
{
    for (const struct fg_gpu_rule *rule = rules; rule && rule->file; rule++)
        apply(reader, rule, fg_gpu_value(&reader->gpu, rule->metric));
}

void fg_gpu_read_energy(struct fg_gpu_reader *reader, const char *file, size_t counter)
{
    /* The driver widens a register only when it is read, and that wraps within minutes. */
    const struct fg_counter_kind kind = {file, 1e-6, 3000, true, 60 * FG_SECOND};
    struct fg_value *power = fg_gpu_value(&reader->gpu, FG_GPU_POWER_W);
    const char *folder = reader->folders[FG_IN_HWMON];
    struct fg_gauge *gauge = fg_gpu_gauge(reader);
    struct fg_value rate;
    int64_t energy = 0;

    const int error = *folder ? fg_read_number(gauge, reader->scope, &energy, "%s/%s", folder, file) : -ENOENT;
    fg_counter_rate(&reader->counters[counter], &kind, reader->scope, fg_count_of(error, energy), &rate);
    if (!fg_value_ok(power) && error != -ENOENT)
        *power = rate;
}

static void read_flag(struct fg_gpu_reader *reader, enum fg_gpu_folder folder, const char *file, struct fg_value *flag)
{
    fg_value_miss(flag, FG_UNSUPPORTED, "the driver does not tell why it is throttled");
    apply(reader, &(struct fg_gpu_rule){FG_GPU_OTHER_THROTTLED, folder, file, {1, 0, 1}}, flag);
}

void fg_gpu_read_throttling(struct fg_gpu_reader *reader, enum fg_gpu_folder folder, const char *status,
                            const char *reason_prefix)
{
    static const struct {
        const char *name;
        bool is_heat;
    } reasons[] = {{"pl1", false},    {"pl2", false},    {"pl4", false}, {"vr_tdc", false},
                   {"thermal", true}, {"prochot", true}, {"ratl", true}, {"vr_thermalert", true}};
    struct fg_value *power = fg_gpu_value(&reader->gpu, FG_GPU_POWER_THROTTLED);
    struct fg_value *heat = fg_gpu_value(&reader->gpu, FG_GPU_THERMAL_THROTTLED);
    struct fg_value *other = fg_gpu_value(&reader->gpu, FG_GPU_OTHER_THROTTLED);
    struct fg_value flag;
    char file[64];

    read_flag(reader, folder, status, other);
    *power = *heat = *other;
    if (!fg_value_ok(other) || other->number < 1)
        return;
    power->number = heat->number = 0;
    for (size_t i = 0; i < FG_COUNT(reasons); i++) {
        struct fg_value *value = reasons[i].is_heat ? heat : power;
        fg_format(file, sizeof file, "%s%s", reason_prefix, reasons[i].name);
        read_flag(reader, folder, file, &flag);
        if (value->number < 1 && (flag.number >= 1 || !fg_value_ok(&flag)))
            *value = flag;
    }
    other->number = power->number < 1 && heat->number < 1;
}
