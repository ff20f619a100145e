/* Creating a log's files without overwriting anyone's. These may block. */
#pragma once

#include <limits.h>

#define FG_LOG_ABOUT_SUFFIX ".frameglass.ini"

/*
 * Creates `wanted`, or if that exists the first free NAME.PROGRAM.N.csv, and writes the path that it took to `path`.
 * Returns a descriptor, which the caller owns, or a negative errno.
 */
int fg_log_claim(const char *wanted, const char *program, char path[PATH_MAX]);

/* Checks that fg_log_claim could create `wanted` itself, and leaves no file. Returns 0 or a negative errno. */
int fg_log_check(const char *wanted);
