/* libdw and libelf, which only a report on a profile loads. Main thread only. */
#pragma once

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>

#define FG_LIBDW_FUNCTIONS(X)                                                                                          \
    X(dwarf_cfi_addrframe)                                                                                             \
    X(dwarf_frame_cfa)                                                                                                 \
    X(dwarf_frame_info)                                                                                                \
    X(dwarf_frame_register)                                                                                            \
    X(dwelf_elf_gnu_build_id)                                                                                          \
    X(dwfl_begin)                                                                                                      \
    X(dwfl_end)                                                                                                        \
    X(dwfl_module_dwarf_cfi)                                                                                           \
    X(dwfl_module_eh_cfi)                                                                                              \
    X(dwfl_module_getelf)                                                                                              \
    X(dwfl_module_getsym_info)                                                                                         \
    X(dwfl_module_getsymtab)                                                                                           \
    X(dwfl_module_info)                                                                                                \
    X(dwfl_report_elf)                                                                                                 \
    X(dwfl_report_end)                                                                                                 \
    X(elf_begin)                                                                                                       \
    X(elf_end)                                                                                                         \
    X(elf_getdata_rawchunk)                                                                                            \
    X(elf_version)                                                                                                     \
    X(gelf_getphdr)

extern struct fg_libdw {
#define FG_POINTER(name) typeof(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    FG_LIBDW_FUNCTIONS(FG_POINTER)
#undef FG_POINTER
} fg_libdw;

/* Fills fg_libdw. Returns nullptr, or why it cannot. */
const char *fg_libdw_load(void);

/* A copy of a symbol's name, demangled if it is C++ and libstdc++ is installed. nullptr if memory ran out. */
char *fg_demangle(const char *name);
