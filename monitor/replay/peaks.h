/* The least and the most of any stretch of a long array, without reading all of it. One thread at a time. */
#pragma once

#include <stddef.h>

/* NaN for both if the stretch has no value. */
struct fg_extremes {
    float least, most;
    size_t most_at; /* the first such place; the stretch's start if there is none */
};

/* Of floats or doubles, `stride` bytes apart, which it borrows. Those that are NaN are passed over. */
struct fg_peaks {
    const void *values;
    size_t count, stride;
    bool are_doubles;
    struct fg_extremes *blocks; /* set by fg_peaks_index */
};

/* False if out of memory. */
bool fg_peaks_index(struct fg_peaks *peaks);
void fg_peaks_finish(struct fg_peaks *peaks);

/* Of the places from `first` up to, and without, `end`. */
struct fg_extremes fg_peaks_of(const struct fg_peaks *peaks, size_t first, size_t end);
