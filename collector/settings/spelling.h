/* The ways in which people type the same thing. No state; any thread; needs only libc. */
#pragma once

#include <stddef.h>

/* Whatever the letter case, with '-', '_' and a space alike, and with color for colour and center for centre. */
bool fg_is_spelling_of(const char *typed, const char *word);

/* The length of the blank at the start of `text`, a no-break space too, or 0. */
size_t fg_blank_at(const char *text);

/* Cuts the blanks off the end, and returns what follows those at the start. */
char *fg_trim(char *text);

/* The length of the double or the single quote at the start of `text`, straight or curly, or 0. */
size_t fg_double_quote_at(const char *text);
size_t fg_single_quote_at(const char *text);

/*
 * What follows the character at `at`, or the whole quotation that starts there. A single quote starts one only after
 * an equals sign. `text` is where the line starts.
 */
const char *fg_skip_quoted(const char *text, const char *at);

/* Cuts off the quotes around a value that is one quotation. */
char *fg_unquote(char *value);
