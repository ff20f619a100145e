/* Reads a loaded library's ELF tables. Only within dl_iterate_phdr, which keeps every library mapped. Any thread. */
#pragma once

#include <link.h>

/* A place that the loader fills with the address of another library's symbol. */
struct fg_import {
    const char *name; /* nullptr if the relocation is of another kind */
    void *_Atomic *slot;
    bool is_for_calls; /* so it may be bound at the first one */
};

/* The relocations that may be imports. */
struct fg_import_list {
    const struct dl_phdr_info *library;
    const void *for_calls, *others;
    size_t call_count, count;
    const ElfW(Sym) * symbols;
    const char *names;
};

struct fg_import_list fg_library_imports(const struct dl_phdr_info *library);
struct fg_import fg_library_import(const struct fg_import_list *list, size_t index);

/* The first of that type, or the one that holds `address`; nullptr if there is none. */
const ElfW(Phdr) * fg_library_segment(const struct dl_phdr_info *library, uint32_t type, const void *address);

/* The function of that name in the first of the libraries that this one is linked to which has it, or nullptr. */
void *fg_library_find_linked(const struct dl_phdr_info *library, const char *name);
