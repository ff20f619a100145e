/* The files of a generated machine's memory, devices and one process. */
#pragma once

#include "tests/unit/sources/tree.h"

#define BAT0 "/sys/class/power_supply/BAT0/"
#define BAT1 "/sys/class/power_supply/BAT1/"
#define PAD "/sys/class/power_supply/pad/"
#define HWMON "/sys/class/hwmon/hwmon"
#define ETH0 "/sys/class/net/eth0/"
#define TASK "/proc/70/task/"
#define STAT(name, minor, major, ticks, start, cpu)                                                                    \
    "70 (" name ") S 1 1 1 0 -1 4 " minor " 9 " major " 9 " ticks " 5 9 9 20 0 2 0 " start                             \
    " 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 17 " cpu " 0 0\n"

enum { GAME = 70 };

/* A counter has a second text, for a later moment. */
struct file {
    const struct fg_source *source;
    const char *path, *text, *later;
};

extern const struct file machine[];
extern const struct file *const machine_end;

/* A new file each time, since some file systems wait for the disk when one is cut and written again. */
void replace(const char *path, const char *text);

/* Only one source's files, and all but `spared`. */
void write_machine(const struct fg_source *source, bool later, const struct file *spared);

/* Both moments, with GAME as the process. */
void sample_machine(const struct fg_source *source, const struct file *spared);
