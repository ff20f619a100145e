#include "monitor/profile/libdw.h"

#include "collector/text.h"

#include <dlfcn.h>
#include <string.h>

struct fg_libdw fg_libdw;

const char *fg_libdw_load(void)
{
    void *library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
    bool whole = library;

#define LOOK_UP(name) whole = whole && (fg_libdw.name = dlsym(library, #name));
    FG_LIBDW_FUNCTIONS(LOOK_UP)
    if (!whole)
        return "libdw.so.1 cannot be loaded; install libdw1 (elfutils)";
    fg_libdw.elf_version(EV_CURRENT);
    return nullptr;
}

char *fg_demangle(const char *name)
{
    static char *(*demangle)(const char *, char *, size_t *, int *);
    static bool has_looked;
    int status;

    if (!fg_starts_with(name, "_Z"))
        return strdup(name);
    if (!has_looked) {
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
        demangle = library ? dlsym(library, "__cxa_demangle") : nullptr;
        has_looked = true;
    }
    char *plain = demangle ? demangle(name, nullptr, nullptr, &status) : nullptr;
    return plain ? plain : strdup(name);
}
