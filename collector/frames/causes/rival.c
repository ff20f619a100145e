#include "collector/frames/causes/rival.h"

#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/process/births.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LEAST_RUN_NS FG_MS
#define LEAST_SHARE 0.1 /* of the time since the note */

enum { PROCESS_LIMIT = 2048, CANDIDATES = 8, THREAD_LIMIT = 128, REST_PER_COST = 100 };

struct fg_rival {
    pid_t id;
    int64_t noted_ns, gained_ns;
};

static const struct fg_scope live;

static int64_t own_cpu_ns(void)
{
    return fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void rest_for(struct fg_rivals *rivals, int64_t cpu_before_ns)
{
    rivals->rested_ns = FG_MAX(rivals->rested_ns, fg_now()) + REST_PER_COST * (own_cpu_ns() - cpu_before_ns);
}

void fg_rivals_note(struct fg_rivals *rivals)
{
    const int64_t before_ns = own_cpu_ns();
    DIR *proc = fg_now() >= rivals->rested_ns - FG_SECOND ? fg_open_folder(&live, "/proc") : nullptr;

    if (!proc)
        return;
    rivals->noted_ns = fg_now();
    if (!rivals->processes)
        rivals->processes = calloc(PROCESS_LIMIT, sizeof *rivals->processes);
    for (pid_t id; rivals->processes && rivals->count < PROCESS_LIMIT && (id = fg_next_numbered(proc, "")) >= 0;)
        if (id != getpid())
            rivals->processes[rivals->count++] = (struct fg_rival){id, fg_process_cpu_ns(id), 0};
    closedir(proc);
    rest_for(rivals, before_ns);
}

static int most_gained_first(const void *left, const void *right)
{
    const struct fg_rival *a = left;
    const struct fg_rival *b = right;
    return (a->gained_ns < b->gained_ns) - (a->gained_ns > b->gained_ns);
}

/* Of a process with many threads, one that sleeps there tells nothing. */
static bool has_thread_on(pid_t process, unsigned cpu, pid_t presenter, char name[FG_THREAD_NAME_SIZE])
{
    char folder[32];
    char text[FG_STAT_SIZE];
    struct fg_stat stat;
    unsigned threads = 0;
    bool is_there = false;

    fg_format(folder, sizeof folder, "/proc/%d/task", (int)process);
    DIR *tasks = fg_open_folder(&live, folder);
    if (!tasks)
        return false;
    for (pid_t id; threads < THREAD_LIMIT && (id = fg_next_numbered(tasks, "")) >= 0; threads++) {
        is_there = id != presenter && !fg_thread_is_ours(id) &&
                   fg_read_bytes(nullptr, &live, text, sizeof text, "%s/%d/stat", folder, (int)id) > 0 &&
                   fg_stat_parse(text, &stat) && stat.last_cpu == cpu;
        if (is_there && stat.state == 'R')
            break;
    }
    closedir(tasks);
    is_there = is_there && (stat.state == 'R' || threads == 1);
    if (is_there)
        fg_format(name, FG_THREAD_NAME_SIZE, "%s", stat.name);
    return is_there;
}

void fg_rivals_name(struct fg_rivals *rivals, pid_t presenter, unsigned cpu, struct fg_sightings *sightings)
{
    const int64_t before_ns = own_cpu_ns();
    const int64_t least_ns = FG_MAX(LEAST_RUN_NS, (int64_t)(LEAST_SHARE * (double)(fg_now() - rivals->noted_ns)));
    char name[FG_THREAD_NAME_SIZE + 1];

    sightings->rival[0] = 0;
    sightings->rival_is_own = false;
    if (fg_now() < rivals->rested_ns - 2 * FG_SECOND)
        return;
    for (struct fg_rival *rival = rivals->processes; rival < rivals->processes + rivals->count; rival++)
        rival->gained_ns = rival->noted_ns < 0 ? 0 : fg_process_cpu_ns(rival->id) - rival->noted_ns;
    qsort(rivals->processes, rivals->count, sizeof *rivals->processes, most_gained_first);
    for (size_t i = 0; i < FG_MIN(rivals->count, CANDIDATES) && !*sightings->rival; i++) {
        const struct fg_rival *rival = &rivals->processes[i];
        if (rival->gained_ns >= least_ns && has_thread_on(rival->id, cpu, presenter, name) &&
            !fg_read_line(nullptr, &live, name, sizeof name, "/proc/%d/comm", (int)rival->id))
            fg_format(sightings->rival, sizeof sightings->rival, "%s", name);
    }
    if (!*sightings->rival)
        sightings->rival_is_own = has_thread_on(getpid(), cpu, presenter, sightings->rival);
    rest_for(rivals, before_ns);
}

void fg_rivals_finish(struct fg_rivals *rivals)
{
    free(rivals->processes);
    *rivals = (struct fg_rivals){.rested_ns = rivals->rested_ns};
}
