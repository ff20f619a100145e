/* The memory source: /proc/meminfo. */
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <string.h>

#define PATH "/proc/meminfo"

static bool find_kib(const char *text, const char *key, uint64_t *kib)
{
    const char *cursor = fg_find_line(text, key);
    return cursor && fg_scan_u64(&cursor, kib) && fg_starts_with(cursor, " kB") && *kib < UINT64_C(1) << 50;
}

static void set_pair(struct fg_value *total, struct fg_value *used, const char *text, const char *total_key,
                     const char *free_key)
{
    uint64_t total_kib;
    uint64_t free_kib;

    if (!find_kib(text, total_key, &total_kib)) {
        fg_value_fail(total, PATH, -EBADMSG);
        *used = *total;
        return;
    }
    fg_value_set(total, (double)total_kib / 1024);
    if (find_kib(text, free_key, &free_kib) && free_kib <= total_kib)
        fg_value_set(used, (double)(total_kib - free_kib) / 1024);
    else
        fg_value_miss(used, FG_UNSUPPORTED, PATH " has no valid %.*s", (int)strlen(free_key) - 1, free_key);
}

static void read_memory(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    struct fg_file *file = state;
    const int error = fg_file_reread(file, scope, PATH);
    struct fg_value *total = &values[FG_RAM_TOTAL_MIB];

    if (!error) {
        set_pair(total, &values[FG_RAM_USED_MIB], file->text, "MemTotal:", "MemAvailable:");
        set_pair(&values[FG_SWAP_TOTAL_MIB], &values[FG_SWAP_USED_MIB], file->text, "SwapTotal:", "SwapFree:");
    }
    if (error || (fg_value_ok(total) && total->number <= 0)) {
        fg_value_fail(total, PATH, error ? error : -EBADMSG);
        fg_source_set_all(values, FG_SOURCE_MEMORY, *total);
    }
}

static void finish_memory(void *state)
{
    fg_file_finish(state);
}

const struct fg_source fg_memory_source = {sizeof(struct fg_file), 100 * FG_MS, nullptr, read_memory, nullptr,
                                           finish_memory};
