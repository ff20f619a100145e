#include "monitor/statistics/ranks.h"

#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

static int by_value(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* From a few neighbouring floats, which differ in the last digit alone, to all finite ones. */
static void selects_what_sorting_would(void **state)
{
    enum { MOST = 600, ONE = 0x3f800000, FINITE = 0x7f800000 };

    for (int round = 0; round < 300; round++) {
        const size_t count = 1 + random_below(round % 3 ? MOST : 4);
        const uint32_t span = 1U << round % 31;
        float values[MOST];
        float sorted[MOST];
        float found[FG_RANKS];
        size_t ranks[FG_RANKS];

        for (size_t i = 0; i < count; i++) {
            const uint32_t bits = round % 7 ? ONE - span / 2 + random_below(span) : random_below(FINITE);
            memcpy(&values[i], &bits, sizeof bits);
        }
        for (int i = 0; i < FG_RANKS; i++)
            ranks[i] = random_below((uint32_t)count);
        memcpy(sorted, values, count * sizeof *values);
        qsort(sorted, count, sizeof *sorted, by_value);
        fg_select_ranks(values, count, ranks, found);
        for (int i = 0; i < FG_RANKS; i++)
            assert_memory_equal(&found[i], &sorted[ranks[i]], sizeof(float));
    }
}

static void takes_negative_zero_for_zero(void **state)
{
    float found[FG_RANKS];

    fg_select_ranks((const float[]){2, -0.0F, 1, 0}, 4, (const size_t[]){0, 1, 2, 3}, found);
    assert_memory_equal(found, ((const float[]){0, 0, 1, 2}), sizeof found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selects_what_sorting_would),
        cmocka_unit_test(takes_negative_zero_for_zero),
    };

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
