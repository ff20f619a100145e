/* Numbers as short text. NaN, which stands for a missing value, gives a dash. No state. */
#pragma once

#include "collector/metrics.h"

/* Returned by value, so that `fg_size_text(bytes).text` can be an argument. */
struct fg_figure {
    char text[FG_VALUE_TEXT_SIZE];
};

/* NaN if it is missing. */
double fg_number_of(const struct fg_value *value);

/* The same for a number that is negative if it is missing. */
double fg_known(double number);

/* With up to 3 decimals, as printf would, and many times faster. */
struct fg_figure fg_number_text(double number, int decimals);

/* In powers of 1024, in 5 cells at most: "512", "3.4K", "812M", "15.6G". */
struct fg_figure fg_size_text(double bytes);

/* In powers of 1000, in 5 cells at most: "812", "12.3k", "1.20M". */
struct fg_figure fg_count_text(double count);

/* "0:07", "12:07", "3h12m", "41d03h". */
struct fg_figure fg_duration_text(double seconds);

/* A number with one of the table's units. Sizes and long counts are scaled: "12.5%", "3.20 GiB", "61°C". */
struct fg_figure fg_quantity_text(double number, const char *unit, int decimals);

/* The same for a metric of the table. */
struct fg_figure fg_metric_text(double number, enum fg_metric_id id);
