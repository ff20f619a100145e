#include "monitor/statistics/figures.h"

#include "tests/unit/support.h"

#include <stdio.h>

static float frame_ms[] = {10, 10, 0, 20};
static struct fg_run_series series[] = {{.metric = FG_CPU_POWER_W}, {.metric = FG_GPU_POWER_W}};
static struct fg_run_tally tallies[2];
static char gpu[80];

/* 100 FPS, with 30 W of the CPU and 50 W of the GPU. */
static struct fg_run run_on(const char *name, double gpu_covered)
{
    tallies[0] = (struct fg_run_tally){30 * 0.04, 0.04, 30, 30};
    tallies[1] = (struct fg_run_tally){50 * 0.04 * gpu_covered, 0.04 * gpu_covered, 50, 50};
    snprintf(gpu, sizeof gpu, "%s", name);
    return (struct fg_run){.frame_count = FG_COUNT(frame_ms),
                           .frame_ms = frame_ms,
                           .series = series,
                           .series_count = FG_COUNT(series),
                           .facts[FG_FACT_GPU] = *name ? gpu : nullptr,
                           .whole = {.end_s = 0.04, .frame_count = FG_COUNT(frame_ms), .series = tallies}};
}

/* NaN stands for missing, which must have a reason. */
static void assert_figure(const struct fg_figures *figures, enum fg_statistic_id id, double expected)
{
    assert_int_equal(!figures->missing[id], !isnan(expected));
    assert_true(isnan(expected) ? isnan(figures->values[id]) : fabs(figures->values[id] - expected) < 1e-9);
}

static void energy_counts_no_watt_twice_and_none_too_few(void **state)
{
    static const struct {
        const char *gpu;
        double covered, gpu_mj, both_mj;
    } cases[] = {
        {"AMD Radeon RX 6800 XT (RADV NAVI21)", 1, 500, 800},
        {"NVIDIA GeForce RTX 4070", 0.9, 500, 800},
        {"NVIDIA GeForce RTX 4070", 0.5, NAN, NAN},
        {"NVIDIA GeForce RTX 4070", 0, NAN, NAN},
        {"AMD Custom GPU 0405 (RADV VANGOGH)", 1, NAN, 500},
        {"AMD Radeon 780M (radeonsi, phoenix, LLVM 19.1.7, DRM 3.59)", 1, NAN, 500},
        {"AMD Radeon 860M Graphics (RADV KRACKAN1)", 1, NAN, 500},
        {"AMD Radeon Graphics (RADV GFX1036)", 1, NAN, 500},
        {"AMD YELLOW_CARP (DRM 3.44.0)", 1, NAN, 500},
        {"AMD Radeon Graphics (RADV GFX1100)", 1, 500, 800},
        {"ROG Strix GeForce RTX 4090", 1, 500, 800},
        {"AMD Radeon Graphics", 1, 500, NAN},
        {"", 1, 500, NAN},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        const struct fg_run run = run_on(cases[i].gpu, cases[i].covered);
        const struct fg_figures figures = fg_figures_of(&run, &run.whole);
        assert_figure(&figures, FG_STAT_CPU_ENERGY_MJ, 300);
        assert_figure(&figures, FG_STAT_GPU_ENERGY_MJ, cases[i].gpu_mj);
        assert_figure(&figures, FG_STAT_ENERGY_MJ, cases[i].both_mj);
    }
}

static void every_figure_is_finite_or_has_a_reason(void **state)
{
    struct fg_run run = run_on("", 1);
    const struct fg_run_section timeless = {.first_frame = 2, .frame_count = 1, .series = tallies};

    for (int variant = 0; variant < 12; variant++) {
        run.kind = (enum fg_run_kind)(variant % 3);
        run.format = variant % 2 ? FG_FORMAT_MANGOHUD : FG_FORMAT_FRAMEGLASS;
        run.has_hitches = variant % 4 < 2;
        const struct fg_figures figures = fg_figures_of(&run, variant < 6 ? &run.whole : &timeless);
        for (int id = 0; id < FG_STAT_COUNT; id++)
            assert_true(figures.missing[id] ? isnan(figures.values[id]) : isfinite(figures.values[id]));
    }
}

static void statistics_are_found_by_name(void **state)
{
    for (int id = 0; id < FG_STAT_COUNT; id++)
        assert_int_equal(fg_statistic_find(fg_statistics[id].name), id);
    assert_int_equal(fg_statistic_find("fps"), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(energy_counts_no_watt_twice_and_none_too_few),
        cmocka_unit_test(every_figure_is_finite_or_has_a_reason),
        cmocka_unit_test(statistics_are_found_by_name),
    };

    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
