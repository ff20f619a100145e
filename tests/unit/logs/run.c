#include "monitor/logs/run.h"

#include "collector/text.h"
#include "tests/unit/support.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define assert_near(value, expected) assert_true(fabs((double)(value) - (expected)) < 1e-5)

static const char ours[] =
    "frame,time_s,frame_ms,stream,gpu_ms,bound,cause,culprit,running_ms,marker,gpu_power_w,fan_rpm\n"
    "0,5.000000,,0,,,,,,,,\n"
    "1,5.010000,10.000000,0,4,cpu,,,,,100,\n"
    "2,5.020000,10.000000,0,,cpu,,,,,100,\n"
    "0,5.025000,,1,,,,,,,100,\n"
    "3,5.080000,60.000000,0,8,gpu,worker,\"'=a,\"\"b\",1.5,'@go|fight,200,\n"
    "1,5.085000,60.000000,1,,,,,,,200,\n"
    "4,5.100000,20.000000,0,6,gpu,,,,end,,\n";
static const char mangohud[] = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n"
                               "Linux,Ryzen,Radeon (navi21, LLVM 15),16777216,6.1,Mesa,performance\n"
                               "fps,frametime,cpu_load,gpu_load,gpu_temp,ram_used,elapsed\n"
                               "100,10000,0,0,0,1.5,10000000\n"
                               "50,20000,30,0,60,1.5,30000000\n"
                               "100,10000,30,0,60,1.5,40000000\n";
static const char presentmon[] = "Application,ProcessID,SwapChainAddress,TimeInSeconds,MsBetweenPresents,MsGPUActive\n"
                                 "a.exe,1,0x01,1.010,10.000,NA\n"
                                 "b.exe,2,0x02,1.015,5.000,1.0\n"
                                 "a.exe,1,0x01,1.020,10.000,2.0\n";

static struct fg_run *load_bytes(const char *text, size_t size, struct fg_run_options options)
{
    const int fd = memfd_create("log", 0);
    char path[32];

    assert_int_equal(write(fd, text, size), size);
    fg_format(path, sizeof path, "/proc/self/fd/%d", fd);
    options.keep = FG_KEEP_ALL;
    struct fg_run *run = fg_run_load(path, &options);
    close(fd);
    return run;
}

static struct fg_run *load(const char *text, struct fg_run_options options)
{
    return load_bytes(text, strlen(text), options);
}

static void zeros_are_no_marker(void **state)
{
    char text[1024];
    const size_t size = (size_t)(stpcpy(stpcpy(text, ours), "5,5.110000,10.000000,0,6,gpu,,,,xx,,\n") - text);

    memset(strstr(text, "xx"), 0, 2);
    struct fg_run *run = load_bytes(text, size, (struct fg_run_options){});
    assert_non_null(run);
    assert_true(run->frame_count == 5 && run->marker_count == 3 && run->section_count == 3);
    fg_run_free(run);
}

static void holds_all_that_a_log_tells(void **state)
{
    struct fg_run *run = load(ours, (struct fg_run_options){});

    assert_int_equal(run->frame_count, 4);
    assert_near(run->origin_s, 5);
    assert_near(run->time_s[2], 0.08);
    assert_true(isnan(run->columns[FG_COLUMN(FG_GPU_MS)][1]) && !run->columns[FG_COLUMN(FG_CPU_MS)]);
    assert_near(fg_run_mean(&run->whole.columns[FG_COLUMN(FG_GPU_MS)]), 6);
    assert_true(run->bound[2] == FG_BOUND_GPU && run->whole.bound_frames[FG_BOUND_CPU] == 2);

    assert_true(run->hitch_count == 1 && run->hitches->frame == 2 && run->hitches->blame.cause == FG_CAUSE_WORKER);
    assert_string_equal(run->hitches->blame.culprit, "=a,\"b");
    assert_true(run->hitches->blame.running_ms == 1.5F && run->hitches->blame.waiting_ms < 0);

    assert_true(run->marker_count == 3 && run->section_count == 3 && !run->sections->name);
    assert_string_equal(run->markers->name, "@go");
    assert_string_equal(run->sections[1].name, "@go|fight");
    assert_near(run->sections[1].start_s, 0.02);
    assert_true(run->sections[1].hitch_count == 1 && run->sections[2].first_frame == 3);

    assert_true(run->series_count == 1 && fg_run_find_series(run, FG_GPU_POWER_W) == 0 && run->series->count == 3);
    assert_near(run->whole.series->sum, 100 * 0.02 + 200 * 0.06);
    assert_near(run->sections[1].series->sum, 200 * 0.06);
    assert_near(fg_run_value_at(run->series, 0.05), 200);
    assert_true(isnan(fg_run_value_at(run->series, 0.09)));
    fg_run_free(run);
}

static void trims_by_time_and_by_marker(void **state)
{
    const struct fg_run_options ways[] = {{.from = "20ms", .to = "0.08"}, {.from = "fight", .to = "end"}};

    for (size_t i = 0; i < FG_COUNT(ways); i++) {
        struct fg_run *run = load(ours, ways[i]);
        assert_true(run->is_trimmed && run->frame_count == 1 && run->frame_ms[0] == 60 && run->hitches->frame == 0);
        assert_true(run->marker_count == 2 && run->section_count == 1);
        assert_near(run->whole.start_s, 0.02);
        assert_near(fg_run_mean(run->whole.series), 200);
        fg_run_free(run);
    }
}

static void converts_mangohuds_units_and_zeros(void **state)
{
    struct fg_run *run = load(mangohud, (struct fg_run_options){});

    assert_true(run->kind == FG_PER_FRAME && run->frame_count == 3 && run->frame_ms[1] == 20);
    assert_string_equal(run->facts[FG_FACT_GPU], "Radeon (navi21, LLVM 15)");
    assert_string_equal(run->facts[FG_FACT_KERNEL], "6.1");
    assert_int_equal(fg_run_find_series(run, FG_GPU_LOAD_PCT), -1);
    assert_near(fg_run_mean(&run->whole.series[fg_run_find_series(run, FG_CPU_LOAD_PCT)]), 22.5);
    assert_near(fg_run_mean(&run->whole.series[fg_run_find_series(run, FG_GPU_TEMP_C)]), 60);
    assert_near(fg_run_mean(&run->whole.series[fg_run_find_series(run, FG_RAM_USED_MIB)]), 1536);
    fg_run_free(run);
}

static void takes_a_reading_for_the_time_before_it(void **state)
{
    struct fg_run *run =
        load("time_s,cpu_load_pct,page-faults_per_s\n1.0,,5\n2.0,10,5\n3.0,40,8\n", (struct fg_run_options){});

    assert_true(run->kind == FG_NO_FRAMES && !run->has_hitches && run->series[1].metric == -1);
    assert_near(run->interval_s, 1);
    assert_near(run->whole.end_s, 3);
    assert_near(fg_run_mean(&run->whole.series[0]), 25);
    assert_near(fg_run_mean(&run->whole.series[1]), 6);
    fg_run_free(run);
}

static int silence(void)
{
    const int saved = dup(STDERR_FILENO);
    const int null = open("/dev/null", O_WRONLY);

    dup2(null, STDERR_FILENO);
    close(null);
    return saved;
}

static void restore(int saved)
{
    dup2(saved, STDERR_FILENO);
    close(saved);
}

static void never_counts_a_cut_number(void **state)
{
    const char *const logs[] = {ours, mangohud, presentmon, "frame,frame_ms\n1,16.125\n2,116.125\n3,17.125\n"};
    const struct fg_run_options options = {};
    const int saved = silence();
    unsigned wrong = 0;
    unsigned read = 0;

    for (size_t i = 0; i < FG_COUNT(logs); i++) {
        struct fg_run *whole = load(logs[i], options);
        for (size_t length = 0; length < strlen(logs[i]); length++) {
            char text[sizeof ours];
            fg_format(text, length + 1, "%s", logs[i]);
            struct fg_run *run = load(text, options);
            for (size_t frame = 0; run && frame < run->frame_count; frame++)
                wrong += frame >= whole->frame_count || run->frame_ms[frame] != whole->frame_ms[frame];
            wrong += length == strlen(logs[i]) - 1 && (!run || run->frame_count != whole->frame_count);
            read += run != nullptr;
            fg_run_free(run);
        }
        fg_run_free(whole);
    }
    restore(saved);
    assert_int_equal(wrong, 0);
    assert_true(read > 250);
}

static bool keeps_its_promises(const struct fg_run *run)
{
    bool holds = run->kind == FG_NO_FRAMES || run->frame_count;
    size_t frames = 0;

    for (size_t i = 0; i < run->frame_count; i++)
        holds &= isfinite(run->frame_ms[i]) && run->frame_ms[i] >= 0 && run->time_s[i] >= (i ? run->time_s[i - 1] : 0);
    for (size_t i = 0; i < run->section_count; frames += run->sections[i++].frame_count)
        holds &= run->sections[i].first_frame == frames && run->sections[i].frame_count;
    for (size_t i = 0; i < run->hitch_count; i++)
        holds &= run->hitches[i].frame < run->frame_count;
    for (size_t i = 0; i < run->series_count; i++)
        holds &= isfinite(fg_run_mean(&run->whole.series[i]));
    return holds && (!run->section_count || frames == run->frame_count);
}

static void damage_gives_a_sound_run_or_none(void **state)
{
    const char *const logs[] = {ours, mangohud, presentmon};
    const int saved = silence();
    unsigned wrong = 0;
    unsigned read = 0;

    for (unsigned round = 0; round < 900; round++) {
        char text[sizeof ours];
        fg_format(text, sizeof text, "%s", logs[round % FG_COUNT(logs)]);
        if (round % 2)
            mutate(text);
        for (unsigned i = 0; i < 2 && *text; i++)
            text[random_below((uint32_t)strlen(text))] = ",\"\n\r.-e9 |\xc3"[random_below(11)];
        struct fg_run *run = load(text, (struct fg_run_options){.from = round % 5 ? nullptr : "15ms"});
        wrong += run && !keeps_its_promises(run);
        read += run != nullptr;
        fg_run_free(run);
    }
    restore(saved);
    assert_int_equal(wrong, 0);
    assert_true(read > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_all_that_a_log_tells),
        cmocka_unit_test(trims_by_time_and_by_marker),
        cmocka_unit_test(converts_mangohuds_units_and_zeros),
        cmocka_unit_test(takes_a_reading_for_the_time_before_it),
        cmocka_unit_test(never_counts_a_cut_number),
        cmocka_unit_test(damage_gives_a_sound_run_or_none),
        cmocka_unit_test(zeros_are_no_marker),
    };

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
