/* Reads plain numbers quickly, since that is most of the work on a long log. No state; any thread. */
#pragma once

#include "monitor/logs/cells.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* For 18 characters at most. False unless they are digits, with one decimal mark at most that is not the first. */
static inline bool fg_csv_scan_digits(struct fg_csv_text text, char mark, int64_t *digits, size_t *decimals)
{
    const char *point = nullptr;

    *digits = 0;
    for (const char *at = text.start; at < text.end; at++) {
        if (*at >= '0' && *at <= '9')
            *digits = *digits * 10 + (*at - '0');
        else if (*at == mark && !point && at > text.start)
            point = at;
        else
            return false;
    }
    *decimals = point ? (size_t)(text.end - point - 1) : 0;
    return true;
}

#ifdef __SSE2__
/* All ones in the last `count` of 16 bytes. */
static inline __m128i fg_csv_last_bytes(size_t count)
{
    static const uint64_t halves[] = {0, 0, UINT64_MAX, UINT64_MAX};

    return _mm_loadu_si128((const void *)((const char *)halves + count));
}

/* The same for 16 at most, all at once. It loads the bytes that end with the cell, and masks those before it. */
[[gnu::always_inline]] static inline bool fg_csv_scan_short(struct fg_csv_text text, char mark, int64_t *digits,
                                                            size_t *decimals)
{
    const size_t length = fg_csv_length(text);
    const __m128i bytes = _mm_loadu_si128((const void *)(text.end - 16));
    __m128i values = _mm_and_si128(_mm_sub_epi8(bytes, _mm_set1_epi8('0')), fg_csv_last_bytes(length));
    const unsigned others = (unsigned)_mm_movemask_epi8(_mm_adds_epu8(values, _mm_set1_epi8(0x80 - 10)));

    *decimals = 0;
    if (others) {
        const size_t after = *decimals = 15 - (size_t)__builtin_ctz(others);
        if (others & (others - 1) || *(text.end - after - 1) != mark || after + 1 == length)
            return false;
        /* The whole part moves up by one, over the mark. */
        const __m128i fraction = fg_csv_last_bytes(after);
        values = _mm_or_si128(_mm_and_si128(fraction, values), _mm_andnot_si128(fraction, _mm_slli_si128(values, 1)));
    }
    const __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(values, _mm_set1_epi16(10 << 8 | 1)), 8);
    const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    const __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    *digits = INT64_C(100000000) * _mm_cvtsi128_si32(eights) + _mm_cvtsi128_si32(_mm_srli_si128(eights, 4));
    return true;
}
#else
#define fg_csv_scan_short fg_csv_scan_digits
#endif

/* fg_csv_number for a cell, which has slack around it. False also for any spelling but the plainest. */
[[gnu::always_inline]] static inline bool fg_csv_plain_number(struct fg_csv_text cell, char mark, double *number)
{
    static const double powers[] = {1,   1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                    1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
    const size_t length = fg_csv_length(cell);
    int64_t digits;
    size_t decimals;

    if (length - 1 < 16 ? fg_csv_scan_short(cell, mark, &digits, &decimals)
                        : length - 1 < FG_COUNT(powers) && fg_csv_scan_digits(cell, mark, &digits, &decimals)) {
        *number = (double)digits / powers[decimals];
        return true;
    }
    *number = (double)NAN;
    return !length;
}
