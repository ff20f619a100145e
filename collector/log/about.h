/* The file beside a log that says what was run on what. Reads and writes files, so it runs on the log's worker. */
#pragma once

#include <stdint.h>

/* Creates the file and describes this process in it. Returns a descriptor, which the caller owns, or a negative errno.
 */
int fg_log_about_create(const char *log_path, const char *program);

/* Updates lost_rows in place, which works on a full disk too. Accepts a negative descriptor. */
void fg_log_about_count_lost(int fd, uint64_t rows);
