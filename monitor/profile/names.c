#include "monitor/profile/names.h"

#include "collector/profile/array.h"
#include "collector/text.h"
#include "monitor/profile/unwind.h"

#include <inttypes.h>
#include <limits.h>
#include <search.h>

enum { DEPTH_LIMIT = 128 };

static int compare_modules(const struct fg_kept_mapping *a, const struct fg_kept_mapping *b)
{
    if (!a || !b)
        return FG_ORDER(a != nullptr, b != nullptr);
    if (a->mapping->kind != b->mapping->kind)
        return FG_ORDER(a->mapping->kind, b->mapping->kind);
    if (a->mapping->build_id_size != b->mapping->build_id_size)
        return FG_ORDER(a->mapping->build_id_size, b->mapping->build_id_size);
    const int order = memcmp(a->mapping->build_id, b->mapping->build_id, a->mapping->build_id_size);
    return order ? order : strcmp(a->path, b->path);
}

static int compare(const void *left, const void *right)
{
    const struct fg_named_code *a = left;
    const struct fg_named_code *b = right;

    if (a->level != b->level)
        return FG_ORDER(a->level, b->level);
    if (a->level == FG_THREADS)
        return a->presents == b->presents ? strcmp(a->name, b->name) : FG_ORDER(a->presents, b->presents);
    if (a->level == FG_MODULES)
        return compare_modules(a->mapping, b->mapping);
    return a->module == b->module ? FG_ORDER(a->offset, b->offset) : FG_ORDER(a->module->index, b->module->index);
}

static void destroy(void *item)
{
    struct fg_named_code *code = item;

    fg_binary_finish(&code->binary);
    free(code->name);
    free(code->path);
    free(code);
}

static struct fg_named_code *find(const struct fg_code_names *names, const struct fg_named_code *key)
{
    struct fg_named_code **found = tfind(key, &names->tree, compare);

    return found ? *found : nullptr;
}

/* Takes `name`, which may be nullptr. */
static struct fg_named_code *add(struct fg_code_names *names, const struct fg_named_code *key, char *name)
{
    struct fg_named_code *code = name ? malloc(sizeof *code) : nullptr;

    if (code) {
        *code = *key;
        code->name = name;
        code->index = names->counts[key->level]++;
        fg_make_printable(name);
        if (tsearch(code, &names->tree, compare))
            return code;
    }
    free(code);
    free(name);
    return nullptr;
}

static bool is_presenter(const struct fg_code_names *names, uint32_t thread)
{
    for (size_t i = 0; i < names->presenter_count; i++)
        if (names->presenters[i] == thread)
            return true;
    return false;
}

static const struct fg_named_code *thread_of(struct fg_code_names *names, const struct fg_profile_sample *sample)
{
    const bool is_known = sample->flags & FG_SAMPLE_HAS_THREAD;
    char name[sizeof sample->thread_name];
    const struct fg_named_code key = {
        .level = FG_THREADS, .name = name, .presents = is_known && is_presenter(names, sample->thread)};

    fg_format(name, sizeof name, "%s", is_known && *sample->thread_name ? sample->thread_name : "[unknown]");
    fg_make_printable(name);
    const struct fg_named_code *thread = find(names, &key);
    return thread ? thread : add(names, &key, strdup(name));
}

static const struct fg_named_code *module_of(struct fg_code_names *names, const struct fg_kept_mapping *mapping)
{
    const struct fg_named_code key = {.level = FG_MODULES, .mapping = mapping};
    struct fg_named_code *module = find(names, &key);

    if (module)
        return module;
    if (!mapping)
        return add(names, &key, strdup("[unknown]"));
    module = add(names, &key, strdup(*mapping->path ? basename(mapping->path) : "[anonymous]"));
    if (!module || !(module->path = strdup(mapping->path)))
        return nullptr;
    fg_make_printable(module->path);
    fg_binary_init(&module->binary, names->file, mapping);
    return module;
}

static const struct fg_named_code *function_of(struct fg_code_names *names, const struct fg_named_code *module,
                                               uint64_t offset)
{
    offset = fg_module_has_offsets(module) ? offset : 0;
    const char *symbol = fg_binary_function(&module->binary, &offset);
    const struct fg_named_code key = {.level = FG_FUNCTIONS, .module = module, .offset = offset, .has_name = symbol};
    const struct fg_named_code *function = find(names, &key);
    char name[PATH_MAX];

    if (function)
        return function;
    if (symbol) /* without its version */
        fg_format(name, sizeof name, "%.*s", (int)strcspn(symbol + 1, "@") + 1, symbol);
    else
        fg_format(name, sizeof name, fg_module_has_offsets(module) ? "%s+0x%" PRIx64 : "%s", module->name, offset);
    return add(names, &key, fg_demangle(name));
}

bool fg_code_names_resolve(struct fg_code_names *names, const struct fg_profile_sample *sample,
                           struct fg_call_stack *stack)
{
    struct fg_unwinder unwinder = fg_unwinder_begin(sample);
    const bool has_registers = sample->flags & FG_SAMPLE_HAS_REGISTERS;

    *stack = (struct fg_call_stack){.sample = sample, .thread = thread_of(names, sample)};
    for (bool more = true; more && stack->depth < DEPTH_LIMIT;) {
        const struct fg_kept_mapping *kept =
            has_registers ? fg_profile_file_find(names->file, unwinder.address, sample->time_ns) : nullptr;
        if (!kept && stack->depth)
            break;
        const uint64_t offset = kept ? unwinder.address - kept->mapping->start + kept->mapping->offset : 0;
        const struct fg_named_code *module = module_of(names, kept);
        struct fg_call *call = module ? FG_APPEND(stack->calls, stack->depth) : nullptr;
        if (!call || !(call->function = function_of(names, module, offset)))
            return false;
        Dwarf_Frame *frame = fg_binary_frame(&module->binary, offset);
        more = frame && fg_unwinder_step(&unwinder, frame);
        free(frame);
    }
    return stack->thread;
}

bool fg_code_names_init(struct fg_code_names *names, const struct fg_profile_file *file)
{
    *names = (struct fg_code_names){.file = file};
    for (size_t i = 0; i < file->hitch_count; i++) {
        const uint32_t thread = file->hitches[i].hitch->presenter;
        if (is_presenter(names, thread))
            continue;
        uint32_t *place = FG_APPEND(names->presenters, names->presenter_count);
        if (!place)
            return false;
        *place = thread;
    }
    return true;
}

void fg_code_names_finish(struct fg_code_names *names)
{
    tdestroy(names->tree, destroy);
    free(names->presenters);
    *names = (struct fg_code_names){};
}
