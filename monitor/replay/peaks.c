#include "monitor/replay/peaks.h"

#include <math.h>
#include <stdlib.h>

/* A graph of ten million values then reads about as many blocks as single values. */
enum { BLOCK = 128 };

static void merge(struct fg_extremes *all, struct fg_extremes part)
{
    if (isnan(part.most))
        return;
    if (!(part.least >= all->least))
        all->least = part.least;
    if (!(part.most <= all->most)) {
        all->most = part.most;
        all->most_at = part.most_at;
    }
}

static struct fg_extremes one_at(const struct fg_peaks *peaks, size_t place)
{
    const void *at = (const char *)peaks->values + place * peaks->stride;
    const float value = peaks->are_doubles ? (float)*(const double *)at : *(const float *)at;

    return (struct fg_extremes){value, value, place};
}

struct fg_extremes fg_peaks_of(const struct fg_peaks *peaks, size_t first, size_t end)
{
    struct fg_extremes all = {NAN, NAN, first};

    for (size_t place = first; place < end;) {
        const bool is_block = peaks->blocks && place % BLOCK == 0 && end - place >= BLOCK;
        merge(&all, is_block ? peaks->blocks[place / BLOCK] : one_at(peaks, place));
        place += is_block ? BLOCK : 1;
    }
    return all;
}

bool fg_peaks_index(struct fg_peaks *peaks)
{
    struct fg_extremes *blocks = calloc(peaks->count / BLOCK + 1, sizeof *blocks);

    for (size_t i = 0; i < peaks->count / BLOCK && blocks; i++)
        blocks[i] = fg_peaks_of(peaks, i * BLOCK, (i + 1) * BLOCK);
    peaks->blocks = blocks;
    return blocks;
}

void fg_peaks_finish(struct fg_peaks *peaks)
{
    free(peaks->blocks);
    peaks->blocks = nullptr;
}
