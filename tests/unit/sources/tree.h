/* Runs sources on a generated tree, with a clock that moves a second for each sample. */
#pragma once

#include "collector/clock.h"
#include "collector/source.h"
#include "tests/unit/support.h"

extern struct fg_snapshot snapshot;
extern struct fg_scope scope; /* of our own process, unless a test gives it a pid */
extern time_t seconds;

static const struct fg_value *const values = snapshot.values;

/* Chooses the sources, which start anew. */
#define USE(...) use((const struct fg_source *const[]){__VA_ARGS__, nullptr})
void use(const struct fg_source *const *chosen);

/* Has them start anew. */
void forget(void);

void sample(void);
void sample_afresh(void);

/* The first sample of this source alone. */
void start(const struct fg_source *source);

int tear_down(void **state);
#define tree_test(function) cmocka_unit_test_setup_teardown(function, scratch_create, tear_down)

/* Writes a file from "PATH=TEXT", and ends it with a newline. */
void put(const char *format, ...) FG_PRINTF(1, 2);

/* A file or a whole folder. */
void drop(const char *path);

void assert_value(enum fg_metric_id id, double number);

/* It has a reason, with these words in it. */
void assert_missing(enum fg_metric_id id, const char *words);
