#include "collector/perf/names.h"
#include "collector/nearest.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

static void assert_event(const char *name, uint32_t type, uint64_t config, enum fg_perf_modes modes)
{
    struct fg_perf_event event;
    const char *why;

    if (!fg_perf_event_find(name, &event, &why))
        fail_msg("%s %s", name, why);
    assert_int_equal(event.type, type);
    assert_int_equal(event.config, config);
    assert_int_equal(event.modes, modes);
}

static const char *complaint(const char *names)
{
    static char error[FG_NAMED_ERROR_SIZE];
    struct fg_named_list list = {};

    assert_true(fg_named_parse(&list, names, error));
    return fg_events_check(&list, error) ? "" : error;
}

static void the_kernels_names_need_no_library(void **state)
{
    assert_event("cycles", PERF_TYPE_HARDWARE, 0, FG_PERF_PERMITTED);
    assert_event("Instructions:u", PERF_TYPE_HARDWARE, 1, FG_PERF_USER);
    assert_event("faults:k", PERF_TYPE_SOFTWARE, 2, FG_PERF_KERNEL);
    assert_event("cs:uk", PERF_TYPE_SOFTWARE, 3, FG_PERF_BOTH);
    assert_event("dTLB-store-misses", PERF_TYPE_HW_CACHE, 0x10103, FG_PERF_PERMITTED);
    assert_event("r1000000c0:u:k", PERF_TYPE_RAW, 0x1000000c0, FG_PERF_BOTH);
    assert_string_equal(complaint("task-clock,page-faults,LLC-loads"), "");
    assert_null(dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD));
}

/* The codes are the vendors' event and unit mask, with the mask of counts from bit 24 and its inversion in bit 23. */
static void libpfm_encodes_for_intel_and_amd(void **state)
{
#if !defined(__x86_64__) && !defined(__i386__)
    skip();
#endif
    assert_event("skl::INST_RETIRED:ANY_P", PERF_TYPE_RAW, 0xc0, FG_PERF_PERMITTED);
    assert_event("skl::MEM_LOAD_RETIRED:L3_MISS:u", PERF_TYPE_RAW, 0x20d1, FG_PERF_USER);
    assert_event("skl::UOPS_ISSUED:ANY:c=2:i:k", PERF_TYPE_RAW, 0x280010e, FG_PERF_KERNEL);
    assert_event("amd64_fam19h_zen4::RETIRED_INSTRUCTIONS", PERF_TYPE_RAW, 0xc0, FG_PERF_PERMITTED);
    assert_event("amd64_fam17h_zen2::RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED:u:k", PERF_TYPE_RAW, 0xc3, FG_PERF_BOTH);
    assert_non_null(strstr(complaint("skl::MEM_LOAD_RETIRED"), "needs a unit mask"));
    assert_non_null(strstr(complaint("skl::INST_RETIRED:ANY_P:c=999"), "wrong value"));
    assert_non_null(strstr(complaint("skl::INST_RETIRED:NOPE"), "unknown unit mask"));
}

static void agree(const char *name, const char *description, void *count)
{
    struct fg_perf_event ours;
    struct fg_perf_event theirs;
    char prefixed[FG_NAMED_SIZE];
    const char *why;

    assert_true(*description);
    assert_true(fg_perf_event_find(name, &ours, &why));
    fg_format(prefixed, sizeof prefixed, "perf::%s", name);
    if (fg_perf_event_find(prefixed, &theirs, &why)) {
        assert_true(ours.type == theirs.type && ours.config == theirs.config);
        ++*(int *)count;
    }
}

static void every_listed_name_is_found_and_ours_are_as_libpfms(void **state)
{
    int count = 0;

    assert_true(fg_events_visit(agree, &count));
    assert_true(count >= 45);
}

static void an_unknown_name_gets_the_nearest(void **state)
{
    assert_non_null(
        strstr(complaint("cycles,page-fualts"), "'page-fualts' is no event of this CPU; did you mean page-f"));
    assert_non_null(strstr(complaint("cache_miss"), "cache-misses"));
    assert_string_equal(complaint("zzzzqq"), "'zzzzqq' is no event of this CPU; see frameglass metrics --events");
    assert_non_null(strstr(complaint("context-switches:u"), "only in kernel mode"));
    assert_non_null(strstr(complaint("perf::PERF_COUNT_SW_CPU_MIGRATIONS:u"), "only in kernel mode"));
    assert_true(*complaint("cycles:x") && *complaint("r") && *complaint("r12345678901234567"));
}

static void suggestions_are_ordered_and_fit(void **state)
{
    static const char *const names[] = {"font_size_max", "log", "font_file", "fontsize", "font_size", "font_size"};
    struct fg_nearest nearest = {.typed = "Font-Szie"};
    char message[64] = "no";

    assert_false(fg_nearest_suggest(&nearest, message, sizeof message));
    for (size_t i = 0; i < FG_COUNT(names); i++)
        fg_nearest_offer(&nearest, names[i]);
    assert_false(fg_nearest_suggest(&nearest, message, 20));
    assert_true(fg_nearest_suggest(&nearest, message, sizeof message));
    assert_string_equal(message, "no; did you mean font_size, fontsize or font_file?");
    message[2] = 0;
    assert_true(fg_nearest_suggest(&nearest, message, 30));
    assert_string_equal(message, "no; did you mean font_size?");
}

static void a_damaged_name_is_found_or_explained(void **state)
{
    static const char *const names[] = {"L1-dcache-load-misses:uk", "r00c0:u", "skl::UOPS_ISSUED:ANY:c=2:i:k"};

    for (int round = 0; round < 600; round++) {
        struct fg_perf_event event;
        char name[FG_NAMED_SIZE];
        const char *why = nullptr;
        fg_format(name, sizeof name, "%s", names[round % 3]);
        mutate(name);
        assert_true(fg_perf_event_find(name, &event, &why) ? event.modes <= FG_PERF_BOTH : why && *why);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernels_names_need_no_library),
        cmocka_unit_test(libpfm_encodes_for_intel_and_amd),
        cmocka_unit_test(every_listed_name_is_found_and_ours_are_as_libpfms),
        cmocka_unit_test(an_unknown_name_gets_the_nearest),
        cmocka_unit_test(suggestions_are_ordered_and_fit),
        cmocka_unit_test(a_damaged_name_is_found_or_explained),
    };

    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
