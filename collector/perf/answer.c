#include "collector/perf/answer.h"

#include "collector/perf/figures.h"

#include <math.h>

#define LEAST_COUNTED_PCT 20
#define SLOW_IPC 1.0
#define FREE_IPC 2.0
#define LEAST_CACHE_MPKI 5
#define LEAST_BACKEND_PCT 25
#define LEAST_FRONTEND_PCT 40
#define LEAST_BRANCH_SHARE 0.2 /* of all cycles */

/* Rough prices, the first allowing for misses that overlap. */
#define CYCLES_PER_CACHE_MISS 50
#define CYCLES_PER_BRANCH_MISS 15

/* No comparison holds of what is missing. */
static double number_of(const struct fg_value *value)
{
    return fg_value_ok(value) ? value->number : NAN;
}

enum fg_cpu_answer fg_cpu_answer_of(const struct fg_value *values, enum fg_source_id source)
{
    const struct fg_value *figures = values + fg_first_figure(source);
    const double ipc = number_of(&figures[FG_FIGURE_IPC]);
    const double cache_mpki = number_of(&figures[FG_FIGURE_CACHE]);
    const double cache_share = cache_mpki * ipc * CYCLES_PER_CACHE_MISS / 1000;
    const double branch_share = number_of(&figures[FG_FIGURE_BRANCH]) * ipc * CYCLES_PER_BRANCH_MISS / 1000;
    const bool mispredicts = branch_share >= LEAST_BRANCH_SHARE;
    const bool back_end_is_free = number_of(&figures[FG_FIGURE_BACKEND]) < LEAST_BACKEND_PCT;

    if (!(number_of(&figures[FG_FIGURE_COUNTED]) >= LEAST_COUNTED_PCT))
        return FG_CPU_NO_ANSWER;
    if (ipc < SLOW_IPC && cache_mpki >= LEAST_CACHE_MPKI && !back_end_is_free &&
        !(mispredicts && branch_share > cache_share))
        return FG_CPU_WAITS_ON_MEMORY;
    if (mispredicts)
        return FG_CPU_MISPREDICTS;
    if (ipc >= FREE_IPC)
        return FG_CPU_RUNS_FREELY;
    /* A misprediction starves the front end too. */
    if (branch_share < LEAST_BRANCH_SHARE && number_of(&figures[FG_FIGURE_FRONTEND]) >= LEAST_FRONTEND_PCT)
        return FG_CPU_WAITS_ON_CODE;
    return FG_CPU_NO_ANSWER;
}

const char *fg_cpu_answer_text(enum fg_cpu_answer answer)
{
    static const char texts[][24] = {
        [FG_CPU_NO_ANSWER] = "",
        [FG_CPU_RUNS_FREELY] = "runs freely",
        [FG_CPU_WAITS_ON_MEMORY] = "waits on memory",
        [FG_CPU_MISPREDICTS] = "mispredicts branches",
        [FG_CPU_WAITS_ON_CODE] = "waits on code",
    };
    return texts[answer];
}
