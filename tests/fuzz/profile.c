/* The way from the kernel's samples to a ranking: perf's ring, the process's maps and modules, and the profile's file.
 */
#include "collector/profile/image.h"
#include "collector/profile/recent.h"
#include "collector/root.h"
#include "monitor/profile/rank.h"
#include "tests/fuzz/fuzz.h"

#include <link.h>
#include <sys/auxv.h>

enum { RING_SIZE = 4096, CODE_AT = 0x10000, STACK_AT = 0x7000, THREAD = 7 };

static uint64_t pair(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

static uint64_t header(uint32_t type, uint32_t misc, uint32_t words)
{
    return pair(type, 8 * (words + 1) << 16 | misc);
}

void sow_perf_records(sower *sow)
{
    const uint64_t task = pair(THREAD, THREAD);
    /* clang-format off */
    const uint64_t words[] = {
        RING_SIZE - 64,
        header(PERF_RECORD_MMAP2, PERF_RECORD_MISC_MMAP_BUILD_ID, 12), task, CODE_AT, 0x2000, 0, 4, 0, 0, 5,
            '/' | 'a' << 8, task, 1, 77,
        header(PERF_RECORD_COMM, 0, 5), task, 'a', task, 2, 77,
        header(PERF_RECORD_FORK, 0, 6), task, task + 1, 3, task, 3, 77,
        header(PERF_RECORD_LOST, 0, 5), 77, 9, task, 4, 77,
        header(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, 12), task, 5, 77, PERF_SAMPLE_REGS_ABI_64, 1, STACK_AT + 8,
            STACK_AT, CODE_AT, 16, CODE_AT + 9, STACK_AT + 8, 16,
    };
    /* clang-format on */

    sow(words, sizeof words);
}

/* What the game writes, its reader must take whole. Ends the writer. */
static void assert_readable(struct fg_profile_writer *writer)
{
    const struct fg_profile_header head = {.version = FG_PROFILE_VERSION};
    char *bytes = room(sizeof head + writer->length);
    struct fg_profile_file file;

    memcpy(bytes, &head, sizeof head);
    memcpy(bytes, FG_PROFILE_MAGIC, sizeof head.magic);
    if (writer->length)
        memcpy(bytes + sizeof head, writer->waiting, writer->length);
    assert_null(fg_profile_file_parse(&file, bytes, sizeof head + writer->length));
    assert_int_equal(file.unread, 0);
    fg_profile_file_finish(&file);
    fg_profile_writer_finish(writer);
}

/* The ring's tail, and the records from there on. */
void fuzz_perf_records(struct input input)
{
    static unsigned char wrapped[FG_PERF_RECORD_LIMIT];
    struct perf_event_mmap_page control = {};
    unsigned char *data = room(RING_SIZE);
    struct fg_perf_ring ring = {&control, data, RING_SIZE, 0};
    struct fg_code *code = room(sizeof *code);
    struct fg_profile_writer writer = {};
    struct fg_recent recent = {};
    struct fg_perf_record record;

    take_bytes(&input, &control.data_tail, sizeof control.data_tail);
    control.data_head = control.data_tail;
    for (size_t i = 0; i < input.size; i++)
        data[control.data_head++ % RING_SIZE] = input.bytes[i];
    assert_true(fg_perf_ring_look(&ring) <= RING_SIZE);
    for (int samples = 0; samples < 2; samples++) {
        for (struct fg_perf_cursor cursor = fg_perf_ring_begin(&ring, samples, wrapped);
             fg_perf_ring_next(&cursor, &record);) {
            assert_true(!record.text || strlen(record.text) < input.size);
            if (record.news == FG_PERF_MAPPING)
                fg_code_add(code, &writer, record.mapping, record.text);
            else if (samples)
                fg_recent_add(&recent, &record, code);
        }
    }
    fg_profile_writer_add(&writer, FG_RECORD_HITCH, &(struct fg_profile_hitch){}, sizeof(struct fg_profile_hitch),
                          nullptr);
    fg_recent_write(&recent, &writer, 0, INT64_MAX);
    fg_recent_finish(&recent);
    assert_readable(&writer);
}

/* Two scans, so that the second finds changes. */
void fuzz_maps(struct input input)
{
    struct fg_code *code = room(sizeof *code);
    struct fg_profile_writer writer = {};

    for (int scan = 0; scan < 2; scan++) {
        write_file("proc/thread-self/maps", take_part(&input));
        fg_code_scan(code, &(struct fg_scope){.root = scratch}, &writer, scan);
    }
    assert_readable(&writer);
}

/* The one module that every process has, and that is small. */
static struct input vdso(void)
{
    const ElfW(Ehdr) *start = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */

    assert_non_null(start);
    return (struct input){(const uint8_t *)start,
                          (start->e_shoff + (size_t)start->e_shnum * start->e_shentsize + 7) & ~7UL};
}

void sow_module(sower *sow)
{
    sow(vdso().bytes, vdso().size);
    sow((uint8_t[160]){'M', 'Z', [60] = 64, [64] = 'P', 'E', [145] = 0x30}, 160);
}

void fuzz_module(struct input input)
{
    const uintptr_t base = (uintptr_t)input.bytes;

    assert_true(fg_image_build_id(base, room(FG_BUILD_ID_LIMIT)) <= FG_BUILD_ID_LIMIT);
    fg_image_windows_size(base);
}

static void add_sample(struct fg_profile_writer *writer, enum fg_record_type type, int64_t time_ns, uint64_t ip,
                       uint32_t flags)
{
    const struct {
        struct fg_profile_sample sample;
        uint64_t words[3];
    } body = {{time_ns, 0, STACK_AT + 8, STACK_AT, ip, THREAD, type == FG_RECORD_SAMPLE ? 1 : 500,
               FG_SAMPLE_HAS_THREAD | FG_SAMPLE_HAS_REGISTERS | flags, 3, "main"},
              {ip + 9, UINT64_C(8) << FG_STACK_VALUE_BITS | (STACK_AT + 32),
               UINT64_C(16) << FG_STACK_VALUE_BITS | (ip + 40)}};

    fg_profile_writer_add(writer, type, &body, sizeof body, nullptr);
}

/* With the vDSO there are symbols and unwinding tables, and without it the input is mostly ours to parse. */
void sow_profile(sower *sow)
{
    const struct fg_profile_tally tally = {.to_ns = 1030000000, .lost_records = 3};
    const struct fg_profile_hitch hitch = {1000000000,   1030000000, 1000000000, 1030000000, 100, 0,
                                           FG_CAUSE_CPU, THREAD,     30,         10,         0,   "main"};

    for (uint32_t kind = FG_MAPPING_FILE; kind <= FG_MAPPING_WINDOWS; kind++) {
        struct fg_profile_mapping mapping = {.start = CODE_AT, .end = CODE_AT + vdso().size, .kind = kind};
        struct fg_profile_writer writer = {};
        mapping.build_id_size = fg_image_build_id((uintptr_t)vdso().bytes, mapping.build_id);
        fg_profile_writer_add(&writer, FG_RECORD_TALLY, &tally, sizeof tally, nullptr);
        fg_profile_writer_add(&writer, FG_RECORD_MAPPING, &mapping, sizeof mapping, "/no/game");
        add_sample(&writer, FG_RECORD_BASELINE, 500000000, CODE_AT + vdso().size / 2, 0);
        fg_profile_writer_add(&writer, FG_RECORD_HITCH, &hitch, sizeof hitch, nullptr);
        for (uint32_t step = 1; step < 8; step++)
            add_sample(&writer, FG_RECORD_SAMPLE, 1010000000, CODE_AT + vdso().size * step / 8,
                       step % 4 | (step / 7) * FG_SAMPLE_32_BIT);
        if (kind == FG_MAPPING_VDSO)
            fg_profile_writer_add(&writer, FG_RECORD_VDSO, vdso().bytes, vdso().size, nullptr);
        sow(writer.waiting, writer.length);
        fg_profile_writer_finish(&writer);
    }
}

/* The records that follow the header. Their checks are made to fit, as no fuzzer would find them. */
void fuzz_profile(struct input input)
{
    struct {
        struct fg_profile_header header;
        uint64_t words[];
    } *file = room(sizeof *file + input.size);
    const size_t count = input.size / 8;

    memcpy(file->header.magic, FG_PROFILE_MAGIC, sizeof file->header.magic);
    file->header.version = FG_PROFILE_VERSION;
    memcpy(file->words, input.bytes, input.size);
    for (size_t at = 0; at < count;) {
        struct fg_record_head head;
        memcpy(&head, &file->words[at], sizeof head);
        head.check = at + head.words < count ? fg_record_check(head, &file->words[at + 1]) : 0;
        memcpy(&file->words[at], &head, sizeof head);
        at += 1U + head.words;
    }
    write_file("run.csv" FG_PROFILE_SUFFIX, (struct input){(const uint8_t *)file, sizeof *file + input.size});

    const char *log = write_file("run.csv", (struct input){input.bytes, 0});
    capture_begin();
    struct fg_profile_report *report = fg_profile_report_create(log);
    if (report)
        fg_profile_report_print(report);
    const bool is_folded = !report || fg_profile_report_fold(report, stdout);
    capture_end();
    json_t *json = report ? fg_profile_report_json(report) : json_null();
    assert_true(is_folded && json);
    json_decref(json);
    fg_profile_report_destroy(report);
}
