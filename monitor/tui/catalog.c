#include "monitor/tui/catalog.h"

#include "collector/text.h"

#include <string.h>

enum { NAME_WIDTH = 28, LEAST_GRAPH = 4 };

static enum fg_ink ink_of(enum fg_source_id source)
{
    static const enum fg_ink inks[FG_SOURCE_COUNT] = {
        [FG_SOURCE_FRAMES] = FG_INK_FRAMES, [FG_SOURCE_GPU] = FG_INK_GPU,         [FG_SOURCE_MEMORY] = FG_INK_RAM,
        [FG_SOURCE_DISK] = FG_INK_DISK,     [FG_SOURCE_NETWORK] = FG_INK_NET,     [FG_SOURCE_PRESSURE] = FG_INK_HEAT,
        [FG_SOURCE_BATTERY] = FG_INK_POWER, [FG_SOURCE_CPU_POWER] = FG_INK_POWER, [FG_SOURCE_CPU_TEMP] = FG_INK_HEAT};

    return inks[source] ? inks[source] : FG_INK_CPU;
}

struct fg_entry fg_entry_of_metric(enum fg_metric_id id)
{
    const struct fg_metric *metric = &fg_metrics[id];
    struct fg_entry entry = {.label = metric->label,
                             .help = metric->help,
                             .id = (int)id,
                             .decimals = metric->decimals,
                             .number = NAN,
                             .graph = {nullptr, ink_of(metric->source), metric->unit, fg_metric_top(id)}};

    memccpy(entry.name, metric->name, 0, sizeof entry.name - 1);
    return entry;
}

static int pin_of(const struct fg_catalog *catalog, const char *name)
{
    for (int i = 0; i < catalog->pin_count; i++)
        if (!strcmp(catalog->pins[i], name))
            return i;
    return -1;
}

bool fg_catalog_is_pinned(const struct fg_catalog *catalog, const char *name)
{
    return pin_of(catalog, name) >= 0;
}

void fg_catalog_pin(struct fg_catalog *catalog, const char *name)
{
    const int pin = pin_of(catalog, name);

    if (pin >= 0)
        memmove(catalog->pins + pin, catalog->pins + pin + 1,
                (size_t)(--catalog->pin_count - pin) * sizeof *catalog->pins);
    else if (catalog->pin_count < FG_PIN_LIMIT)
        fg_format(catalog->pins[catalog->pin_count++], sizeof *catalog->pins, "%s", name);
    else
        fg_dialog_tell(FG_INK_WARN, "%d metrics can be pinned at most", FG_PIN_LIMIT);
}

bool fg_catalog_next(const struct fg_catalog *catalog, const struct fg_scene *scene, unsigned *place,
                     struct fg_entry *entry)
{
    while (catalog->entry_at(scene, (*place)++, entry))
        if (strcasestr(entry->name, catalog->filter) || strcasestr(entry->label, catalog->filter))
            return true;
    return false;
}

static int count_matches(const struct fg_catalog *catalog, const struct fg_scene *scene)
{
    struct fg_entry entry;
    int count = 0;

    for (unsigned place = 0; fg_catalog_next(catalog, scene, &place, &entry);)
        count++;
    return count;
}

static bool find_selected(const struct fg_catalog *catalog, const struct fg_scene *scene, struct fg_entry *entry)
{
    unsigned place = 0;

    for (int i = 0; fg_catalog_next(catalog, scene, &place, entry); i++)
        if (i == catalog->cursor.at)
            return true;
    return false;
}

/* The selected one unless it is pinned, and then the pinned ones. */
static int list_graphed(const struct fg_catalog *catalog, const struct fg_scene *scene,
                        struct fg_entry entries[FG_PIN_LIMIT + 2])
{
    int count = find_selected(catalog, scene, entries) && pin_of(catalog, entries->name) < 0;

    for (unsigned place = 0; count <= FG_PIN_LIMIT && catalog->entry_at(scene, place, &entries[count]); place++)
        count += pin_of(catalog, entries[count].name) >= 0;
    return count;
}

static struct fg_figure text_of(const struct fg_entry *entry, double number)
{
    return fg_quantity_text(number, entry->graph.unit, entry->decimals);
}

static void draw_list(struct fg_catalog *catalog, struct fg_area area, const struct fg_scene *scene)
{
    const int count = count_matches(catalog, scene);
    unsigned place = 0;
    struct fg_area title;
    struct fg_area rows = fg_paint_box(area, FG_INK_STRONG, "Metrics", &title);
    struct fg_entry entry;

    if (*catalog->filter)
        fg_paint_format(&title, FG_INK_KEY, "/%s ", catalog->filter);
    fg_draw_note(&title, FG_INK_DIM, fg_number_text(count, 0).text);
    fg_cursor_fit(&catalog->cursor, rows, count);
    fg_paint_scrollbar(rows, area.x + area.width - 1, catalog->cursor.first, count);
    if (!count)
        fg_paint_text(&rows, FG_INK_DIM, "No metric matches");
    for (int i = 0; rows.height > 0 && fg_catalog_next(catalog, scene, &place, &entry); i++) {
        if (i < catalog->cursor.first)
            continue;
        struct fg_area line = fg_take_lines(&rows, 1);
        const bool known = !isnan(entry.number);
        if (i == catalog->cursor.at)
            fg_paint_backdrop(line, FG_BACKDROP_SELECTED);
        fg_paint_left(&line, 2, FG_INK_KEY, pin_of(catalog, entry.name) >= 0 ? "*" : "");
        fg_paint_left(&line, FG_MIN(NAME_WIDTH, line.width - 11), known ? FG_INK_PLAIN : FG_INK_DIM, entry.name);
        fg_paint_right(&line, 11, known ? FG_INK_STRONG : FG_INK_DIM, text_of(&entry, entry.number).text);
        fg_take_left(&line, 2);
        if (known || !entry.reason)
            catalog->draw_graph(line, nullptr, scene, &entry);
        else if (line.width > 8)
            fg_paint_left(&line, line.width, FG_INK_DIM, entry.reason);
    }
}

void fg_catalog_draw_entry(const struct fg_catalog *catalog, struct fg_area area, const struct fg_scene *scene,
                           const struct fg_entry *entry)
{
    char text[3 * FG_VALUE_TEXT_SIZE];
    struct fg_area title;

    area = fg_paint_box(area, entry->graph.ink, entry->name, &title);
    fg_paint_format(&title, FG_INK_STRONG, "%s ", text_of(entry, entry->number).text);
    if (isnan(entry->number) && entry->reason)
        fg_paint_wrapped(&area, FG_INK_WARN, entry->reason);
    if (pin_of(catalog, entry->name) < 0 && area.height > 4)
        fg_paint_wrapped(&area, FG_INK_DIM, entry->help);
    const struct fg_range range = catalog->draw_graph(area, &title, scene, entry);
    fg_format(text, sizeof text, "min %s  max %s", text_of(entry, range.least).text, text_of(entry, range.most).text);
    fg_draw_note(&title, FG_INK_DIM, isnan(range.most) ? "" : text);
}

void fg_catalog_draw(struct fg_catalog *catalog, const struct fg_scene *scene, struct fg_area area)
{
    struct fg_entry entries[FG_PIN_LIMIT + 2];

    draw_list(catalog,
              area.width >= 100 ? fg_take_left(&area, FG_CLAMP(area.width * 45 / 100, 46, 90))
                                : fg_take_lines(&area, area.height < 10 ? area.height : area.height * 2 / 5),
              scene);
    const int count = list_graphed(catalog, scene, entries);
    const int columns = count * LEAST_GRAPH > area.height ? 2 : 1;
    for (int i = 0; i < count; i += columns) {
        struct fg_area row = fg_take_lines(&area, FG_MAX(area.height / ((count - i + columns - 1) / columns), 3));
        if (columns > 1 && i + 1 < count)
            fg_catalog_draw_entry(catalog, fg_take_right(&row, row.width / 2), scene, &entries[i + 1]);
        fg_catalog_draw_entry(catalog, row, scene, &entries[i]);
    }
}

static void hear_filter(void *context, enum fg_prompt_event event, const char *text)
{
    struct fg_catalog *catalog = context;

    if (event != FG_PROMPT_ENTERED)
        catalog->cursor.at = 0;
    fg_format(catalog->filter, sizeof catalog->filter, "%s", event == FG_PROMPT_CANCELLED ? "" : text);
    catalog->asking->wants_sample |= event == FG_PROMPT_ENTERED;
}

bool fg_catalog_key(struct fg_catalog *catalog, struct fg_scene *scene, const struct fg_input *input)
{
    struct fg_entry entry;

    catalog->asking = scene;
    if (input->key == '/')
        fg_dialog_prompt("Find:", "", hear_filter, catalog);
    else if (input->key == FG_KEY_ENTER && find_selected(catalog, scene, &entry))
        fg_catalog_pin(catalog, entry.name);
    else if (input->key == 'c')
        catalog->pin_count = 0;
    else if (input->key == FG_KEY_ESCAPE && *catalog->filter)
        *catalog->filter = 0;
    else
        return fg_cursor_move(&catalog->cursor, input, count_matches(catalog, scene));
    return true;
}

const struct fg_hint *fg_catalog_hints(const struct fg_scene *)
{
    static const struct fg_hint list[] = {{"/", "find", "Find by name or label; Esc shows all again", '/'},
                                          {"Enter", "pin", "Keep its graph in view, or no longer", FG_KEY_ENTER},
                                          {"c", "clear pins", "Unpin all", 'c'},
                                          {}};

    return list;
}
