/* Copies the files that a sample reads, for a bug report that --root replays. Main thread only; one at a time. */
#pragma once

#include "collector/root.h"

/* `path` must not exist. It becomes an archive if its name ends in .tar, .tar.* or .tgz, and else a folder. Prints the
 * outcome. */
bool fg_pack(const struct fg_scope *scope, const char *path);
