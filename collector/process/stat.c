#include "collector/process/stat.h"

#include "collector/text.h"

#include <string.h>

/* Numbered as in proc(5). */
enum { STATE = 3, MINOR_FAULTS = 10, MAJOR_FAULTS = 12, USER = 14, KERNEL = 15, START = 22, PROCESSOR = 39 };

/* The name may hold spaces, brackets and newlines, so it ends at the last bracket. */
bool fg_stat_parse(const char *text, struct fg_stat *stat)
{
    const char *open = strchr(text, '(');
    const char *cursor = strrchr(text, ')');
    uint64_t kernel_ticks = 0;
    uint64_t *const fields[PROCESSOR + 1] = {[MINOR_FAULTS] = &stat->minor_faults,
                                             [MAJOR_FAULTS] = &stat->major_faults,
                                             [USER] = &stat->ticks,
                                             [KERNEL] = &kernel_ticks,
                                             [START] = &stat->start_ticks,
                                             [PROCESSOR] = &stat->last_cpu};

    if (!open || !cursor || cursor < open)
        return false;
    fg_format(stat->name, sizeof stat->name, "%.*s", (int)(cursor - open - 1), open + 1);
    fg_make_printable(stat->name);
    cursor++;
    for (int field = STATE; field <= PROCESSOR; field++) {
        if (*cursor++ != ' ' || strchr(" \t\n", *cursor) || (fields[field] && !fg_scan_u64(&cursor, fields[field])))
            return false;
        if (!fields[field])
            cursor += strcspn(cursor, " \n");
    }
    return !__builtin_add_overflow(stat->ticks, kernel_ticks, &stat->ticks) && (*cursor == ' ' || *cursor == '\n');
}
