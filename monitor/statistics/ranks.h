/* Exact order statistics of many numbers, with no copy of them and in linear time. No state; any thread. */
#pragma once

#include <stddef.h>

static constexpr int FG_RANKS = 4;

/*
 * Finds the values that would stand at `ranks`, from 0, if the `count` values were sorted. They must be neither
 * negative nor NaN, and fewer than 2 to the power of 32.
 */
void fg_select_ranks(const float *values, size_t count, const size_t ranks[FG_RANKS], float found[FG_RANKS]);
