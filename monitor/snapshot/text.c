#include "monitor/snapshot/sample.h"

#include "collector/gpu/answer.h"
#include "collector/perf/answer.h"
#include "collector/text.h"

#include <stdio.h>
#include <string.h>

enum { NAME_WIDTH = 26, THREADS_SHOWN = 16 };

struct cell {
    char text[FG_VALUE_TEXT_SIZE];
};

static struct cell cell_of(bool known, double number, int decimals)
{
    struct cell cell = {"-"};

    if (known)
        fg_format(cell.text, sizeof cell.text, "%.*f", decimals, number);
    return cell;
}

static const char *word_or_dash(const char *word)
{
    return *word ? word : "-";
}

static void print_word(const char *name, const char *word)
{
    printf("  %-*s %10s\n", NAME_WIDTH, name, word_or_dash(word));
}

static void print_answer(const char *answer)
{
    if (answer && *answer)
        print_word("answer", answer);
}

static void print_line(const char *name, const struct fg_value *value, const char *number, const char *unit)
{
    if (fg_value_ok(value))
        printf("  %-*s %10s%s%s\n", NAME_WIDTH, name, number, *unit ? " " : "", unit);
    else
        printf("  %-*s %10s (%s: %s)\n", NAME_WIDTH, name, "-", fg_status_name(value->status), value->reason);
}

static void print_value(const struct fg_value *value, enum fg_metric_id id)
{
    char number[FG_VALUE_TEXT_SIZE];

    fg_value_format(value, id, number);
    print_line(fg_metrics[id].name, value, number, fg_metrics[id].unit);
}

/* One that is missing takes one line. */
static void print_named(const struct fg_snapshot *snapshot, enum fg_named_kind kind)
{
    const struct fg_named_list *list = &snapshot->named[kind];
    char name[FG_NAMED_METRIC_SIZE];
    char number[FG_VALUE_TEXT_SIZE];

    for (const struct fg_named *named = list->items; named < list->items + list->count; named++) {
        for (enum fg_named_part part = 0; part < FG_NAMED_PARTS; part++) {
            const struct fg_value value = fg_named_value(named, part);
            fg_named_format_value(named, part, number);
            if (fg_named_metric(kind, named->name, part, name) && (part == FG_NAMED_VALUE || fg_value_ok(&value)))
                print_line(name, &value, number, "");
        }
    }
}

enum group { OF_SYSTEM, OF_GAME, OF_GPU, OF_OURS };

static enum group group_of(enum fg_metric_id id)
{
    if (fg_metrics[id].source == FG_SOURCE_GPU || fg_metrics[id].source == FG_SOURCE_OWN)
        return fg_metrics[id].source == FG_SOURCE_GPU ? OF_GPU : OF_OURS;
    return fg_metric_is_of_game(id) ? OF_GAME : OF_SYSTEM;
}

static void print_values(const struct fg_snapshot *snapshot, enum group group)
{
    for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++)
        if (group_of(id) == group && (group != OF_OURS || fg_value_ok(&snapshot->values[id])))
            print_value(&snapshot->values[id], id);
    if (group == OF_SYSTEM || group == OF_GAME)
        print_answer(fg_cpu_answer_text(
            fg_cpu_answer_of(snapshot->values, group == OF_GAME ? FG_SOURCE_GAME_PERF : FG_SOURCE_CPU_PERF)));
}

static void print_set(const char *name, const struct fg_cpu_set *set)
{
    static char list[FG_CPU_LIST_SIZE];

    fg_cpu_set_format(set, list, sizeof list);
    print_word(name, list);
}

static void print_count(const char *name, unsigned count)
{
    print_word(name, cell_of(count, count, 0).text);
}

static void print_cpu(const struct fg_sample *sample, unsigned id)
{
    const struct fg_topology *topology = &sample->machine->topology;
    const struct fg_place place = fg_topology_place_of(topology, id);
    const struct fg_cpu *cpu = &sample->snapshot->cpus[id];
    const float clock_mhz = sample->machine->cpus[id].clock_mhz;
    const int places[] = {place.package, place.node, place.l3, place.core};

    printf("  %5u", id);
    for (size_t i = 0; i < FG_COUNT(places); i++)
        printf(" %7s", cell_of(places[i] != FG_NOWHERE, places[i], 0).text);
    printf(" %7s %7s %7s %7s%s\n", word_or_dash(fg_topology_kind_of(topology, (int)id)),
           cell_of(cpu->has_load, cpu->load_pct, 1).text, cell_of(cpu->has_steal, cpu->steal_pct, 1).text,
           cell_of(clock_mhz > 0, clock_mhz, 0).text,
           fg_snapshot_cpu_barred(sample->snapshot, id) ? "  not allowed" : "");
}

static void print_cpus(const struct fg_sample *sample)
{
    const struct fg_topology *topology = &sample->machine->topology;
    const struct fg_cpu_sets *sets = &sample->snapshot->sets;

    puts("CPUs");
    print_set("possible", &sets->possible);
    print_set("present", &sets->present);
    print_set("online", &sample->online);
    print_set("cpuset", &sets->cpuset);
    print_set("affinity", &sets->affinity);
    print_set("allowed", &sample->allowed);
    print_count("packages", topology->packages);
    print_count("numa_nodes", topology->numa_nodes);
    print_count("l3_groups", topology->l3_groups);
    print_count("cores", topology->cores);
    print_count("kinds", topology->kinds);
    if (topology->cpus)
        puts("    cpu package    node      l3    core    kind  load % steal %     MHz");
    for (unsigned i = 0; i < topology->cpus; i++)
        print_cpu(sample, topology->places[i].cpu_at);
    for (unsigned id = 0; id < FG_PACKAGE_LIMIT; id++) {
        const float temp_c = fg_by_package_get(&sample->machine->temps_c, id);
        const float power_w = fg_by_package_get(&sample->machine->powers_w, id);
        if (!isnan(temp_c) || !isnan(power_w))
            printf("  physical package %u: %s C, %s W\n", id, cell_of(!isnan(temp_c), temp_c, 1).text,
                   cell_of(!isnan(power_w), power_w, 1).text);
    }
}

static void print_gpus(const struct fg_snapshot *machine, bool has_process)
{
    for (unsigned i = 0; i < machine->gpu_count; i++) {
        const struct fg_gpu *gpu = &machine->gpus[i];
        printf("GPU %u: %s (%s%s%s)\n", i, fg_gpu_name(gpu), gpu->identity.driver, *gpu->identity.address ? " at " : "",
               gpu->identity.address);
        for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++)
            if (group_of(id) == OF_GPU && (has_process || !fg_metric_is_of_game(id)))
                print_value(fg_gpu_reading(gpu, id), id);
        for (unsigned engine = 0; engine < gpu->use.engine_count; engine++)
            if (!isnan(gpu->use.engines[engine].seen_pct))
                printf("  engine %-*s %10.0f %%\n", NAME_WIDTH - 7, gpu->use.engines[engine].name,
                       (double)gpu->use.engines[engine].seen_pct);
        print_answer(fg_gpu_answer(gpu->values));
    }
    if (!machine->gpu_count)
        printf("GPUs: %s\n", machine->values[FG_GPU_LOAD_PCT].reason);
}

static void print_sensors(const struct fg_snapshot *machine)
{
    if (machine->sensor_count)
        puts("Sensors");
    else if (!fg_value_ok(&machine->values[FG_OWN_SENSORS_US]))
        puts("Sensors: they are slow to answer");
    for (const struct fg_sensor *sensor = machine->sensors; sensor < machine->sensors + machine->sensor_count;
         sensor++) {
        const int decimals = fg_has_word("C W Wh A Ah V", ' ', sensor->unit);
        printf("  %-16s %-20s %10s%s%s\n", word_or_dash(sensor->chip),
               *sensor->label ? sensor->label : basename(sensor->path),
               cell_of(!isnan(sensor->value), sensor->value, decimals).text, *sensor->unit ? " " : "", sensor->unit);
    }
}

static void print_threads(const struct fg_snapshot *snapshot, const struct fg_topology *topology)
{
    if (snapshot->thread_count)
        puts("   thread name              cpu %  wait %   cpu s last cpu    kind  affinity");
    for (unsigned i = 0; i < FG_MIN(snapshot->thread_count, THREADS_SHOWN); i++) {
        const struct fg_game_thread *thread = &snapshot->threads[i];
        printf("  %7d %-15s %7s %7s %7s %8s %7s  %s\n", (int)thread->id, word_or_dash(thread->name),
               cell_of(thread->cpu_pct >= 0, thread->cpu_pct, 1).text,
               cell_of(thread->wait_pct >= 0, thread->wait_pct, 1).text,
               cell_of(thread->cpu_s >= 0, thread->cpu_s, 2).text,
               cell_of(thread->last_cpu >= 0, thread->last_cpu, 0).text,
               word_or_dash(fg_topology_kind_of(topology, thread->last_cpu)), word_or_dash(thread->affinity));
    }
    if (snapshot->thread_count > THREADS_SHOWN)
        printf("  and %u that are less busy, which --json lists\n", snapshot->thread_count - THREADS_SHOWN);
}

static void print_counted_threads(const struct fg_snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->counted_thread_count; i++) {
        const struct fg_counted_thread *thread = &snapshot->counted_threads[i];
        if (thread->ipc >= 0)
            printf("  %7d %-15s %.2f IPC, %s MHz, %s cache and %s branch misses per 1,000 instructions\n",
                   (int)thread->id, word_or_dash(thread->name), (double)thread->ipc,
                   cell_of(thread->effective_mhz >= 0, thread->effective_mhz, 0).text,
                   cell_of(thread->cache_mpki >= 0, thread->cache_mpki, 2).text,
                   cell_of(thread->branch_mpki >= 0, thread->branch_mpki, 2).text);
    }
}

static void print_hitches(const struct fg_game *game)
{
    if (game->hitch_count)
        puts("    time s  hitch ms  cause      evidence");
    for (const struct fg_hitch *hitch = game->hitches; hitch < game->hitches + game->hitch_count; hitch++)
        printf("  %8.1f %9.1f  %-10s %s\n", (double)hitch->time_ns / 1e9, (double)hitch->frame_ms,
               fg_cause_words[hitch->blame.cause].name, hitch->evidence);
}

static void print_game(const struct fg_seen_game *seen, const struct fg_topology *topology)
{
    const struct fg_game *game = &seen->game;

    printf("Game %s", game->program);
    if (seen->pid)
        printf(" (pid %d)", (int)seen->pid);
    putchar('\n');
    print_values(&seen->snapshot, OF_GAME);
    if (game->bound)
        print_word("bound", fg_bound_words[game->bound].name);
    else
        printf("  %-*s %10s (%s)\n", NAME_WIDTH, "bound", "-", game->bound_reason);
    print_word("api", game->graphics.api);
    print_word("present_mode", game->graphics.present_mode);
    print_word("device", game->graphics.device);
    print_word("driver", game->graphics.driver);
    print_values(&seen->snapshot, OF_GPU);
    print_named(&seen->snapshot, FG_NAMED_CPU);
    print_named(&seen->snapshot, FG_NAMED_GPU);
    print_threads(&seen->snapshot, topology);
    print_counted_threads(&seen->snapshot);
    print_hitches(game);
}

void fg_sample_print_text(const struct fg_sample *sample)
{
    puts("System");
    print_values(sample->snapshot, OF_SYSTEM);
    print_cpus(sample);
    print_gpus(sample->machine, sample->pid);
    print_sensors(sample->machine);
    for (const struct fg_seen_game *seen = sample->games; seen; seen = seen->next)
        print_game(seen, &sample->machine->topology);
    if (sample->pid && !sample->games) {
        printf("Process %d\n", (int)sample->pid);
        print_values(sample->snapshot, OF_GAME);
        print_threads(sample->snapshot, &sample->machine->topology);
        print_counted_threads(sample->snapshot);
    }
    if (sample->counted == sample->machine && sample->counted->named[FG_NAMED_CPU].count) {
        puts(sample->pid ? "Events of the process" : "Events of the machine");
        print_named(sample->counted, FG_NAMED_CPU);
    }
    puts("Frameglass's own cost");
    print_values(sample->snapshot, OF_OURS);
}
