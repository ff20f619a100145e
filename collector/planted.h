/*
 * In a folder that everyone can write to, such as /tmp, another user can take one of our names first. Creating with
 * O_EXCL is safe there; whatever uses a name that exists asks here before. No state; any thread; needs only libc. May
 * block.
 */
#pragma once

/* Above every errno. */
enum { FG_EPLANTED = 4096 };

#define FG_PLANTED_TEXT "another user has put it, or a folder above it, in a shared place"

/*
 * Returns 0 if the path exists and nobody else has planted a part of it, -FG_EPLANTED, or lstat's negative errno. After
 * -ENOENT the name may be planted at any moment, so it is not to be opened.
 */
int fg_planted_check(const char *path);

/* The same for a file beside a log, which may also belong to the log's owner. */
int fg_planted_check_beside(const char *path, const char *log_path);

/* strerror that knows FG_EPLANTED too. */
const char *fg_file_trouble(int error);
