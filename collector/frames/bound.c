#include "collector/frames/bound.h"

#include "collector/util.h"

#define ALL 0.9   /* of the frame: nothing else can be what it waits for */
#define MOST 0.75 /* of the frame: what is left is the cost of handing work over */

const struct fg_bound_words fg_bound_words[FG_BOUND_COUNT] = {
    [FG_BOUND_UNKNOWN] = {"", "Bound"},
    [FG_BOUND_CPU] = {"cpu", "CPU-bound"},
    [FG_BOUND_GPU] = {"gpu", "GPU-bound"},
    [FG_BOUND_LIMIT] = {"limit", "Vsync / limiter"},
    [FG_BOUND_DISPLAY] = {"display", "Display-bound"},
};

enum fg_bound fg_bound_judge(const struct fg_evidence *evidence, const char **reason)
{
    /* Drivers spin while they wait, so a thread's time in the present is not taken for work. */
    const double cpu = FG_MIN(evidence->thread, 1 - evidence->display);
    const double gpu = evidence->gpu_least;
    const bool gpu_has_room = evidence->gpu_most < ALL;
    const bool displaying = evidence->display - gpu > FG_MAX(cpu, gpu);

    if (gpu >= ALL)
        return FG_BOUND_GPU;
    if (cpu >= ALL)
        return FG_BOUND_CPU;
    if (gpu_has_room && displaying)
        return evidence->vsync && evidence->steady ? FG_BOUND_LIMIT : FG_BOUND_DISPLAY;
    if (gpu_has_room && evidence->locked && evidence->steady)
        return FG_BOUND_LIMIT;
    if (cpu + gpu >= MOST) /* they take turns */
        return gpu > cpu ? FG_BOUND_GPU : FG_BOUND_CPU;
    if (!gpu_has_room) {
        *reason = "the game waits, and whether for the GPU cannot be told";
        return FG_BOUND_UNKNOWN;
    }
    if (cpu + evidence->display >= MOST && !evidence->vsync)
        return gpu > cpu ? FG_BOUND_GPU : FG_BOUND_CPU;
    if (evidence->steady)
        return FG_BOUND_LIMIT;
    if (evidence->threads - gpu >= MOST) /* threads take turns */
        return FG_BOUND_CPU;
    *reason = "neither the CPU nor the GPU is busy, and the pace is uneven";
    return FG_BOUND_UNKNOWN;
}
