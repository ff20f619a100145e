/* The settings in force: the file's latest good ones, under what keys and commands have changed. One thread. */
#pragma once

#include "collector/settings/table.h"

/* Zeroed storage needs fg_in_force_follow first. */
struct fg_in_force {
    const struct fg_settings *now; /* lasts until the next call */
    const struct fg_settings *base;
    struct fg_settings *copy;        /* nullptr until something is changed */
    char *changes[FG_SETTING_LIMIT]; /* values, by the rows of the table; nullptr for the base's */
};

/*
 * Takes a new base, which is borrowed; the one before must still be there. A change is kept unless the two differ in
 * that very key.
 */
void fg_in_force_follow(struct fg_in_force *in_force, const struct fg_settings *base);

/* Changes one value; that of `row` takes the place of all rows. On failure it changes nothing and says why. */
bool fg_in_force_change(struct fg_in_force *in_force, const struct fg_setting *setting, const char *value,
                        char error[FG_SETTING_ERROR_SIZE]);

void fg_in_force_finish(struct fg_in_force *in_force);
