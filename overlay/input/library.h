/* Finds functions in the libraries of a window system, of which we link to none. Any of our threads. */
#pragma once

#include <stddef.h>

/* For a list of names in the form LIST(F) F(a) F(b): a structure's members, and the text for fg_library_find. */
#define FG_LIBRARY_MEMBER(name) typeof(name) *(name);
#define FG_LIBRARY_NAME(name) #name "\0"

enum fg_library_wish { FG_IF_LOADED, FG_LOAD };

/*
 * Fills `addresses`, a structure of pointers, from `names`, which ends with an empty one. False if anything is missing.
 * The game's own copy of the library is the one that is found, and stays loaded from now on.
 */
bool fg_library_find(const char *soname, enum fg_library_wish wish, const char *names, void *addresses);
