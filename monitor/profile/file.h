/* A profile's records, checked. Everything points into the file's bytes. */
#pragma once

#include "collector/profile/format.h"

struct fg_kept_hitch {
    const struct fg_profile_hitch *hitch;
    size_t first, count; /* of `samples` */
};

struct fg_kept_sample {
    const struct fg_profile_sample *sample;
};

struct fg_kept_mapping {
    const struct fg_profile_mapping *mapping;
    const char *path;
    uint64_t reach; /* the highest end of this one and those before it */
};

struct fg_profile_file {
    struct fg_profile_header header;
    struct fg_profile_tally tally;
    size_t unread; /* bytes at the end, from the first record that is cut off or damaged */
    struct fg_kept_hitch *hitches;
    struct fg_kept_sample *samples, *baselines;
    struct fg_kept_mapping *mappings; /* by address */
    size_t hitch_count, sample_count, baseline_count, mapping_count;
    const void *vdso;
    size_t vdso_size;
};

/* `bytes` are aligned to 8, and borrowed. Returns nullptr, or what is wrong with them. Needs finishing either way. */
const char *fg_profile_file_parse(struct fg_profile_file *file, const void *bytes, size_t size);
void fg_profile_file_finish(struct fg_profile_file *file);

/* What was at an address at a time; nullptr if nothing is known. */
const struct fg_kept_mapping *fg_profile_file_find(const struct fg_profile_file *file, uint64_t address,
                                                   int64_t time_ns);
