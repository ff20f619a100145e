/* Runs the GPU sources on a generated tree, under a clock that the tests move. */
#pragma once

#include "collector/clock.h"
#include "collector/source.h"
#include "tests/unit/support.h"

#define CARD "/sys/class/drm/card0"
#define DEVICE CARD "/device"
#define PCI(driver, id) "DRIVER=" driver "\nPCI_ID=" id "\nPCI_SLOT_NAME=0000:03:00.0\n"
#define MISSING (-1)
#define assert_value(id, expected) assert_float_equal(number_in(&snapshot.values[FG_##id]), (expected), 1e-3)

enum { GAME = 50, OTHER = 60 };

extern struct fg_snapshot snapshot;
extern struct fg_wish wish;
extern struct fg_scope scope; /* starts as that of GAME */
extern int64_t now_ns;
extern unsigned sensor_opens; /* in the latest sample, fdinfo included */

int set_up(void **state);
int tear_down(void **state);
#define tree_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

/* Has the sources start anew. */
void restart(void);

/* A second later. */
void sample(void);

/* MISSING if it is, and then it must have a reason. */
double number_in(const struct fg_value *value);

/* A node below 128 is a card's. */
void write_client(int pid, int fd, int node, int id, const char *format, ...) FG_PRINTF(5, 6);
