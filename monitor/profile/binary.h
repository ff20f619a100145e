/* The file of a module that was sampled, if it is still the same file. Places in it are offsets from its start. */
#pragma once

#include "monitor/profile/file.h"
#include "monitor/profile/libdw.h"

/* Zeroed storage is a binary that knows nothing. */
struct fg_binary {
    const char *note; /* why some or all of its code has no names, or nullptr */
    const struct fg_profile_mapping *recorded;
    Dwfl *session;
    Dwfl_Module *module; /* nullptr if it cannot be used */
    Elf *elf;
    struct fg_symbol *symbols;
    size_t symbol_count;
    struct fg_unwind_index {
        uint64_t address;
        const unsigned char *entries;
        size_t count;
    } index;
};

/* Needs fg_libdw_load. `binary` must not move. */
void fg_binary_init(struct fg_binary *binary, const struct fg_profile_file *file, const struct fg_kept_mapping *kept);
void fg_binary_finish(struct fg_binary *binary);

/* The name of the function that holds `*offset`, or nullptr. Moves `*offset` to the function's start if that is known.
 */
const char *fg_binary_function(const struct fg_binary *binary, uint64_t *offset);

/* How to find the caller from this place, for free(); nullptr if the binary does not say. */
Dwarf_Frame *fg_binary_frame(const struct fg_binary *binary, uint64_t offset);
