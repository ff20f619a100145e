/* The CPU's temperature and power. */
#include "tests/unit/sources/cpu_files.h"

#include <math.h>

static void sensors_go_by_rank(void **state)
{
    put_cpus((struct shape){0, 1, 1, 0, 1});
    put("/sys/class/thermal/thermal_zone0/type=acpitz");
    put("/sys/class/thermal/thermal_zone0/temp=90000");
    sample();
    assert_missing(FG_CPU_TEMP_C, "");
    put("/sys/class/thermal/thermal_zone1/type=soc-thermal");
    put("/sys/class/thermal/thermal_zone1/temp=80000");
    sample();
    assert_value(FG_CPU_TEMP_C, 80);
    put("/sys/class/thermal/thermal_zone2/type=cpu0-thermal");
    put("/sys/class/thermal/thermal_zone2/temp=61500");
    put("/sys/class/thermal/thermal_zone3/type=cpu1-thermal");
    put("/sys/class/thermal/thermal_zone3/temp=60000");
    sample();
    assert_value(FG_CPU_TEMP_C, 61.5);
    assert_package(&snapshot.temps_c, 0, 61.5F);

    put(CHIP "/name=coretemp", 7U);
    put_sensor(7, 2, "Core 0", 41);
    put_sensor(7, 3, "Core 1", 43);
    sample();
    assert_value(FG_CPU_TEMP_C, 43);
    put_sensor(7, 3, "Core 1", 255);
    sample();
    assert_missing(FG_CPU_TEMP_C, "");
    assert_package(&snapshot.temps_c, 0, NAN);

    put(CHIP "/name=k10temp", 7U);
    put_sensor(7, 2, "Tctl", 55);
    put_sensor(7, 3, "Tccd1", 58);
    sample();
    assert_value(FG_CPU_TEMP_C, 55);
}

static void sample_energy(unsigned first_j, unsigned second_j)
{
    put_energy(first_j, second_j);
    sample();
}

static void energy_wraps_steps_back_and_stands_still(void **state)
{
    put_zones();
    sample_energy(261990, 100);
    assert_missing(FG_CPU_POWER_W, "");
    sample_energy(20, 115);
    assert_value(FG_CPU_POWER_W, 45);
    sample_energy(40, 114);
    assert_missing(FG_CPU_POWER_W, "");
    assert_package(&snapshot.powers_w, 0, 20);
    assert_package(&snapshot.powers_w, 1, NAN);
    sample_energy(40, 120);
    assert_missing(FG_CPU_POWER_W, "");
    seconds += 3600;
    sample_energy(50, 130);
    assert_missing(FG_CPU_POWER_W, "");
    seconds++;
    sample_energy(60, 140);
    assert_value(FG_CPU_POWER_W, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(sensors_go_by_rank),
        tree_test(energy_wraps_steps_back_and_stands_still),
    };

    USE(CPU_SOURCES);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
