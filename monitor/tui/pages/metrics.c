#include "monitor/tui/pages/pages.h"

#include "collector/log/readings.h"
#include "collector/text.h"
#include "monitor/tui/catalog.h"
#include "monitor/tui/errand.h"

static void take_value(struct fg_entry *entry, const struct fg_subject *subject, const struct fg_value *value)
{
    entry->of_game = subject->seen;
    entry->number = fg_number_of(value);
    entry->reason = value->reason;
}

static void describe_metric(const struct fg_subject *subject, enum fg_metric_id id, struct fg_entry *entry)
{
    *entry = fg_entry_of_metric(id);
    entry->graph = fg_graph_of(subject, id, entry->graph.ink);
    take_value(entry, subject, fg_subject_value(subject, id));
}

static void describe_event(const struct fg_subject *subject, enum fg_named_kind kind, unsigned place,
                           struct fg_entry *entry)
{
    const struct fg_named *named = &subject->snapshot->named[kind].items[place];
    const struct fg_graph graph = {fg_track_named(subject->track, kind, named->name), FG_INK_NET, fg_named_units[kind],
                                   0};
    char name[FG_NAMED_METRIC_SIZE];

    *entry = (struct fg_entry){.label = named->name,
                               .help = subject->seen ? "A counter that the game was asked for by name."
                                                     : "A CPU event of --events.",
                               .id = -1,
                               .decimals = 1,
                               .graph = graph};
    take_value(entry, subject, &named->value);
    fg_named_metric(kind, named->name, FG_NAMED_VALUE, name);
    fg_format(entry->name, sizeof entry->name, "%s%s", subject->seen && kind == FG_NAMED_CPU ? "game_" : "", name);
}

/* The monitor's own events, the game's, and then the table. False past the end. */
static bool entry_at(const struct fg_scene *scene, unsigned place, struct fg_entry *entry)
{
    const struct fg_seen_game *seen = fg_view_game(scene->view, scene->game);
    const struct fg_subject subjects[] = {fg_system_subject(scene),
                                          seen ? fg_game_subject(scene, seen) : fg_system_subject(scene)};

    for (int i = 0; i < (seen ? 2 : 1) * FG_NAMED_KINDS; i++) {
        const struct fg_subject *subject = &subjects[i / FG_NAMED_KINDS];
        const enum fg_named_kind kind = (enum fg_named_kind)(i % FG_NAMED_KINDS);
        if (place < subject->snapshot->named[kind].count) {
            describe_event(subject, kind, place, entry);
            return true;
        }
        place -= subject->snapshot->named[kind].count;
    }
    /* With no game, what the machine has comes first. */
    const enum fg_metric_id id = (place + (seen ? 0 : FG_CPU_LOAD_PCT)) % FG_METRIC_COUNT;
    describe_metric(&subjects[fg_metric_is_of_game(id) || fg_metrics[id].source == FG_SOURCE_OWN], id, entry);
    return place < FG_METRIC_COUNT;
}

static struct fg_range draw_graph(struct fg_area area, struct fg_area *title, const struct fg_scene *scene,
                                  const struct fg_entry *entry)
{
    const struct fg_range range = fg_draw_graph(area, scene, entry->graph);

    if (title && title->height)
        fg_draw_time_axis(area, scene);
    return range;
}

static struct fg_catalog catalog = {.entry_at = entry_at, .draw_graph = draw_graph};

static void draw(struct fg_scene *scene, struct fg_area area)
{
    fg_catalog_draw(&catalog, scene, area);
}

static bool take_key(struct fg_scene *scene, const struct fg_input *input)
{
    return fg_catalog_key(&catalog, scene, input);
}

/* What can make a game stutter is read only for a graph. Returns the sources to ask of the game. */
static uint32_t wish_for(const struct fg_entry *entry, bool is_graphed, struct fg_wish *wanted)
{
    if (entry->id < 0)
        return 0;
    const enum fg_source_id source = fg_metrics[entry->id].source;
    const uint32_t sampled = (UINT32_C(1) << FG_SAMPLED_SOURCE_COUNT) - 1;
    const uint32_t sources = fg_sources_of((enum fg_metric_id)entry->id) & sampled;
    if (source == FG_SOURCE_OWN && !is_graphed) /* to list the costs is not to cause them */
        return 0;
    if (entry->of_game)
        return sources;
    wanted->sources |= sources;
    if (source == FG_SOURCE_CPU_PERF || source == FG_SOURCE_GAME_PERF)
        wanted->cpu_counters = FG_COUNTERS_AUTO;
    wanted->gpu_counters |= is_graphed && fg_reading_is_gpu_counter((unsigned)entry->id);
    wanted->may_disturb |= is_graphed && source == FG_SOURCE_GPU && fg_metric_is_of_game((enum fg_metric_id)entry->id);
    return 0;
}

void fg_pinned_wish(const struct fg_scene *scene, struct fg_wish *wanted)
{
    struct fg_entry entry;
    uint32_t of_game = 0;

    for (unsigned place = 0; catalog.pin_count && entry_at(scene, place, &entry); place++)
        if (fg_catalog_is_pinned(&catalog, entry.name))
            of_game |= wish_for(&entry, true, wanted);
    fg_errand_lease(fg_view_game(scene->view, scene->game), of_game, scene->past->interval_ns);
}

static void wish(const struct fg_scene *scene, struct fg_wish *wanted)
{
    const struct fg_cursor *cursor = &catalog.cursor;
    unsigned place = 0;
    struct fg_entry entry;
    uint32_t of_game = 0;

    for (int i = 0; i < cursor->first + cursor->rows.height && fg_catalog_next(&catalog, scene, &place, &entry); i++)
        if (i >= cursor->first)
            of_game |= wish_for(&entry, i == cursor->at, wanted);
    fg_errand_lease(fg_view_game(scene->view, scene->game), of_game, scene->past->interval_ns);
}

const struct fg_page fg_metrics_page = {"Metrics", draw, take_key, fg_catalog_hints, wish};
