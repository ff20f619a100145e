/*
 * The profile beside a log: a header, then records, each a multiple of 8 bytes. Little-endian with fixed widths, so a
 * 32-bit game writes the same. Times are CLOCK_MONOTONIC, in ns.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FG_PROFILE_SUFFIX ".frameglass.profile"
#define FG_PROFILE_MAGIC "frameglass prof\n"

enum {
    FG_PROFILE_VERSION = 1,
    FG_PROFILE_SIZE_LIMIT = 512 << 20,
    FG_CLOCK_PERIOD_NS = 1000000, /* of a thread's running time, between two samples */
    FG_FAULT_PERIOD = 512,        /* page faults between two samples */
    FG_BUILD_ID_LIMIT = 32,
    FG_STACK_LIMIT = 8192, /* bytes of a stack that are looked at */
    FG_STACK_VALUE_BITS = 48,
};

struct fg_profile_header {
    char magic[16];
    uint32_t version;
    uint32_t unused;
    int64_t created_unix_s; /* just after its log */
};

enum fg_record_type {
    FG_RECORD_TALLY = 1,
    FG_RECORD_MAPPING,
    FG_RECORD_VDSO, /* the bytes of the kernel's library, which has no file */
    FG_RECORD_HITCH,
    FG_RECORD_SAMPLE,   /* of the latest hitch */
    FG_RECORD_BASELINE, /* a sample drawn by chance from the whole run, hitches included */
};

struct fg_record_head {
    uint16_t type;
    uint16_t words; /* of 8 bytes, after this head */
    uint32_t check;
};

static inline uint32_t fg_record_check(struct fg_record_head head, const void *body)
{
    uint32_t hash = 2166136261U ^ ((uint32_t)head.type << 16 | head.words); /* FNV-1a */

    for (size_t i = 0; i < (size_t)head.words * 8; i++)
        hash = (hash ^ ((const unsigned char *)body)[i]) * 16777619U;
    return hash;
}

/* Totals so far. The last one counts. */
struct fg_profile_tally {
    int64_t from_ns, to_ns; /* what has been sampled */
    uint64_t lost_records, throttles, lost_hitches, missed_threads;
    uint32_t error; /* the errno that kept sampling from starting, or 0 */
    uint32_t sees_kernel;
};

enum fg_mapping_kind {
    FG_MAPPING_UNKNOWN, /* it changed unseen */
    FG_MAPPING_ANONYMOUS,
    FG_MAPPING_FILE,
    FG_MAPPING_VDSO,
    FG_MAPPING_WINDOWS,
    FG_MAPPING_KIND_COUNT
};

/* Code, from a time on, in place of what was there. Of two with one time the later counts. A terminated path follows.
 */
struct fg_profile_mapping {
    int64_t time_ns;
    uint64_t start, end;
    uint64_t offset; /* of `start` in the file, or in a Windows module's image */
    uint32_t kind;
    uint32_t build_id_size;
    uint8_t build_id[FG_BUILD_ID_LIMIT];
};

struct fg_profile_hitch {
    int64_t from_ns, to_ns;
    int64_t known_from_ns; /* later than `from_ns` if there are no samples of its start */
    int64_t time_ns;       /* as in the log */
    uint64_t frame;
    uint32_t stream, cause;
    uint32_t presenter; /* a thread's id, or 0 */
    float frame_ms, usual_ms;
    uint32_t unused;
    char culprit[24];
};

enum fg_sample_flag {
    FG_SAMPLE_FAULTS = 1, /* of page faults, not of time */
    FG_SAMPLE_IN_KERNEL = 2,
    FG_SAMPLE_HAS_THREAD = 4,
    FG_SAMPLE_HAS_REGISTERS = 8,
    FG_SAMPLE_32_BIT = 16,
};

/*
 * Those words of the stack follow that may point to code or into the stack, which is all that unwinding needs. Each is
 * 8 bytes: its value, and above that its distance from `sp` in bytes, which rises.
 */
struct fg_profile_sample {
    int64_t time_ns;
    uint64_t bx, bp, sp, ip; /* in user mode */
    uint32_t thread;
    uint32_t weight; /* how many samples it stands for */
    uint32_t flags;
    uint32_t word_count;
    char thread_name[16];
};

static inline size_t fg_profile_sample_size(const struct fg_profile_sample *sample)
{
    return sizeof *sample + sample->word_count * sizeof(uint64_t);
}
