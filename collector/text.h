/* Scanning and building text. No state; any thread. */
#pragma once

#include "collector/util.h"

#include <stddef.h>
#include <stdint.h>

/* Skips spaces and tabs, reads a decimal number and moves `cursor` past it. False if none is there or it overflows. */
bool fg_scan_u64(const char **cursor, uint64_t *value);

/* The start of the next line, or of the terminator. */
const char *fg_next_line(const char *text);

/* What follows `key` on the first line that starts with it, or nullptr. */
const char *fg_find_line(const char *text, const char *key);

/* The number that follows `key` on the first line that starts with it, and then a space or the line's end. */
bool fg_find_number(const char *text, const char *key, uint64_t *value);

/* Copies the rest of that line as printable text, or nothing if there is none. */
void fg_find_text(const char *text, const char *key, char *out, size_t size);

bool fg_starts_with(const char *text, const char *start);

/* Whether `word` is one of the words of `list`, which `separator` divides. */
bool fg_has_word(const char *list, char separator, const char *word);

/* snprintf that says whether the whole text fitted. */
bool fg_format(char *out, size_t size, const char *format, ...) FG_PRINTF(3, 4);

/* Replaces control characters (C0, DEL, and C1 in UTF-8) with '?', so that foreign text stays one line of text. */
void fg_make_printable(char *text);
