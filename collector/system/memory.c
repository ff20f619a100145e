/* The memory source: /proc/meminfo. */
#include "collector/clock.h"
#include "collector/source.h"
#include "collector/text.h"

#include <errno.h>
#include <string.h>

#define PATH "/proc/meminfo"

struct state {
    struct fg_file file;
    int error;
};

static void read_memory(void *opaque, const struct fg_scope *scope)
{
    struct state *state = opaque;

    state->error = fg_file_reread(&state->file, scope, PATH);
}

static bool find_kib(const char *text, const char *key, uint64_t *kib)
{
    const char *cursor = fg_find_line(text, key);
    return cursor && fg_scan_u64(&cursor, kib) && !strncmp(cursor, " kB", 3);
}

static void report_memory(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;
    struct fg_value *total = &snapshot->values[FG_RAM_TOTAL_MIB];
    struct fg_value *used = &snapshot->values[FG_RAM_USED_MIB];
    uint64_t total_kib;
    uint64_t available_kib;

    if (state->error || !find_kib(state->file.text, "MemTotal:", &total_kib) || !total_kib) {
        fg_value_fail(total, PATH, state->error ? state->error : -EBADMSG);
        *used = *total;
        return;
    }
    fg_value_set(total, (double)total_kib / 1024);
    if (find_kib(state->file.text, "MemAvailable:", &available_kib) && available_kib <= total_kib)
        fg_value_set(used, (double)(total_kib - available_kib) / 1024);
    else
        fg_value_miss(used, FG_UNSUPPORTED, PATH " has no valid MemAvailable");
}

static void finish_memory(void *opaque)
{
    struct state *state = opaque;
    fg_file_finish(&state->file);
}

const struct fg_source fg_memory_source = {sizeof(struct state), 100 * FG_MS, read_memory, report_memory,
                                           finish_memory};
