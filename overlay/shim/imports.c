/*
 * A library is touched only within dl_iterate_phdr, whose lock keeps it mapped. It is never opened: we may have been
 * called by a constructor, and dlopen would run the later ones ahead of their turn. dlsym and dladdr take a lock that
 * comes before that one, so each import is found in one walk of the list, and replaced in the next.
 */
#include "overlay/shim/imports.h"

#include "collector/clock.h"
#include "overlay/shim/admit.h"
#include "overlay/shim/boot.h"
#include "overlay/shim/library.h"
#include "overlay/shim/routes.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FORK_PATIENCE_NS (100 * FG_MS)

enum { TRIES = 4 };

/* The loader's list of libraries, as far as its counts of loads and unloads tell. New ones join at the end. */
struct edition {
    uint16_t loads, unloads;
    uint32_t length;
};

struct search {
    struct edition edition;
    uint32_t passed, place; /* libraries in this walk, and the one that is being looked at */
    size_t next;            /* of its imports */

    /* The one that was found. */
    int id;
    void *_Atomic *slot;
    void *held, *entry; /* what it has, and what it is to have or nullptr */
    bool is_unbound;
    void *linked; /* for one that is unbound */
};

static atomic_bool started, watches_forks;
static _Atomic struct edition done;
static _Atomic unsigned walks, forks; /* under way */

/* Another overlay's stand-in for a function that we call may call dlsym. */
static thread_local bool is_following __attribute__((tls_model("initial-exec")));

/* glibc does not reset the lock of dl_iterate_phdr in a child, whose first dlopen would then hang. */
static void before_fork(void)
{
    const int saved_errno = errno;

    forks++;
    for (const int64_t end_ns = fg_now() + FORK_PATIENCE_NS; walks && fg_now() < end_ns;)
        nanosleep(&(struct timespec){0, 20000}, nullptr);
    errno = saved_errno;
}

static void in_parent(void)
{
    forks--;
}

/* A thread of the game's may have taken that lock with it. */
static void in_child(void)
{
    started = false;
    walks = forks = 0;
}

static void watch_forks(void)
{
    watches_forks = !pthread_atfork(before_fork, in_parent, in_child);
}

/* False if a fork is in the way. */
static bool walk(int (*visit)(struct dl_phdr_info *, size_t, void *), void *context)
{
    walks++;
    const bool is_free = !forks;
    if (is_free)
        dl_iterate_phdr(visit, context);
    walks--;
    return is_free;
}

/* The kernel adds 0 to it, or fails. */
static bool is_writable(void *_Atomic *slot)
{
    return syscall(SYS_futex, &(int){0}, FUTEX_WAKE_OP_PRIVATE, 0, 0L, slot,
                   FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

/* The loader makes PT_GNU_RELRO read-only, and a game that patches imports itself may have undone that. */
static void replace(const struct dl_phdr_info *library, struct search *search)
{
    const size_t page_size = (size_t)getpagesize();
    char *page = (char *)search->slot - (uintptr_t)search->slot % page_size;
    const bool is_sealed = !is_writable(search->slot);

    if (is_sealed && (errno != EFAULT || !fg_library_segment(library, PT_GNU_RELRO, search->slot) ||
                      syscall(SYS_mprotect, page, page_size, PROT_READ | PROT_WRITE))) {
        fg_link.unguarded = true;
        return;
    }
    atomic_compare_exchange_strong(search->slot, &search->held, search->entry);
    if (is_sealed)
        syscall(SYS_mprotect, page, page_size, PROT_READ);
}

/* A slot for calls that leads into its own library has not been bound yet. Any other is the library's own doing. */
static bool note(const struct dl_phdr_info *library, const struct fg_import *import, struct search *search)
{
    const ElfW(Phdr) *holder = fg_library_segment(library, PT_LOAD, import->slot);

    if (!holder || !(holder->p_flags & PF_W) || (uintptr_t)import->slot % sizeof *import->slot) {
        fg_link.unguarded = true; /* the address is part of an instruction */
        return false;
    }
    search->held = *import->slot;
    search->is_unbound = search->held && fg_library_segment(library, PT_LOAD, search->held);
    if (!search->held || (search->is_unbound && !import->is_for_calls))
        return false;
    search->slot = import->slot;
    search->linked = search->is_unbound && search->place ? fg_library_find_linked(library, import->name) : nullptr;
    return true;
}

/* Stops at the next import of a hooked function, at the edition's end, or if a library has been unloaded. */
static int advance(struct dl_phdr_info *library, size_t, void *context)
{
    struct search *search = context;

    if ((uint16_t)library->dlpi_subs != search->edition.unloads)
        return true;
    if (search->passed++ < search->place)
        return false;
    if (search->entry)
        replace(library, search);
    search->entry = nullptr;
    for (const struct fg_import_list list = fg_library_imports(library); search->next < list.count;) {
        const struct fg_import import = fg_library_import(&list, search->next++);
        search->id = fg_hook_find(import.name);
        if (search->id >= 0 && fg_hooks[search->id].linkage >= FG_IMPORTED && note(library, &import, search))
            return true;
    }
    search->next = 0;
    return ++search->place == search->edition.length;
}

/* Between the global function and one of its own, a library chooses by a flag of its dlopen that we cannot see. */
static void *function_to_bind(const struct search *search)
{
    void *global = fg_route_find_import(search->id);

    if (global && search->linked && global != search->linked) {
        fg_link.unguarded = true;
        return nullptr;
    }
    return global ? global : search->linked;
}

static void *entry_for(const struct search *search)
{
    void *function = search->is_unbound ? function_to_bind(search) : search->held;

    /* An address in no library has not been relocated yet, if the loader itself has led to us. */
    if (!fg_is_function(function) || !dladdr(function, &(Dl_info){}))
        return nullptr;
    void *entry = fg_route_through(search->id, function);
    return entry == function ? nullptr : entry;
}

static int count_library(struct dl_phdr_info *library, size_t, void *context)
{
    struct edition *edition = context;

    *edition = (struct edition){(uint16_t)library->dlpi_adds, (uint16_t)library->dlpi_subs, edition->length + 1};
    return false;
}

static int read_counts(struct dl_phdr_info *library, size_t size, void *edition)
{
    return !count_library(library, size, edition);
}

/* False if an unloading or a fork came between. */
FG_COLD static bool take_libraries(void)
{
    const struct edition last = done;
    struct search search = {};

    if (!walk(count_library, &search.edition))
        return false;
    /* The list shows libraries that another thread is still relocating, and dladdr waits for that. */
    dladdr(fg_hooks, &(Dl_info){});
    search.place = search.edition.unloads == last.unloads ? last.length : 0;
    while (search.place < search.edition.length) {
        search.passed = 0;
        const uint32_t place = search.place;
        if (!walk(advance, &search) || search.passed <= place)
            return false;
        if (search.place < search.edition.length)
            search.entry = entry_for(&search);
    }
    done = search.edition;
    return true;
}

void fg_imports_follow(void)
{
    struct edition now = {};

    if (!started || is_following || fg_link.state == FG_OFF)
        return;
    const int saved_errno = errno;
    const struct edition last = done;
    is_following = true;
    if (walk(read_counts, &now) && (now.loads != last.loads || !last.length)) {
        for (int tries = 0; tries < TRIES && !take_libraries(); tries++)
            continue;
        dlerror();
    }
    is_following = false;
    errno = saved_errno;
}

void fg_imports_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, watch_forks);
    if (!watches_forks) {
        fg_link.unguarded = true;
        return;
    }
    fg_read_first_settings(); /* which fg_hook_find would do within a walk */
    started = true;
    fg_imports_follow();
}
