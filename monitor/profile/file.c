#include "monitor/profile/file.h"

#include "collector/frames/hitch.h"
#include "collector/profile/array.h"
#include "collector/util.h"

#include <math.h>

enum verdict { TAKEN, DAMAGED, NO_MEMORY };

static bool is_span(int64_t from_ns, int64_t to_ns)
{
    return from_ns >= 0 && from_ns <= to_ns;
}

static enum verdict take_mapping(struct fg_profile_file *file, const struct fg_profile_mapping *mapping, size_t size)
{
    if (size <= sizeof *mapping || ((const char *)mapping)[size - 1] || mapping->start >= mapping->end ||
        mapping->kind >= FG_MAPPING_KIND_COUNT || mapping->build_id_size > FG_BUILD_ID_LIMIT)
        return DAMAGED;
    struct fg_kept_mapping *kept = FG_APPEND(file->mappings, file->mapping_count);
    if (!kept)
        return NO_MEMORY;
    *kept = (struct fg_kept_mapping){mapping, (const char *)(mapping + 1), 0};
    return TAKEN;
}

static enum verdict take_hitch(struct fg_profile_file *file, const struct fg_profile_hitch *hitch, size_t size)
{
    if (size != sizeof *hitch || hitch->cause >= FG_CAUSE_COUNT || !isfinite(hitch->frame_ms) ||
        !isfinite(hitch->usual_ms) || !is_span(hitch->from_ns, hitch->known_from_ns) ||
        !is_span(hitch->known_from_ns, hitch->to_ns) || !memchr(hitch->culprit, 0, sizeof hitch->culprit))
        return DAMAGED;
    struct fg_kept_hitch *kept = FG_APPEND(file->hitches, file->hitch_count);
    if (!kept)
        return NO_MEMORY;
    *kept = (struct fg_kept_hitch){hitch, file->sample_count, 0};
    return TAKEN;
}

static enum verdict take_sample(struct fg_profile_file *file, const struct fg_profile_sample *sample, size_t size,
                                bool of_hitch)
{
    if (size < sizeof *sample || size != fg_profile_sample_size(sample) || (of_hitch && !file->hitch_count) ||
        !memchr(sample->thread_name, 0, sizeof sample->thread_name))
        return DAMAGED;
    struct fg_kept_sample *kept =
        of_hitch ? FG_APPEND(file->samples, file->sample_count) : FG_APPEND(file->baselines, file->baseline_count);
    if (!kept)
        return NO_MEMORY;
    kept->sample = sample;
    if (of_hitch)
        file->hitches[file->hitch_count - 1].count++;
    return TAKEN;
}

static enum verdict take_record(struct fg_profile_file *file, unsigned type, const void *body, size_t size)
{
    const struct fg_profile_tally *tally = body;

    switch (type) {
    case FG_RECORD_TALLY:
        if (size != sizeof *tally || !is_span(tally->from_ns, tally->to_ns))
            return DAMAGED;
        file->tally = *tally;
        return TAKEN;
    case FG_RECORD_MAPPING:
        return take_mapping(file, body, size);
    case FG_RECORD_VDSO:
        file->vdso = body;
        file->vdso_size = size;
        return TAKEN;
    case FG_RECORD_HITCH:
        return take_hitch(file, body, size);
    case FG_RECORD_SAMPLE:
    case FG_RECORD_BASELINE:
        return take_sample(file, body, size, type == FG_RECORD_SAMPLE);
    default:
        return TAKEN;
    }
}

static int by_start(const void *left, const void *right)
{
    const struct fg_kept_mapping *a = left;
    const struct fg_kept_mapping *b = right;

    return FG_ORDER(a->mapping->start, b->mapping->start);
}

const char *fg_profile_file_parse(struct fg_profile_file *file, const void *bytes, size_t size)
{
    *file = (struct fg_profile_file){};
    if (memcmp(bytes, FG_PROFILE_MAGIC, FG_MIN(size, sizeof file->header.magic)) != 0)
        return "it is not a profile of Frameglass's";
    if (size < sizeof file->header)
        return "it is cut off before its first record";
    memcpy(&file->header, bytes, sizeof file->header);
    if (file->header.version != FG_PROFILE_VERSION)
        return file->header.version > FG_PROFILE_VERSION ? "it is from a newer Frameglass" : "its header is damaged";

    for (file->unread = size - sizeof file->header; file->unread >= sizeof(struct fg_record_head);) {
        const struct fg_record_head *head = (const void *)((const char *)bytes + size - file->unread);
        const size_t body_size = (size_t)head->words * 8;
        if (body_size > file->unread - sizeof *head || fg_record_check(*head, head + 1) != head->check)
            break;
        const enum verdict verdict = take_record(file, head->type, head + 1, body_size);
        if (verdict == NO_MEMORY)
            return "out of memory";
        if (verdict == DAMAGED)
            break;
        file->unread -= sizeof *head + body_size;
    }
    if (!file->mappings)
        return nullptr;
    qsort(file->mappings, file->mapping_count, sizeof *file->mappings, by_start);
    for (size_t i = 0; i < file->mapping_count; i++)
        file->mappings[i].reach = FG_MAX(file->mappings[i].mapping->end, i ? file->mappings[i - 1].reach : 0);
    return nullptr;
}

void fg_profile_file_finish(struct fg_profile_file *file)
{
    free(file->hitches);
    free(file->samples);
    free(file->baselines);
    free(file->mappings);
    *file = (struct fg_profile_file){};
}

static uint64_t mapping_start(const void *items, size_t at)
{
    return ((const struct fg_kept_mapping *)items)[at].mapping->start;
}

static bool is_later(const struct fg_profile_mapping *a, const struct fg_profile_mapping *b)
{
    return a->time_ns == b->time_ns ? a > b : a->time_ns > b->time_ns;
}

const struct fg_kept_mapping *fg_profile_file_find(const struct fg_profile_file *file, uint64_t address,
                                                   int64_t time_ns)
{
    const struct fg_kept_mapping *found = nullptr;
    size_t low = fg_count_up_to(address, file->mappings, file->mapping_count, mapping_start);

    while (low-- && file->mappings[low].reach > address) {
        const struct fg_profile_mapping *mapping = file->mappings[low].mapping;
        if (address < mapping->end && mapping->time_ns <= time_ns && (!found || is_later(mapping, found->mapping)))
            found = &file->mappings[low];
    }
    return found && found->mapping->kind != FG_MAPPING_UNKNOWN ? found : nullptr;
}
