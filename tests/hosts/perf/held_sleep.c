/* A preload under which the first sleep prints "ready", and then also waits for the end of the input. */
#include "tests/hosts/check.h"

#include <unistd.h>

int nanosleep(const struct timespec *time, struct timespec *left)
{
    static bool has_slept;

    CHECK(!clock_nanosleep(CLOCK_MONOTONIC, 0, time, left));
    CHECK(has_slept || (puts("ready") >= 0 && !fflush(stdout)));
    has_slept = 1;
    while (getchar() != EOF)
        continue;
    return 0;
}
