#include "collector/frames/work.h"

void fg_work_add(struct fg_work *work, unsigned id, double count)
{
    work->tallies[id].sum += count;
    work->tallies[id].counted++;
}

void fg_work_miss(struct fg_work *work, unsigned id, const char *reason)
{
    work->tallies[id].reason = reason;
}

static void end_period(struct fg_tally *tally, uint32_t frames)
{
    tally->frames += frames;
    if (tally->counted) {
        /* Counts come late, so a period can have one more of them than it has frames. */
        const double counted_pct = 100.0 * tally->counted / FG_MAX(tally->frames, tally->counted);
        *tally = (struct fg_tally){.has_mean = true, .mean = tally->sum / tally->counted, .counted_pct = counted_pct};
    } else if (tally->reason || tally->frames > FG_WORK_KEPT_FRAMES) {
        tally->has_mean = false;
        tally->frames = 0;
    }
}

/* Why it will not be counted however long we wait, or nullptr. */
static const char *ruled_out(unsigned id, const struct fg_work_context *context)
{
    const bool needs_gl = id < FG_WORK_STATISTICS || id >= FG_WORK_EVENT;

    if (needs_gl && context->family == FG_API_VULKAN)
        return "it is counted only in OpenGL games";
    return id < FG_WORK_BUILDS && !context->counters_on ? "the setting gpu_counters is off" : nullptr;
}

static void report(struct fg_work *work, unsigned id, const struct fg_work_context *context,
                   const struct fg_value *frame_ms, struct fg_value *value)
{
    struct fg_tally *tally = &work->tallies[id];
    const char *reason = ruled_out(id, context);

    end_period(tally, work->frames);
    if (!reason && !tally->has_mean && id != FG_WORK_SUBMITS && id != FG_WORK_BUILDS)
        reason = tally->reason ? tally->reason : context->uncounted;
    if (reason)
        fg_value_miss(value, FG_UNSUPPORTED, "%s", reason);
    else if (!fg_value_ok(frame_ms))
        *value = *frame_ms;
    else if (tally->has_mean)
        fg_value_set(value, tally->mean);
    else
        fg_value_miss(value, FG_STALE, "waiting for the GPU's counts");
}

void fg_work_report(struct fg_work *work, const struct fg_work_context *context,
                    struct fg_value values[FG_METRIC_COUNT], struct fg_named_list *events)
{
    for (unsigned id = 0; id < FG_WORK_COUNT; id++)
        report(work, id, context, &values[FG_FRAME_MS], &values[FG_FIRST_WORK_METRIC + id]);
    for (unsigned i = 0; events && i < events->count; i++) {
        report(work, FG_WORK_EVENT + i, context, &values[FG_FRAME_MS], &events->items[i].value);
        events->items[i].counted_pct = work->tallies[FG_WORK_EVENT + i].counted_pct;
    }
    if (context->family == FG_API_UNKNOWN)
        fg_value_miss(&values[FG_BUILD_COUNT], FG_STALE, "the game's graphics API is not known yet");
    else
        fg_value_set(&values[FG_BUILD_COUNT], context->build_count);
    work->frames = 0;
}
