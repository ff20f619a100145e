/* radeon: hwmon is all that it shows without its device being opened. */
#include "collector/gpu/driver.h"

static const struct fg_gpu_rule rules[] = {
    {FG_GPU_CLOCK_MHZ, FG_IN_HWMON, "freq1_input", FG_HERTZ},
    {FG_GPU_TEMP_C, FG_IN_HWMON, "temp1_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_FAN_PCT, FG_IN_HWMON, "pwm1", FG_PWM},
    {},
};

const struct fg_gpu_driver fg_radeon = {"radeon", rules, nullptr, nullptr};
