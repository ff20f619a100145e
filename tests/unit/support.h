/* What the unit tests share: cmocka, seeded random input, and a scratch folder that serves as a root. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The same sequence on every run. Below `limit`. */
uint32_t random_below(uint32_t limit);

/* Damages a string in a few places, within its length, using characters that parsers care about. */
void mutate(char *text);

/* For cmocka_unit_test_setup_teardown. */
int scratch_create(void **state);
int scratch_destroy(void **state);
#define scratch_test(function) cmocka_unit_test_setup_teardown(function, scratch_create, scratch_destroy)

extern char scratch[];

/* `path` starts with a slash. Folders are created as needed. */
void scratch_write(const char *path, const char *text);

/* A file or a whole folder. Returns 0 if it is gone. */
int scratch_remove(const char *path);

/* Valid until the next call. */
const char *scratch_path(const char *path);
const char *scratch_read(const char *path);
