/* Any other driver: devfreq and a thermal zone on an SoC, and hwmon as nouveau has it. Its load comes from fdinfo. */
#include "collector/gpu/driver.h"

#include <fnmatch.h>
#include <string.h>

static const struct fg_gpu_rule rules[] = {
    {FG_GPU_CLOCK_MHZ, FG_IN_DEVFREQ, "cur_freq", FG_HERTZ},
    {FG_GPU_TEMP_C, FG_IN_HWMON, "temp1_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_POWER_W, FG_IN_HWMON, "power1_input", FG_MICROWATTS},
    {FG_GPU_FAN_RPM, FG_IN_HWMON, "fan1_input", FG_RPM},
    {},
};

static const struct fg_gpu_rule usual_fan[] = {{FG_GPU_FAN_PCT, FG_IN_HWMON, "pwm1", FG_PWM}, {}};
static const struct fg_gpu_rule nouveau_fan[] = {{FG_GPU_FAN_PCT, FG_IN_HWMON, "pwm1", {1, 0, 100}}, {}};

static void visit_zone(void *context, const char *folder, const char *type)
{
    struct fg_gpu_reader *reader = context;
    struct fg_value *hottest = fg_gpu_value(&reader->gpu, FG_GPU_TEMP_C);
    struct fg_value one;

    if (fnmatch("gpu*", type, FNM_CASEFOLD))
        return;
    fg_sensor_read(nullptr, reader->scope, folder, "temp", (struct fg_scale)FG_CHIP_MILLIDEGREES, &one);
    if (!fg_value_ok(hottest) || one.number > hottest->number)
        *hottest = one;
}

static void read_plain(struct fg_gpu_reader *reader)
{
    fg_gpu_apply_rules(reader, strcmp(reader->gpu.identity.driver, "nouveau") ? usual_fan : nouveau_fan);
    if (!*reader->gpu.identity.address && !*reader->folders[FG_IN_HWMON])
        fg_zones_visit(reader->scope, visit_zone, reader);
}

const struct fg_gpu_driver fg_plain_gpu = {"", rules, read_plain, nullptr};
