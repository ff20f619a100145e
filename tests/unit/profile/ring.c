#include "collector/profile/recent.h"
#include "collector/util.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

enum { RING_SIZE = 4096, WORD_LIMIT = 64 };

static struct perf_event_mmap_page control;
static unsigned char data[RING_SIZE];
static unsigned char room[FG_PERF_RECORD_LIMIT];
static struct fg_perf_ring ring = {&control, data, RING_SIZE, 0};

static void put(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        memcpy(&data[control.data_head++ % RING_SIZE], (const char *)bytes + i, 1);
}

static void put_record(uint32_t type, uint16_t misc, const uint64_t *words, size_t count)
{
    put(&(struct perf_event_header){type, misc, (uint16_t)(8 + 8 * count)}, 8);
    put(words, 8 * count);
}

static uint64_t pair(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

/* Its stack has room for one word more than it uses, and word N holds N + time. */
static void put_sample(uint32_t pid, uint32_t thread, uint64_t time, uint64_t stack_words)
{
    uint64_t words[WORD_LIMIT] = {pair(pid, thread),  time, 77, PERF_SAMPLE_REGS_ABI_64, 1, 2, 3, 4,
                                  8 * stack_words + 8};

    for (uint64_t i = 0; i < stack_words; i++)
        words[9 + i] = i + time;
    words[10 + stack_words] = 8 * stack_words;
    put_record(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, words, 11 + (size_t)stack_words);
}

static struct fg_perf_cursor begin(bool samples)
{
    fg_perf_ring_look(&ring);
    return fg_perf_ring_begin(&ring, samples, room);
}

static void samples_survive_wrapping_and_strange_neighbours(void **state)
{
    static const uint32_t ids[] = {0, UINT32_MAX, 1, 4194304};
    struct fg_perf_record record;

    control.data_head = control.data_tail = UINT64_MAX - 99999; /* the counters wrap too */
    for (uint64_t time = 0; time < 5000; time++) {
        const uint32_t pid = ids[random_below(4)];
        const uint32_t thread = ids[random_below(4)];
        const uint64_t depth = random_below(50);
        put_record(100 + random_below(1000), 0, (uint64_t[4]){}, random_below(5));
        put_record(PERF_RECORD_LOST, 0, (uint64_t[]){77, time, pair(pid, thread), time, 77}, 5);
        put_sample(pid, thread, time, depth);
        put_record(PERF_RECORD_THROTTLE, 0, (uint64_t[6]){}, 6);

        struct fg_perf_cursor cursor = begin(false);
        assert_true(fg_perf_ring_next(&cursor, &record) && record.news == FG_PERF_LOST && record.lost == time);
        assert_true(fg_perf_ring_next(&cursor, &record) && record.news == FG_PERF_THROTTLE);
        assert_false(fg_perf_ring_next(&cursor, &record) || cursor.damaged);
        cursor = begin(true);
        assert_true(fg_perf_ring_next(&cursor, &record));
        assert_int_equal(record.has_task, pid && thread && pid != UINT32_MAX && thread != UINT32_MAX);
        assert_int_equal(record.sample.flags, FG_SAMPLE_HAS_REGISTERS | (record.has_task ? FG_SAMPLE_HAS_THREAD : 0));
        assert_true(record.sample.time_ns == (int64_t)time && record.sample.sp == 3 && record.sample.ip == 4);
        assert_int_equal(record.stack_size, 8 * depth);
        for (uint64_t i = 0; i < depth; i++)
            assert_memory_equal(record.stack + 8 * i, &(uint64_t){i + time}, 8);
        assert_false(fg_perf_ring_next(&cursor, &record) || cursor.damaged);
        fg_perf_ring_release(&ring);
    }
}

static void an_exiting_thread_has_no_registers(void **state)
{
    struct fg_perf_record record;

    put_record(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, (uint64_t[]){UINT64_MAX, 5, 77, 0, 0}, 5);
    struct fg_perf_cursor cursor = begin(true);
    assert_true(fg_perf_ring_next(&cursor, &record));
    assert_int_equal(record.sample.flags, FG_SAMPLE_IN_KERNEL);
    assert_int_equal(record.stack_size, 0);
    fg_perf_ring_release(&ring);
}

static void an_inode_is_no_build_id(void **state)
{
    const uint64_t words[] = {pair(1, 1), 0x1000, 0x2000, 0x3000, pair(4, 0xabcd), 0, 0, 0, '/' | 'a' << 8, 0, 9, 77};
    struct fg_perf_record record;

    put_record(PERF_RECORD_MMAP2, PERF_RECORD_MISC_MMAP_BUILD_ID, words, FG_COUNT(words));
    put_record(PERF_RECORD_MMAP2, 0, words, FG_COUNT(words));
    struct fg_perf_cursor cursor = begin(false);
    assert_true(fg_perf_ring_next(&cursor, &record));
    assert_string_equal(record.text, "/a");
    assert_true(record.mapping.end == 0x3000 && record.mapping.time_ns == 9 && record.mapping.build_id_size == 4);
    assert_memory_equal(record.mapping.build_id, "\xcd\xab\0", 4);
    assert_true(fg_perf_ring_next(&cursor, &record));
    assert_int_equal(record.mapping.build_id_size, 0);
    fg_perf_ring_release(&ring);
}

static bool is_within(const void *pointer, size_t size, const unsigned char *area, size_t area_size)
{
    return (uintptr_t)pointer >= (uintptr_t)area && (uintptr_t)pointer + size <= (uintptr_t)area + area_size;
}

static void noise_ends_and_stays_in_bounds(void **state)
{
    struct fg_perf_record record;
    unsigned damaged = 0;

    for (int round = 0; round < 4000; round++) {
        for (int i = 0; i < 4; i++) {
            uint64_t words[20];
            for (size_t j = 0; j < FG_COUNT(words); j++)
                words[j] = random_below(2) ? UINT64_C(8) * random_below(4) : pair(random_below(UINT32_MAX), UINT32_MAX);
            put_record(random_below(12), (uint16_t)random_below(1 << 16), words, random_below(FG_COUNT(words)));
        }
        data[(control.data_tail + random_below(64)) % RING_SIZE] = (unsigned char)random_below(256);
        control.data_head += random_below(50) ? 0 : random_below(3 * RING_SIZE);
        for (int samples = 0; samples < 2; samples++) {
            struct fg_perf_cursor cursor = begin(samples);
            while (fg_perf_ring_next(&cursor, &record)) {
                const void *bytes = record.text ? (const void *)record.text : record.stack;
                const size_t size = record.text ? strlen(record.text) + 1 : record.stack_size;
                assert_true(!size || is_within(bytes, size, data, RING_SIZE) ||
                            is_within(bytes, size, room, sizeof room));
            }
            assert_int_equal(cursor.at, control.data_head);
            damaged += cursor.damaged;
        }
        fg_perf_ring_release(&ring);
    }
    assert_true(damaged > 1000);
}

static void only_addresses_are_kept_and_memory_is_bounded(void **state)
{
    static struct fg_code code;
    static struct fg_recent recent;
    static uint64_t stack[FG_STACK_LIMIT / 8] = {0x64726f7773736170, 0x500123, 12345, 0x7000020};
    struct fg_profile_writer writer = {};
    struct fg_perf_record record = {
        .sample = {.sp = 0x7000000, .bx = 42, .bp = 0x7000010}, .stack = (void *)stack, .stack_size = sizeof stack};

    fg_code_add(&code, &writer, (struct fg_profile_mapping){.start = 0x500000, .end = 0x501000}, "/game");
    const struct fg_profile_sample *sample = fg_recent_add(&recent, &record, &code);
    assert_true(sample->word_count == 2 && !sample->bx && sample->bp == 0x7000010);
    assert_memory_equal(sample + 1, ((uint64_t[]){8ULL << 48 | 0x500123, 24ULL << 48 | 0x7000020}), 16);

    for (size_t i = 0; i < FG_COUNT(stack); i++)
        stack[i] = 0x500000;
    while (!recent.forgotten_ns) {
        record.sample.time_ns++;
        assert_non_null(fg_recent_add(&recent, &record, &code));
    }
    assert_in_range(record.sample.time_ns, 3500, 4096);
    const size_t before = writer.length;
    for (int twice = 0; twice < 2; twice++)
        fg_recent_write(&recent, &writer, recent.forgotten_ns - 5, recent.forgotten_ns + 3);
    assert_int_equal(writer.length - before, 2 * (sizeof(struct fg_record_head) + sizeof *sample + sizeof stack));
    fg_recent_finish(&recent);
    fg_profile_writer_finish(&writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_survive_wrapping_and_strange_neighbours),
        cmocka_unit_test(an_exiting_thread_has_no_registers),
        cmocka_unit_test(an_inode_is_no_build_id),
        cmocka_unit_test(noise_ends_and_stays_in_bounds),
        cmocka_unit_test(only_addresses_are_kept_and_memory_is_bounded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
