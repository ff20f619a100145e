/*
 * The handlers of the GL functions that are counted, timed, or kept clear of our own queries. Each takes the real
 * function and then its arguments. Any game thread. Calls from within a present or another of these are only passed
 * on: they are ours, a driver's or another overlay's.
 */
#pragma once

#include <stdint.h>

void fg_watch_build(void (*real)(unsigned), unsigned object);
void fg_watch_include(void (*real)(unsigned, int, const void *, const int *), unsigned shader, int count,
                      const void *paths, const int *lengths);
unsigned fg_watch_program(unsigned (*real)(unsigned, int, const void *), unsigned stage, int count,
                          const void *sources);
void fg_watch_binary(void (*real)(unsigned, unsigned, const void *, int), unsigned program, unsigned format,
                     const void *binary, int size);
void fg_watch_assembly(void (*real)(unsigned, unsigned, int, const void *), unsigned target, unsigned format, int size,
                       const void *text);
void fg_watch_specialise(void (*real)(unsigned, const char *, unsigned, const void *, const void *), unsigned shader,
                         const char *entry, unsigned count, const void *indices, const void *values);
void fg_watch_status(void (*real)(unsigned, unsigned, int *), unsigned object, unsigned name, int *value);

void fg_watch_flush(void (*real)(void));

void fg_watch_begin(void (*real)(unsigned, unsigned), unsigned target, unsigned query);
void fg_watch_begin_at(void (*real)(unsigned, unsigned, unsigned), unsigned target, unsigned index, unsigned query);
void fg_watch_end(void (*real)(unsigned), unsigned target);
void fg_watch_end_at(void (*real)(unsigned, unsigned), unsigned target, unsigned index);
void fg_watch_current(void (*real)(unsigned, unsigned, int *), unsigned target, unsigned name, int *value);
void fg_watch_current_at(void (*real)(unsigned, unsigned, unsigned, int *), unsigned target, unsigned index,
                         unsigned name, int *value);
void fg_watch_delete(void (*real)(int, const unsigned *), int count, const unsigned *queries);

void fg_watch_monitor(void (*real)(unsigned), unsigned monitor);
unsigned fg_watch_error(unsigned (*real)(void));
