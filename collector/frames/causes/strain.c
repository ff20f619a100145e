#include "collector/frames/causes/strain.h"

#include "collector/clock.h"
#include "collector/util.h"

#include <sys/resource.h>

#define MEMORY_MS 1000.0

static double ms_of(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec * 1e-3;
}

FG_HOT static struct fg_strain read_usage(int who, int64_t now_ns)
{
    struct rusage usage = {};

    getrusage(who, &usage);
    return (struct fg_strain){{(double)now_ns * 1e-6, ms_of(usage.ru_utime) + ms_of(usage.ru_stime),
                               ms_of(usage.ru_stime), (double)usage.ru_minflt, (double)usage.ru_majflt,
                               ((double)usage.ru_inblock + (double)usage.ru_oublock) / 2, (double)usage.ru_nvcsw}};
}

/* getrusage alone would lag by up to a scheduler tick. */
FG_HOT struct fg_strain fg_strain_of_thread(int64_t now_ns)
{
    const int64_t run_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    struct fg_strain strain = read_usage(RUSAGE_THREAD, now_ns);

    if (run_ns >= 0)
        strain.of[FG_STRAIN_RUN_MS] = (double)run_ns * 1e-6;
    return strain;
}

struct fg_strain fg_strain_of_process(int64_t now_ns)
{
    return read_usage(RUSAGE_SELF, now_ns);
}

FG_HOT struct fg_strain fg_strain_less(const struct fg_strain *whole, const struct fg_strain *part, double times)
{
    struct fg_strain rest;

    for (int i = 0; i < FG_STRAIN_PARTS; i++)
        rest.of[i] = FG_MAX(whole->of[i] - times * part->of[i], 0);
    return rest;
}

FG_HOT double fg_strain_fade(double ms)
{
    return MEMORY_MS / (MEMORY_MS + ms);
}

FG_HOT void fg_strain_learn(struct fg_strain *usual, const struct fg_strain *more)
{
    const double left = fg_strain_fade(more->of[FG_STRAIN_WALL_MS]);

    for (int i = 0; i < FG_STRAIN_PARTS; i++)
        usual->of[i] = usual->of[i] * left + more->of[i];
}

struct fg_strain fg_strain_beyond(const struct fg_strain *actual, const struct fg_strain *usual, double ms)
{
    const double usual_ms = usual->of[FG_STRAIN_WALL_MS];

    return fg_strain_less(actual, usual, usual_ms > 0 ? ms / usual_ms : 0);
}
