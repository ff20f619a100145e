/*
 * What the fuzz targets share. A target gives any bytes to a parser and to what uses its result, and asserts what must
 * hold for all of them. It writes only below `scratch`, which is empty at its start. Main thread only.
 */
#pragma once

#include "collector/util.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Borrowed. Taking from it moves its start. */
struct input {
    const uint8_t *bytes;
    size_t size;
};

/* Is given each seed. */
typedef void sower(const void *bytes, size_t size);

#define TEXT(name) void fuzz_##name(struct input input);
#define BINARY(name) TEXT(name) void sow_##name(sower *sow);
#include "tests/fuzz/targets.def"
#undef TEXT
#undef BINARY

/* In harness.c, for the two drivers. */

struct target {
    const char *name;
    void (*run)(struct input input);
    void (*sow)(sower *sow); /* nullptr if its seeds are files */
};

/* Ends with one that has no name. */
extern const struct target targets[];

/* Creates `scratch`, and makes it the home. It is removed at the exit. */
void harness_start(void);

void harness_sow(const struct target *target, sower *sow);
void harness_run(const struct target *target, struct input input);

/* In harness.c, for the targets. Memory that these return lasts until the target returns. */

/* Zeroed, and of just that size, so that a sanitizer sees any access past it. */
void *room(size_t size);

/* Fills what the input has no bytes for with zeros. */
void take_bytes(struct input *input, void *out, size_t size);

/* Up to the next line "%%", which is passed over. The newline before it belongs to neither part. */
struct input take_part(struct input *input);

/* A terminated copy. */
char *text_of(struct input input);

/* Returns its whole path. */
const char *write_file(const char *name, struct input content);

/*
 * A line "/PATH CONTENT" begins a file, which goes on to the next line that starts with a slash. "/PATH ->NAME" is a
 * link to /dev/dri/NAME.
 */
void write_tree(struct input tree);

/* Between these two, what is printed to stdout and stderr is kept, and nothing may be asserted. Returns stdout's. */
void capture_begin(void);
const char *capture_end(void);

struct fg_subcommand;

struct outcome {
    int status;
    const char *printed;
};

/* Runs a subcommand in this process. It must not print a control character. */
struct outcome run_words(const struct fg_subcommand *command, const char *const *words);
#define RUN(command, ...) run_words(&(command), (const char *const[]){"", __VA_ARGS__, nullptr})

/* No control character but for newlines. */
void assert_printable(const char *text);

void assert_json(const char *text);

/* In view.c. Prints a view in each format of `snapshot`, and draws one of the monitor's pages of it. */
struct fg_view;
void show_view(struct fg_view *view, size_t choice);
