#include "monitor/events.h"

#include "collector/perf/names.h"
#include "monitor/cli.h"

bool fg_take_events(const char *text, char events[FG_NAMED_LIST_SIZE])
{
    char error[FG_NAMED_ERROR_SIZE];
    struct fg_named_list list = {};

    if (!fg_named_parse(&list, events, error) || !fg_named_parse(&list, text, error) || !fg_events_check(&list, error))
        return !fg_misuse("%s", error);
    if (!list.count)
        return !fg_misuse("--events takes names between commas; frameglass metrics --events lists them");
    fg_named_format(&list, events);
    return true;
}
