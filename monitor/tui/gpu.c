#include "monitor/tui/boxes.h"

#include "collector/text.h"

#include <string.h>

void fg_draw_gpu(struct fg_area area, const struct fg_gpu *gpu)
{
    const bool counts = fg_value_ok(fg_gpu_reading(gpu, FG_GPU_LOAD_PCT)) || fg_gpu_counts_load(&gpu->identity);
    const enum fg_metric_id load = counts ? FG_GPU_LOAD_PCT : FG_GPU_SEEN_LOAD_PCT;
    const char *limit = fg_gpu_throttling(gpu->values);
    struct fg_value values[FG_METRIC_COUNT];
    char details[64];

    memcpy(values + FG_FIRST_GPU_METRIC, gpu->values, sizeof gpu->values);
    fg_format(details, sizeof details, "  %s%s%s", gpu->identity.driver, limit ? "  " : "", limit ? limit : "");
    area = fg_draw_box(area, FG_INK_CPU, fg_gpu_name(gpu), details);
    if (!fg_value_ok(&values[load]) && !fg_value_ok(&values[FG_GPU_CLOCK_MHZ]) &&
        !fg_value_ok(&values[FG_GPU_TEMP_C])) {
        fg_draw_reason(&area, &values[FG_GPU_CLOCK_MHZ]);
        return;
    }
    fg_draw_fields(
        &area, values,
        FG_FIELDS(load, FG_GPU_CLOCK_MHZ, FG_GPU_TEMP_C, FG_GPU_POWER_W, FG_VRAM_USED_MIB, FG_VRAM_TOTAL_MIB));
}
