/* Creating a log's files without overwriting anyone's. These may block. */
#pragma once

#include <limits.h>

#define FG_LOG_ABOUT_SUFFIX ".frameglass.ini"

enum { FG_LOG_PROGRAM_SIZE = 33 };

/* A program may be called anything; a part of a file name may not. */
void fg_log_plain_name(const char *program, char out[FG_LOG_PROGRAM_SIZE]);

/* Creates a file that does not exist. Returns a descriptor, which the caller owns, or a negative errno. */
int fg_log_create_file(const char *path);

/*
 * Whether a file beside a log could take this path: it is free, or has an earlier file of its kind, which is empty or
 * starts with `opening`. Returns 0, -EEXIST, -FG_EPLANTED or another negative errno.
 */
int fg_log_check_beside(const char *path, const char *opening);

/* Creates such a file, in place of an earlier one. Returns a descriptor, which the caller owns, or those errors. */
int fg_log_create_beside(const char *path, const char *opening);

/*
 * Creates `wanted`, or if that exists the first free NAME.PROGRAM.N.csv (NAME.N.csv if `program` is nullptr), and
 * writes the path that it took to `path`. Returns a descriptor, which the caller owns, or a negative errno.
 */
int fg_log_claim(const char *wanted, const char *program, char path[PATH_MAX]);

/* Checks that fg_log_claim could create `wanted` itself, and leaves no file. Returns 0 or a negative errno. */
int fg_log_check(const char *wanted);
