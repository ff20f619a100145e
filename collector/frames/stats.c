#include "collector/frames/stats.h"

#include "collector/frames/scale.h"

#include <math.h>
#include <string.h>

#define PAUSED_AFTER_NS FG_SECOND

enum { SLOWEST_LIMIT = FG_RECENT_LIMIT / 100 + 1 };

static float recent(const struct fg_frame_stats *stats, uint32_t index)
{
    return stats->recent_ms[(stats->oldest + index) % FG_RECENT_LIMIT];
}

/* A float's exponent is its octave, and its mantissa is compared with those of 2 to the power of N / 8. */
uint32_t fg_histogram_bin(float frame_ms)
{
    enum { MANTISSA_BITS = 23, BIAS = 127 };
    static const uint32_t edges[FG_HISTOGRAM_BINS_PER_OCTAVE] = {0,       759234,  1587185, 2490071,
                                                                 3474676, 4548395, 5719293, 6996167};
    uint32_t bits;
    int step = 0;

    memcpy(&bits, &frame_ms, sizeof bits);
    const uint32_t mantissa = bits & ((1U << MANTISSA_BITS) - 1);
    for (int half = FG_HISTOGRAM_BINS_PER_OCTAVE / 2; half; half /= 2)
        step += mantissa >= edges[step + half] ? half : 0;
    const int bin = (((int)bits >> MANTISSA_BITS) - BIAS) * FG_HISTOGRAM_BINS_PER_OCTAVE + step + FG_HISTOGRAM_MS_BIN;
    return (uint32_t)FG_CLAMP(bin, 0, FG_HISTOGRAM_BINS - 1);
}

static void drop_oldest(struct fg_frame_stats *stats)
{
    stats->histogram[fg_histogram_bin(recent(stats, 0))]--;
    stats->recent_sum_ms -= recent(stats, 0);
    stats->oldest++;
    stats->count--;
}

void fg_frame_stats_reset(struct fg_frame_stats *stats)
{
    memset(stats, 0, offsetof(struct fg_frame_stats, recent_ms));
}

void fg_frame_stats_add(struct fg_frame_stats *stats, int64_t present_ns, int64_t frame_ns)
{
    const float frame_ms = (float)((double)frame_ns / FG_MS);

    stats->last_present_ns = present_ns;
    stats->period_ns += frame_ns;
    stats->period_frames++;
    if (stats->count == FG_RECENT_LIMIT)
        drop_oldest(stats);
    stats->recent_ms[(stats->oldest + stats->count++) % FG_RECENT_LIMIT] = frame_ms;
    stats->recent_sum_ms += frame_ms;
    stats->histogram[fg_histogram_bin(frame_ms)]++;
    while (stats->count > 1 && stats->recent_sum_ms - recent(stats, 0) >= (double)FG_RECENT_NS / FG_MS)
        drop_oldest(stats);
}

/* Replaces the least value of a min-heap. */
static void replace_least(float *heap, uint32_t count, float value)
{
    uint32_t at = 0;

    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

/* 1000 over the mean of the longest `count` of those frames. */
static double low_fps(const float *frame_ms, uint32_t total, uint32_t count)
{
    float slowest[SLOWEST_LIMIT] = {};
    double sum_ms = 0;

    for (uint32_t i = 0; i < total; i++)
        if (frame_ms[i] > slowest[0])
            replace_least(slowest, count, frame_ms[i]);
    for (uint32_t i = 0; i < count; i++)
        sum_ms += slowest[i];
    return 1000.0 * count / sum_ms;
}

static void report_recent(const struct fg_frame_stats *stats, struct fg_value *values)
{
    /* The nearest-rank 99th percentile is the least of the slowest count / 100 + 1 frames. */
    const uint32_t kept = stats->count / 100 + 1;
    float slowest[SLOWEST_LIMIT] = {};
    float max_ms = 0;

    for (uint32_t i = 0; i < stats->count; i++)
        if (recent(stats, i) > slowest[0])
            replace_least(slowest, kept, recent(stats, i));
    for (uint32_t i = 0; i < kept; i++)
        max_ms = FG_MAX(max_ms, slowest[i]);
    fg_value_set(&values[FG_AVG_FPS], 1000.0 * stats->count / stats->recent_sum_ms);
    fg_value_set(&values[FG_LOW_1PCT_FPS], low_fps(slowest, kept, (stats->count + 99) / 100));
    fg_value_set(&values[FG_LOW_0_1PCT_FPS], low_fps(slowest, kept, (stats->count + 999) / 1000));
    fg_value_set(&values[FG_P99_FRAME_MS], slowest[0]);
    fg_value_set(&values[FG_MAX_FRAME_MS], max_ms);
}

void fg_frame_stats_report(struct fg_frame_stats *stats, int64_t now_ns, struct fg_value values[FG_METRIC_COUNT])
{
    if (stats->period_ns > 0) {
        stats->mean_ms = (double)stats->period_ns / FG_MS / stats->period_frames;
        stats->period_ns = 0;
        stats->period_frames = 0;
    }
    if (stats->mean_ms <= 0 || stats->recent_sum_ms <= 0) {
        for (int id = FG_FPS; id <= FG_MAX_FRAME_MS; id++)
            fg_value_miss(&values[id], FG_STALE, "waiting for a second frame");
        return;
    }
    report_recent(stats, values);
    if (now_ns - stats->last_present_ns >
        PAUSED_AFTER_NS + FG_MIN((int64_t)(stats->mean_ms * FG_MS), PAUSED_AFTER_NS)) {
        fg_value_miss(&values[FG_FPS], FG_STALE, "the game is not presenting frames");
        values[FG_FRAME_MS] = values[FG_FPS];
    } else {
        fg_value_set(&values[FG_FPS], 1000 / stats->mean_ms);
        fg_value_set(&values[FG_FRAME_MS], stats->mean_ms);
    }
}

bool fg_frame_stats_are_steady(const struct fg_frame_stats *stats, uint32_t frames)
{
    enum { FEWEST = 8, MOST = 128 };
    float frame_ms[MOST] = {};
    const uint32_t count = fg_frame_stats_newest(stats, 1, frame_ms, FG_CLAMP(frames, FEWEST, MOST));
    const float median = fg_frame_median_ms(frame_ms, count);
    /* Limiters that sleep in whole milliseconds are up to one out. */
    const float tolerance = FG_CLAMP(1.1F, median * 0.1F, median * 0.25F);
    uint32_t near = 0;

    for (uint32_t i = 0; i < count; i++)
        near += fabsf(frame_ms[i] - median) <= tolerance;
    return count >= FEWEST && 4 * near >= 3 * count;
}

uint32_t fg_frame_stats_frames_per_bar(const struct fg_frame_stats *stats, uint32_t bars, int64_t span_ns)
{
    uint32_t frames = 1;

    while (frames * bars < stats->count &&
           frames * bars * stats->recent_sum_ms / stats->count < (double)span_ns / FG_MS)
        frames *= 2;
    return frames;
}

uint32_t fg_frame_stats_newest(const struct fg_frame_stats *stats, uint32_t frames_per_bar, float *bar_ms,
                               uint32_t limit)
{
    const uint32_t count = FG_MIN(stats->count / frames_per_bar, limit);

    for (uint32_t bar = 0, frame = stats->count - count * frames_per_bar; bar < count; bar++) {
        bar_ms[bar] = 0;
        for (uint32_t i = 0; i < frames_per_bar; i++, frame++)
            bar_ms[bar] = FG_MAX(bar_ms[bar], recent(stats, frame));
    }
    return count;
}
