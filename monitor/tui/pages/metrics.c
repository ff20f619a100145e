#include "monitor/tui/pages/pages.h"

#include "collector/log/readings.h"
#include "collector/text.h"
#include "monitor/tui/dialog.h"
#include "monitor/tui/errand.h"

#include <string.h>

enum { PIN_LIMIT = 8, ENTRY_LIMIT = FG_METRIC_COUNT + 3 * FG_NAMED_LIMIT, NAME_WIDTH = 28, LEAST_GRAPH = 4 };

/* A metric of the table, or a named event. */
struct entry {
    char name[FG_NAMED_METRIC_SIZE];
    const char *label, *help, *unit;
    int id, decimals; /* the id is negative for an event */
    bool of_game;     /* its value comes from the game's feed */
    const struct fg_value *value;
    struct fg_graph graph;
};

static struct fg_cursor cursor;
static char filter[FG_PROMPT_SIZE];
static char pins[PIN_LIMIT][FG_NAMED_METRIC_SIZE];
static int pin_count;

static enum fg_ink ink_of(enum fg_source_id source)
{
    static const enum fg_ink inks[FG_SOURCE_COUNT] = {
        [FG_SOURCE_FRAMES] = FG_INK_FRAMES, [FG_SOURCE_GPU] = FG_INK_GPU,         [FG_SOURCE_MEMORY] = FG_INK_RAM,
        [FG_SOURCE_DISK] = FG_INK_DISK,     [FG_SOURCE_NETWORK] = FG_INK_NET,     [FG_SOURCE_PRESSURE] = FG_INK_HEAT,
        [FG_SOURCE_BATTERY] = FG_INK_POWER, [FG_SOURCE_CPU_POWER] = FG_INK_POWER, [FG_SOURCE_CPU_TEMP] = FG_INK_HEAT};

    return inks[source] ? inks[source] : FG_INK_CPU;
}

static void describe_metric(const struct fg_subject *subject, enum fg_metric_id id, struct entry *entry)
{
    const struct fg_metric *metric = &fg_metrics[id];

    *entry = (struct entry){"",
                            metric->label,
                            metric->help,
                            metric->unit,
                            (int)id,
                            metric->decimals,
                            subject->seen,
                            fg_subject_value(subject, id),
                            fg_graph_of(subject, id, ink_of(metric->source))};
    memccpy(entry->name, metric->name, 0, sizeof entry->name - 1);
}

static void describe_event(const struct fg_subject *subject, enum fg_named_kind kind, unsigned place,
                           struct entry *entry)
{
    const struct fg_named *named = &subject->snapshot->named[kind].items[place];
    const struct fg_graph graph = {fg_track_named(subject->track, kind, named->name), FG_INK_NET, fg_named_units[kind],
                                   0};
    char name[FG_NAMED_METRIC_SIZE];

    *entry =
        (struct entry){"",
                       named->name,
                       subject->seen ? "A counter that the game was asked for by name." : "A CPU event of --events.",
                       graph.unit,
                       -1,
                       1,
                       subject->seen,
                       &named->value,
                       graph};
    fg_named_metric(kind, named->name, FG_NAMED_VALUE, name);
    fg_format(entry->name, sizeof entry->name, "%s%s", subject->seen && kind == FG_NAMED_CPU ? "game_" : "", name);
}

/* The monitor's own events, the game's, and then the table. False past the end. */
static bool entry_at(const struct fg_scene *scene, unsigned place, struct entry *entry)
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

/* The places of those that the filter lets through. Returns their number. */
static int list_matches(const struct fg_scene *scene, unsigned places[ENTRY_LIMIT])
{
    struct entry entry;
    int count = 0;

    for (unsigned place = 0; count < ENTRY_LIMIT && entry_at(scene, place, &entry); place++)
        if (strcasestr(entry.name, filter) || strcasestr(entry.label, filter))
            places[count++] = place;
    return count;
}

static int pin_of(const char *name)
{
    for (int i = 0; i < pin_count; i++)
        if (!strcmp(pins[i], name))
            return i;
    return -1;
}

static bool find_selected(const struct fg_scene *scene, struct entry *entry)
{
    unsigned places[ENTRY_LIMIT];

    return cursor.at < list_matches(scene, places) && entry_at(scene, places[cursor.at], entry);
}

/* The selected one unless it is pinned, and then the pinned ones. */
static int list_graphed(const struct fg_scene *scene, struct entry entries[PIN_LIMIT + 2])
{
    int count = find_selected(scene, entries) && pin_of(entries->name) < 0;

    for (unsigned place = 0; count <= PIN_LIMIT && entry_at(scene, place, &entries[count]); place++)
        count += pin_of(entries[count].name) >= 0;
    return count;
}

static struct fg_figure text_of(const struct entry *entry, double number)
{
    return fg_quantity_text(number, entry->unit, entry->decimals);
}

static void draw_list(struct fg_area area, const struct fg_scene *scene)
{
    unsigned places[ENTRY_LIMIT];
    const int count = list_matches(scene, places);
    struct fg_area title;
    struct fg_area rows = fg_paint_box(area, FG_INK_STRONG, "Metrics", &title);
    struct entry entry;

    if (*filter)
        fg_paint_format(&title, FG_INK_KEY, "/%s ", filter);
    fg_draw_note(&title, FG_INK_DIM, fg_number_text(count, 0).text);
    fg_cursor_fit(&cursor, rows, count);
    fg_paint_scrollbar(rows, area.x + area.width - 1, cursor.first, count);
    if (!count)
        fg_paint_text(&rows, FG_INK_DIM, "No metric matches");
    for (int i = cursor.first; i < count && rows.height > 0 && entry_at(scene, places[i], &entry); i++) {
        struct fg_area line = fg_take_lines(&rows, 1);
        const bool known = fg_value_ok(entry.value);
        if (i == cursor.at)
            fg_paint_backdrop(line, FG_BACKDROP_SELECTED);
        fg_paint_left(&line, 2, FG_INK_KEY, pin_of(entry.name) >= 0 ? "*" : "");
        fg_paint_left(&line, FG_MIN(NAME_WIDTH, line.width - 11), known ? FG_INK_PLAIN : FG_INK_DIM, entry.name);
        fg_paint_right(&line, 11, known ? FG_INK_STRONG : FG_INK_DIM, text_of(&entry, fg_number_of(entry.value)).text);
        fg_take_left(&line, 2);
        if (known)
            fg_draw_graph(line, scene, entry.graph);
        else if (line.width > 8)
            fg_paint_left(&line, line.width, FG_INK_DIM, entry.value->reason);
    }
}

static void draw_entry(struct fg_area area, const struct fg_scene *scene, const struct entry *entry)
{
    char text[3 * FG_VALUE_TEXT_SIZE];
    struct fg_area title;

    area = fg_paint_box(area, entry->graph.ink, entry->name, &title);
    fg_paint_format(&title, FG_INK_STRONG, "%s ", text_of(entry, fg_number_of(entry->value)).text);
    if (!fg_value_ok(entry->value))
        fg_paint_wrapped(&area, FG_INK_WARN, entry->value->reason);
    if (pin_of(entry->name) < 0 && area.height > 4)
        fg_paint_wrapped(&area, FG_INK_DIM, entry->help);
    const struct fg_range range = fg_draw_graph(area, scene, entry->graph);
    fg_format(text, sizeof text, "min %s  max %s", text_of(entry, range.least).text, text_of(entry, range.most).text);
    fg_draw_note(&title, FG_INK_DIM, isnan(range.most) ? "" : text);
    if (title.height)
        fg_draw_time_axis(area, scene);
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    struct entry entries[PIN_LIMIT + 2];

    draw_list(area.width >= 100 ? fg_take_left(&area, FG_CLAMP(area.width * 45 / 100, 46, 90))
                                : fg_take_lines(&area, area.height < 10 ? area.height : area.height * 2 / 5),
              scene);
    const int count = list_graphed(scene, entries);
    const int columns = count * LEAST_GRAPH > area.height ? 2 : 1;
    for (int i = 0; i < count; i += columns) {
        struct fg_area row = fg_take_lines(&area, FG_MAX(area.height / ((count - i + columns - 1) / columns), 3));
        if (columns > 1 && i + 1 < count)
            draw_entry(fg_take_right(&row, row.width / 2), scene, &entries[i + 1]);
        draw_entry(row, scene, &entries[i]);
    }
}

static void hear_filter(void *context, enum fg_prompt_event event, const char *text)
{
    struct fg_scene *scene = context;

    if (event != FG_PROMPT_ENTERED)
        cursor.at = 0;
    fg_format(filter, sizeof filter, "%s", event == FG_PROMPT_CANCELLED ? "" : text);
    scene->wants_sample |= event == FG_PROMPT_ENTERED;
}

static void toggle_pin(const struct fg_scene *scene)
{
    struct entry entry;

    if (!find_selected(scene, &entry))
        return;
    const int pin = pin_of(entry.name);
    if (pin >= 0)
        memmove(pins[pin], pins[--pin_count], sizeof *pins);
    else if (pin_count < PIN_LIMIT)
        memcpy(pins[pin_count++], entry.name, sizeof *pins);
    else
        fg_dialog_tell(FG_INK_WARN, "%d metrics can be pinned at most", PIN_LIMIT);
}

static bool take_key(struct fg_scene *scene, const struct fg_input *input)
{
    unsigned places[ENTRY_LIMIT];

    if (input->key == '/')
        fg_dialog_prompt("Find:", "", hear_filter, scene);
    else if (input->key == FG_KEY_ENTER)
        toggle_pin(scene);
    else if (input->key == 'c')
        pin_count = 0;
    else if (input->key == FG_KEY_ESCAPE && *filter)
        *filter = 0;
    else
        return fg_cursor_move(&cursor, input, list_matches(scene, places));
    return true;
}

static const struct fg_hint *hints(const struct fg_scene *)
{
    static const struct fg_hint list[] = {{"/", "find", "Find by name or label; Esc shows all again", '/'},
                                          {"Enter", "pin", "Keep its graph in view, or no longer", FG_KEY_ENTER},
                                          {"c", "clear pins", "Unpin all", 'c'},
                                          {}};

    return list;
}

/* What can make a game stutter is read only for a graph. Returns the sources to ask of the game. */
static uint32_t wish_for(const struct entry *entry, bool is_graphed, struct fg_wish *wanted)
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
    struct entry entry;
    uint32_t of_game = 0;

    for (unsigned place = 0; pin_count && entry_at(scene, place, &entry); place++)
        if (pin_of(entry.name) >= 0)
            of_game |= wish_for(&entry, true, wanted);
    fg_errand_lease(fg_view_game(scene->view, scene->game), of_game, scene->past->interval_ns);
}

static void wish(const struct fg_scene *scene, struct fg_wish *wanted)
{
    unsigned places[ENTRY_LIMIT];
    const int count = list_matches(scene, places);
    const int end = FG_MIN(count, cursor.first + cursor.rows.height);
    struct entry entry;
    uint32_t of_game = 0;

    for (int i = cursor.first; i < end && entry_at(scene, places[i], &entry); i++)
        of_game |= wish_for(&entry, i == cursor.at, wanted);
    fg_errand_lease(fg_view_game(scene->view, scene->game), of_game, scene->past->interval_ns);
}

const struct fg_page fg_metrics_page = {"Metrics", draw, take_key, hints, wish};
