#include "overlay/shim/library.h"

#include <string.h>

#if __ELF_NATIVE_CLASS == 64
typedef ElfW(Rela) relocation;
enum { TABLE = DT_RELA, TABLE_SIZE = DT_RELASZ, NAMELESS_COUNT = DT_RELACOUNT };
#define SYMBOL_OF(relocation) ELF64_R_SYM((relocation)->r_info)
#else
typedef ElfW(Rel) relocation;
enum { TABLE = DT_REL, TABLE_SIZE = DT_RELSZ, NAMELESS_COUNT = DT_RELCOUNT };
#define SYMBOL_OF(relocation) ELF32_R_SYM((relocation)->r_info)
#endif

static void *at(const struct dl_phdr_info *library, uintptr_t offset)
{
    return (void *)(library->dlpi_addr + offset); /* NOLINT(performance-no-int-to-ptr) */
}

const ElfW(Phdr) * fg_library_segment(const struct dl_phdr_info *library, uint32_t type, const void *address)
{
    for (const ElfW(Phdr) *header = library->dlpi_phdr; header < library->dlpi_phdr + library->dlpi_phnum; header++)
        if (header->p_type == type &&
            (!address || (uintptr_t)address - (uintptr_t)at(library, header->p_vaddr) < header->p_memsz))
            return header;
    return nullptr;
}

/* The next with that tag, or the first if `entry` is nullptr. */
static const ElfW(Dyn) * next_entry(const struct dl_phdr_info *library, const ElfW(Dyn) * entry, int tag)
{
    const ElfW(Phdr) *header = fg_library_segment(library, PT_DYNAMIC, nullptr);

    if (!header)
        return nullptr;
    for (entry = entry ? entry + 1 : at(library, header->p_vaddr); entry->d_tag; entry++)
        if (entry->d_tag == tag)
            return entry;
    return nullptr;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *library, int tag)
{
    const ElfW(Dyn) *entry = next_entry(library, nullptr, tag);

    return entry ? entry->d_un.d_val : 0;
}

/* The loader adds the library's base to these, unless the section is read-only. A base may be negative, as in Wine. */
static const void *dynamic_table(const struct dl_phdr_info *library, int tag)
{
    const uintptr_t value = dynamic_value(library, tag);
    const void *moved = at(library, value - library->dlpi_addr);

    if (!value)
        return nullptr;
    return fg_library_segment(library, PT_LOAD, moved) ? moved : at(library, value);
}

struct fg_import_list fg_library_imports(const struct dl_phdr_info *library)
{
    const relocation *others = dynamic_table(library, TABLE);
    const size_t nameless = dynamic_value(library, NAMELESS_COUNT);
    const size_t other_count = others ? dynamic_value(library, TABLE_SIZE) / sizeof *others : 0;
    struct fg_import_list list = {.library = library,
                                  .for_calls = dynamic_table(library, DT_JMPREL),
                                  .symbols = dynamic_table(library, DT_SYMTAB),
                                  .names = dynamic_table(library, DT_STRTAB)};

    if (!list.symbols || !list.names)
        return list;
    list.count = list.call_count = list.for_calls ? dynamic_value(library, DT_PLTRELSZ) / sizeof *others : 0;
    if (nameless < other_count) {
        list.others = others + nameless;
        list.count += other_count - nameless;
    }
    return list;
}

struct fg_import fg_library_import(const struct fg_import_list *list, size_t index)
{
    const bool is_for_calls = index < list->call_count;
    const relocation *entry = is_for_calls ? (const relocation *)list->for_calls + index
                                           : (const relocation *)list->others + (index - list->call_count);
    const ElfW(Sym) *symbol = &list->symbols[SYMBOL_OF(entry)];

    return (struct fg_import){symbol->st_shndx == SHN_UNDEF ? list->names + symbol->st_name : nullptr,
                              at(list->library, entry->r_offset), is_for_calls};
}

/* Either kind of hash table tells. In GNU's, each bucket names its first symbol, and a chain's last word is odd. */
static uint32_t symbol_count(const struct dl_phdr_info *library)
{
    enum { BUCKET_COUNT, FIRST_SYMBOL, FILTER_SIZE, FILTER = 4 };
    const uint32_t *table = dynamic_table(library, DT_HASH);
    uint32_t last = 0;

    if (table)
        return table[1];
    if (!(table = dynamic_table(library, DT_GNU_HASH)))
        return 0;
    const uint32_t *buckets = table + FILTER + table[FILTER_SIZE] * (sizeof(ElfW(Addr)) / sizeof *table);
    for (uint32_t i = 0; i < table[BUCKET_COUNT]; i++)
        last = buckets[i] > last ? buckets[i] : last;
    while (last && !(buckets[table[BUCKET_COUNT] + last - table[FIRST_SYMBOL]] & 1))
        last++;
    return last + 1;
}

struct lookup {
    const char *file, *name;
    void *function;
};

static int look_in(struct dl_phdr_info *library, size_t, void *context)
{
    struct lookup *lookup = context;
    const ElfW(Sym) *symbols = dynamic_table(library, DT_SYMTAB);
    const char *names = dynamic_table(library, DT_STRTAB);

    if (!symbols || !names || strcmp(names + dynamic_value(library, DT_SONAME), lookup->file) != 0)
        return false;
    for (uint32_t i = symbol_count(library); i-- && !lookup->function;)
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_shndx != SHN_UNDEF &&
            !strcmp(names + symbols[i].st_name, lookup->name))
            lookup->function = at(library, symbols[i].st_value);
    return true;
}

void *fg_library_find_linked(const struct dl_phdr_info *library, const char *name)
{
    const char *names = dynamic_table(library, DT_STRTAB);
    struct lookup lookup = {.name = name};

    for (const ElfW(Dyn) *needed = nullptr; !lookup.function && (needed = next_entry(library, needed, DT_NEEDED));) {
        lookup.file = names + needed->d_un.d_val;
        dl_iterate_phdr(look_in, &lookup);
    }
    return lookup.function;
}
