#include "collector/process/schedstat.h"

#include "collector/text.h"

bool fg_schedstat_parse(const char *text, struct fg_schedstat *account)
{
    uint64_t run_ns;
    uint64_t wait_ns;
    uint64_t turns;

    if (!fg_scan_u64(&text, &run_ns) || !fg_scan_u64(&text, &wait_ns) || !fg_scan_u64(&text, &turns) || *text != '\n' ||
        !turns || (run_ns | wait_ns) > INT64_MAX)
        return false;
    *account = (struct fg_schedstat){(int64_t)run_ns, (int64_t)wait_ns};
    return true;
}
