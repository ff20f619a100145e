#include "monitor/tui/past.h"

#include "collector/text.h"
#include "monitor/tui/figures.h"

#include <stdlib.h>
#include <string.h>

/* Samples go in from the start, so memory is touched only as time passes. */
struct fg_series {
    unsigned first, end;      /* the numbers of its samples */
    char name[FG_NAMED_SIZE]; /* of a named event */
    float samples[FG_PAST_LENGTH];
};

static const struct fg_track empty_track;

/* A series starts again when another event takes its place. */
static void add_sample(const struct fg_past *past, struct fg_series **link, double number, const char *name)
{
    const bool starts = !*link || (*name && strcmp((*link)->name, name) != 0);

    if (isnan(number) || (!*link && !(*link = malloc(sizeof **link))))
        return;
    struct fg_series *series = *link;
    if (starts) {
        series->first = series->end = past->count;
        fg_format(series->name, sizeof series->name, "%s", name);
    }
    while (series->end < past->count)
        series->samples[(series->end++ - series->first) % FG_PAST_LENGTH] = NAN;
    series->samples[(series->end++ - series->first) % FG_PAST_LENGTH] = (float)number;
}

static void add_snapshot(const struct fg_past *past, struct fg_track *track, const struct fg_snapshot *snapshot)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        add_sample(past, &track->values[id], fg_number_of(&snapshot->values[id]), "");
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++) {
        const struct fg_named_list *list = &snapshot->named[kind];
        for (unsigned i = 0; i < list->count; i++)
            add_sample(past, &track->named[kind][i], fg_number_of(&list->items[i].value), list->items[i].name);
    }
}

static struct fg_track *find(const struct fg_past *past, const char *key)
{
    struct fg_track *track = past->others;

    while (track && strcmp(track->key, key) != 0)
        track = track->next;
    return track;
}

/* nullptr if out of memory. */
static struct fg_track *keep(struct fg_past *past, const char *key)
{
    struct fg_track *track = find(past, key);

    if (!track && (track = calloc(1, sizeof *track))) {
        fg_format(track->key, sizeof track->key, "%s", key);
        track->next = past->others;
        past->others = track;
    }
    if (track)
        track->seen = past->count;
    return track;
}

static const char *key_of(const struct fg_gpu *gpu, char key[sizeof empty_track.key])
{
    fg_format(key, sizeof empty_track.key, "%d %s %s", gpu->identity.card, gpu->identity.address, gpu->identity.driver);
    return key;
}

static void empty(struct fg_track *track)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        free(track->values[id]);
    for (int i = 0; i < FG_NAMED_KINDS * FG_NAMED_LIMIT; i++)
        free(track->named[i / FG_NAMED_LIMIT][i % FG_NAMED_LIMIT]);
}

/* Those that were not seen in the last `samples`. */
static void drop_tracks(struct fg_past *past, unsigned samples)
{
    for (struct fg_track **link = &past->others; *link;) {
        struct fg_track *track = *link;
        if (past->count - track->seen <= samples) {
            link = &track->next;
        } else {
            *link = track->next;
            empty(track);
            free(track);
        }
    }
}

static void add_cpus(struct fg_past *past, const struct fg_snapshot *snapshot)
{
    if (snapshot->cpu_span > past->cpu_span) {
        struct fg_series **more = reallocarray(past->cpu_loads, snapshot->cpu_span, sizeof(struct fg_series *));
        if (!more)
            return;
        for (past->cpu_loads = more; past->cpu_span < snapshot->cpu_span;)
            more[past->cpu_span++] = nullptr;
    }
    for (unsigned id = 0; id < snapshot->cpu_span; id++)
        if (snapshot->cpus[id].has_load)
            add_sample(past, &past->cpu_loads[id], snapshot->cpus[id].load_pct, "");
}

void fg_past_add(struct fg_past *past, const struct fg_view *view)
{
    char key[sizeof empty_track.key];
    struct fg_track *track;

    add_snapshot(past, &past->system, &view->own);
    add_cpus(past, &view->own);
    for (const struct fg_gpu *gpu = view->own.gpus; gpu < view->own.gpus + view->own.gpu_count; gpu++) {
        track = keep(past, key_of(gpu, key));
        for (int i = 0; track && i < FG_GPU_METRIC_COUNT; i++)
            add_sample(past, &track->values[FG_FIRST_GPU_METRIC + i], fg_number_of(&gpu->values[i]), "");
    }
    for (const struct fg_seen_game *game = view->games; game; game = game->next)
        if ((track = keep(past, game->feed_name)))
            add_snapshot(past, track, &game->snapshot);
    past->times[past->count++ % FG_PAST_LENGTH] = time(nullptr);
    drop_tracks(past, FG_PAST_LENGTH);
}

void fg_past_finish(struct fg_past *past)
{
    drop_tracks(past, 0);
    empty(&past->system);
    for (unsigned id = 0; id < past->cpu_span; id++)
        free(past->cpu_loads[id]);
    free(past->cpu_loads);
}

unsigned fg_past_oldest(const struct fg_past *past)
{
    return FG_CLAMP(past->count, 1, FG_PAST_LENGTH) - 1;
}

time_t fg_past_time(const struct fg_past *past, unsigned age)
{
    return past->count ? past->times[(past->count - 1 - age) % FG_PAST_LENGTH] : time(nullptr);
}

const struct fg_track *fg_past_of_gpu(const struct fg_past *past, const struct fg_gpu *gpu)
{
    char key[sizeof empty_track.key];
    const struct fg_track *track = find(past, key_of(gpu, key));

    return track ? track : &empty_track;
}

const struct fg_track *fg_past_of_game(const struct fg_past *past, const struct fg_seen_game *game)
{
    const struct fg_track *track = find(past, game->feed_name);

    return track ? track : &empty_track;
}

const struct fg_series *fg_past_of_cpu(const struct fg_past *past, unsigned id)
{
    return id < past->cpu_span ? past->cpu_loads[id] : nullptr;
}

const struct fg_series *fg_track_named(const struct fg_track *track, enum fg_named_kind kind, const char *name)
{
    for (int i = 0; i < FG_NAMED_LIMIT; i++)
        if (track->named[kind][i] && !strcmp(track->named[kind][i]->name, name))
            return track->named[kind][i];
    return nullptr;
}

static float sample_at(const struct fg_past *past, const struct fg_series *series, unsigned age)
{
    const unsigned number = past->count - 1 - age;

    if (!series || age >= past->count || age >= FG_PAST_LENGTH || number < series->first || number >= series->end)
        return NAN;
    return series->samples[(number - series->first) % FG_PAST_LENGTH];
}

void fg_past_read(const struct fg_past *past, const struct fg_series *series, unsigned age, float *out, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        out[i] = sample_at(past, series, age + count - 1 - i);
}

static void rewind_value(struct fg_value *value, float sample)
{
    if (!isnan(sample))
        fg_value_set(value, sample);
    else if (fg_value_ok(value))
        fg_value_miss(value, FG_STALE, "it was not known at that time");
}

static void rewind_snapshot(const struct fg_past *past, const struct fg_track *track, struct fg_snapshot *snapshot,
                            unsigned age)
{
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        rewind_value(&snapshot->values[id], sample_at(past, track->values[id], age));
    for (enum fg_named_kind kind = 0; kind < FG_NAMED_KINDS; kind++) {
        struct fg_named *items = snapshot->named[kind].items;
        for (unsigned i = 0; i < snapshot->named[kind].count; i++)
            rewind_value(&items[i].value, sample_at(past, fg_track_named(track, kind, items[i].name), age));
    }
    snapshot->thread_count = snapshot->counted_thread_count = snapshot->sensor_count = 0;
    snapshot->temps_c.span = snapshot->powers_w.span = 0;
}

void fg_past_rewind(const struct fg_past *past, struct fg_view *view, unsigned age)
{
    rewind_snapshot(past, &past->system, &view->own, age);
    for (unsigned id = 0; id < view->own.cpu_span; id++) {
        struct fg_cpu *cpu = &view->own.cpus[id];
        cpu->load_pct = sample_at(past, fg_past_of_cpu(past, id), age);
        cpu->has_load = !isnan(cpu->load_pct);
        cpu->clock_mhz = 0;
    }
    for (struct fg_gpu *gpu = view->own.gpus; gpu < view->own.gpus + view->own.gpu_count; gpu++) {
        const struct fg_track *track = fg_past_of_gpu(past, gpu);
        for (int i = 0; i < FG_GPU_METRIC_COUNT; i++)
            rewind_value(&gpu->values[i], sample_at(past, track->values[FG_FIRST_GPU_METRIC + i], age));
        gpu->use.engine_count = 0;
    }
    for (struct fg_seen_game *seen = view->games; seen; seen = seen->next) {
        rewind_snapshot(past, fg_past_of_game(past, seen), &seen->snapshot, age);
        seen->game.bound = FG_BOUND_UNKNOWN;
        seen->game.bound_reason[0] = 0;
        memset(seen->game.histogram, 0, sizeof seen->game.histogram);
    }
}
