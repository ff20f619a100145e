#include "monitor/tui/parts.h"

#include "collector/clock.h"
#include "collector/perf/answer.h"
#include "collector/text.h"
#include "collector/wholes.h"

#include <string.h>

enum { CARD_WIDTH = 38, CARD_LIMIT = 12, OFF_SCREEN = 10000, TICK_GAP = 30 };

const char *const fg_named_units[FG_NAMED_KINDS] = {"/s", "/frame"};

struct fg_subject fg_system_subject(const struct fg_scene *scene)
{
    return (struct fg_subject){scene, &scene->past->system, &scene->view->own, nullptr, nullptr};
}

struct fg_subject fg_gpu_subject(const struct fg_scene *scene, const struct fg_gpu *gpu)
{
    return (struct fg_subject){scene, fg_past_of_gpu(scene->past, gpu), nullptr, gpu, nullptr};
}

struct fg_subject fg_game_subject(const struct fg_scene *scene, const struct fg_seen_game *seen)
{
    return (struct fg_subject){scene, fg_past_of_game(scene->past, seen), &seen->snapshot, nullptr, seen};
}

const struct fg_value *fg_subject_value(const struct fg_subject *subject, enum fg_metric_id id)
{
    return subject->gpu ? fg_gpu_reading(subject->gpu, id) : &subject->snapshot->values[id];
}

double fg_subject_number(const struct fg_subject *subject, enum fg_metric_id id)
{
    return fg_number_of(fg_subject_value(subject, id));
}

struct fg_figure fg_subject_text(const struct fg_subject *subject, enum fg_metric_id id)
{
    return fg_metric_text(fg_subject_number(subject, id), id);
}

bool fg_subject_has(const struct fg_subject *subject, enum fg_metric_id id)
{
    const struct fg_value *value = fg_subject_value(subject, id);

    return fg_value_ok(value) || subject->track->values[id] || !strcmp(value->reason, FG_REASON_FIRST_SAMPLE);
}

enum fg_metric_id fg_load_metric(const struct fg_subject *subject)
{
    const bool only_seen = !subject->track->values[FG_GPU_LOAD_PCT] &&
                           !fg_value_ok(fg_subject_value(subject, FG_GPU_LOAD_PCT)) &&
                           fg_subject_has(subject, FG_GPU_SEEN_LOAD_PCT);

    return only_seen ? FG_GPU_SEEN_LOAD_PCT : FG_GPU_LOAD_PCT;
}

void fg_draw_note(struct fg_area *title, enum fg_ink ink, const char *text)
{
    if (!*text || fg_text_cells(text) + 3 > title->width)
        return;
    fg_take_right(title, 1);
    fg_paint_at_end(title, ink, " ");
    fg_paint_at_end(title, ink, text);
    fg_paint_at_end(title, ink, " ");
}

void fg_draw_notes(struct fg_area *title, const struct fg_subject *subject, const enum fg_metric_id *ids)
{
    for (; *ids != FG_METRIC_COUNT; ids++)
        if (fg_value_ok(fg_subject_value(subject, *ids)))
            fg_draw_note(title, FG_INK_PLAIN, fg_subject_text(subject, *ids).text);
}

void fg_draw_row(struct fg_area *area, const char *label, enum fg_ink ink, const char *value)
{
    struct fg_area line = fg_take_lines(area, 1);

    fg_paint_at_end(&line, ink, value);
    fg_paint_left(&line, line.width - 1, FG_INK_DIM, label);
}

void fg_draw_rows(struct fg_area *area, const struct fg_subject *subject, const enum fg_metric_id *ids)
{
    bool any = false;

    for (const enum fg_metric_id *id = ids; *id != FG_METRIC_COUNT; id++) {
        if (fg_subject_has(subject, *id))
            fg_draw_row(area, fg_metrics[*id].label, FG_INK_STRONG, fg_subject_text(subject, *id).text);
        any |= fg_subject_has(subject, *id);
    }
    if (!any)
        fg_paint_wrapped(area, FG_INK_DIM, fg_subject_value(subject, *ids)->reason);
}

void fg_draw_gauge(struct fg_area *area, const char *label, enum fg_ink ink, double share, const char *value)
{
    struct fg_area line = fg_take_lines(area, 1);
    struct fg_area end = fg_take_right(&line, FG_MAX(fg_text_cells(value) + 1, 7));

    fg_paint_left(&line, FG_MIN(16, line.width), FG_INK_DIM, label);
    fg_take_left(&line, 1);
    fg_paint_meter(line, ink, share);
    fg_paint_right(&end, end.width, FG_INK_STRONG, value);
}

void fg_draw_counters(struct fg_area *area, const struct fg_subject *subject, enum fg_source_id source)
{
    const char *answer = fg_cpu_answer_text(fg_cpu_answer_of(subject->snapshot->values, source));
    enum fg_metric_id ids[FG_METRIC_COUNT];
    size_t count = 0;

    for (enum fg_metric_id id = 0; id < FG_METRIC_COUNT; id++)
        if (fg_metrics[id].source == source)
            ids[count++] = id;
    ids[count] = FG_METRIC_COUNT;
    if (*answer)
        fg_draw_row(area, "The code", FG_INK_WARN, answer);
    fg_draw_rows(area, subject, ids);
}

void fg_draw_named(struct fg_area *area, const struct fg_subject *subject)
{
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++) {
        const struct fg_named_list *list = &subject->snapshot->named[kind];
        for (const struct fg_named *named = list->items; named < list->items + list->count; named++) {
            fg_draw_row(area, named->name, FG_INK_STRONG,
                        fg_quantity_text(fg_number_of(&named->value), fg_named_units[kind], 1).text);
            if (named->value.status != FG_STALE)
                fg_paint_wrapped(area, FG_INK_WARN, named->value.reason);
        }
    }
}

float fg_metric_top(enum fg_metric_id id)
{
    return !strcmp(fg_metrics[id].unit, "%") && !fg_metric_is_of_one_cpu(id) &&
                   fg_metrics[id].source != FG_SOURCE_PRESSURE
               ? 100
               : 0;
}

struct fg_graph fg_graph_of(const struct fg_subject *subject, enum fg_metric_id id, enum fg_ink ink)
{
    /* A game's part would lie flat under its whole. */
    const enum fg_metric_id whole = fg_metric_is_of_game(id) ? id : fg_metric_whole(id);
    struct fg_graph graph = {subject->track->values[id], ink, fg_metrics[id].unit, fg_metric_top(id)};

    if (whole != id && fg_subject_number(subject, whole) > 0)
        graph.top = (float)fg_subject_number(subject, whole);
    return graph;
}

void fg_draw_plot(struct fg_area area, const struct fg_plot *plot, const char *unit)
{
    for (int x = area.x; x < area.x + area.width && area.height > 0; x++)
        fg_paint_cell(x, area.y + area.height - 1, FG_INK_FAINT, fg_canvas.glyphs ? L'·' : L'⡀', '.');
    fg_paint_plot(area, plot);
    if (unit && area.height > 1 && area.width > 20)
        fg_paint_format(&area, FG_INK_DIM, "%s ", fg_quantity_text(plot->top, unit, plot->top < 1 ? 2 : 0).text);
}

/* So that noise does not fill a graph, and an idle chip does not look hot or fast. */
static float least_top(const char *unit)
{
    if (unit && !strcmp(unit, "C"))
        return 100;
    if (unit && !strcmp(unit, "MHz"))
        return 2000;
    return unit && *unit == '%' ? 10 : 0.1F;
}

float fg_graph_top(struct fg_graph graph, float most)
{
    return graph.top <= 0 || most > graph.top * 1.01F ? fg_plot_top(&most, 1, least_top(graph.unit)) : graph.top;
}

static struct fg_range draw_graph(struct fg_area area, const struct fg_scene *scene, struct fg_graph graph,
                                  bool has_scale)
{
    float values[FG_PLOT_LIMIT];
    struct fg_plot plot = {values, fg_plot_capacity(area.width), graph.top, graph.ink, nullptr};
    struct fg_range range = {NAN, NAN};

    fg_past_read(scene->past, graph.series, scene->age, values, plot.count);
    for (unsigned i = 0; i < plot.count; i++)
        if (!isnan(values[i]))
            range = (struct fg_range){FG_MIN(range.least, values[i]), FG_MAX(range.most, values[i])};
    if (plot.top <= 0 || has_scale)
        plot.top = fg_graph_top(graph, range.most);
    fg_draw_plot(area, &plot, has_scale ? graph.unit : nullptr);
    return range;
}

struct fg_range fg_draw_graph(struct fg_area area, const struct fg_scene *scene, struct fg_graph graph)
{
    return draw_graph(area, scene, graph, true);
}

struct fg_range fg_draw_bare_graph(struct fg_area area, const struct fg_scene *scene, struct fg_graph graph)
{
    return draw_graph(area, scene, graph, false);
}

void fg_draw_time_axis(struct fg_area graph, const struct fg_scene *scene)
{
    for (int back = TICK_GAP; back < graph.width - 4 && graph.height > 0; back += TICK_GAP) {
        const double seconds = (double)(fg_plot_capacity(back) * scene->past->interval_ns) / FG_SECOND;
        struct fg_area line = {graph.x + graph.width - back - 4, graph.y + graph.height, 10, 1};
        fg_paint_format(&line, FG_INK_DIM, " -%s ", fg_duration_text(seconds).text);
    }
}

void fg_draw_notice(struct fg_area area, const char *first, const char *second)
{
    fg_take_lines(&area, area.height / 2 - 1);
    for (int i = 0; i < 2 && (!i || second); i++) {
        const int margin = FG_MAX((area.width - fg_text_cells(i ? second : first)) / 2, 0);
        struct fg_area text = {area.x + margin, area.y, area.width - margin, area.height};
        fg_paint_wrapped(&text, i ? FG_INK_DIM : FG_INK_STRONG, i ? second : first);
        fg_take_lines(&area, text.y - area.y);
    }
}

static int height_of(const struct fg_card *card, const struct fg_subject *subject, int width)
{
    struct fg_area trial = {0, -OFF_SCREEN, width - 4, OFF_SCREEN};

    card->fill(&trial, subject);
    return trial.height == OFF_SCREEN ? 0 : OFF_SCREEN - trial.height + 2;
}

int fg_draw_cards(struct fg_area area, const struct fg_subject *subject, const struct fg_card *cards, size_t count)
{
    struct fg_area places[CARD_LIMIT] = {};
    int ends[CARD_LIMIT] = {};
    int columns = FG_CLAMP(area.width / CARD_WIDTH, 1, CARD_LIMIT);
    int filled = 0;
    int needed = 0;

    count = FG_MIN(count, CARD_LIMIT);
    for (size_t i = 0; i < count; i++)
        filled += height_of(&cards[i], subject, CARD_WIDTH) > 0;
    columns = FG_CLAMP(filled, 1, columns);
    for (size_t i = 0; i < count; i++) {
        int column = 0;
        for (int other = 1; other < columns; other++)
            column = ends[other] < ends[column] ? other : column;
        const int left = area.width * column / columns;
        const int width = area.width * (column + 1) / columns - left;
        places[i] = (struct fg_area){column, ends[column], width, height_of(&cards[i], subject, width)};
        ends[column] += places[i].height;
        needed = FG_MAX(needed, ends[column]);
    }
    for (size_t i = 0; i < count && area.height > 0; i++) {
        const struct fg_area *place = &places[i];
        const bool is_last = place->y + place->height == ends[place->x];
        const int room = area.height - place->y;
        if (!place->height || room < 3)
            continue;
        struct fg_area inside =
            fg_paint_box((struct fg_area){area.x + area.width * place->x / columns, area.y + place->y, place->width,
                                          is_last ? room : FG_MIN(place->height, room)},
                         cards[i].ink, cards[i].name, nullptr);
        cards[i].fill(&inside, subject);
    }
    return needed;
}

struct fg_area fg_scroll(struct fg_scene *scene, struct fg_area area, int height)
{
    scene->page_height = height;
    fg_cursor_fit(&scene->scroll, area, height);
    scene->scroll.at = scene->scroll.first;
    return (struct fg_area){area.x, area.y - scene->scroll.first, area.width, FG_MAX(height, area.height)};
}
