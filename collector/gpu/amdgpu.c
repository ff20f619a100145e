/* amdgpu: sysfs and hwmon, whose units the driver settles, and then gpu_metrics for what they lack. */
#include "collector/gpu/driver.h"
#include "collector/gpu/gpu_metrics.h"

static const struct fg_gpu_rule rules[] = {
    {FG_GPU_LOAD_PCT, FG_IN_DEVICE, "gpu_busy_percent", {1, 0, 100}},
    {FG_GPU_DRAM_PCT, FG_IN_DEVICE, "mem_busy_percent", {1, 0, 100}},
    {FG_GPU_CLOCK_MHZ, FG_IN_HWMON, "freq1_input", FG_HERTZ},
    {FG_GPU_MEM_CLOCK_MHZ, FG_IN_HWMON, "freq2_input", FG_HERTZ},
    {FG_GPU_TEMP_C, FG_IN_HWMON, "temp1_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_HOTSPOT_TEMP_C, FG_IN_HWMON, "temp2_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_MEM_TEMP_C, FG_IN_HWMON, "temp3_input", FG_CHIP_MILLIDEGREES},
    {FG_GPU_POWER_W, FG_IN_HWMON, "power1_average", FG_MICROWATTS},
    {FG_GPU_POWER_W, FG_IN_HWMON, "power1_input", FG_MICROWATTS},
    {FG_GPU_POWER_LIMIT_W, FG_IN_HWMON, "power1_cap", FG_MICROWATT_LIMIT},
    {FG_GPU_FAN_RPM, FG_IN_HWMON, "fan1_input", FG_RPM},
    {FG_GPU_FAN_PCT, FG_IN_HWMON, "pwm1", FG_PWM},
    {FG_VRAM_USED_MIB, FG_IN_DEVICE, "mem_info_vram_used", FG_BYTES},
    {FG_VRAM_TOTAL_MIB, FG_IN_DEVICE, "mem_info_vram_total", {1 << 20, 1, 1e8}},
    {},
};

static void read_amdgpu(struct fg_gpu_reader *reader)
{
    char table[FG_GPU_METRICS_SIZE];
    const int size = fg_read_bytes(fg_gpu_gauge(reader), reader->scope, table, sizeof table, "%s/gpu_metrics",
                                   reader->folders[FG_IN_DEVICE]);

    if (size > 0)
        fg_gpu_metrics_decode((const uint8_t *)table, (size_t)size, reader->counters, &reader->gpu);
}

const struct fg_gpu_driver fg_amdgpu = {"amdgpu", rules, read_amdgpu, nullptr};
