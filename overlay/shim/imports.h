/*
 * Stands in front of the GL functions that a game is linked to, without exporting their names: an export would
 * displace a library's variable of the same name, and make a weak reference to a missing function look good. The
 * addresses that the dynamic linker has given to each library's imports are replaced with routes.
 *
 * Any thread, at any time. Neither changes errno; both may clear a message of dlerror.
 */
#pragma once

/* A context is being created. No GL call comes before that, so a process without one is never touched. */
void fg_imports_start(void);

/* Takes in the libraries that have been loaded since, if it has been started. */
void fg_imports_follow(void);
