/* encode NAME...: prints each event's type, code and modes. A test builds it for another architecture. */
#include "collector/perf/names.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct fg_perf_event event;
        const char *why;
        if (fg_perf_event_find(argv[i], &event, &why))
            printf("%" PRIu32 " %#" PRIx64 " %d\n", event.type, event.config, (int)event.modes);
        else
            puts(why);
    }
    return 0;
}
