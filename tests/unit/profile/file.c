#include "collector/clock.h"
#include "collector/log/claim.h"
#include "collector/profile/writer.h"
#include "collector/util.h"
#include "monitor/profile/rank.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PRESENTER = 10, DECOY = 11, PLANTED_AT = 0x1100, USUAL_AT = 0x1200, DECOY_AT = 0x1300 };

static struct fg_profile_writer writer;
static uint64_t bytes[4096];
static size_t size;

static void add_mapping(int64_t time_ns, uint64_t start, uint64_t end, enum fg_mapping_kind kind, const char *path)
{
    const struct fg_profile_mapping mapping = {time_ns, start, end, 0, kind, 0, {}};

    fg_profile_writer_add(&writer, FG_RECORD_MAPPING, &mapping, sizeof mapping, path);
}

static void add_samples(int count, uint32_t weight, int64_t time_ms, uint32_t thread, uint64_t ip)
{
    const struct fg_profile_sample sample = {.time_ns = time_ms * FG_MS,
                                             .ip = ip,
                                             .thread = thread,
                                             .weight = weight,
                                             .flags = FG_SAMPLE_HAS_REGISTERS | (thread ? FG_SAMPLE_HAS_THREAD : 0),
                                             .thread_name = "game"};

    while (count--)
        fg_profile_writer_add(&writer, weight > 1 ? FG_RECORD_BASELINE : FG_RECORD_SAMPLE, &sample, sizeof sample,
                              nullptr);
}

/* A second of 10 ms frames beside three busy threads, then a hitch of 30 ms. */
static int write_profile(void **state)
{
    const struct fg_profile_tally tally = {.to_ns = 1030 * FG_MS, .lost_records = 3, .sees_kernel = true};
    const struct fg_profile_hitch hitch = {
        FG_SECOND,      1030 * FG_MS,  FG_SECOND, .cause = FG_CAUSE_CPU, .presenter = PRESENTER,
        .frame_ms = 30, .usual_ms = 10};

    scratch_create(state);
    fg_profile_writer_add(&writer, FG_RECORD_TALLY, &tally, sizeof tally, nullptr);
    add_mapping(0, 0x1000, 0x2000, FG_MAPPING_FILE, "/no/game");
    add_mapping(2 * FG_SECOND, 0x1800, 0x3000, FG_MAPPING_FILE, "/no/later");
    add_mapping(2 * FG_SECOND, 0x2800, 0x3000, FG_MAPPING_WINDOWS, "/no/better");
    add_mapping(3 * FG_SECOND, 0x1000, 0x1400, FG_MAPPING_UNKNOWN, "");
    fg_profile_writer_add(&writer, 999, &tally, sizeof tally, nullptr);
    add_samples(10, 100, 500, PRESENTER, USUAL_AT);
    add_samples(28, 100, 500, DECOY, DECOY_AT);
    add_samples(1, 100, 1010, PRESENTER, PLANTED_AT);
    fg_profile_writer_add(&writer, FG_RECORD_HITCH, &hitch, sizeof hitch, nullptr);
    add_samples(20, 1, 1010, PRESENTER, PLANTED_AT);
    add_samples(10, 1, 1010, PRESENTER, USUAL_AT);
    add_samples(90, 1, 1010, DECOY, DECOY_AT);
    add_samples(1, 1, 1010, 0, 0x9000);
    fg_profile_writer_open(&writer, scratch_path("/profile"));
    fg_profile_writer_flush(&writer);
    fg_profile_writer_finish(&writer);

    FILE *file = fopen(scratch_path("/profile"), "r");
    size = fread(bytes, 1, sizeof bytes, file);
    return fclose(file) || fg_libdw_load();
}

/* From a copy of just that size, so that a sanitizer sees any read past it. */
static struct fg_profile_report *parse(size_t length, const char **wrong)
{
    struct fg_profile_report *report = calloc(1, sizeof *report);

    report->bytes = memcpy(malloc(FG_MAX(length, 1)), bytes, length);
    *wrong = fg_profile_file_parse(&report->file, report->bytes, length);
    return report;
}

static void the_unusual_tops_the_busy(void **state)
{
    const char *wrong;
    struct fg_profile_report *report = parse(size, &wrong);

    assert_true(!wrong && !report->file.unread && fg_profile_report_rank(report));
    const struct fg_ranked *rows = report->all.rows[FG_FUNCTIONS];
    assert_int_equal(report->all.samples, 121);
    assert_float_equal(report->baseline_ms, 1000, 0);
    assert_string_equal(rows[0].code->name, "game+0x100");
    assert_float_equal(rows[0].extra_self, 20, 1e-3);
    assert_string_equal(rows[1].code->name, "[unknown]");
    assert_true(rows[2].self == 90 && rows[3].self == 10);
    assert_float_equal(rows[2].extra_self, 6, 1e-3);
    assert_float_equal(rows[3].extra_self, 0, 1e-3);
    assert_true(report->all.rows[FG_THREADS][0].code->presents);
    assert_string_equal(report->all.rows[FG_THREADS][1].code->name, "[unknown]");
    fg_profile_report_destroy(report);
}

static void an_address_belongs_to_what_was_there_then(void **state)
{
    static const struct {
        uint64_t address;
        int64_t time_s;
        const char *path;
    } cases[] = {{0x1900, 1, "/no/game"}, {0x1900, 2, "/no/later"}, {0x1700, 2, "/no/game"}, {0x2900, 2, "/no/better"},
                 {0x2900, 1, ""},         {0x1100, 3, ""},          {0x3000, 3, ""},         {0xfff, 3, ""}};
    const char *wrong;
    struct fg_profile_report *report = parse(size, &wrong);

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        const struct fg_kept_mapping *found =
            fg_profile_file_find(&report->file, cases[i].address, cases[i].time_s * FG_SECOND);
        assert_string_equal(found ? found->path : "", cases[i].path);
    }
    fg_profile_report_destroy(report);
}

static void a_cut_loses_only_the_end(void **state)
{
    size_t samples = 0;
    const char *wrong;

    for (size_t length = 0; length <= size; length += FG_MIN(1 + random_below(40), FG_MAX(size - length, 1))) {
        struct fg_profile_report *report = parse(length, &wrong);
        assert_int_equal(wrong != nullptr, length < sizeof report->file.header);
        assert_in_range(report->file.unread, 0, 120);
        assert_true(report->file.sample_count >= samples);
        samples = report->file.sample_count;
        fg_profile_report_destroy(report);
    }
    assert_int_equal(samples, 121);
}

static void damage_is_noticed(void **state)
{
    const char *wrong;

    for (int round = 0; round < 500; round++) {
        const size_t at =
            sizeof(struct fg_profile_header) + random_below((uint32_t)(size - sizeof(struct fg_profile_header)));
        const unsigned char flip = (unsigned char)(1 + random_below(255));
        ((unsigned char *)bytes)[at] ^= flip;
        struct fg_profile_report *report = parse(size, &wrong);
        assert_in_range(report->file.unread, size - at, size - at + 120);
        fg_profile_report_destroy(report);
        ((unsigned char *)bytes)[at] ^= flip;
    }
}

/* Nonsense with right checksums reaches every later step. */
static void nonsense_does_no_harm(void **state)
{
    static uint64_t whole[FG_COUNT(bytes)];
    FILE *sink = fopen("/dev/null", "w");
    const char *wrong;

    memcpy(whole, bytes, sizeof whole);
    for (int round = 0; round < 500; round++) {
        for (size_t at = sizeof(struct fg_profile_header) / 8; at < size / 8;) {
            struct fg_record_head head;
            memcpy(&head, &bytes[at], sizeof head);
            if (!random_below(at < 100 || head.type == FG_RECORD_HITCH ? 4 : 60))
                ((unsigned char *)&bytes[at + 1])[random_below(head.words * 8U)] = (unsigned char)random_below(256);
            head.type = random_below(400) ? head.type : (uint16_t)random_below(8);
            head.check = fg_record_check(head, &bytes[at + 1]);
            memcpy(&bytes[at], &head, sizeof head);
            at += 1U + head.words;
        }
        struct fg_profile_report *report = parse(size, &wrong);
        assert_true(!wrong && fg_profile_report_rank(report) && fg_profile_report_fold(report, sink));
        json_t *json = round % 8 ? json_null() : fg_profile_report_json(report);
        assert_non_null(json);
        json_decref(json);
        fg_profile_report_destroy(report);
        memcpy(bytes, whole, sizeof whole);
    }
    fclose(sink);
}

static void only_a_profile_is_replaced(void **state)
{
    scratch_write("/notes", "mine");
    assert_int_equal(symlink("profile", scratch_path("/link")), 0);
    assert_int_equal(fg_log_check_beside(scratch_path("/profile"), FG_PROFILE_MAGIC), 0);
    assert_int_equal(fg_log_check_beside(scratch_path("/link"), FG_PROFILE_MAGIC), -EEXIST);
    fg_profile_writer_open(&writer, scratch_path("/notes"));
    assert_int_equal(writer.error, EEXIST);
    fg_profile_writer_finish(&writer);
    assert_string_equal(scratch_read("/notes"), "mine");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unusual_tops_the_busy), cmocka_unit_test(an_address_belongs_to_what_was_there_then),
        cmocka_unit_test(a_cut_loses_only_the_end),  cmocka_unit_test(damage_is_noticed),
        cmocka_unit_test(nonsense_does_no_harm),     cmocka_unit_test(only_a_profile_is_replaced),
    };
    return cmocka_run_group_tests(tests, write_profile, scratch_destroy);
}
