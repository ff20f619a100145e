/* Turns samples into call stacks of named functions. Main thread only. */
#pragma once

#include "monitor/profile/binary.h"

enum fg_level { FG_THREADS, FG_MODULES, FG_FUNCTIONS, FG_LEVEL_COUNT };

/* A thread, a module or a function. Threads of one name count as one. Strings are printable. */
struct fg_named_code {
    enum fg_level level;
    size_t index; /* among those of its level */
    char *name;   /* MODULE+0xOFFSET for a function that has none */

    bool presents; /* a thread's */

    char *path;                            /* a module's */
    const struct fg_kept_mapping *mapping; /* nullptr if nothing is known of it */
    struct fg_binary binary;

    const struct fg_named_code *module; /* a function's */
    uint64_t offset;
    bool has_name;
};

/* Addresses in code with no file mean nothing once the game has ended, so it counts as one function. */
static inline bool fg_module_has_offsets(const struct fg_named_code *module)
{
    return module->mapping && module->mapping->mapping->kind != FG_MAPPING_ANONYMOUS;
}

struct fg_call {
    const struct fg_named_code *function;
};

struct fg_call_stack {
    const struct fg_profile_sample *sample;
    const struct fg_named_code *thread;
    struct fg_call *calls; /* the innermost first; at least one */
    size_t depth;
};

struct fg_code_names {
    const struct fg_profile_file *file;
    void *tree;
    size_t counts[FG_LEVEL_COUNT];
    uint32_t *presenters;
    size_t presenter_count;
};

/* Needs fg_libdw_load. These return false if memory ran out. */
bool fg_code_names_init(struct fg_code_names *names, const struct fg_profile_file *file);

/* The caller frees `stack->calls`. */
bool fg_code_names_resolve(struct fg_code_names *names, const struct fg_profile_sample *sample,
                           struct fg_call_stack *stack);

void fg_code_names_finish(struct fg_code_names *names);
