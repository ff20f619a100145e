#include "collector/gpu/answer.h"

#include <math.h>

#define FULL_PCT 90
#define SLACK_PCT 60     /* a unit that is less busy is not what holds the GPU */
#define FULL_DRAM_PCT 75 /* of the peak bandwidth, which real work does not reach */
#define FULL_SMS_PCT 80  /* they count as active while their warps wait, so occupancy must agree */
#define OCCUPIED_PCT 50
#define IDLE_SMS_PCT 40
#define FULL_PCIE_MIB_PER_S 42000 /* 70 % of 16 lanes of PCIe 5.0, so that it holds whatever the link is */

/* NaN if it is missing, so that no comparison holds. */
static double figure(const struct fg_value *values, enum fg_metric_id id)
{
    const struct fg_value *value = &values[(int)id - FG_FIRST_GPU_METRIC];
    return fg_value_ok(value) ? value->number : NAN;
}

/* Inside a game only its own share is known. */
static double figure_or(const struct fg_value *values, enum fg_metric_id id, enum fg_metric_id games)
{
    return figure(values, isnan(figure(values, id)) ? games : id);
}

static const char *answer_of_gpm(const struct fg_value *values)
{
    const double sms = figure(values, FG_GPU_SM_ACTIVE_PCT);
    const double dram = figure(values, FG_GPU_DRAM_PCT);

    if (dram >= FULL_DRAM_PCT)
        return "held by VRAM bandwidth";
    if (sms < SLACK_PCT && (figure(values, FG_GPU_PCIE_SEND_MIB_PER_S) >= FULL_PCIE_MIB_PER_S ||
                            figure(values, FG_GPU_PCIE_RECEIVE_MIB_PER_S) >= FULL_PCIE_MIB_PER_S))
        return "held by PCIe";
    if (dram < SLACK_PCT && sms >= FULL_SMS_PCT && figure(values, FG_GPU_SM_OCCUPANCY_PCT) >= OCCUPIED_PCT)
        return "shaders are full";
    if (dram < SLACK_PCT && sms < IDLE_SMS_PCT && figure(values, FG_GPU_LOAD_PCT) >= FULL_PCT)
        return "busy, but shaders idle";
    return nullptr;
}

static const char *answer_of_engines(const struct fg_value *values)
{
    if (!(figure_or(values, FG_GPU_GRAPHICS_PCT, FG_GAME_GPU_GRAPHICS_PCT) < SLACK_PCT))
        return nullptr;
    if (figure_or(values, FG_GPU_COMPUTE_PCT, FG_GAME_GPU_COMPUTE_PCT) >= FULL_PCT)
        return "compute engine is full";
    if (figure_or(values, FG_GPU_COPY_PCT, FG_GAME_GPU_COPY_PCT) >= FULL_PCT)
        return "copy engine is full";
    if (figure_or(values, FG_GPU_VIDEO_PCT, FG_GAME_GPU_VIDEO_PCT) >= FULL_PCT)
        return "video engine is full";
    return nullptr;
}

/* Without GPM, gpu_dram_pct is a share of time, which says less than a share of bandwidth does. */
const char *fg_gpu_answer(const struct fg_value *values)
{
    if (!isnan(figure(values, FG_GPU_SM_ACTIVE_PCT)))
        return answer_of_gpm(values);
    if (figure(values, FG_GPU_DRAM_PCT) >= FULL_PCT && figure(values, FG_GPU_LOAD_PCT) >= FULL_PCT)
        return "held by VRAM bandwidth";
    return answer_of_engines(values);
}
