/* The memory and the text that a run owns. If memory runs out, these say so and end the command. Main thread. */
#pragma once

#include "collector/profile/array.h"
#include "monitor/logs/lines.h"
#include "monitor/logs/run.h"

/* Zeroed. */
void *fg_run_allocate(size_t size);
void *fg_run_resize(void *items, size_t count, size_t item_size);

[[noreturn]] void fg_run_out_of_memory(void);

/* The place of a new last item. */
#define FG_RUN_APPEND(items, count)                                                                                    \
    (fg_array_grow(&(items), count, sizeof *(items)) ? (void)0 : fg_run_out_of_memory(), &(items)[(count)++])

/* A copy that is printable UTF-8. */
char *fg_run_text(struct fg_csv_text text);
char *fg_run_string(const char *text);

/* Takes away the apostrophes that our logs put before what a spreadsheet would take for a formula. */
void fg_run_unguard(char *text);

/* Sets a fact, unless the text is empty. */
void fg_run_set_fact(struct fg_run *run, enum fg_fact fact, struct fg_csv_text text);
void fg_run_format_fact(struct fg_run *run, enum fg_fact fact, const char *format, ...) FG_PRINTF(3, 4);

void fg_run_note(struct fg_run *run, const char *format, ...) FG_PRINTF(2, 3);

/* The ending of a noun that is counted. */
#define FG_PLURAL(count) ((count) == 1 ? "" : "s")
