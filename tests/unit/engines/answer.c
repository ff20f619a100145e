#include "collector/gpu/answer.h"
#include "tests/unit/support.h"

#include <string.h>

struct reading {
    enum fg_metric_id id; /* 0 ends a list */
    double number;
};

#define GPM(load, sms, occupancy, dram, pcie)                                                                          \
    {                                                                                                                  \
        {FG_GPU_LOAD_PCT, load}, {FG_GPU_SM_ACTIVE_PCT, sms}, {FG_GPU_SM_OCCUPANCY_PCT, occupancy},                    \
            {FG_GPU_DRAM_PCT, dram},                                                                                   \
        {                                                                                                              \
            FG_GPU_PCIE_RECEIVE_MIB_PER_S, pcie                                                                        \
        }                                                                                                              \
    }

static const struct {
    const char *answer;
    struct reading readings[6];
} cases[] = {
    {"held by VRAM bandwidth", GPM(100, 95, 80, 75, 0)},
    {"", GPM(100, 95, 80, 74, 0)},
    {"shaders are full", GPM(100, 80, 50, 59, 50000)},
    {"", GPM(100, 95, 49, 10, 0)},
    {"held by PCIe", GPM(20, 10, 5, 3, 42000)},
    {"", GPM(20, 10, 5, 3, 41000)},
    {"busy, but shaders idle", GPM(90, 39, 5, 3, 0)},
    {"", GPM(0, 0, 0, 0, 0)},
    {"", {{FG_GPU_LOAD_PCT, 100}, {FG_GPU_SM_ACTIVE_PCT, 99}, {FG_GPU_SM_OCCUPANCY_PCT, 90}}},
    {"held by VRAM bandwidth", {{FG_GPU_LOAD_PCT, 90}, {FG_GPU_DRAM_PCT, 90}}},
    {"", {{FG_GPU_LOAD_PCT, 100}, {FG_GPU_DRAM_PCT, 80}}},
    {"", {{FG_GPU_DRAM_PCT, 100}}},
    {"copy engine is full", {{FG_GAME_GPU_GRAPHICS_PCT, 20}, {FG_GAME_GPU_COPY_PCT, 90}}},
    {"", {{FG_GAME_GPU_GRAPHICS_PCT, 20}, {FG_GPU_GRAPHICS_PCT, 99}, {FG_GAME_GPU_COPY_PCT, 95}}},
    {"compute engine is full", {{FG_GPU_GRAPHICS_PCT, 59}, {FG_GPU_COMPUTE_PCT, 97}}},
    {"video engine is full", {{FG_GPU_GRAPHICS_PCT, 5}, {FG_GPU_VIDEO_PCT, 100}}},
    {"", {{FG_GPU_VIDEO_PCT, 100}}},
    {"", {}},
};

static void an_answer_needs_all_of_its_evidence(void **state)
{
    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        struct fg_gpu gpu = {};
        for (size_t j = 0; j < FG_GPU_METRIC_COUNT; j++)
            gpu.values[j].number = 100 * random_below(2); /* means nothing in a missing value */
        for (const struct reading *reading = cases[i].readings; reading->id; reading++)
            fg_value_set(fg_gpu_value(&gpu, reading->id), reading->number);
        const char *answer = fg_gpu_answer(gpu.values);
        assert_string_equal(answer ? answer : "", cases[i].answer);
        assert_true(strlen(cases[i].answer) < FG_GPU_ANSWER_SIZE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_answer_needs_all_of_its_evidence)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
