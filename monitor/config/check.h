/* frameglass config --check. Main thread only. */
#pragma once

/*
 * Prints every problem of a file, in every section, and returns the exit status. "-" is the standard input, and nullptr
 * is the usual file along with FRAMEGLASS_CONFIG.
 */
int fg_check_settings(const char *path);
