/* GPUs that the wish names by address or by number, beside a game that presents on another. */
#include "collector/gpu/choose.h"
#include "collector/text.h"
#include "tests/unit/engines/tree.h"

#include <string.h>

#define SECOND "/sys/class/drm/card1/device"
#define SECOND_ADDRESS "0000:0a:00.0"

static struct fg_graphics graphics;

/* The game's is 80 % busy. */
static void add_gpus(const char *second_load)
{
    scratch_write(DEVICE "/uevent", PCI("amdgpu", "1002:73BF"));
    scratch_write(DEVICE "/gpu_busy_percent", "80\n");
    scratch_write(SECOND "/uevent", "DRIVER=amdgpu\nPCI_ID=1002:1681\nPCI_SLOT_NAME=" SECOND_ADDRESS "\n");
    scratch_write(SECOND "/gpu_busy_percent", second_load);
    scratch_write(SECOND "/power/runtime_status", "active\n");
    scratch_write(SECOND "/power/control", "auto\n");
    scratch_write(SECOND "/power/autosuspend_delay_ms", "5000\n");
    graphics = (struct fg_graphics){.family = FG_API_VULKAN, .pci_address = "0000:03:00.0"};
    scope.inside_game = wish.presenting = true;
    wish.graphics = &graphics;
}

static const struct fg_value *second_load(void)
{
    return fg_gpu_reading(&snapshot.gpus[1], FG_GPU_LOAD_PCT);
}

static void an_address_replaces_the_games_gpu_and_can_be_taken_back(void **state)
{
    add_gpus("30\n");
    wish.gpu_address = SECOND_ADDRESS;
    sample();
    assert_value(GPU_LOAD_PCT, 30);
    wish.gpu_address = "";
    sample();
    assert_value(GPU_LOAD_PCT, 80);
    assert_false(fg_value_ok(second_load()));
}

static void an_address_counts_for_a_game_that_renders_in_software(void **state)
{
    add_gpus("30\n");
    graphics.is_software = true;
    wish.gpu_address = SECOND_ADDRESS;
    sample();
    assert_value(GPU_LOAD_PCT, 30);
}

static void a_gpu_that_is_not_there_is_the_reason(void **state)
{
    struct fg_value missing;

    add_gpus("30\n");
    wish.gpu_address = "0000:01:00.0";
    sample();
    assert_value(GPU_LOAD_PCT, MISSING);
    assert_string_equal(snapshot.values[FG_GPU_LOAD_PCT].reason,
                        "no GPU is at 0000:01:00.0, which the gpu setting names");
    assert_ptr_equal(fg_gpu_numbered(&snapshot, 1, &missing), &snapshot.gpus[1]);
    assert_null(fg_gpu_numbered(&snapshot, 2, &missing));
    assert_string_equal(missing.reason, "there is no GPU 2: they count from 0, and 2 were found");
}

static void a_number_adds_a_gpu_to_the_games(void **state)
{
    add_gpus("30\n");
    sample();
    assert_false(fg_value_ok(second_load()));
    wish.numbered_gpus = 1 << 1;
    sample();
    assert_value(GPU_LOAD_PCT, 80);
    assert_float_equal(number_in(second_load()), 30, 0);
}

static unsigned second_opens;

static void count_second(const char *path, const char *content, size_t size, bool is_link)
{
    second_opens += strstr(path, "card1/") && (strstr(path, "busy") || strstr(path, "hwmon"));
}

static void ask_for_second(bool by_address)
{
    restart();
    scope.witness = count_second;
    second_opens = 0;
    wish.gpu_address = by_address ? SECOND_ADDRESS : nullptr;
    wish.numbered_gpus = by_address ? 0 : 1 << 1;
}

static void a_sleeping_gpu_is_not_woken(void **state)
{
    add_gpus("30\n");
    scratch_write(SECOND "/power/runtime_status", "suspended\n");
    for (int by_address = 0; by_address < 2; by_address++) {
        ask_for_second(by_address);
        sample();
        sample();
        assert_int_equal(second_load()->status, FG_ASLEEP);
        assert_int_equal(second_opens, 0);
    }
}

static void an_idle_gpu_is_left_alone_for_longer_than_its_delay(void **state)
{
    add_gpus("0\n");
    for (int by_address = 0; by_address < 2; by_address++) {
        ask_for_second(by_address);
        sample();
        sample();
        assert_true(second_opens > 0);
        second_opens = 0;
        for (int second = 0; second < 6; second++)
            sample();
        assert_int_equal(second_opens, 0);
        assert_int_equal(second_load()->status, FG_ASLEEP);
    }
}

static void the_games_own_gpu_is_read_while_idle_also_if_it_is_named(void **state)
{
    add_gpus("0\n");
    fg_format(graphics.pci_address, sizeof graphics.pci_address, SECOND_ADDRESS);
    ask_for_second(true);
    for (int second = 0; second < 6; second++) {
        sample();
        assert_value(GPU_LOAD_PCT, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(an_address_replaces_the_games_gpu_and_can_be_taken_back),
        tree_test(an_address_counts_for_a_game_that_renders_in_software),
        tree_test(a_gpu_that_is_not_there_is_the_reason),
        tree_test(a_number_adds_a_gpu_to_the_games),
        tree_test(a_sleeping_gpu_is_not_woken),
        tree_test(an_idle_gpu_is_left_alone_for_longer_than_its_delay),
        tree_test(the_games_own_gpu_is_read_while_idle_also_if_it_is_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
