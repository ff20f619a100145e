#include "overlay/core/build_time.h"

#include "collector/util.h"

/* Builds overlap and nest, so each slice of the frame counts once at most. */
static constexpr int SLICES = 128;

struct slices {
    float own[SLICES], others[SLICES];
};

static void add(struct slices *slices, const struct fg_roster *roster, const struct fg_alarm *alarm,
                const struct fg_build *build, struct fg_symptoms *symptoms)
{
    const float slices_per_ns = SLICES / (float)(alarm->to_ns - alarm->from_ns);
    const float begin = (float)(FG_MAX(build->begin_ns, alarm->from_ns) - alarm->from_ns) * slices_per_ns;
    const float end = (float)(FG_MIN(build->end_ns, alarm->to_ns) - alarm->from_ns) * slices_per_ns;
    const bool is_own = build->thread == alarm->presenter;

    if (end <= begin)
        return;
    const float weight = is_own ? 1 : 1 - fg_roster_usual_share(roster, build->thread);
    float *covered = is_own ? slices->own : slices->others;
    for (int i = (int)begin; i < SLICES && (float)i < end; i++)
        covered[i] += weight * (FG_MIN(end, (float)i + 1) - FG_MAX(begin, (float)i));
    symptoms->builds++;
}

void fg_build_time_examine(const struct fg_builds *builds, const struct fg_roster *roster, const struct fg_alarm *alarm,
                           struct fg_symptoms *symptoms)
{
    struct fg_build under_way[FG_BUILDS_AT_ONCE];
    struct fg_builds_reader reader = {};
    struct slices slices = {};

    for (size_t count = fg_builds_under_way(builds, under_way); count;)
        add(&slices, roster, alarm, &under_way[--count], symptoms);
    for (struct fg_build build; fg_builds_next(builds, &reader, &build);)
        add(&slices, roster, alarm, &build, symptoms);
    for (int i = 0; i < SLICES; i++) {
        const float own = FG_MIN(slices.own[i], 1);
        symptoms->own_build_ms += own * symptoms->frame_ms / SLICES;
        symptoms->other_build_ms += FG_MIN(slices.others[i], 1 - own) * symptoms->frame_ms / SLICES;
    }
}
