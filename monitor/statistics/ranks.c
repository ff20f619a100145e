/* Such floats are in the order of their bits, so each pass over them counts one more digit of every answer. */
#include "monitor/statistics/ranks.h"

#include <stdint.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, NO_RANK = FG_RANKS };

/* The last of the answers that start so. Those that share a start share their counts. */
static inline int row_of(uint32_t start, const uint32_t starts[FG_RANKS])
{
    int row = NO_RANK;

#pragma GCC unroll 4
    for (int i = 0; i < FG_RANKS; i++)
        row = start == starts[i] ? i : row;
    return row;
}

void fg_select_ranks(const float *values, size_t count, const size_t ranks[FG_RANKS], float found[FG_RANKS])
{
    uint32_t starts[FG_RANKS] = {};
    size_t left[FG_RANKS];

    memcpy(left, ranks, sizeof left);
    for (int shift = 2 * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        uint32_t counts[FG_RANKS + 1][DIGITS] = {};
        uint32_t longer[FG_RANKS];

        for (size_t i = 0; i < count; i++) {
            uint32_t bits;
            memcpy(&bits, &values[i], sizeof bits);
            bits = (bits & INT32_MAX) >> shift; /* -0 is 0 */
            counts[row_of(bits >> DIGIT_BITS, starts)][bits % DIGITS]++;
        }
        for (int i = 0; i < FG_RANKS; i++) {
            const uint32_t *row = counts[row_of(starts[i], starts)];
            uint32_t digit = 0;
            for (; digit < DIGITS - 1 && left[i] >= row[digit]; digit++)
                left[i] -= row[digit];
            longer[i] = starts[i] << DIGIT_BITS | digit;
        }
        memcpy(starts, longer, sizeof starts);
    }
    memcpy(found, starts, sizeof starts);
}
