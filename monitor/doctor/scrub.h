/*
 * Takes out of a file what could tell whose machine it is from: the names of threads, cgroups, mounts, network
 * interfaces and peripherals. No source reads a serial number. One thread at a time.
 */
#pragma once

#include "collector/root.h"

#include <limits.h>

struct fg_scrubber;

struct fg_scrubbed {
    char path[PATH_MAX];
    char *content; /* terminated; the caller frees it */
    size_t size;
};

/* nullptr if out of memory. */
struct fg_scrubber *fg_scrubber_create(const struct fg_scope *scope);
void fg_scrubber_destroy(struct fg_scrubber *scrubber);

/* Takes what a witness is given. False if the file is to be left out. */
bool fg_scrub(struct fg_scrubber *scrubber, const char *path, const char *content, size_t size, bool is_link,
              struct fg_scrubbed *clean);
