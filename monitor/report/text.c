#include "monitor/report/sample.h"

#include <stdio.h>

static void print_value(const struct fg_snapshot *snapshot, enum fg_metric_id id)
{
    const struct fg_value *value = &snapshot->values[id];
    const struct fg_metric *metric = &fg_metrics[id];
    char number[FG_VALUE_TEXT_SIZE];

    fg_value_format(value, id, number);
    if (fg_value_ok(value))
        printf("  %-22s %10s%s%s\n", metric->name, number, *metric->unit ? " " : "", metric->unit);
    else
        printf("  %-22s %10s (%s: %s)\n", metric->name, "-", fg_status_name(value->status), value->reason);
}

static void print_values(const struct fg_snapshot *snapshot, bool of_game)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        if (fg_metric_is_of_game((enum fg_metric_id)id) == of_game)
            print_value(snapshot, (enum fg_metric_id)id);
}

static void print_count(const char *name, unsigned count)
{
    if (count)
        printf("  %-22s %10u\n", name, count);
    else
        printf("  %-22s %10s\n", name, "-");
}

static void print_cpus(const struct fg_sample *sample)
{
    const struct fg_snapshot *snapshot = sample->snapshot;

    printf("CPUs\n  %-22s %10s\n", "online", sample->online ? sample->online : "-");
    printf("  %-22s %10s\n", "allowed", sample->allowed ? sample->allowed : "-");
    print_count("cores", sample->topology.cores);
    print_count("packages", sample->topology.packages);
    print_count("numa_nodes", sample->topology.numa_nodes);
    print_count("kinds", sample->topology.kinds);
    for (unsigned id = 0; id < snapshot->cpu_span; id++)
        if (snapshot->cpus[id].has_load)
            printf("  cpu%-19u %10.1f %%\n", id, (double)snapshot->cpus[id].load_pct);
}

static void print_word(const char *name, const char *word)
{
    printf("  %-22s %10s\n", name, *word ? word : "-");
}

static void print_game(const struct fg_game *game)
{
    if (game->bound)
        print_word("bound", fg_bound_words[game->bound].name);
    else
        printf("  %-22s %10s (%s)\n", "bound", "-", game->bound_reason);
    print_word("api", game->graphics.api);
    print_word("present_mode", game->graphics.present_mode);
    print_word("device", game->graphics.device);
    print_word("driver", game->graphics.driver);
}

void fg_sample_print_text(const struct fg_sample *sample)
{
    puts("System");
    print_values(sample->snapshot, false);
    print_cpus(sample);
    for (unsigned i = 0; i < sample->gpu_count; i++)
        printf("GPU %u: %s %s\n", i, sample->gpus[i].driver, sample->gpus[i].pci_id);
    for (const struct fg_seen_game *seen = sample->games; seen; seen = seen->next) {
        printf("Game %s", seen->game.program);
        if (seen->pid)
            printf(" (pid %d)", (int)seen->pid);
        putchar('\n');
        print_values(&seen->snapshot, true);
        print_game(&seen->game);
    }
    if (sample->pid && !sample->games) {
        printf("Process %d\n", (int)sample->pid);
        print_values(sample->snapshot, true);
    }
}
