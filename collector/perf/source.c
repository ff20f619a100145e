#include "collector/source.h"

static void read_cpu(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    (void)state, (void)scope;
    fg_source_set_all(values, FG_SOURCE_CPU_PERF, (struct fg_value){0, FG_UNSUPPORTED, "counters are not read"});
}

static void read_game(void *state, const struct fg_scope *scope, struct fg_value *values)
{
    (void)state, (void)scope;
    fg_source_set_all(values, FG_SOURCE_GAME_PERF, (struct fg_value){0, FG_UNSUPPORTED, "counters are not read"});
}

const struct fg_source fg_cpu_perf_source = {1, 0, NULL, read_cpu, NULL, NULL};
const struct fg_source fg_game_perf_source = {1, 0, NULL, read_game, NULL, NULL};
