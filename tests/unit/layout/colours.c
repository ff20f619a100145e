#include "collector/frames/hitch.h"
#include "collector/settings/look.h"
#include "collector/util.h"
#include "tests/unit/support.h"

#include <math.h>

/* CIE 1976 differences; about 2.3 is the least that can be seen. */
static constexpr int LEAST_DIFFERENCE = 15;

/* On linear sRGB: usual sight, then protanopia, deuteranopia and tritanopia by Machado, Oliveira and Fernandes (2009).
 */
static const double sights[4][3][3] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
    {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
    {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
};

static void transform(const double matrix[3][3], double colour[3])
{
    const double before[3] = {colour[0], colour[1], colour[2]};

    for (int i = 0; i < 3; i++)
        colour[i] = FG_CLAMP(matrix[i][0] * before[0] + matrix[i][1] * before[1] + matrix[i][2] * before[2], 0, 1);
}

/* As shares of white's X, Y and Z. */
static void see(uint32_t colour, size_t sight, double xyz[3])
{
    static const double to_xyz[3][3] = {{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};

    for (int i = 0; i < 3; i++) {
        const double channel = (colour >> (16 - 8 * i) & 255) / 255.0;
        xyz[i] = channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
    }
    transform(sights[sight], xyz);
    transform(to_xyz, xyz);
}

static double difference(uint32_t a, uint32_t b, size_t sight)
{
    double first[3];
    double second[3];

    see(a, sight, first);
    see(b, sight, second);
    const double x = cbrt(first[0]) - cbrt(second[0]);
    const double y = cbrt(first[1]) - cbrt(second[1]);
    const double z = cbrt(first[2]) - cbrt(second[2]);
    return hypot(116 * y, hypot(500 * (x - y), 200 * (y - z)));
}

/* And each stands out from the background by the 4.5 to 1 that WCAG asks of text, or nearly so when simulated. */
static void assert_distinct(const uint32_t *colours, size_t count)
{
    for (size_t sight = 0; sight < FG_COUNT(sights); sight++) {
        double background[3];
        see(FG_DEFAULT_BACKGROUND_COLOUR, sight, background);
        for (size_t i = 0; i < count; i++) {
            double own[3];
            see(colours[i], sight, own);
            assert_true((own[1] + 0.05) / (background[1] + 0.05) >= (sight ? 4 : 4.5));
            for (size_t j = 0; j < i; j++)
                if (difference(colours[i], colours[j], sight) < LEAST_DIFFERENCE)
                    fail_msg("%06x and %06x look alike to sight %zu", colours[i], colours[j], sight);
        }
    }
}

static void the_simulation_confuses_red_with_green(void **state)
{
    assert_true(difference(0xcc6633, 0x889900, 0) > 50 && difference(0xcc6633, 0x889900, 2) < LEAST_DIFFERENCE + 3);
}

static void the_default_colours_differ_to_every_sight(void **state)
{
    static const uint32_t colours[] = {FG_DEFAULT_TEXT_COLOUR,    FG_DEFAULT_LABEL_COLOUR,   FG_DEFAULT_FRAME_COLOUR,
                                       FG_DEFAULT_CPU_COLOUR,     FG_DEFAULT_GPU_COLOUR,     FG_DEFAULT_RAM_COLOUR,
                                       FG_DEFAULT_WARNING_COLOUR, FG_DEFAULT_CRITICAL_COLOUR};

    assert_distinct(colours, FG_COUNT(colours));
}

static void so_do_those_of_the_causes_and_of_the_graph_that_they_are_on(void **state)
{
    uint32_t colours[FG_CAUSE_COUNT + 1] = {FG_DEFAULT_FRAME_COLOUR, [FG_CAUSE_COUNT] = FG_DEFAULT_WARNING_COLOUR};

    for (int cause = FG_CAUSE_UNKNOWN; cause < FG_CAUSE_COUNT; cause++)
        colours[cause] = fg_cause_words[cause].colour;
    assert_distinct(colours, FG_COUNT(colours));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simulation_confuses_red_with_green),
        cmocka_unit_test(the_default_colours_differ_to_every_sight),
        cmocka_unit_test(so_do_those_of_the_causes_and_of_the_graph_that_they_are_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
