#include "collector/frames/split.h"

#include <math.h>

#define GPU_STALE_AFTER_NS (2 * FG_SECOND)
#define SHORTEST_REFRESH_MS 1.6 /* 600 Hz */
#define LOCKED_WITHIN 0.005
#define AT_LIMIT_WITHIN 0.05
#define LEAST_LIMITED 0.01 /* of the frame */
#define MOSTLY_LIMITED 0.25

void fg_split_add(struct fg_split *split, const struct fg_frame *frame, int64_t acquire_ns)
{
    split->cpu_ns += frame->cpu_ns;
    split->present_ns += frame->present_ns;
    split->limiter_ns += FG_MAX(frame->limiter_ns, 0);
    split->period_ns += frame->period_ns;
    split->acquire_ns += FG_MIN(acquire_ns, frame->cpu_ns);
    split->frames++;
}

void fg_split_add_gpu(struct fg_split *split, int64_t ns, int64_t least_ns)
{
    split->gpu_ns += ns;
    split->gpu_least_ns += least_ns;
    split->gpu_frames++;
}

static double take_mean_ms(int64_t *sum_ns, uint32_t count)
{
    const double mean_ms = (double)*sum_ns / FG_MS / count;

    *sum_ns = 0;
    return mean_ms;
}

static void end_period(struct fg_split *split, int64_t now_ns)
{
    if (split->frames) {
        split->cpu_ms = take_mean_ms(&split->cpu_ns, split->frames);
        split->present_ms = take_mean_ms(&split->present_ns, split->frames);
        split->limiter_ms = take_mean_ms(&split->limiter_ns, split->frames);
        split->period_ms = take_mean_ms(&split->period_ns, split->frames);
        split->acquire_ms = take_mean_ms(&split->acquire_ns, split->frames);
    }
    if (split->gpu_frames) {
        split->gpu_ms = take_mean_ms(&split->gpu_ns, split->gpu_frames);
        split->gpu_least_ms = take_mean_ms(&split->gpu_least_ns, split->gpu_frames);
        split->gpu_reported_ns = now_ns;
    }
    split->frames = split->gpu_frames = 0;
}

/* Returns the one of the two metrics that the stream's API can have. */
static const struct fg_value *report_gpu(const struct fg_split *split, const struct fg_split_context *context,
                                         struct fg_value *values)
{
    const bool vulkan = context->graphics->family == FG_API_VULKAN;
    struct fg_value *own = &values[vulkan ? FG_GPU_MS : FG_GPU_SPAN_MS];

    if (vulkan)
        fg_value_miss(&values[FG_GPU_SPAN_MS], FG_UNSUPPORTED, "a Vulkan game has gpu_ms in its place");
    else
        fg_value_miss(&values[FG_GPU_MS], FG_UNSUPPORTED, "an OpenGL game has gpu_span_ms in its place");
    if (!fg_value_ok(&values[FG_FRAME_MS]))
        *own = values[FG_FRAME_MS];
    else if (split->gpu_reported_ns && context->now_ns - split->gpu_reported_ns < GPU_STALE_AFTER_NS)
        fg_value_set(own, split->gpu_ms);
    else if (context->untimed)
        fg_value_miss(own, FG_UNSUPPORTED, "%s", context->untimed);
    else
        fg_value_miss(own, FG_STALE, "waiting for the GPU's timestamps");
    return own;
}

static void report_limit(const struct fg_split *split, double limit_fps, struct fg_value *values)
{
    if (limit_fps <= 0) {
        fg_value_miss(&values[FG_LIMIT_FPS], FG_UNSUPPORTED, "the setting fps_limit sets no limit");
        values[FG_LIMITER_MS] = values[FG_LIMIT_FPS];
        return;
    }
    fg_value_set(&values[FG_LIMIT_FPS], limit_fps);
    values[FG_LIMITER_MS] = values[FG_FRAME_MS];
    if (fg_value_ok(&values[FG_FRAME_MS]))
        fg_value_set(&values[FG_LIMITER_MS], split->limiter_ms);
}

/* This needs no evidence from the threads or the GPU: our own limiter waits, and the game keeps its pace. */
static bool is_limited(const struct fg_split *split, double frame_ms)
{
    return split->limiter_ms > LEAST_LIMITED * frame_ms &&
           (split->limiter_ms > MOSTLY_LIMITED * frame_ms || frame_ms < (1 + AT_LIMIT_WITHIN) * split->period_ms);
}

static bool is_locked(struct fg_split *split, double frame_ms)
{
    const bool locked = fabs(split->earlier_frame_ms[0] / frame_ms - 1) < LOCKED_WITHIN &&
                        fabs(split->earlier_frame_ms[1] / frame_ms - 1) < LOCKED_WITHIN;

    split->earlier_frame_ms[1] = split->earlier_frame_ms[0];
    split->earlier_frame_ms[0] = frame_ms;
    return locked;
}

static enum fg_bound judge(struct fg_split *split, const struct fg_split_context *context, double frame_ms,
                           bool has_gpu_time, uint32_t frames)
{
    const struct fg_thread_load *threads = context->threads;
    const bool is_first = split->earlier_frame_ms[0] <= 0;
    const bool vulkan = context->graphics->family == FG_API_VULKAN;
    const double least = has_gpu_time ? split->gpu_least_ms / frame_ms : 0;
    const double most = vulkan ? least : split->gpu_ms / frame_ms;
    struct fg_evidence evidence = {
        .gpu_least = least,
        .gpu_most = has_gpu_time ? most : 1,
        .thread = threads->busiest,
        .threads = threads->all,
        .display = (split->present_ms + split->acquire_ms) / frame_ms,
        .thread_presents = threads->busiest_id == context->presenter,
        .vsync = frame_ms > SHORTEST_REFRESH_MS ? context->graphics->vsync : FG_VSYNC_OFF,
        .steady = fg_frame_stats_are_steady(context->stats, frames),
        .locked = is_locked(split, frame_ms),
    };

    if (is_first) { /* it is short, and holds the start */
        split->bound_reason = "waiting for more frames";
        return FG_BOUND_UNKNOWN;
    }
    /* A software renderer's threads are the GPU, and show its idle gaps, which a span does not. */
    if (threads->has_rasteriser && !vulkan && has_gpu_time)
        evidence.gpu_least = evidence.gpu_most = FG_MAX(least, FG_MIN(threads->rasteriser, 1 - threads->busiest));
    /* lavapipe also works on a thread that has no name of its own. */
    if (threads->has_rasteriser && vulkan && !evidence.thread_presents)
        evidence.thread = FG_MAX(evidence.thread - least, 0);
    return fg_bound_judge(&evidence, &split->bound_reason);
}

void fg_split_report(struct fg_split *split, const struct fg_split_context *context,
                     struct fg_value values[FG_METRIC_COUNT])
{
    const struct fg_value *frame_ms = &values[FG_FRAME_MS];
    const uint32_t frames = split->frames;

    end_period(split, context->now_ns);
    values[FG_CPU_MS] = values[FG_PRESENT_MS] = *frame_ms;
    const struct fg_value *gpu = report_gpu(split, context, values);
    if (fg_value_ok(frame_ms)) {
        fg_value_set(&values[FG_CPU_MS], split->cpu_ms);
        fg_value_set(&values[FG_PRESENT_MS], split->present_ms);
    }
    report_limit(split, context->limit_fps, values);

    if (fg_value_ok(frame_ms) && is_limited(split, frame_ms->number)) {
        split->bound = FG_BOUND_LIMIT;
    } else if (!fg_value_ok(frame_ms) || gpu->status == FG_STALE || !context->threads->known) {
        split->bound = FG_BOUND_UNKNOWN;
        split->bound_reason = fg_value_ok(frame_ms) && gpu->status != FG_STALE
                                  ? "the load of the game's threads is not known"
                                  : "there are no current frame and GPU times";
    } else if (frames) {
        split->bound = judge(split, context, frame_ms->number, fg_value_ok(gpu), frames);
    }
}
