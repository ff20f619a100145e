/* xe. Channel 1 of its hwmon is the card and channel 2 the package; either may be absent, or stand still. */
#include "collector/gpu/driver.h"

static const struct fg_gpu_rule rules[] = {
    {FG_GPU_CLOCK_MHZ, FG_IN_DEVICE, "tile0/gt0/freq0/act_freq", FG_MEGAHERTZ},
    {FG_GPU_TEMP_C, FG_IN_HWMON, "temp2_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_MEM_TEMP_C, FG_IN_HWMON, "temp3_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_POWER_LIMIT_W, FG_IN_HWMON, "power1_max", FG_MICROWATT_LIMIT},
    {FG_GPU_POWER_LIMIT_W, FG_IN_HWMON, "power2_max", FG_MICROWATT_LIMIT},
    {FG_GPU_FAN_RPM, FG_IN_HWMON, "fan1_input", FG_RPM},
    {},
};

static void read_xe(struct fg_gpu_reader *reader)
{
    fg_gpu_read_energy(reader, "energy1_input", 0);
    fg_gpu_read_energy(reader, "energy2_input", 1);
    fg_gpu_read_throttling(reader, FG_IN_DEVICE, "tile0/gt0/freq0/throttle/status", "tile0/gt0/freq0/throttle/reason_");
}

const struct fg_gpu_driver fg_xe = {"xe", rules, read_xe, nullptr};
