/* A comparison on stdout, or with one side its runs and their spread. Main thread only. */
#pragma once

#include "monitor/compare/judge.h"

enum { FG_RULING_TEXT_SIZE = 768 };

/* Such as "failed". */
const char *fg_gate_result_word(enum fg_gate_result result);

/* Why the gate has its result. */
void fg_ruling_describe(const struct fg_comparison *comparison, const struct fg_ruling *ruling,
                        char out[FG_RULING_TEXT_SIZE]);

/* False if memory ran out. */
bool fg_print_comparison(const struct fg_comparison *comparison, bool is_markdown);
bool fg_print_comparison_json(const struct fg_comparison *comparison);
