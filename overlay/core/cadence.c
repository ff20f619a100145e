#include "overlay/core/cadence.h"

#include "collector/clock.h"
#include "collector/frames/hitch.h"
#include "collector/util.h"

#define MOST_DEBT_NS (20 * FG_MS)

enum { MOST_REPAID_NS = 10000, STEADY_FRAMES = 4 };

static bool is_hitch(int64_t period_ns, int64_t extra_ns)
{
    const float period_ms = (float)period_ns * 1e-6F;

    return period_ms + (float)extra_ns * 1e-6F >= FG_MAX(FG_SHORTEST_HITCH_MS, FG_HITCH_FACTOR * period_ms);
}

int64_t fg_cadence_next(struct fg_cadence *cadence, int64_t period_ns, int64_t now_ns, bool is_after_present)
{
    const int64_t repaid_ns = FG_MIN(cadence->debt_ns, FG_MIN(period_ns / 100, MOST_REPAID_NS));
    const int64_t early_ns = cadence->beat_ns + period_ns - repaid_ns - now_ns;

    cadence->debt_ns -= repaid_ns;
    cadence->beat_ns = now_ns + early_ns;
    /* With no wait here, the present after a hitch would follow it by only a frame's work. */
    if (is_after_present && early_ns < 0 && cadence->on_time == STEADY_FRAMES &&
        is_hitch(period_ns, cadence->slack_ns - early_ns))
        cadence->beat_ns = now_ns + FG_MIN(cadence->slack_ns, period_ns);
    cadence->keeps_up = early_ns > 0 || cadence->on_time;
    cadence->on_time = early_ns > 0 ? FG_MIN(cadence->on_time + 1, STEADY_FRAMES) : 0;
    cadence->slack_ns = early_ns;
    return cadence->beat_ns;
}

void fg_cadence_settle(struct fg_cadence *cadence, int64_t period_ns, int64_t now_ns)
{
    const int64_t late_ns = now_ns - cadence->beat_ns;

    if (late_ns <= period_ns / 8)
        return;
    cadence->beat_ns = now_ns;
    if (cadence->keeps_up && !is_hitch(period_ns, late_ns))
        cadence->debt_ns = FG_MIN(cadence->debt_ns + late_ns, MOST_DEBT_NS);
}
