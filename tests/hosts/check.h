/* What every host program uses. A host plays the game; it exits with 1 and a message if it was harmed. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)

static inline void check_that(bool holds, const char *condition, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
        exit(1);
    }
}

static inline double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline void sleep_ms(double ms)
{
    const long long ns = (long long)(ms * 1e6);
    if (ns > 0)
        nanosleep(&(struct timespec){(time_t)(ns / 1000000000), (long)(ns % 1000000000)}, nullptr);
}

struct scenario {
    const char *name;
    void (*play)(void);
};

/* Plays the scenario that the first argument names. */
static inline int play_named(const struct scenario *scenarios, size_t count, int argc, char **argv)
{
    for (size_t i = 0; i < count && argc > 1; i++) {
        if (!strcmp(scenarios[i].name, argv[1])) {
            scenarios[i].play();
            return 0;
        }
    }
    fputs("no such scenario\n", stderr);
    return 2;
}
