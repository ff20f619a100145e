/* The GPU sources on generated trees, under a clock that the tests move. */
#include "collector/gpu/fdinfo.h"
#include "collector/gpu/gpu_metrics.h"
#include "collector/gpu/names.h"
#include "collector/text.h"
#include "tests/unit/engines/tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HWMON DEVICE "/hwmon/hwmon7"
#define XE_FREQ DEVICE "/tile0/gt0/freq0"

static void write_busy(int pid, int fd, int id, long long ms)
{
    write_client(pid, fd, 128, id, "drm-engine-render:\t%lld ns\ndrm-engine-copy:\t%lld ns\ndrm-total-local0:\t8 MiB\n",
                 ms * 1000000, (long long)now_ns / 100);
}

/* A file, and the metric that comes from it alone. */
struct file {
    const char *path, *text;
    int metric;
    double number;
};

static const struct file amdgpu[] = {
    {DEVICE "/uevent", PCI("amdgpu", "1002:0000"), 0, 0},
    {DEVICE "/gpu_busy_percent", "97\n", FG_GPU_LOAD_PCT, 97},
    {DEVICE "/mem_busy_percent", "34\n", FG_GPU_DRAM_PCT, 34},
    {DEVICE "/mem_info_vram_used", "6442450944\n", FG_VRAM_USED_MIB, 6144},
    {DEVICE "/mem_info_vram_total", "17179869184\n", FG_VRAM_TOTAL_MIB, 16384},
    {DEVICE "/gpu_metrics", "", 0, 0},
    {DEVICE "/power/runtime_status", "active\n", 0, 0},
    {HWMON "/name", "amdgpu\n", 0, 0},
    {HWMON "/freq1_input", "2600000000\n", FG_GPU_CLOCK_MHZ, 2600},
    {HWMON "/freq2_input", "1250000000\n", FG_GPU_MEM_CLOCK_MHZ, 1250},
    {HWMON "/temp1_input", "61000\n", FG_GPU_TEMP_C, 61},
    {HWMON "/temp2_input", "82000\n", FG_GPU_HOTSPOT_TEMP_C, 82},
    {HWMON "/temp3_input", "73000\n", FG_GPU_MEM_TEMP_C, 73},
    {HWMON "/power1_input", "211500000\n", FG_GPU_POWER_W, 211.5},
    {HWMON "/power1_cap", "255000000\n", FG_GPU_POWER_LIMIT_W, 255},
    {HWMON "/fan1_input", "1400\n", FG_GPU_FAN_RPM, 1400},
    {HWMON "/pwm1", "255\n", FG_GPU_FAN_PCT, 100},
    {},
};
static const struct file radeon[] = {
    {DEVICE "/uevent", PCI("radeon", "1002:0000"), 0, 0},
    {HWMON "/freq1_input", "300000000\n", FG_GPU_CLOCK_MHZ, 300},
    {HWMON "/temp1_input", "27000\n", FG_GPU_TEMP_C, 27},
    {HWMON "/pwm1", "51\n", FG_GPU_FAN_PCT, 20},
    {},
};
static const struct file i915[] = {
    {DEVICE "/uevent", PCI("i915", "8086:0000"), 0, 0},
    {CARD "/gt/gt0/rps_act_freq_mhz", "2400\n", FG_GPU_CLOCK_MHZ, 2400},
    {DEVICE "/hwmon/hwmon1/name", "i915_gt0\n", -1, 0},
    {HWMON "/name", "i915\n", 0, 0},
    {HWMON "/energy1_input", "5000000\n", 0, 0},
    {HWMON "/temp1_input", "55000\n", FG_GPU_TEMP_C, 55},
    {HWMON "/power1_max", "55000000\n", FG_GPU_POWER_LIMIT_W, 55},
    {HWMON "/fan1_input", "0\n", FG_GPU_FAN_RPM, 0},
    {},
};
static const struct file xe[] = {
    {DEVICE "/uevent", PCI("xe", "8086:0000"), 0, 0},
    {XE_FREQ "/act_freq", "2850\n", FG_GPU_CLOCK_MHZ, 2850},
    {HWMON "/energy1_input", "0\n", 0, 0},
    {HWMON "/temp2_input", "46000\n", FG_GPU_TEMP_C, 46},
    {HWMON "/temp3_input", "48000\n", FG_GPU_MEM_TEMP_C, 48},
    {HWMON "/power2_max", "190000000\n", FG_GPU_POWER_LIMIT_W, 190},
    {},
};
static const struct file panfrost[] = {
    {DEVICE "/uevent", "DRIVER=panfrost\nOF_NAME=gpu\n", 0, 0},
    {DEVICE "/devfreq/ff9a0000.gpu/cur_freq", "800000000\n", FG_GPU_CLOCK_MHZ, 800},
    {"/sys/class/thermal/thermal_zone0/type", "cpu-thermal\n", 0, 0},
    {"/sys/class/thermal/thermal_zone0/temp", "70000\n", 0, 0},
    {"/sys/class/thermal/thermal_zone1/type", "gpu-thermal\n", -1, 0},
    {"/sys/class/thermal/thermal_zone1/temp", "52500\n", FG_GPU_TEMP_C, 52.5},
    {},
};
static const struct file unknown[] = {
    {DEVICE "/uevent", PCI("future", "1234:0000"), 0, 0},
    {HWMON "/pwm1", "51\n", FG_GPU_FAN_PCT, 20},
    {},
};

static void write_card(const struct file *files)
{
    scratch_write(DEVICE "/drm/renderD128/dev", "226:128\n");
    scratch_write("/proc/2/comm", "kthreadd\n");
    for (const struct file *file = files; file->path; file++)
        scratch_write(file->path, file->text);
}

/* A metric of -1 marks a file that others are found by, and so does being the first. */
static void check_card(const struct file *files, const struct file *broken)
{
    const bool may_lose_all = broken && (broken == files || broken->metric < 0);

    restart();
    sample();
    sample();
    for (int id = FG_FIRST_GPU_METRIC; id < FG_FIRST_GPU_METRIC + FG_GPU_METRIC_COUNT; id++) {
        double expected = MISSING;
        for (const struct file *file = files; file->path; file++)
            expected = file->metric == id && file != broken ? file->number : expected;
        if (fg_value_ok(&snapshot.values[id]) || !may_lose_all)
            assert_float_equal(number_in(&snapshot.values[id]), expected, 1e-3);
    }
}

static void check_with_broken(const struct file *files, const struct file *file)
{
    static const char *const garbage[] = {
        "", "\n", "-7\n", "12 34\n", "0x10\n", "\xff\x01N/A", "9000000000000000000\n", "18446744073709551615\n"};

    for (size_t i = 0; i < FG_COUNT(garbage); i++) {
        scratch_write(file->path, garbage[i]);
        check_card(files, file);
    }
    assert_int_equal(remove(scratch_path(file->path)), 0);
    check_card(files, file);
    assert_int_equal(mkdir(scratch_path(file->path), 0700), 0);
    check_card(files, file);
    assert_int_equal(remove(scratch_path(file->path)), 0);
    assert_int_equal(mkfifo(scratch_path(file->path), 0600), 0);
    check_card(files, file);
    assert_int_equal(remove(scratch_path(file->path)), 0);
    scratch_write(file->path, file->text);
}

static void each_driver_gives_its_files_and_a_broken_one_loses_only_its_own(void **state)
{
    static const struct file *const cards[] = {amdgpu, radeon, i915, xe, panfrost, unknown};

    for (size_t i = 0; i < FG_COUNT(cards); i++) {
        write_card(cards[i]);
        check_card(cards[i], nullptr);
        for (const struct file *file = cards[i]; file->path; file++)
            check_with_broken(cards[i], file);
        assert_int_equal(tear_down(state) || set_up(state), 0);
    }
}

static void more_vram_used_than_there_is_is_missing(void **state)
{
    write_card(amdgpu);
    scratch_write(DEVICE "/mem_info_vram_used", "27179869184\n");
    sample();
    assert_value(VRAM_USED_MIB, MISSING);
}

static void energy_gives_power_unless_it_wraps_jumps_or_stands(void **state)
{
    static const struct {
        const char *microjoules;
        double watts;
    } steps[] = {{"4200000000", MISSING}, {"4290000000", 90},         {"5000000", MISSING},
                 {"47500000", 42.5},      {"47500000", MISSING},      {"x", MISSING},
                 {"99000000", MISSING},   {"9000000000000", MISSING}, {"9000030000000", 30}};

    write_card(xe); /* whose card's counter stands still, beside the package's */
    for (size_t i = 0; i < FG_COUNT(steps); i++) {
        scratch_write(HWMON "/energy2_input", steps[i].microjoules);
        sample();
        assert_value(GPU_POWER_W, steps[i].watts);
    }
    now_ns += 300 * FG_SECOND;
    scratch_write(HWMON "/energy2_input", "9000090000000");
    sample();
    assert_value(GPU_POWER_W, MISSING);
}

static void intel_tells_why_it_is_throttled(void **state)
{
    write_card(i915);
    scratch_write(CARD "/gt/gt0/throttle_reason_status", "1\n");
    scratch_write(CARD "/gt/gt0/throttle_reason_pl2", "1\n");
    sample();
    assert_value(GPU_POWER_THROTTLED, 1);
    assert_value(GPU_THERMAL_THROTTLED, MISSING);
    assert_value(GPU_OTHER_THROTTLED, 0);
    scratch_write(CARD "/gt/gt0/throttle_reason_status", "0\n");
    sample();
    assert_value(GPU_POWER_THROTTLED, 0);
    assert_value(GPU_THERMAL_THROTTLED, 0);
}

static void a_client_counts_once_however_many_hold_it(void **state)
{
    write_card(panfrost);
    for (long long second = 0; second < 2; second++) {
        write_busy(GAME, 3, 1, 300 * second);
        write_busy(GAME, 4, 1, 300 * second);
        write_busy(OTHER, 3, 1, 300 * second);
        write_busy(GAME, 5, 2, 100 * second);
        write_busy(OTHER, 4, 3, 250 * second);
        sample();
        assert_value(GAME_GPU_LOAD_PCT, second ? 40 : MISSING);
        assert_value(GPU_LOAD_PCT, second ? 65 : MISSING);
        assert_value(GAME_VRAM_MIB, 16);
    }
    scratch_write("/proc/2/comm", "sh\n"); /* a container, which hides other processes */
    write_busy(OTHER, 4, 3, 750);
    sample();
    assert_value(GPU_LOAD_PCT, MISSING);
    assert_value(GPU_SEEN_LOAD_PCT, 50);
}

/* The copy engine is always 1 % busy, which is no answer when the busy one is not known. */
static void engine_time_that_steps_back_is_held_and_one_that_jumps_starts_anew(void **state)
{
    static const struct {
        long long ms;
        double load;
    } steps[] = {{90000, MISSING}, {90500, 50}, {90400, 1},         {90700, 20},     {100, MISSING},
                 {400, 30},        {1700, 100}, {9000000, MISSING}, {2000, MISSING}, {2600, 60}};

    write_card(i915);
    for (size_t i = 0; i < FG_COUNT(steps); i++) {
        write_busy(GAME, 3, 1, steps[i].ms);
        sample();
        assert_value(GAME_GPU_LOAD_PCT, steps[i].load);
        assert_value(GPU_LOAD_PCT, steps[i].load);
    }
}

static void a_broken_fdinfo_gives_no_load_then_or_after(void **state)
{
    static const char *const texts[] = {"", "drm-driver: x\n",
                                        "drm-driver: x\ndrm-client-id: 1\ndrm-engine-render: ?\n"};

    write_card(i915);
    for (size_t i = 0; i < FG_COUNT(texts); i++) {
        write_busy(GAME, 3, 1, 500);
        sample();
        assert_value(GAME_GPU_LOAD_PCT, MISSING);
        scratch_write("/proc/50/fdinfo/3", texts[i]);
        sample();
        assert_value(GAME_GPU_LOAD_PCT, MISSING);
        assert_value(GAME_VRAM_MIB, MISSING);
    }
    write_client(GAME, 3, 128, 1, "drm-pdev:\t0000:09:00.0\ndrm-total-local0:\t8 MiB\n"); /* another GPU's */
    sample();
    assert_value(GAME_VRAM_MIB, MISSING);
}

static void write_cycles(long long cycles, long long total)
{
    write_client(GAME, 3, 128, 1, "drm-cycles-ccs:\t%lld\ndrm-total-cycles-ccs:\t%lld\ndrm-engine-capacity-ccs:\t4\n",
                 cycles, total);
}

static void xe_counts_cycles_and_is_seen_to_be_busy_after_a_rest(void **state)
{
    write_card(xe);
    scratch_write(DEVICE "/power/control", "auto\n");
    scratch_write(DEVICE "/power/autosuspend_delay_ms", "1000\n");
    write_cycles(0, 1000);
    for (int i = 0; i < 5; i++)
        sample();
    assert_int_equal(sensor_opens, 0);
    for (long long second = 1; second < 15; second++) {
        write_cycles(3000 * second, 1000 + 1000 * second);
        sample();
        if (second > 5)
            assert_value(GAME_GPU_LOAD_PCT, 75);
    }
    write_cycles(45000, 7); /* its clock wraps */
    sample();
    assert_value(GAME_GPU_LOAD_PCT, MISSING);
}

/* The most samples on end, of twelve, in which no sensor was opened. */
static int longest_rest(void)
{
    int longest = 0;

    restart();
    for (int i = 0, rest = 0; i < 12; i++) {
        sample();
        rest = sensor_opens ? 0 : rest + 1;
        longest = FG_MAX(longest, rest);
        if (rest > 1)
            assert_int_equal(snapshot.values[FG_GPU_TEMP_C].status, FG_ASLEEP);
    }
    return longest;
}

static void only_an_idle_gpu_that_can_sleep_is_left_alone(void **state)
{
    write_card(amdgpu);
    scratch_write(DEVICE "/power/control", "auto\n");
    scratch_write(DEVICE "/power/autosuspend_delay_ms", "5000\n");
    assert_int_equal(longest_rest(), 0);
    scratch_write(DEVICE "/gpu_busy_percent", "0\n");
    assert_int_equal(longest_rest(), 6);
    scratch_write(DEVICE "/power/runtime_status", "suspended\n");
    assert_int_equal(longest_rest(), 12);
    scratch_write(DEVICE "/power/runtime_status", "unsupported\n");
    assert_int_equal(longest_rest(), 0);
    scratch_write(DEVICE "/power/runtime_status", "active\n");
    scratch_write(CARD "/card0-DP-1/enabled", "enabled\n");
    assert_int_equal(longest_rest(), 0);
    scratch_write(CARD "/card0-DP-1/enabled", "disabled\n");
    wish.graphics = &(struct fg_graphics){.family = FG_API_GL, .vendor_id = FG_VENDOR_AMD};
    assert_int_equal(longest_rest(), 6);
    wish.presenting = true;
    assert_int_equal(longest_rest(), 0);
}

static double load_for(struct fg_graphics graphics)
{
    graphics.family = FG_API_VULKAN;
    wish.graphics = &graphics;
    restart();
    sample();
    wish.graphics = nullptr;
    return number_in(&snapshot.values[FG_GPU_LOAD_PCT]);
}

static void the_games_gpu_is_told_by_address_node_id_or_use(void **state)
{
    const struct fg_graphics amd = {.vendor_id = FG_VENDOR_AMD};

    write_card(amdgpu);
    scratch_write("/sys/class/drm/card1/device/uevent",
                  "DRIVER=amdgpu\nPCI_ID=1002:0001\nPCI_SLOT_NAME=0000:01:00.0\n");
    scratch_write("/sys/class/drm/card1/device/drm/renderD129/dev", "226:129\n");
    scratch_write("/sys/class/drm/card1/device/gpu_busy_percent", "11\n");
    assert_int_equal(load_for((struct fg_graphics){.pci_address = "0000:03:00.0"}), 97);
    assert_int_equal(load_for((struct fg_graphics){.pci_address = "0000:01:00.0"}), 11);
    assert_int_equal(sensor_opens, 1);
    assert_int_equal(load_for((struct fg_graphics){.render_node = 129}), 11);
    assert_int_equal(load_for((struct fg_graphics){.vendor_id = FG_VENDOR_AMD, .device_id = 1}), 11);
    assert_true(load_for((struct fg_graphics){.pci_address = "0000:02:00.0"}) < 0);
    assert_true(load_for((struct fg_graphics){.is_software = true}) < 0);
    assert_true(load_for(amd) < 0);
    write_client(GAME, 3, 128, 1, "drm-engine-gfx:\t1000 ns\n");
    assert_int_equal(load_for(amd), 97);
    write_client(GAME, 4, 129, 1, "drm-engine-gfx:\t90000000 ns\n");
    assert_int_equal(load_for(amd), 11);
}

/* From a block of just its size, so that ASan sees a read past it. */
static const struct fg_gpu *decode(const uint8_t *table, size_t size)
{
    static struct fg_counter residencies[2];
    static struct fg_gpu gpu;
    uint8_t *copy = malloc(size);

    assert_non_null(copy);
    fg_gpu_miss(&gpu, FG_UNSUPPORTED, "unset");
    fg_gpu_metrics_decode(memcpy(copy, table, size), size, residencies, &gpu);
    free(copy);
    return &gpu;
}

static void gpu_metrics_tells_throttling(void **state)
{
    uint8_t discrete[120] = {120, 0, 1, 3, [6] = 70, [116] = 0x10};
    uint8_t apu[264] = {8, 1, 3, 0, [104] = 1};

    assert_null(fg_gpu_throttling(decode(discrete, sizeof discrete)->values)); /* the hotspot's bit, on a cool chip */
    discrete[112] = 2;
    assert_string_equal(fg_gpu_throttling(decode(discrete, sizeof discrete)->values), "power limit");
    discrete[6] = 108;
    assert_string_equal(fg_gpu_throttling(decode(discrete, sizeof discrete)->values), "heat limit");
    assert_null(fg_gpu_throttling(decode(apu, sizeof apu)->values));
    apu[104] = apu[236] = 2;
    assert_string_equal(fg_gpu_throttling(decode(apu, sizeof apu)->values), "power limit");
    apu[104] = apu[248] = 3;
    assert_string_equal(fg_gpu_throttling(decode(apu, sizeof apu)->values), "heat limit");
}

static void a_table_that_is_short_unknown_or_unset_gives_nothing(void **state)
{
    static const uint8_t headers[][4] = {{96, 0, 1, 1},  {104, 0, 1, 2}, {120, 0, 1, 3}, {120, 0, 2, 1}, {128, 0, 2, 2},
                                         {152, 0, 2, 3}, {168, 0, 2, 4}, {8, 1, 3, 0},   {120, 0, 1, 4}, {96, 0, 1, 3}};
    uint8_t table[300];

    for (int round = 0; round < 4000; round++) {
        const uint32_t kind = random_below(FG_COUNT(headers));
        const size_t size = 1 + random_below(sizeof table);
        const bool is_unset = !random_below(4);
        for (size_t i = 0; i < sizeof table; i++)
            table[i] = is_unset ? 0xff : (uint8_t)(random_below(2) * random_below(256));
        memcpy(table, headers[kind], 4);
        const struct fg_gpu *gpu = decode(table, size);
        for (size_t i = 0; i < FG_GPU_METRIC_COUNT; i++)
            assert_false(fg_value_ok(&gpu->values[i]) && (is_unset || kind > 7 || size < table[0] + 256U * table[1]));
        assert_true(number_in(fg_gpu_reading(gpu, FG_GPU_LOAD_PCT)) <= 100);
        assert_true(number_in(fg_gpu_reading(gpu, FG_GPU_TEMP_C)) <= 150);
    }
}

static void damaged_fdinfo_gives_shares_within_bounds(void **state)
{
    static const char whole[] = "drm-driver:\txe\ndrm-client-id:\t3\ndrm-memory-vram:\t2 MiB\ndrm-total-vram:\t9 MiB\n"
                                "drm-resident-vram:\t2048 KiB\ndrm-resident-gtt:\t77\ndrm-engine-gfx: \t500000000 ns\n"
                                "drm-engine-capacity-gfx:\t2\ndrm-cycles-rcs:\t100\ndrm-total-cycles-rcs:\t1000\n";
    struct fg_client old;
    struct fg_client new;
    char text[sizeof whole];

    assert_true(fg_fdinfo_parse(whole, &old));
    assert_int_equal(old.memory_bytes, 2 << 20);
    assert_int_equal(old.engine_count, 2);
    for (int round = 0; round < 5000; round++) {
        mutate(memcpy(text, whole, sizeof whole));
        if (!fg_fdinfo_parse(text, &new))
            continue;
        assert_in_range(new.engine_count, 0, FG_ENGINE_LIMIT);
        for (unsigned i = 0; i < new.engine_count; i++) {
            const double share = fg_engine_share(&old.engines[i % 2], &new.engines[i], FG_SECOND);
            assert_true(share >= -1 && share <= 1);
        }
    }
}

static const char *name_in(char *text, uint32_t vendor_id, uint32_t device_id)
{
    static struct fg_gpu_identity identity;
    FILE *list = fmemopen(text, strlen(text) + 1, "r");

    identity = (struct fg_gpu_identity){"driver", .vendor_id = vendor_id, .device_id = device_id};
    fg_gpu_name_from(&identity, list);
    fclose(list);
    return identity.name;
}

static void names_come_from_the_right_vendors_lines(void **state)
{
    char whole[] = "# ids\n1001  Other\n\t0003  Wrong\n1002  Vendor\n\t0001  Chip [Product 9]\n\t\t0003 0003  Board\n"
                   "# a remark\n\n\t0002  AMD Custom GPU\n1003  Next\n\t0003  Wrong\n";
    char text[sizeof whole];

    assert_string_equal(name_in(whole, FG_VENDOR_AMD, 1), "AMD Product 9");
    assert_string_equal(name_in(whole, FG_VENDOR_AMD, 2), "AMD Custom GPU");
    assert_string_equal(name_in(whole, FG_VENDOR_AMD, 3), "AMD 1002:0003");
    for (int round = 0; round < 3000; round++) {
        mutate(memcpy(text, whole, sizeof whole));
        const char *name = name_in(text, FG_VENDOR_AMD, 1 + random_below(3));
        assert_true(fg_starts_with(name, "AMD") && !strpbrk(name, "\t\n]"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(each_driver_gives_its_files_and_a_broken_one_loses_only_its_own),
        tree_test(more_vram_used_than_there_is_is_missing),
        tree_test(energy_gives_power_unless_it_wraps_jumps_or_stands),
        tree_test(intel_tells_why_it_is_throttled),
        tree_test(a_client_counts_once_however_many_hold_it),
        tree_test(engine_time_that_steps_back_is_held_and_one_that_jumps_starts_anew),
        tree_test(a_broken_fdinfo_gives_no_load_then_or_after),
        tree_test(xe_counts_cycles_and_is_seen_to_be_busy_after_a_rest),
        tree_test(only_an_idle_gpu_that_can_sleep_is_left_alone),
        tree_test(the_games_gpu_is_told_by_address_node_id_or_use),
        cmocka_unit_test(gpu_metrics_tells_throttling),
        cmocka_unit_test(a_table_that_is_short_unknown_or_unset_gives_nothing),
        cmocka_unit_test(damaged_fdinfo_gives_shares_within_bounds),
        cmocka_unit_test(names_come_from_the_right_vendors_lines),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
