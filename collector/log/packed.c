/*
 * A record starts with a mask. That of a frame has a bit for each field that is not what was expected, and the
 * differences follow, and then a hitch's blame as it is. SAMPLE's is followed by the readings that changed, each as its
 * distance from the one before and its difference, and then by 0. MARKER's is followed by the next frame's marker with
 * its terminator. Every number is a varint.
 */
#include "collector/log/packed.h"

#include "collector/log/rows.h"

#include <string.h>

/* Those that change most come first, so that most masks take one byte. */
enum {
    TIME,
    PRESENT,
    GPU_SPAN,
    GPU,
    FRAME,
    LIMITER,
    CPU,
    NUMBER,
    STREAM,
    BOUND,
    CAUSE,
    WORK,
    SAMPLE = 1 << FG_PACKED_FIELDS
};

enum { MARKER = SAMPLE + 1, MARKER_MASK_SIZE = 4 };

enum { VARINT_SIZE = 10, LONGEST_FRAME = 3 + FG_PACKED_FIELDS * VARINT_SIZE + sizeof(struct fg_blame) };

static_assert(sizeof(struct fg_block) == FG_BLOCK_SIZE && WORK + FG_WORK_COUNT == FG_PACKED_FIELDS, "no padding");
static_assert(4 + FG_READING_COUNT * (1 + VARINT_SIZE) + LONGEST_FRAME <= sizeof((struct fg_block *)0)->bytes,
              "an empty block takes any frame with any sample");

/* Sums wrap, so that any value comes back as it was. */
static int64_t plus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static int64_t minus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static uint8_t *put_varint(uint8_t *out, uint64_t number)
{
    for (; number > 0x7f; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static uint8_t *put_signed(uint8_t *out, int64_t number)
{
    return put_varint(out, (uint64_t)number << 1 ^ (uint64_t)(number >> 63));
}

/* FRAME and CPU need the frame's own TIME, FRAME and LIMITER, which come before them. */
static inline int64_t expected(int field, const int64_t *old, const int64_t *new)
{
    switch (field) {
    case TIME:
        return plus(old[TIME], old[FRAME]);
    case FRAME:
        return minus(new[TIME], old[TIME]);
    case CPU:
        return minus(minus(new[FRAME], old[PRESENT]), new[LIMITER] < 0 ? 0 : new[LIMITER]);
    case NUMBER:
        return plus(old[NUMBER], 1);
    case CAUSE:
        return FG_NO_HITCH;
    default:
        return old[field];
    }
}

static int64_t to_us(int64_t ns)
{
    return ns < 0 ? -1 : (int64_t)(((uint64_t)ns + 500) / 1000);
}

/* Instants are rounded and not lengths, so that frames still add up to the time that passed. */
static int64_t us_until(int64_t end_ns, int64_t length_ns)
{
    return length_ns < 0 || length_ns > end_ns ? to_us(length_ns) : to_us(end_ns) - to_us(end_ns - length_ns);
}

static void flatten(const struct fg_frame *frame, bool is_coarse, int64_t *fields)
{
    const int64_t ns = frame->time_ns;

    fields[TIME] = is_coarse ? to_us(ns) : ns;
    fields[PRESENT] = is_coarse ? us_until(ns + frame->present_ns, frame->present_ns) : frame->present_ns;
    fields[GPU_SPAN] = is_coarse ? to_us(frame->gpu_span_ns) : frame->gpu_span_ns;
    fields[GPU] = is_coarse ? to_us(frame->gpu_ns) : frame->gpu_ns;
    fields[FRAME] = is_coarse ? us_until(ns, frame->frame_ns) : frame->frame_ns;
    fields[LIMITER] =
        is_coarse ? us_until(ns - (frame->cpu_ns < 0 ? 0 : frame->cpu_ns), frame->limiter_ns) : frame->limiter_ns;
    fields[CPU] = is_coarse ? us_until(ns, frame->cpu_ns) : frame->cpu_ns;
    fields[NUMBER] = (int64_t)frame->number;
    fields[STREAM] = frame->stream;
    fields[BOUND] = frame->bound;
    fields[CAUSE] = frame->blame.cause;
#pragma GCC unroll 16
    for (unsigned i = 0; i < FG_WORK_COUNT; i++)
        fields[WORK + i] =
            frame->work[i] > 0 ? fg_to_units(frame->work[i], fg_work_decimals(i)) : -(frame->work[i] < 0);
}

void fg_block_begin(struct fg_block *block, struct fg_packer *packer, uint64_t first_frame, bool is_coarse)
{
    memset(block, 0, offsetof(struct fg_block, bytes));
    block->first_frame = first_frame;
    block->is_coarse = is_coarse;
    memset(packer->fields, 0, sizeof packer->fields);
    fg_readings_clear(&packer->readings);
}

/* A reading that was missing is told as it is, and one that goes missing as a change of 0. */
static int64_t base_of(int64_t units)
{
    return units == FG_NO_READING ? 0 : units;
}

/* nullptr if it does not end before `end`. */
static uint8_t *put_sample(uint8_t *out, const uint8_t *end, struct fg_readings *old, const struct fg_readings *new)
{
    out = put_varint(out, SAMPLE);
    for (unsigned i = 0, after = 0; i < FG_READING_COUNT; i++) {
        if (old->units[i] == new->units[i])
            continue;
        if (out >= end)
            return nullptr;
        out = put_varint(out, i + 1 - after);
        out = put_signed(out, new->units[i] == FG_NO_READING ? 0 : minus(new->units[i], base_of(old->units[i])));
        old->units[i] = new->units[i];
        after = i + 1;
    }
    *out++ = 0;
    return out;
}

bool fg_block_add(struct fg_block *block, struct fg_packer *packer, const struct fg_frame *frame,
                  const struct fg_readings *readings)
{
    const uint8_t *end = block->bytes + sizeof block->bytes - LONGEST_FRAME;
    uint8_t *at = block->bytes + block->length;
    int64_t fields[FG_PACKED_FIELDS];
    int64_t changes[FG_PACKED_FIELDS];
    uint32_t mask = 0;

    if (frame->marker)
        end -= MARKER_MASK_SIZE + strlen(frame->marker) + 1;
    if (readings && at <= end)
        at = put_sample(at, end, &packer->readings, readings);
    if (!at || at > end) {
        if (block->frame_count)
            return false;
        fg_readings_clear(&packer->readings); /* the longest markers and the longest sample do not both fit */
        at = block->bytes;
    }
    if (frame->marker)
        at = mempcpy(put_varint(at, MARKER), frame->marker, strlen(frame->marker) + 1);
    flatten(frame, block->is_coarse, fields);
#pragma GCC unroll 32
    for (int field = 0; field < FG_PACKED_FIELDS; field++) {
        changes[field] = minus(fields[field], expected(field, packer->fields, fields));
        mask |= changes[field] ? 1U << field : 0;
    }
    at = put_varint(at, mask);
    for (; mask; mask &= mask - 1)
        at = put_signed(at, changes[__builtin_ctz(mask)]);
    if (frame->blame.cause)
        at = mempcpy(at, &frame->blame, sizeof frame->blame);
    memcpy(packer->fields, fields, sizeof fields);
    block->length = (uint16_t)(at - block->bytes);
    if (!block->frame_count++)
        block->first_ns = frame->time_ns;
    block->last_ns = frame->time_ns;
    return true;
}

struct cursor {
    const uint8_t *at, *end;
    bool is_broken;
};

static uint64_t get_varint(struct cursor *cursor)
{
    uint64_t number = 0;

    for (int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        number |= (uint64_t)(*cursor->at & 0x7f) << shift;
        if (*cursor->at++ < 0x80)
            return number;
    }
    cursor->is_broken = true;
    return 0;
}

static int64_t get_signed(struct cursor *cursor)
{
    const uint64_t number = get_varint(cursor);

    return (int64_t)(number >> 1 ^ -(number & 1));
}

static bool get_sample(struct cursor *cursor, struct fg_readings *readings)
{
    for (uint64_t after = 0, distance; (distance = get_varint(cursor)); after += distance) {
        if (distance > FG_READING_COUNT - after)
            return false;
        int64_t *units = &readings->units[after + distance - 1];
        const int64_t change = get_signed(cursor);
        *units = change || *units == FG_NO_READING ? plus(base_of(*units), change) : FG_NO_READING;
    }
    return !cursor->is_broken;
}

static int64_t to_ns(int64_t time, int64_t unit_ns)
{
    return time < 0 || time > INT64_MAX / 1000 ? -1 : time * unit_ns;
}

static bool get_frame(struct cursor *cursor, uint64_t mask, int64_t unit_ns, int64_t *old, struct fg_frame *frame)
{
    int64_t fields[FG_PACKED_FIELDS] = {};

    for (int field = 0; field < FG_PACKED_FIELDS; field++)
        fields[field] = plus(expected(field, old, fields), mask >> field & 1 ? get_signed(cursor) : 0);
    memcpy(old, fields, sizeof fields);
    if ((uint64_t)fields[BOUND] >= FG_BOUND_COUNT ||
        (fields[CAUSE] && (size_t)(cursor->end - cursor->at) < sizeof frame->blame))
        return false;
    *frame = (struct fg_frame){
        .number = (uint64_t)fields[NUMBER],
        .stream = (uint32_t)fields[STREAM],
        .bound = (enum fg_bound)fields[BOUND],
        .time_ns = to_ns(fields[TIME], unit_ns),
        .frame_ns = to_ns(fields[FRAME], unit_ns),
        .cpu_ns = to_ns(fields[CPU], unit_ns),
        .present_ns = to_ns(fields[PRESENT], unit_ns),
        .limiter_ns = to_ns(fields[LIMITER], unit_ns),
        .gpu_ns = to_ns(fields[GPU], unit_ns),
        .gpu_span_ns = to_ns(fields[GPU_SPAN], unit_ns),
    };
    for (unsigned i = 0; i < FG_WORK_COUNT; i++)
        frame->work[i] = fields[WORK + i] < 0 ? -1 : fg_from_units(fields[WORK + i], fg_work_decimals(i));
    if (fields[CAUSE]) {
        memcpy(&frame->blame, cursor->at, sizeof frame->blame);
        cursor->at += sizeof frame->blame;
    }
    return !cursor->is_broken && frame->time_ns >= 0 && frame->blame.cause < FG_CAUSE_COUNT;
}

/* nullptr if it is malformed. */
static const char *get_marker(struct cursor *cursor)
{
    const char *marker = (const char *)cursor->at;
    const uint8_t *end = memchr(marker, 0, FG_MIN((size_t)(cursor->end - cursor->at), FG_MARKERS_SIZE));

    cursor->at = end ? end + 1 : cursor->end;
    return end ? marker : nullptr;
}

uint32_t fg_block_unpack(const struct fg_block *block, const struct fg_block_visitor *visitor)
{
    struct cursor cursor = {block->bytes, block->bytes + FG_MIN(block->length, sizeof block->bytes), false};
    struct fg_packer packer = {};
    struct fg_frame frame;
    const char *marker = nullptr;
    uint32_t count = 0;

    fg_readings_clear(&packer.readings);
    while (cursor.at < cursor.end) {
        const uint64_t mask = get_varint(&cursor);
        if (mask == SAMPLE && get_sample(&cursor, &packer.readings)) {
            visitor->sample(visitor->context, &packer.readings);
        } else if (mask == MARKER) {
            marker = get_marker(&cursor);
        } else if (mask < SAMPLE && get_frame(&cursor, mask, block->is_coarse ? 1000 : 1, packer.fields, &frame)) {
            frame.marker = marker;
            visitor->frame(visitor->context, &frame);
            marker = nullptr;
            count++;
        } else {
            break;
        }
    }
    return count;
}
