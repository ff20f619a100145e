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

static enum fg_bound unknown(const char **reason, const char *why)
{
    *reason = why;
    return FG_BOUND_UNKNOWN;
}

/* For a game that keeps neither one thread nor the GPU busy throughout. */
static enum fg_bound judge_waiting(const struct fg_evidence *evidence, double cpu, const char **reason)
{
    const double gpu = evidence->gpu_least;
    const enum fg_bound larger = gpu > cpu ? FG_BOUND_GPU : FG_BOUND_CPU;
    const double work = FG_MAX(evidence->threads, cpu) + gpu;
    const bool fills_frame = work >= ALL && work <= 2 - ALL; /* as work that is handed on does */
    const bool paced = evidence->locked && evidence->steady && evidence->gpu_most < ALL;

    if (paced && (evidence->vsync == FG_VSYNC_ON || !fills_frame))
        return FG_BOUND_LIMIT;
    if (paced && FG_MAX(cpu, gpu) < MOST)
        return unknown(reason, "the work fills the frame, but the pace is as even as a limiter's");
    if (cpu + gpu >= MOST)
        return larger;
    if (evidence->gpu_most >= ALL)
        return unknown(reason, "the game waits, and whether for the GPU cannot be told");
    if (cpu + evidence->display >= MOST && evidence->vsync == FG_VSYNC_OFF)
        return larger;
    if (evidence->steady && work < ALL)
        return FG_BOUND_LIMIT;
    if (evidence->threads >= MOST && (fills_frame || !evidence->steady))
        return FG_BOUND_CPU;
    return unknown(reason, "neither one thread nor the GPU is busy, and no limiter shows");
}

enum fg_bound fg_bound_judge(const struct fg_evidence *evidence, const char **reason)
{
    /* Drivers spin while they wait for vsync, so a thread's time in the present may be no work. */
    const double cpu = FG_MIN(evidence->thread, 1 - evidence->display);
    const double gpu = evidence->gpu_least;
    const double idle = 1 - evidence->display - cpu;

    if (gpu >= ALL)
        return FG_BOUND_GPU;
    if (cpu >= ALL && !evidence->thread_presents && evidence->locked && evidence->steady)
        return unknown(reason, "a side thread is busy, but the pace is as even as a limiter's");
    if (cpu >= ALL)
        return FG_BOUND_CPU;
    if (evidence->thread >= ALL && evidence->thread_presents && evidence->vsync != FG_VSYNC_ON)
        return gpu > evidence->thread - gpu ? FG_BOUND_GPU : FG_BOUND_CPU;
    if (evidence->gpu_most < ALL && evidence->display - gpu > FG_MAX(FG_MAX(cpu, gpu), idle))
        return evidence->vsync != FG_VSYNC_OFF && evidence->steady ? FG_BOUND_LIMIT : FG_BOUND_DISPLAY;
    return judge_waiting(evidence, cpu, reason);
}
