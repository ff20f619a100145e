/* i915. Only a discrete card has hwmon. Its idle residency is no load: it counts time awake. */
#include "collector/gpu/driver.h"

static const struct fg_gpu_rule rules[] = {
    {FG_GPU_CLOCK_MHZ, FG_IN_CARD, "gt_act_freq_mhz", FG_MEGAHERTZ},
    {FG_GPU_CLOCK_MHZ, FG_IN_CARD, "gt/gt0/rps_act_freq_mhz", FG_MEGAHERTZ},
    {FG_GPU_TEMP_C, FG_IN_HWMON, "temp1_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_POWER_LIMIT_W, FG_IN_HWMON, "power1_max", FG_MICROWATT_LIMIT},
    {FG_GPU_FAN_RPM, FG_IN_HWMON, "fan1_input", FG_RPM},
    {},
};

static void read_i915(struct fg_gpu_reader *reader)
{
    fg_gpu_read_energy(reader, "energy1_input", 0);
    fg_gpu_read_throttling(reader, FG_IN_CARD, "gt/gt0/throttle_reason_status", "gt/gt0/throttle_reason_");
}

const struct fg_gpu_driver fg_i915 = {"i915", rules, read_i915, nullptr};
