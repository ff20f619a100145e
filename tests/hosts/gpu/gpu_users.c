/*
 * Takes a sample of the GPUs as the monitor does for each line of pids that it reads. It answers with a line: the links
 * that the sample read, or those with $WATCHED in their path; its CPU time in microseconds; and for each pid
 * "USAGE,LOAD,VRAM".
 */
#include "collector/clock.h"
#include "collector/sampler.h"
#include "tests/hosts/check.h"

#include <stdatomic.h>

static atomic_int links;

static void count_link(const char *path, const char *, size_t, bool is_link)
{
    const char *watched = getenv("WATCHED");

    links += is_link && (!watched || strstr(path, watched));
}

int main(void)
{
    static const char *const usages[] = {"unknown", "none", "some"};
    static struct fg_snapshot snapshot;
    const struct fg_wish wish = {.sources = FG_SOURCE_BIT(GPU_LIST) | FG_SOURCE_BIT(GPU_CLIENTS) | FG_SOURCE_BIT(GPU),
                                 .may_disturb = true};
    struct fg_sampler *sampler = fg_sampler_create(&(struct fg_scope){.witness = count_link}, fg_sources);
    char line[256];

    CHECK(sampler);
    while (fgets(line, sizeof line, stdin)) {
        const int64_t began_ns = fg_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
        fg_sampler_sample(sampler, &snapshot, &wish, 20 * FG_SECOND);
        printf("%d %d", atomic_exchange(&links, 0), (int)((fg_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - began_ns) / 1000));
        char *cursor = line;
        for (pid_t pid; (pid = (pid_t)strtol(cursor, &cursor, 10));) {
            struct fg_gpu_user user;
            const enum fg_gpu_usage usage = fg_gpu_user_find(&snapshot, pid, &user);
            printf(" %s,%g,%g", usages[usage], user.load_pct, user.vram_mib);
        }
        CHECK(puts("") >= 0 && !fflush(stdout));
    }
    fg_sampler_destroy(sampler);
    return 0;
}
