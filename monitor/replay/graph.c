/* The graphs of a log. A column is the most of its time, so that no spike is lost. */
#include "monitor/replay/state.h"

#include "collector/frames/scale.h"
#include "collector/text.h"
#include "monitor/tui/pages/pages.h"

#include <string.h>

static constexpr int WIDE_FRAME = 4; /* the columns from which a frame is set off from the next */
static constexpr int TICK_CELLS = 16;
static constexpr int SCALE_CELLS = 8; /* in the top corner */

struct fg_figure fg_replay_time_text(double seconds, int decimals)
{
    static const long long scales[] = {1, 10, 100, 1000, 10'000, 100'000};
    const long long units = (long long)(FG_CLAMP(seconds, 0, 1e12) * (double)scales[decimals] + 0.5);
    const long long whole = units / scales[decimals];
    struct fg_figure figure;
    char hours[24] = "";

    if (whole >= 3600)
        fg_format(hours, sizeof hours, "%lld:", whole / 3600);
    fg_format(figure.text, sizeof figure.text, "%s%0*lld:%02lld%s%.*lld", hours, *hours ? 2 : 1, whole / 60 % 60,
              whole % 60, decimals ? "." : "", decimals, units % scales[decimals]);
    return figure;
}

bool fg_replay_entry_at(const struct fg_scene *scene, unsigned place, struct fg_entry *entry)
{
    const struct fg_timeline *line = &scene->replay->line;

    if (place >= line->lane_count)
        return false;
    const struct fg_lane *lane = &line->lanes[place];
    *entry = (struct fg_entry){
        .label = lane->name, .help = "", .id = -1, .decimals = 1, .graph = {.ink = FG_INK_NET, .unit = ""}};
    if (lane->metric >= 0)
        *entry = fg_entry_of_metric((enum fg_metric_id)lane->metric);
    memccpy(entry->name, lane->name, 0, sizeof entry->name - 1);
    if (lane->of_frames && lane->metric != FG_FRAME_MS)
        entry->graph.ink = lane->metric == FG_CPU_MS ? FG_INK_CPU : lane->metric < FG_GPU_MS ? FG_INK_NET : FG_INK_GPU;
    if (lane->of_frames) /* the table's words are of the live mean */
        entry->help = "";
    entry->number = fg_timeline_value(line, lane);
    entry->place = place;
    return true;
}

/* A stretch of time on an area. */
struct ruler {
    struct fg_area area;
    double from_s, span_s;
};

static int x_of(const struct ruler *ruler, double time_s)
{
    const double cell = floor((time_s - ruler->from_s) / ruler->span_s * ruler->area.width);

    return ruler->area.x + (int)FG_CLAMP(cell, 0, ruler->area.width - 1);
}

static double time_at(const struct ruler *ruler, int x)
{
    return ruler->from_s + ruler->span_s * (x - ruler->area.x) / ruler->area.width;
}

struct columns {
    float values[FG_PLOT_LIMIT];
    uint8_t marks[FG_PLOT_LIMIT];
    unsigned count;
    uint32_t causes; /* a bit for each that has a mark */
    struct fg_range range;
};

/* Gives a cell the colour of its longest hitch. */
static void mark_hitches(struct columns *columns, const struct fg_timeline *line, const struct ruler *ruler)
{
    for (int cell = 0; cell < ruler->area.width; cell++) {
        const int x = ruler->area.x + cell;
        const struct fg_stretch hitches =
            fg_timeline_hitches(line, fg_timeline_frames(line, time_at(ruler, x), time_at(ruler, x + 1)));
        if (hitches.first == hitches.end)
            continue;
        const size_t longest = fg_peaks_of(&line->hitch_peaks, hitches.first, hitches.end).most_at;
        const uint32_t cause = line->run->hitches[longest].blame.cause;
        columns->marks[fg_plot_capacity(cell)] = (uint8_t)fg_ink_of_cause(cause);
        columns->causes |= UINT32_C(1) << cause;
    }
}

/* Whether one wide frame ends in that time, and the next is no slower. A gap there shows where. */
static bool is_seam(const struct fg_timeline *line, double from_s, double to_s)
{
    const struct fg_stretch frames = fg_timeline_frames(line, from_s, to_s);

    for (size_t i = frames.first; i < frames.end && frames.end - frames.first == 2; i++)
        if (line->run->time_s[i] - fg_timeline_frame_start(line, i) < (to_s - from_s) * WIDE_FRAME)
            return false;
    return frames.end - frames.first == 2;
}

static void read_columns(struct columns *columns, const struct fg_timeline *line, const struct fg_lane *lane,
                         const struct ruler *ruler)
{
    *columns = (struct columns){.count = fg_plot_capacity(ruler->area.width), .range = {NAN, NAN}};
    for (unsigned i = 0; i < columns->count; i++) {
        const double from_s = ruler->from_s + ruler->span_s * i / columns->count;
        const double to_s = ruler->from_s + ruler->span_s * (i + 1) / columns->count;
        const struct fg_extremes extremes = fg_timeline_extremes(line, lane, from_s, to_s);
        columns->values[i] = lane->of_frames && is_seam(line, from_s, to_s) ? NAN : extremes.most;
        columns->range =
            (struct fg_range){fminf(columns->range.least, extremes.least), fmaxf(columns->range.most, extremes.most)};
    }
    if (lane->of_frames && lane->metric == FG_FRAME_MS)
        mark_hitches(columns, line, ruler);
}

/* One frame of a second must not flatten all the others, so the times of frames are cut off far above the usual. */
static float top_of(const struct fg_replay *replay, const struct fg_entry *entry, const struct columns *columns)
{
    const float top = fg_graph_top(entry->graph, columns->range.most);
    float known[FG_PLOT_LIMIT];
    uint32_t count = 0;

    if (replay->fits_slowest ||
        (entry->id != FG_FRAME_MS && entry->id != FG_CPU_MS && entry->id != FG_GPU_MS && entry->id != FG_GPU_SPAN_MS))
        return top;
    for (unsigned i = 0; i < columns->count; i++)
        if (!isnan(columns->values[i]))
            known[count++] = columns->values[i];
    return FG_MIN(top, fg_plot_top(nullptr, 0, FG_MAX(3 * fg_frame_median_ms(known, count), 0.1F)));
}

static void mark_cut_off(struct fg_area area, const struct fg_plot *plot)
{
    const unsigned step = fg_plot_capacity(1);

    for (unsigned i = 0; i < plot->count && area.height > 1; i++)
        if (plot->values[i] > plot->top * 1.01F)
            fg_paint_cell(area.x + (int)(i / step), area.y + (i / step < SCALE_CELLS),
                          plot->marks[i - i % step] ? plot->marks[i - i % step] : plot->ink, L'▲', '^');
}

static void draw_upright(struct fg_area area, int x, enum fg_ink ink, uint32_t unicode, char ascii)
{
    for (int y = area.y; y < area.y + area.height; y++)
        fg_paint_cell(x, y, ink, unicode, ascii);
}

/* A line for each cell that has one. A name goes on `names`, and may run up to the next. */
static void draw_markers(const struct fg_timeline *line, const struct ruler *ruler, struct fg_area names)
{
    for (int x = ruler->area.x + ruler->area.width - 1; x >= ruler->area.x; x--) {
        const size_t place = fg_timeline_marker_from(line, time_at(ruler, x));
        if (place == fg_timeline_marker_from(line, time_at(ruler, x + 1)))
            continue;
        draw_upright(ruler->area, x, FG_INK_DIM, fg_canvas.plain_lines ? L'│' : L'┊', ':');
        struct fg_area name = fg_take_right(&names, names.x + names.width - x);
        fg_paint_text(&name, FG_INK_KEY, fg_glyph("▼", "v"));
        fg_paint_left(&name, name.width - 1, FG_INK_PLAIN, name.width > 3 ? line->run->markers[place].name : "");
    }
}

/* On the line below the graph, at round times. */
static void draw_axis(const struct ruler *ruler)
{
    static const double steps_s[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                     600, 900, 1800, 3600, 7200, 21600, 43200, 86400};
    const double least_s = ruler->span_s / ruler->area.width * TICK_CELLS;
    const struct fg_area area = ruler->area;
    double step_s =
        least_s < 0.5 ? fg_plot_top(nullptr, 0, (float)least_s * 1000) / 1000.0 : ceil(least_s / 86400) * 86400;
    int decimals = 0;

    for (size_t i = FG_COUNT(steps_s); i-- && least_s >= 0.5 && steps_s[i] >= least_s;)
        step_s = steps_s[i];
    while (step_s * exp10(decimals) < 0.99 && decimals < 5)
        decimals++;
    for (int i = 0; i <= area.width / TICK_CELLS; i++) {
        const double time_s = (ceil(ruler->from_s / step_s) + i) * step_s;
        const struct fg_figure label = fg_replay_time_text(time_s, decimals);
        struct fg_area line = {x_of(ruler, time_s), area.y + area.height, fg_text_cells(label.text) + 2, 1};
        if (line.x + line.width <= area.x + area.width)
            fg_paint_format(&line, FG_INK_DIM, "%s%s ", fg_glyph("┴", "+"), label.text);
    }
}

static struct fg_replay *note_drawing(const struct fg_scene *scene)
{
    struct fg_replay *replay = scene->replay;

    if (replay->drawing != scene->drawings) {
        replay->graph_count = 0;
        replay->map = (struct fg_area){};
    }
    replay->drawing = scene->drawings;
    return replay;
}

/* A plot has no more than FG_PLOT_LIMIT values. */
static struct fg_area within_limit(struct fg_area area)
{
    return fg_take_left(&area, FG_PLOT_LIMIT / (int)fg_plot_capacity(1));
}

struct fg_range fg_replay_draw_graph(struct fg_area area, struct fg_area *title, const struct fg_scene *scene,
                                     const struct fg_entry *entry)
{
    struct fg_replay *replay = note_drawing(scene);
    const struct fg_timeline *line = &replay->line;
    const bool names_markers = title && !entry->place && line->run->marker_count && area.height > 4;
    const struct fg_area names = within_limit(fg_take_lines(&area, names_markers));
    const struct ruler ruler = {within_limit(area), line->from_s, line->span_s};
    struct columns columns;

    if (area.width < 1 || area.height < 1)
        return (struct fg_range){NAN, NAN};
    area = ruler.area;
    read_columns(&columns, line, &line->lanes[entry->place], &ruler);
    const struct fg_plot plot = {columns.values, columns.count, top_of(replay, entry, &columns), entry->graph.ink,
                                 columns.marks};
    if (!title) {
        fg_draw_plot(area, &plot, nullptr);
        return columns.range;
    }
    const int cursor = x_of(&ruler, line->cursor_s);
    draw_markers(line, &ruler, names);
    draw_upright(area, cursor, FG_INK_STRONG, L'│', '|');
    fg_paint_backdrop((struct fg_area){cursor, area.y, 1, area.height}, FG_BACKDROP_SELECTED);
    fg_draw_plot(area, &plot, entry->graph.unit);
    mark_cut_off(area, &plot);
    if (title->height)
        draw_axis(&ruler);
    fg_draw_causes(title, line->run->has_causes ? columns.causes : 0);
    if (replay->graph_count < FG_COUNT(replay->graphs))
        replay->graphs[replay->graph_count++] = area;
    return columns.range;
}

void fg_replay_draw_map(struct fg_area area, const struct fg_scene *scene)
{
    struct fg_replay *replay = note_drawing(scene);
    const struct fg_timeline *line = &replay->line;
    const struct ruler ruler = {within_limit(area), line->start_s, line->length_s};
    struct columns columns;
    struct fg_entry entry;

    if (area.width < 1 || area.height < 1 || !fg_replay_entry_at(scene, 0, &entry))
        return;
    replay->map = area = ruler.area;
    read_columns(&columns, line, line->lanes, &ruler);
    fg_draw_plot(
        area,
        &(struct fg_plot){columns.values, columns.count, top_of(replay, &entry, &columns), FG_INK_DIM, columns.marks},
        nullptr);
    area.x = x_of(&ruler, line->from_s);
    area.width = x_of(&ruler, line->from_s + line->span_s) + 1 - area.x;
    if (line->span_s < line->length_s)
        fg_paint_backdrop(area, FG_BACKDROP_SELECTED);
}

bool fg_replay_mouse(struct fg_scene *scene, const struct fg_input *input)
{
    struct fg_replay *replay = note_drawing(scene);
    struct fg_timeline *line = &replay->line;
    struct ruler ruler = {replay->map, line->start_s, line->length_s};

    for (size_t i = 0; i < replay->graph_count; i++)
        if (fg_area_has(replay->graphs[i], input->x, input->y))
            ruler = (struct ruler){replay->graphs[i], line->from_s, line->span_s};
    if (input->key < FG_KEY_CLICK || !fg_area_has(ruler.area, input->x, input->y))
        return false;
    fg_timeline_pick(line, time_at(&ruler, input->x), time_at(&ruler, input->x + 1));
    if (input->key != FG_KEY_CLICK)
        fg_timeline_show(line, line->span_s * (input->key == FG_KEY_WHEEL_UP ? 0.5 : 2),
                         (line->cursor_s - line->from_s) / line->span_s);
    return true;
}
