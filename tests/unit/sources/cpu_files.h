/* The files of a generated machine's CPUs, cgroups and CPU sensors. */
#pragma once

#include "tests/unit/sources/tree.h"

#define CPU FG_CPU_FOLDER "/cpu%u"
#define NODE "/sys/devices/system/node/node%u"
#define CHIP "/sys/class/hwmon/hwmon%u"
#define RAPL "/sys/class/powercap/intel-rapl:"
#define MIB "1048576"

#define CPU_SOURCES &fg_cpu_source, &fg_clocks_source, &fg_cpu_temp_source, &fg_cpu_power_source, &fg_cgroup_source

static const struct fg_topology *const topology = &snapshot.topology;

/* CPUs with consecutive ids, and how many there are to each group. Each package is a node. */
struct shape {
    unsigned first, count, core, l3, package;
};

void put_cpus(struct shape shape);

/* In each round, a CPU is busy for 10 % times its id's last digit, and 5 % more is stolen. */
void put_stat(const char *list, unsigned round);

/* Gives each CPU from 0 on the next of the words. */
void put_each(const char *file, const char *words);

void put_v2(void);

void put_throttled(unsigned ms);

void put_sensor(unsigned chip, unsigned number, const char *label, int degrees);

void put_coretemp(void);

void put_k10temp(void);

void put_zones(void);

void put_energy(unsigned first_j, unsigned second_j);

void assert_package(const struct fg_by_package *packages, unsigned id, float number);

void assert_allowed(const char *list);
