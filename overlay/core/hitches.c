#include "overlay/core/hitches.h"

#include "collector/frames/causes/blame.h"
#include "collector/frames/scale.h"

#include <stdlib.h>

#define SOONEST_NS (8 * FG_MS)
#define LATEST_NS (2 * FG_SECOND) /* no row waits longer */

/* The GPU's work on a frame can hold up any of the next few. */
enum { FRAMES_IN_FLIGHT = 4 };

/* A stream's latest frames, each at its number modulo their count. Times are negative if not known. */
struct fg_neighbours {
    uint32_t stream;
    int64_t latest_ns;
    uint64_t hitch_count;
    float frame_ms[FG_HITCH_NEIGHBOURS];
    float gpu_least_ms[FG_HITCH_NEIGHBOURS], gpu_most_ms[FG_HITCH_NEIGHBOURS];
};

static struct fg_neighbours *find_neighbours(const struct fg_hitches *hitches, uint32_t stream)
{
    for (size_t i = 0; i < FG_STREAM_LIMIT && hitches->streams[i]; i++)
        if (hitches->streams[i]->stream == stream)
            return hitches->streams[i];
    return nullptr;
}

/* In a free place, or in that of the stream which presented longest ago. nullptr if memory ran out. */
static struct fg_neighbours *add_neighbours(struct fg_hitches *hitches, uint32_t stream)
{
    struct fg_neighbours **place = hitches->streams;

    for (size_t i = 0; i < FG_STREAM_LIMIT && *place; i++)
        if (!hitches->streams[i] || hitches->streams[i]->latest_ns < (*place)->latest_ns)
            place = &hitches->streams[i];
    if (!*place)
        *place = malloc(sizeof **place);
    if (!*place)
        return nullptr;
    **place = (struct fg_neighbours){.stream = stream};
    for (size_t i = 0; i < FG_HITCH_NEIGHBOURS; i++)
        (*place)->frame_ms[i] = (*place)->gpu_least_ms[i] = (*place)->gpu_most_ms[i] = -1;
    return *place;
}

/* What the newest frames had beyond the usual. That explains one hitch, and is then forgotten. */
static float take_excess(float gpu_ms[FG_HITCH_NEIGHBOURS], uint64_t newest)
{
    float known[FG_HITCH_NEIGHBOURS];
    uint32_t count = 0;
    float most = 0;

    for (size_t i = 0; i < FG_HITCH_NEIGHBOURS; i++)
        if (gpu_ms[i] >= 0)
            known[count++] = gpu_ms[i];
    const float usual = fg_frame_median_ms(known, count);
    for (uint64_t age = 0; age < FRAMES_IN_FLIGHT; age++) {
        float *ms = &gpu_ms[(newest - age) % FG_HITCH_NEIGHBOURS];
        most = FG_MAX(most, *ms - usual);
        *ms = -1;
    }
    return most;
}

FG_COLD static struct fg_blame judge(struct fg_hitches *hitches, struct fg_neighbours *neighbours,
                                     const struct fg_frame *frame, float usual_ms)
{
    struct fg_hitch *hitch = &hitches->list[hitches->count++ % FG_FEED_HITCH_LIMIT];
    struct fg_findings findings = {};
    struct fg_symptoms *symptoms = &findings.symptoms;

    fg_lookout_take(hitches->lookout, frame->stream, (uint32_t)frame->number, &findings);
    *hitch = (struct fg_hitch){.frame = frame->number,
                               .time_ns = frame->time_ns,
                               .stream = frame->stream,
                               .frame_ms = (float)frame->frame_ns * 1e-6F,
                               .usual_ms = usual_ms};
    symptoms->gpu_least_ms = take_excess(neighbours->gpu_least_ms, frame->number);
    symptoms->gpu_most_ms = take_excess(neighbours->gpu_most_ms, frame->number);
    symptoms->gpu_throttle = hitches->gpu_throttle;
    fg_blame_judge(symptoms, hitch);
    neighbours->hitch_count++;
    const int64_t end_ns = hitches->link->streams.first_ns + frame->time_ns;
    fg_profile_keep(hitches->profile, hitch, end_ns - frame->frame_ns, end_ns, findings.alarm.presenter);
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        if (hitches->link->streams.places[place].surface)
            fg_pulse_mark(&hitches->link->streams.places[place].pulse, frame->stream, (uint32_t)frame->number,
                          hitch->blame.cause);
    return hitch->blame;
}

static void add(void *context, const struct fg_frame *frame)
{
    struct fg_hitches *hitches = context;
    const size_t at = frame->number % FG_HITCH_NEIGHBOURS;
    const float frame_ms = (float)frame->frame_ns * 1e-6F;
    struct fg_frame judged;

    if (!hitches->latest || hitches->latest->stream != frame->stream)
        hitches->latest = find_neighbours(hitches, frame->stream);
    if (!hitches->latest)
        hitches->latest = add_neighbours(hitches, frame->stream);
    struct fg_neighbours *neighbours = hitches->latest;
    if (neighbours) {
        const float usual_ms = fg_limited_usual_ms(frame_ms, neighbours->frame_ms, (float)frame->period_ns * 1e-6F);
        neighbours->latest_ns = frame->time_ns;
        neighbours->frame_ms[at] = frame_ms;
        neighbours->gpu_most_ms[at] = (float)FG_MAX(frame->gpu_ns, frame->gpu_span_ns) * 1e-6F;
        neighbours->gpu_least_ms[at] = neighbours->gpu_most_ms[at] < 0 ? -1 : (float)frame->gpu_least_ns * 1e-6F;
        if (usual_ms >= 0) {
            judged = *frame;
            judged.blame = judge(hitches, neighbours, frame, usual_ms);
            frame = &judged;
        }
    }
    hitches->next.add(hitches->next.context, frame);
}

static void lose(void *context, uint64_t frames)
{
    const struct fg_hitches *hitches = context;
    hitches->next.lose(hitches->next.context, frames);
}

void fg_hitches_init(struct fg_hitches *hitches, struct fg_link *link, struct fg_frame_sink next, bool profiles)
{
    hitches->link = link;
    hitches->sink = (struct fg_frame_sink){add, lose, hitches};
    hitches->next = next;
    hitches->lookout = link->exiting ? nullptr : fg_lookout_create(link);
    hitches->profile = profiles ? fg_profile_create(link->notify) : nullptr;
}

void fg_hitches_finish(struct fg_hitches *hitches)
{
    fg_profile_destroy(hitches->profile);
    fg_lookout_destroy(hitches->lookout);
    for (size_t i = 0; i < FG_STREAM_LIMIT; i++)
        free(hitches->streams[i]);
}

int64_t fg_hitches_due_ns(struct fg_hitches *hitches, int64_t now_ns)
{
    const int64_t age_ns = now_ns - fg_lookout_untaken_ns(hitches->lookout);

    return age_ns < LATEST_NS ? now_ns + FG_MAX(SOONEST_NS, age_ns / 2) : FG_NEVER;
}

/* nullptr past the oldest that is kept. */
static const struct fg_hitch *hitch_at(const struct fg_hitches *hitches, uint64_t age)
{
    if (age >= FG_MIN(hitches->count, FG_FEED_HITCH_LIMIT))
        return nullptr;
    return &hitches->list[(hitches->count - 1 - age) % FG_FEED_HITCH_LIMIT];
}

const struct fg_hitch *fg_hitches_latest(const struct fg_hitches *hitches, uint32_t stream)
{
    const struct fg_hitch *hitch;

    for (uint64_t age = 0; (hitch = hitch_at(hitches, age)) && hitch->stream != stream; age++)
        continue;
    return hitch;
}

uint64_t fg_hitches_count(const struct fg_hitches *hitches, uint32_t stream)
{
    const struct fg_neighbours *neighbours = find_neighbours(hitches, stream);
    return neighbours ? neighbours->hitch_count : 0;
}

void fg_hitches_reset(struct fg_hitches *hitches)
{
    hitches->count = 0;
    for (size_t i = 0; i < FG_STREAM_LIMIT && hitches->streams[i]; i++)
        hitches->streams[i]->hitch_count = 0;
}

void fg_hitches_report(const struct fg_hitches *hitches, uint32_t stream, uint64_t newest, struct fg_game *game)
{
    const struct fg_hitch *hitch;

    memset(game->bar_cause, 0, sizeof game->bar_cause);
    game->hitch_count = 0;
    for (uint64_t age = 0; (hitch = hitch_at(hitches, age)); age++) {
        if (hitch->stream != stream)
            continue;
        game->hitches[game->hitch_count++] = *hitch;
        const uint64_t back = (newest - hitch->frame) / game->frames_per_bar;
        const size_t bar = (size_t)(game->bar_count - 1 - back);
        if (back < game->bar_count && hitch->frame_ms >= game->bar_ms[bar] * 0.999F)
            game->bar_cause[bar] = (uint8_t)hitch->blame.cause;
    }
}
