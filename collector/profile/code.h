/* Where our process has code mapped, and when. It never asks the dynamic loader. One thread owns it. */
#pragma once

#include "collector/profile/writer.h"
#include "collector/root.h"

enum { FG_CODE_GRAIN_BITS = 16, FG_CODE_GRAINS = 1 << 18, FG_CODE_KNOWN_LIMIT = 4096 };

/* Zeroed storage is valid. */
struct fg_code {
    bool wants_scan; /* the kernel said too little of a mapping */
    bool has_vdso;
    struct fg_known_mapping {
        struct fg_profile_mapping mapping;
        uint32_t path_hash;
    } known[FG_CODE_KNOWN_LIMIT]; /* what has been written, oldest first */
    size_t known_count;
    uint8_t grains[FG_CODE_GRAINS / 8];
};

/* Writes a mapping that the kernel has told of. */
void fg_code_add(struct fg_code *code, struct fg_profile_writer *writer, struct fg_profile_mapping mapping,
                 const char *path);

/* Writes whatever else is mapped now. Until `sure_ns`, every mapping had been told of. */
void fg_code_scan(struct fg_code *code, const struct fg_scope *scope, struct fg_profile_writer *writer,
                  int64_t sure_ns);

/* Folds the upper bits in, so that numbers and text seldom pass for an address. */
static inline uint32_t fg_code_grain(uint64_t address)
{
    return (uint32_t)((address >> FG_CODE_GRAIN_BITS) * UINT64_C(0x9e3779b97f4a7c15) >> 40) % FG_CODE_GRAINS;
}

/* True for every address that has had code, and for a few others. */
static inline bool fg_code_may_be_at(const struct fg_code *code, uint64_t address)
{
    const uint32_t grain = fg_code_grain(address);
    return code->grains[grain / 8] >> grain % 8 & 1;
}
