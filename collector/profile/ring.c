#include "collector/profile/ring.h"

#include "collector/util.h"

#include <stdatomic.h>
#include <string.h>

/* What is left of a record. */
struct rest {
    const unsigned char *at;
    size_t size;
};

/* It starts a sample, and ends every other record. */
struct origin {
    uint32_t pid, thread;
    int64_t time_ns;
    uint64_t event_id;
};

static bool take(struct rest *rest, void *out, size_t size)
{
    if (size > rest->size)
        return false;
    memcpy(out, rest->at, size);
    rest->at += size;
    rest->size -= size;
    return true;
}

static bool take_text(const struct rest *rest, struct fg_perf_record *record)
{
    record->text = (const char *)rest->at;
    return memchr(rest->at, 0, rest->size);
}

static void set_task(struct fg_perf_record *record, uint32_t pid, uint32_t thread)
{
    record->has_task = (int32_t)pid > 0 && (int32_t)thread > 0;
    record->pid = pid;
    record->thread = thread;
}

static bool parse_sample(struct rest rest, uint16_t misc, struct fg_perf_record *record)
{
    struct fg_profile_sample *sample = &record->sample;
    struct origin origin;
    uint64_t abi;
    uint64_t registers[4] = {};
    uint64_t room;
    uint64_t used = 0;

    if (!take(&rest, &origin, sizeof origin) || !take(&rest, &abi, sizeof abi) ||
        (abi && !take(&rest, registers, sizeof registers)) || !take(&rest, &room, sizeof room) || room > rest.size)
        return false;
    record->stack = rest.at;
    rest = (struct rest){rest.at + room, rest.size - (size_t)room};
    if (room && (!take(&rest, &used, sizeof used) || used > room))
        return false;
    record->stack_size = abi ? (size_t)FG_MIN(used, FG_STACK_LIMIT) : 0;
    record->time_ns = origin.time_ns;
    record->event_id = origin.event_id;
    set_task(record, origin.pid, origin.thread);

    const uint64_t mask = abi == PERF_SAMPLE_REGS_ABI_32 ? UINT32_MAX : UINT64_MAX;
    *sample = (struct fg_profile_sample){.time_ns = origin.time_ns,
                                         .bx = registers[0] & mask,
                                         .bp = registers[1] & mask,
                                         .sp = registers[2] & mask,
                                         .ip = registers[3] & mask,
                                         .thread = origin.thread};
    sample->flags |= (misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER ? 0 : FG_SAMPLE_IN_KERNEL;
    sample->flags |= record->has_task ? FG_SAMPLE_HAS_THREAD : 0;
    sample->flags |= abi ? FG_SAMPLE_HAS_REGISTERS : 0;
    sample->flags |= abi == PERF_SAMPLE_REGS_ABI_32 ? FG_SAMPLE_32_BIT : 0;
    return true;
}

static bool parse_mapping(struct rest rest, uint16_t misc, struct fg_perf_record *record)
{
    struct {
        uint32_t pid, thread;
        uint64_t start, length, offset;
        uint8_t build_id_size, reserved[3], build_id[20]; /* or a device and an inode */
        uint32_t protection, flags;
    } body;

    if (!take(&rest, &body, sizeof body) || !take_text(&rest, record) || body.start + body.length <= body.start)
        return false;
    record->mapping = (struct fg_profile_mapping){
        .time_ns = record->time_ns, .start = body.start, .end = body.start + body.length, .offset = body.offset};
    if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID && body.build_id_size <= sizeof body.build_id) {
        record->mapping.build_id_size = body.build_id_size;
        memcpy(record->mapping.build_id, body.build_id, body.build_id_size);
    }
    return true;
}

static bool parse_other(struct rest rest, uint16_t misc, struct fg_perf_record *record)
{
    struct origin origin;
    uint32_t ids[4];
    uint64_t loss[2];

    if (rest.size < sizeof origin)
        return false;
    rest.size -= sizeof origin;
    memcpy(&origin, rest.at + rest.size, sizeof origin);
    record->time_ns = origin.time_ns;
    switch (record->news) {
    case FG_PERF_MAPPING:
        return parse_mapping(rest, misc, record);
    case FG_PERF_NAME:
        if (!take(&rest, ids, 2 * sizeof *ids))
            return false;
        set_task(record, ids[0], ids[1]);
        return take_text(&rest, record);
    case FG_PERF_BIRTH:
        if (!take(&rest, ids, sizeof ids))
            return false;
        set_task(record, ids[0], ids[2]);
        record->parent = ids[3];
        return true;
    case FG_PERF_LOST:
        if (!take(&rest, loss, sizeof loss))
            return false;
        record->lost = loss[1];
        return true;
    default:
        return true;
    }
}

static bool find_news(uint32_t type, enum fg_perf_news *news)
{
    static const uint32_t types[] = {
        [FG_PERF_SAMPLE] = PERF_RECORD_SAMPLE, [FG_PERF_MAPPING] = PERF_RECORD_MMAP2,
        [FG_PERF_NAME] = PERF_RECORD_COMM,     [FG_PERF_BIRTH] = PERF_RECORD_FORK,
        [FG_PERF_LOST] = PERF_RECORD_LOST,     [FG_PERF_THROTTLE] = PERF_RECORD_THROTTLE,
    };

    for (*news = 0; *news < FG_COUNT(types); ++*news)
        if (types[*news] == type)
            return true;
    return false;
}

static const unsigned char *bytes_at(const struct fg_perf_cursor *cursor, uint64_t at, size_t size)
{
    const struct fg_perf_ring *ring = cursor->ring;
    const size_t offset = (size_t)(at & (ring->size - 1));
    const size_t first = ring->size - offset;

    if (size <= first)
        return ring->data + offset;
    memcpy(cursor->scratch, ring->data + offset, first);
    memcpy(cursor->scratch + first, ring->data, size - first);
    return cursor->scratch;
}

/* The kernel aligns these to 8 bytes, which on i386 their type does not tell the compiler. */
static _Atomic __u64 *shared(__u64 *field)
{
    return (_Atomic __u64 *)field;
}

size_t fg_perf_ring_look(struct fg_perf_ring *ring)
{
    ring->head = atomic_load_explicit(shared(&ring->control->data_head), memory_order_acquire);
    return ring->size - (size_t)FG_MIN(ring->head - ring->control->data_tail, ring->size);
}

struct fg_perf_cursor fg_perf_ring_begin(const struct fg_perf_ring *ring, bool samples, unsigned char *scratch)
{
    return (struct fg_perf_cursor){ring, ring->control->data_tail, samples, scratch, 0};
}

bool fg_perf_ring_next(struct fg_perf_cursor *cursor, struct fg_perf_record *record)
{
    for (uint64_t left; (left = cursor->ring->head - cursor->at);) {
        struct perf_event_header header;
        enum fg_perf_news news;
        const uint64_t body_at = cursor->at + sizeof header;

        memcpy(&header, bytes_at(cursor, cursor->at, sizeof header), sizeof header);
        if (header.size < sizeof header || header.size > left || left > cursor->ring->size) {
            cursor->at = cursor->ring->head; /* nothing tells where the next record starts */
            cursor->damaged += !cursor->samples;
            return false;
        }
        cursor->at += header.size;
        if (!find_news(header.type, &news) || (news == FG_PERF_SAMPLE) != cursor->samples)
            continue;
        const size_t size = header.size - sizeof header;
        const struct rest body = {bytes_at(cursor, body_at, size), size};
        *record = (struct fg_perf_record){.news = news};
        if (cursor->samples ? parse_sample(body, header.misc, record) : parse_other(body, header.misc, record))
            return true;
        cursor->damaged++;
    }
    return false;
}

void fg_perf_ring_release(struct fg_perf_ring *ring)
{
    atomic_store_explicit(shared(&ring->control->data_tail), ring->head, memory_order_release);
}
