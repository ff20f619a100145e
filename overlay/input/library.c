#include "overlay/input/library.h"

#include "collector/loading.h"

#include <dlfcn.h>
#include <string.h>

bool fg_library_find(const char *soname, enum fg_library_wish wish, const char *names, void *addresses)
{
    fg_loading_begin();
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | (wish == FG_IF_LOADED ? RTLD_NOLOAD : 0));
    void *found = library;
    for (char *out = addresses; found && *names; names += strlen(names) + 1, out += sizeof found) {
        found = dlsym(library, names);
        memcpy(out, &found, sizeof found);
    }
    fg_loading_end();
    return found;
}
