/*
 * Arrays of numbers as text in a page, about two characters for a frame. tracks.js unpacks them. One thread at a time.
 *
 * A block is a <script> of plain text with the id "blockN". It holds whole numbers, five bits to a character from '?'
 * on, the lowest first, with 32 added if more follow; so it has no '<'. 0 is a missing value, 1 and a count repeats the
 * last value, and any other is 2 more than the zigzag of the step from the last value that was not missing.
 */
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* Zeroed but for `out`, it has written no block. */
struct fg_html_packer {
    FILE *out;
    int blocks;

    /* Of the open block. */
    double scale;
    size_t count;
    uint64_t repeats;
    int64_t last;
    bool was_missing;
};

/* Values are kept in steps of 1 / `scale`, up to 2^50 of them. */
void fg_html_pack_begin(struct fg_html_packer *packer, double scale);

/* One that is not finite is missing. */
void fg_html_pack(struct fg_html_packer *packer, double value);

/* Returns how the page finds the block: [N, count, scale]. nullptr if memory ran out. */
json_t *fg_html_pack_end(struct fg_html_packer *packer);

/* The last value as the page will read it. */
static inline double fg_html_pack_last(const struct fg_html_packer *packer)
{
    return (double)packer->last / packer->scale;
}
