#include "collector/frames/scale.h"

#include "collector/util.h"

#include <stdlib.h>

enum { SAMPLE_LIMIT = 31 };

static int ascending(const void *left, const void *right)
{
    const float *a = left;
    const float *b = right;
    return (*a > *b) - (*a < *b);
}

float fg_frame_median_ms(const float *frame_ms, uint32_t count)
{
    const uint32_t taken = FG_MIN(count, SAMPLE_LIMIT);
    float samples[SAMPLE_LIMIT];

    if (!taken)
        return 1000.0F / 60;
    for (uint32_t i = 0; i < taken; i++)
        samples[i] = frame_ms[i * count / taken];
    qsort(samples, taken, sizeof *samples, ascending);
    return samples[taken / 2];
}

struct fg_frame_scale fg_frame_scale_fit(const float *frame_ms, uint32_t count, struct fg_frame_scale last)
{
    static const float tops_ms[] = {0.1F, 0.2F, 0.5F, 1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000};
    const float median = fg_frame_median_ms(frame_ms, count);
    struct fg_frame_scale scale = last;

    if (last.slow_ms < median * 1.6F || last.slow_ms > median * 1.9F)
        scale.slow_ms = median * 1.75F;
    if (last.top_ms >= median * 2 && last.top_ms <= median * 5)
        return scale;
    for (size_t i = 0; i < FG_COUNT(tops_ms); i++) {
        scale.top_ms = tops_ms[i];
        if (scale.top_ms >= median * 2.3F)
            break;
    }
    return scale;
}
