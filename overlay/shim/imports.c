#include "overlay/shim/imports.h"

#include "collector/text.h"
#include "overlay/core/boot.h"
#include "overlay/shim/routes.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#if __ELF_NATIVE_CLASS == 64
typedef ElfW(Rela) relocation;
enum { TABLE = DT_RELA, TABLE_SIZE = DT_RELASZ, NAMELESS_COUNT = DT_RELACOUNT };
#define SYMBOL_OF(relocation) ELF64_R_SYM((relocation)->r_info)
#else
typedef ElfW(Rel) relocation;
enum { TABLE = DT_REL, TABLE_SIZE = DT_RELSZ, NAMELESS_COUNT = DT_RELCOUNT };
#define SYMBOL_OF(relocation) ELF32_R_SYM((relocation)->r_info)
#endif

/* The loader's list of libraries, as far as its counts of loads and unloads tell. New ones join at the end. */
struct edition {
    uint16_t loads, unloads;
    uint32_t length;
};

struct search {
    uint32_t from; /* the first place in the list that is to be looked at */
    struct edition edition;
    struct dl_phdr_info found;
    char file[PATH_MAX];
};

static atomic_bool started;
static _Atomic struct edition done;

static void *at(const struct dl_phdr_info *library, uintptr_t offset)
{
    return (void *)(library->dlpi_addr + offset); /* NOLINT(performance-no-int-to-ptr) */
}

/* The first of that type, or the one that holds `address`. */
static const ElfW(Phdr) * segment(const struct dl_phdr_info *library, uint32_t type, const void *address)
{
    for (const ElfW(Phdr) *header = library->dlpi_phdr; header < library->dlpi_phdr + library->dlpi_phnum; header++)
        if (header->p_type == type &&
            (!address || (uintptr_t)address - (uintptr_t)at(library, header->p_vaddr) < header->p_memsz))
            return header;
    return NULL;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *library, int tag)
{
    const ElfW(Phdr) *header = segment(library, PT_DYNAMIC, NULL);

    for (const ElfW(Dyn) *entry = header ? at(library, header->p_vaddr) : NULL; entry && entry->d_tag; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader adds the library's base to these, unless the section is read-only. */
static const void *dynamic_table(const struct dl_phdr_info *library, int tag)
{
    const uintptr_t value = dynamic_value(library, tag);

    return value ? at(library, value < library->dlpi_addr ? value : value - library->dlpi_addr) : NULL;
}

/* The loader has made the whole pages of PT_GNU_RELRO read-only. */
static void replace(const struct dl_phdr_info *library, void *_Atomic *slot, void *entry)
{
    static atomic_bool unsealing;
    const ElfW(Phdr) *sealed = segment(library, PT_GNU_RELRO, NULL);
    const size_t page_size = (size_t)getpagesize();
    char *page = (char *)slot - (uintptr_t)slot % page_size;

    if (!sealed || page + page_size <= (char *)at(library, sealed->p_vaddr) ||
        page + page_size > (char *)at(library, sealed->p_vaddr + sealed->p_memsz)) {
        *slot = entry;
        return;
    }
    fg_flag_lock(&unsealing);
    if (mprotect(page, page_size, PROT_READ | PROT_WRITE)) {
        fg_link.unguarded = true;
    } else {
        *slot = entry;
        mprotect(page, page_size, PROT_READ);
    }
    fg_flag_unlock(&unsealing);
}

/* A slot for calls that leads into its own library has not been bound yet. Any other is the library's own doing. */
static void take_slot(const struct dl_phdr_info *library, void *handle, void *_Atomic *slot, int id, bool for_calls)
{
    void *function = *slot;

    if (function && segment(library, PT_LOAD, function))
        function = for_calls ? fg_route_find_import(id, handle) : NULL;
    void *entry = fg_is_function(function) ? fg_route_through(id, function) : function;
    if (entry != function)
        replace(library, slot, entry);
}

/* Takes a table's imports of hooked functions. With no `handle` it only says whether there is one. */
static bool take_table(const struct dl_phdr_info *library, void *handle, int table, int size, size_t first)
{
    const relocation *relocations = dynamic_table(library, table);
    const ElfW(Sym) *symbols = dynamic_table(library, DT_SYMTAB);
    const char *names = dynamic_table(library, DT_STRTAB);
    const size_t count = relocations && symbols && names ? dynamic_value(library, size) / sizeof *relocations : 0;

    for (size_t i = first; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[SYMBOL_OF(&relocations[i])];
        const int id = symbol->st_shndx == SHN_UNDEF ? fg_hook_find(names + symbol->st_name) : -1;
        if (id < 0 || fg_hooks[id].linkage < FG_IMPORTED)
            continue;
        if (!handle)
            return true;
        void *_Atomic *slot = at(library, relocations[i].r_offset);
        const ElfW(Phdr) *holder = segment(library, PT_LOAD, slot);
        if (holder && holder->p_flags & PF_W && (uintptr_t)slot % sizeof *slot == 0)
            take_slot(library, handle, slot, id, table == DT_JMPREL);
        else
            fg_link.unguarded = true; /* the address is part of an instruction */
    }
    return false;
}

static bool take_library(const struct dl_phdr_info *library, void *handle)
{
    return take_table(library, handle, DT_JMPREL, DT_PLTRELSZ, 0) ||
           take_table(library, handle, TABLE, TABLE_SIZE, dynamic_value(library, NAMELESS_COUNT));
}

static int read_counts(struct dl_phdr_info *library, size_t size, void *edition)
{
    (void)size;
    *(struct edition *)edition = (struct edition){(uint16_t)library->dlpi_adds, (uint16_t)library->dlpi_subs, 0};
    return true;
}

static int find_importer(struct dl_phdr_info *library, size_t size, void *context)
{
    struct search *search = context;

    (void)size;
    if (search->edition.length++ < search->from || !take_library(library, NULL))
        return false;
    search->found = *library;
    fg_format(search->file, sizeof search->file, "%s", library->dlpi_name);
    return true;
}

/* The list shows libraries that another thread is still relocating. dlopen waits for that, and keeps ours loaded. */
static void take_found(const struct search *search)
{
    void *handle = dlopen(*search->file ? search->file : NULL, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *object;

    if (!handle)
        return;
    if (!dlinfo(handle, RTLD_DI_LINKMAP, &object) && object->l_addr == search->found.dlpi_addr)
        take_library(&search->found, handle);
    dlclose(handle);
}

FG_COLD static void take_libraries(struct edition edition, uint32_t from)
{
    struct search search = {.from = from, .edition = edition};
    const int saved_errno = errno;

    while (dl_iterate_phdr(find_importer, &search)) {
        take_found(&search);
        dlerror();
        search.from = search.edition.length;
        search.edition.length = 0;
    }
    done = search.edition;
    errno = saved_errno;
}

void fg_imports_follow(void)
{
    struct edition now;

    if (!started || fg_link.state == FG_OFF)
        return;
    const struct edition last = done;
    dl_iterate_phdr(read_counts, &now);
    if (now.loads != last.loads || !last.length)
        take_libraries(now, now.unloads == last.unloads ? last.length : 0);
}

void fg_imports_start(void)
{
    started = true;
    fg_imports_follow();
}
