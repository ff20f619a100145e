#include "overlay/shim/routes.h"

#include "overlay/shim/admit.h"
#include "overlay/shim/boot.h"
#include "overlay/shim/imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

static fg_dlsym_function *_Atomic libc_dlsym, *_Atomic next_dlsym;

/* The start of the library that held each route's target, to tell when it has been unloaded. */
static void *_Atomic target_bases[FG_HOOK_COUNT][FG_ROUTES];

/* Libraries that were opened locally may each be linked to a different EGL or GL, so these go by the caller. */
static struct {
    const void *_Atomic caller; /* set last */
    int id;
    void *function;
} call_sites[128];
static _Atomic size_t call_site_count;

/* Not strcmp: a sanitizer looks up its own strcmp through dlsym before that works. */
static bool same_name(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *a == *b;
}

static bool is_needed(enum fg_linkage linkage)
{
    if (linkage < FG_FOR_COUNTERS)
        return true;
    fg_read_first_settings();
    return linkage == FG_FOR_COUNTERS ? fg_link.streams.counters_on : fg_link.streams.gpu_events != nullptr;
}

int fg_hook_find(const char *name)
{
    if (!name || (name[0] != 'e' && name[0] != 'g'))
        return -1;
    for (int id = 0; id < FG_HOOK_COUNT; id++)
        if (same_name(name, fg_hooks[id].name))
            return is_needed(fg_hooks[id].linkage) ? id : -1;
    return -1;
}

/* Looks a name up as seen from the shim. Through a tail call, dlsym would see whoever called us instead. */
static void *look_up(fg_dlsym_function *with, void *handle, const char *name)
{
    void *volatile found = with(handle, name);
    return found;
}

/* A versioned lookup passes over other preloads' dlsym, which has no version. They are chained to all the same. */
static void find_dlsym(void)
{
    if (next_dlsym)
        return;
    libc_dlsym = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    next_dlsym = look_up(libc_dlsym, RTLD_NEXT, "dlsym");
}

static bool is_entry(int id, const void *function)
{
    for (int route = 0; route < FG_ROUTES; route++)
        if (function == fg_hooks[id].entries[route])
            return true;
    return false;
}

static void *base_of(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fbase : nullptr;
}

/* Takes a route that is unused or, with `recycle`, one whose library has been unloaded. */
static void *take_route(int id, void *function, bool recycle)
{
    for (int route = 1; route < FG_ROUTES; route++) {
        void *old = fg_hook_targets[id][route];
        void *base = target_bases[id][route];
        if (old && (!recycle || !base || base == base_of(old)))
            continue;
        target_bases[id][route] = nullptr;
        if (atomic_compare_exchange_strong(&fg_hook_targets[id][route], &old, function)) {
            target_bases[id][route] = base_of(function);
            return fg_hooks[id].entries[route];
        }
    }
    return nullptr;
}

void *fg_route_through(int id, void *function)
{
    if (is_entry(id, function))
        return function;
    for (int route = 0; route < FG_ROUTES; route++)
        if (fg_hook_targets[id][route] == function)
            return fg_hooks[id].entries[route];
    void *entry = take_route(id, function, false);
    if (!entry)
        entry = take_route(id, function, true);
    if (!entry && fg_hooks[id].linkage >= FG_FOR_COUNTERS)
        fg_link.unguarded = true;
    return entry ? entry : function;
}

static const struct link_map *object_at(const void *address)
{
    struct link_map *object;
    Dl_info info;

    return dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : nullptr;
}

/* Searches a library that is already loaded, and what it depends on. RTLD_NEXT cannot see those opened locally. */
static void *find_in_library(const char *file, int id)
{
    void *library = file && *file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (!library)
        return nullptr;
    void *function = look_up(libc_dlsym, library, fg_hooks[id].name);
    dlclose(library);
    return is_entry(id, function) ? nullptr : function;
}

/* What a lookup from `caller` would find if the shim were not in its way. */
static void *find_behind_shim(int id, const void *caller)
{
    void *function = look_up(libc_dlsym, RTLD_NEXT, fg_hooks[id].name);
    const struct link_map *object = function ? nullptr : object_at(caller);

    return object ? find_in_library(object->l_name, id) : function;
}

/* The library stays loaded from now on, since what we found in it is remembered. */
static void pin_library_of(const void *function)
{
    const struct link_map *provider = object_at(function);

    if (provider)
        dlopen(provider->l_name, RTLD_LAZY | RTLD_NOLOAD);
}

static void *bind(int id, const void *caller)
{
    /* For a caller that cannot be told, as after a tail call. */
    static const char *const usual_libraries[] = {"libGL.so.1", "libGLX.so.0", "libEGL.so.1", "libEGL.so"};

    void *function = look_up(libc_dlsym, RTLD_NEXT, fg_hooks[id].name);
    if (function) {
        fg_hook_targets[id][0] = function;
        return function;
    }
    function = find_behind_shim(id, caller);
    for (size_t i = 0; i < FG_COUNT(usual_libraries) && !function; i++)
        function = find_in_library(usual_libraries[i], id);

    const size_t index = function && call_site_count < FG_COUNT(call_sites) ? call_site_count++ : SIZE_MAX;
    if (index < FG_COUNT(call_sites)) {
        call_sites[index].id = id;
        call_sites[index].function = function;
        call_sites[index].caller = caller;
    }
    return function;
}

void *fg_route_bind(int id, const void *caller)
{
    const int saved_errno = errno;

    for (size_t i = 0; i < FG_MIN(call_site_count, FG_COUNT(call_sites)); i++)
        if (call_sites[i].caller == caller && call_sites[i].id == id)
            return call_sites[i].function;
    find_dlsym();
    void *function = bind(id, caller);
    pin_library_of(function);
    dlerror();
    errno = saved_errno;
    return function;
}

bool fg_is_function(const void *address)
{
    const ElfW(Sym) *symbol = nullptr;
    Dl_info info;

    if (!address || !dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
        return address;
    return ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT && symbol->st_shndx != SHN_UNDEF;
}

void *fg_route_find_import(int id)
{
    find_dlsym();
    void *function = look_up(libc_dlsym, RTLD_DEFAULT, fg_hooks[id].name);
    return function && !fg_is_function(function) ? look_up(libc_dlsym, RTLD_NEXT, fg_hooks[id].name) : function;
}

/* Fails as dlsym does, with a message for dlerror. Only called when nothing after the shim has the name. */
static void *not_found(void *, const char *name)
{
    return look_up(libc_dlsym, RTLD_NEXT, name);
}

/* dlsym for a hooked name in a library or in the global scope. dlsym.S jumps here, so the caller is the game. */
static void *look_up_hooked(void *handle, const char *name)
{
    const void *caller = __builtin_return_address(0);
    const int id = fg_hook_find(name);
    void *found = look_up(next_dlsym, handle, name);
    const int saved_errno = errno;

    if (found == fg_hooks[id].entries[0]) {
        /* Our export stands for a function only if there is one. */
        if (!look_up(libc_dlsym, RTLD_NEXT, name))
            found = handle == RTLD_DEFAULT ? find_behind_shim(id, caller) : nullptr;
    } else if (!found && handle == RTLD_DEFAULT) {
        found = find_behind_shim(id, caller);
    } else if (!found) {
        return nullptr;
    }
    if (fg_is_function(found))
        found = fg_route_through(id, found);
    if (found)
        dlerror();
    else
        not_found(handle, name);
    errno = saved_errno;
    return found;
}

/* Whether RTLD_NEXT from `caller` would find our export, with no function behind it. */
static bool next_is_hollow(int id, const void *caller)
{
    const struct link_map *shim = object_at(fg_hooks);
    const struct link_map *object = object_at(caller);
    bool shim_follows = false;

    for (const struct link_map *later = object; later; later = later->l_next)
        shim_follows |= later == shim;
    return shim_follows && !look_up(libc_dlsym, RTLD_NEXT, fg_hooks[id].name);
}

/* With no export of ours in the way, such a lookup is best left alone: it goes by libraries that we cannot search. */
static bool only_caller_can_tell(void *handle, int id, const void *caller)
{
    return handle == RTLD_NEXT ||
           (handle == RTLD_DEFAULT && !look_up(libc_dlsym, handle, fg_hooks[id].name) && !find_behind_shim(id, caller));
}

fg_dlsym_function *fg_dlsym_choose(void *handle, const char *name, const void *caller)
{
    const int id = fg_hook_find(name);

    find_dlsym();
    fg_imports_follow(); /* a library that is opened later is asked for its entry before it runs */
    if (id < 0 || (fg_hooks[id].linkage >= FG_IMPORTED && only_caller_can_tell(handle, id, caller)))
        return next_dlsym;
    if (handle == RTLD_NEXT) /* the order of the chain already puts us on the way, once */
        return next_is_hollow(id, caller) ? not_found : libc_dlsym;
    return look_up_hooked;
}
