/*
 * Samples the game's threads, and writes the samples that fall in hitches to a file beside the log. A worker does all
 * of it, with descriptors of its own. One thread owns a profile. Every function accepts nullptr for one.
 */
#pragma once

#include "collector/frames/hitch.h"
#include "collector/util.h"

#include <sys/types.h>

struct fg_profile;

/* Receives one line for the user, on the owner's thread or the worker's. */
typedef void fg_profile_notify(const char *format, ...) FG_PRINTF(1, 2);

/* For before a game starts: nullptr if it could be profiled beside this log, or else why not and what would fix it. */
const char *fg_profile_check(const char *log_path);

/* Starts sampling. Where that is denied it notifies once, and the file says why. nullptr, and a notice, on failure. */
struct fg_profile *fg_profile_create(fg_profile_notify *notify);

/* Names the log that has been claimed; records wait in memory until then. Only the first call counts. Any thread. */
void fg_profile_place(struct fg_profile *profile, const char *log_path);

/* Keeps the samples of a hitch that has ended. `presenter` is the presenting thread's id, or 0. Never blocks. */
void fg_profile_keep(struct fg_profile *profile, const struct fg_hitch *hitch, int64_t from_ns, int64_t to_ns,
                     pid_t presenter);

/* Waits until sampling has begun and what was kept is written. False if the deadline came first. */
bool fg_profile_sync(struct fg_profile *profile, int64_t deadline_ns);

/* Writes what is left, however long that takes. */
void fg_profile_destroy(struct fg_profile *profile);
