/* full_sample NAME: prints as OpenMetrics a sample in which every figure is 2, and whatever has a name has that one. */
#include "collector/text.h"
#include "monitor/snapshot/sample.h"
#include "tests/hosts/check.h"

#define NAME(field, name) fg_format(field, sizeof(field), "%s", name)

static void fill(struct fg_snapshot *snapshot, const char *name)
{
    static const char *const units[] = {"C", "rpm", "J", "", "%", "W", "Wh", "A", "Ah", "V"};
    const struct fg_value two = {2, FG_OK, ""};

    for (size_t id = 0; id < FG_METRIC_COUNT; id++)
        snapshot->values[id] = two;
    for (size_t kind = 0; kind < FG_NAMED_KINDS; kind++)
        snapshot->named[kind] = (struct fg_named_list){1, {{"L1:MISS u=1", two, 2, 2}}};
    for (; snapshot->gpu_count < 2; snapshot->gpu_count++) {
        struct fg_gpu *gpu = &snapshot->gpus[snapshot->gpu_count];
        memcpy(gpu->values, snapshot->values, sizeof gpu->values);
        gpu->use = (struct fg_gpu_use){.engine_count = 2, .engines = {{"gfx", 2, 2}, {"dma", NAN, NAN}}};
        NAME(gpu->told_name, name);
    }
    for (; snapshot->sensor_count < FG_COUNT(units); snapshot->sensor_count++) {
        struct fg_sensor *sensor = &snapshot->sensors[snapshot->sensor_count];
        *sensor = (struct fg_sensor){.unit = units[snapshot->sensor_count], .value = 2};
        fg_format(sensor->path, sizeof sensor->path, "file%u", snapshot->sensor_count);
        NAME(sensor->label, name);
    }
    snapshot->cpus[3] = (struct fg_cpu){2, true, true, true, true, 2, 2};
    *fg_by_package_at(&snapshot->temps_c, 1) = *fg_by_package_at(&snapshot->powers_w, 1) = 2;
}

int main(int argc, char **argv)
{
    static struct fg_snapshot machine;
    static struct fg_seen_game games[3];
    static struct fg_sample sample = {.snapshot = &machine, .machine = &machine, .games = games, .pid = 5};

    CHECK(argc == 2);
    fill(&machine, argv[1]);
    fg_cpu_set_add(&sample.online, 3);
    for (size_t i = 0; i < COUNT(games); i++) { /* two are outside the pid namespace */
        games[i].next = i + 1 < COUNT(games) ? &games[i + 1] : nullptr;
        games[i].pid = i ? 0 : 7;
        games[i].game.bound = FG_BOUND_GPU;
        fg_format(games[i].feed_name, sizeof games[i].feed_name, "feed%zu", i);
        NAME(games[i].game.program, argv[1]);
        NAME(games[i].game.graphics.device, argv[1]);
        fill(&games[i].snapshot, argv[1]);
    }
    return !fg_sample_print_openmetrics(&sample);
}
