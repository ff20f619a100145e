#include "collector/process/stat.h"

#include "collector/text.h"

#include <stdckdint.h>
#include <string.h>

/* Numbered as in proc(5). */
enum {
    STATE = 3,
    PARENT = 4,
    FLAGS = 9,
    MINOR_FAULTS = 10,
    MAJOR_FAULTS = 12,
    USER = 14,
    KERNEL = 15,
    NICE = 19,
    THREADS = 20,
    START = 22,
    RESIDENT = 24,
    PROCESSOR = 39,
};

enum { KERNEL_THREAD_FLAG = 0x00200000, NICE_LIMIT = 20 };

/* The name may hold spaces, brackets and newlines, so it ends at the last bracket. */
bool fg_stat_parse(const char *text, struct fg_stat *stat)
{
    const char *open = strchr(text, '(');
    const char *cursor = strrchr(text, ')');
    uint64_t kernel_ticks = 0;
    uint64_t flags = 0;
    uint64_t nice = 0;
    bool is_favoured = false;
    uint64_t *const fields[PROCESSOR + 1] = {[PARENT] = &stat->parent,
                                             [FLAGS] = &flags,
                                             [MINOR_FAULTS] = &stat->minor_faults,
                                             [MAJOR_FAULTS] = &stat->major_faults,
                                             [USER] = &stat->ticks,
                                             [KERNEL] = &kernel_ticks,
                                             [NICE] = &nice,
                                             [THREADS] = &stat->thread_count,
                                             [START] = &stat->start_ticks,
                                             [RESIDENT] = &stat->resident_pages,
                                             [PROCESSOR] = &stat->last_cpu};

    if (!open || !cursor || cursor < open)
        return false;
    fg_format(stat->name, sizeof stat->name, "%.*s", (int)(cursor - open - 1), open + 1);
    fg_make_printable(stat->name);
    cursor++;
    for (int field = STATE; field <= PROCESSOR; field++) {
        if (*cursor++ != ' ')
            return false;
        if (field == STATE)
            stat->state = (char)(*cursor >= 'A' && *cursor <= 'z' ? *cursor : '?');
        if (field == NICE && *cursor == '-') {
            is_favoured = true;
            cursor++;
        }
        if (strchr(" \t\n", *cursor) || (fields[field] && !fg_scan_u64(&cursor, fields[field])))
            return false;
        if (!fields[field])
            cursor += strcspn(cursor, " \n");
    }
    stat->is_kernel = flags & KERNEL_THREAD_FLAG;
    stat->nice = (int)FG_MIN(nice, NICE_LIMIT) * (is_favoured ? -1 : 1);
    return !ckd_add(&stat->ticks, stat->ticks, kernel_ticks) && (*cursor == ' ' || *cursor == '\n');
}
