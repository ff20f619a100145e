#include "overlay/hud/table.h"

#include <string.h>

/* In the design's pixels. */
enum { LABEL_GAP = 7, BODY_GAP = 8, COLUMN_GAP = 14, CELL_GAP_IN_BAR = 8, LONGEST_LABEL = 200 };

/* What the cells of a column have in common. The label and the unit include the gap after them. */
struct column {
    struct fg_shape shape;
    int x, width;
};

struct row {
    struct fg_item *first, *end;
};

const struct fg_widget *fg_widget_of(const struct fg_cell *cell)
{
    static const struct fg_widget *const widgets[FG_CELL_KINDS] = {
        [FG_CELL_METRIC] = &fg_number_widget,   [FG_CELL_NAMED] = &fg_number_widget,
        [FG_CELL_HITCH] = &fg_hitch_widget,     [FG_CELL_CORES] = &fg_cores_widget,
        [FG_CELL_THREADS] = &fg_threads_widget, [FG_CELL_FRAMES] = &fg_frames_widget,
        [FG_CELL_FPS_PART] = &fg_fps_widget,    [FG_CELL_TIME_PART] = &fg_time_widget,
        [FG_CELL_CPU_PART] = &fg_cpu_widget,    [FG_CELL_RAM_PART] = &fg_ram_widget,
        [FG_CELL_GPU_PART] = &fg_gpu_widget,    [FG_CELL_COUNTERS] = &fg_counters_widget,
    };
    return widgets[cell->kind] ? widgets[cell->kind] : &fg_words_widget;
}

/* Start with a zeroed row. */
static bool next_row(const struct fg_design *design, struct fg_item *items, struct row *row)
{
    row->first = row->end ? row->end : items;
    if (row->first == items + design->count)
        return false;
    for (row->end = row->first + 1; row->end < items + design->count && !design->cells[row->end - items].starts_row;)
        row->end++;
    return true;
}

#define FOR_ROWS(row, pen, items) for (struct row row = {}; next_row((pen)->input->design, items, &(row));)
#define FOR_SHOWN(item, row)                                                                                           \
    for (struct fg_item * (item) = (row).first; (item) < (row).end; (item)++)                                          \
        if ((item)->is_shown)

/* What most games or machines simply do not have, so that a dash would tell nothing. */
static bool is_seldom_there(const struct fg_cell *cell)
{
    if (cell->kind == FG_CELL_METRIC)
        return fg_metrics[cell->metric].source == FG_SOURCE_BATTERY || cell->metric == FG_FAN_RPM;
    return cell->kind == FG_CELL_WINE || cell->kind == FG_CELL_ENGINE || cell->kind == FG_CELL_THROTTLING;
}

/* Such a cell, and any in a preset, comes when the machine first fills it, and then stays. */
static bool is_wanted(const struct fg_pen *pen, struct fg_item *item)
{
    const struct fg_widget *widget = fg_widget_of(item->cell);

    if (!(pen->input->design->is_preset || is_seldom_there(item->cell)) || !widget->is_filled)
        return true;
    return item->past.was_filled = item->past.was_filled || widget->is_filled(item, pen->input);
}

static bool have_one_figure(const struct fg_cell *a, const struct fg_cell *b)
{
    return a->kind == b->kind && a->metric == b->metric && a->gpu == b->gpu && a->named_part == b->named_part &&
           !strcmp(a->text, b->text);
}

/* A cell that has become the first of its row takes over the row's label. */
static void measure(const struct fg_pen *pen, struct fg_item *item, const struct fg_item *head)
{
    const struct fg_widget *widget = fg_widget_of(item->cell);
    const struct fg_cell *named = item->is_first && !item->cell->has_label ? head->cell : item->cell;

    item->label = named->has_label ? named->label : item->is_first ? fg_cell_usual_label(named) : "";
    item->label_ink = item->is_first || item->cell->has_colour ? fg_item_ink(pen, item) : pen->inks[FG_COLOUR_LABEL];
    item->shape = (struct fg_shape){.body = fg_pen_px(pen, widget->width)};
    if (*item->label)
        item->shape.label = FG_MIN(fg_pen_width(pen, FG_HUD_CAPTION_SIZE, item->label), fg_pen_px(pen, LONGEST_LABEL)) +
                            fg_pen_px(pen, LABEL_GAP);
    if (widget->measure)
        widget->measure(pen, item);
}

static void measure_row(const struct fg_pen *pen, struct row row)
{
    struct fg_item *before = nullptr;

    for (struct fg_item *item = row.first; item < row.end; item++) {
        item->is_shown = is_wanted(pen, item);
        if (!item->is_shown)
            continue;
        item->is_first = !before;
        item->is_last = true;
        item->repeats = before && item->cell->form != FG_AS_NUMBER && have_one_figure(before->cell, item->cell);
        if (before)
            before->is_last = false;
        before = item;
    }
    FOR_SHOWN(item, row)
    measure(pen, item, row.first);
}

/* Returns where it ends at the least. Words with no label start at the column's edge. */
static int place(const struct fg_pen *pen, struct fg_item *item, int x, const struct fg_shape *column)
{
    const struct fg_shape *own = &item->shape;

    item->x = x;
    item->figure_x = x + (own->label || own->figure ? FG_MAX(column->label, own->label) : 0);
    item->figure_end = item->body_x = item->figure_x;
    if (own->figure) {
        item->figure_end += column->figure;
        item->body_x = item->figure_end + (own->body ? column->unit + fg_pen_px(pen, BODY_GAP) : own->unit);
    }
    return item->end = item->body_x + own->body;
}

/* Gives the row its top and its height, and returns that; hides it if it has none or does not fit. */
static int settle_row(const struct fg_pen *pen, struct row row, int top, int room)
{
    struct fg_pen placed = *pen;
    int height = 0;

    FOR_SHOWN(item, row)
    {
        const struct fg_widget *widget = fg_widget_of(item->cell);
        placed.left = item->body_x;
        placed.right = item->end;
        const int own = widget->height_in ? widget->height_in(&placed, item, room) : widget->height;
        item->is_shown = own > 0;
        height = FG_MAX(height, pen->input->design->look.horizontal && own ? FG_MAX(own, FG_ROW_HEIGHT) : own);
    }
    FOR_SHOWN(item, row)
    {
        item->top = top;
        item->height = height;
    }
    return height;
}

static void hide(struct fg_item *first, struct fg_item *end)
{
    while (first < end)
        first++->is_shown = false;
}

/* Words and gauges shrink to the room; a cell whose figure does not fit goes, with those after it. */
static int cut_row(const struct fg_pen *pen, struct row row, int right)
{
    int end = 0;

    FOR_SHOWN(item, row)
    {
        if (!item->is_first && item->body_x + FG_MIN(item->shape.body, fg_pen_px(pen, 24)) > right) {
            hide(item, row.end);
            break;
        }
        end = item->end = FG_MIN(item->end, right);
    }
    return end;
}

/* A row that the window is too narrow for goes on a further line. */
static struct fg_extent arrange_bar(const struct fg_pen *pen, struct fg_item *items, struct fg_extent room)
{
    const int gap = fg_pen_px(pen, FG_ROW_GAP_IN_BAR);
    struct fg_extent taken = {};
    int line_top = 0;
    int x = pen->left;

    FOR_ROWS(row, pen, items)
    {
        int width = 0;
        FOR_SHOWN(item, row)
        width = place(pen, item, item->is_first ? 0 : width + fg_pen_px(pen, CELL_GAP_IN_BAR), &item->shape);
        if (x > pen->left && x + width > pen->left + room.width) {
            x = pen->left;
            line_top = taken.height;
        }
        FOR_SHOWN(item, row)
        place(pen, item, x + item->x, &item->shape);
        const int end = cut_row(pen, row, pen->left + room.width);
        const int height = settle_row(pen, row, pen->top + line_top, room.height - line_top);
        if (taken.height && line_top + height > room.height) {
            hide(row.first, items + pen->input->design->count);
            break;
        }
        if (!height)
            continue;
        taken = (struct fg_extent){FG_MAX(taken.width, end - pen->left), FG_MAX(taken.height, line_top + height)};
        x = end + gap;
    }
    return taken;
}

/* The last cell of a row runs on through the columns after it, and so does not widen its own. */
static int find_columns(const struct fg_pen *pen, struct fg_item *items, struct column columns[FG_ROW_CELL_LIMIT])
{
    const bool has_parts = pen->input->design->has_parts;
    int count = 0;

    FOR_ROWS(row, pen, items)
    {
        struct column *column = columns;
        FOR_SHOWN(item, row)
        {
            const bool aligns = item->shape.figure || fg_widget_of(item->cell) == &fg_words_widget;
            const int label = has_parts ? fg_pen_px(pen, FG_HUD_VALUE_X) : item->shape.label;
            column->shape.label = FG_MAX(column->shape.label, aligns ? label : 0);
            column->shape.figure = FG_MAX(column->shape.figure, item->shape.figure);
            column->shape.unit = FG_MAX(column->shape.unit, item->shape.unit);
            column++;
        }
        count = FG_MAX(count, (int)(column - columns));
    }
    FOR_ROWS(row, pen, items)
    {
        struct column *column = columns;
        FOR_SHOWN(item, row)
        {
            const int width = place(pen, item, 0, has_parts && item->is_last ? &item->shape : &column->shape);
            column->width = FG_MAX(column->width, item->is_last ? 0 : width);
            column++;
        }
    }
    columns->x = pen->left;
    for (int i = 1; i < count; i++)
        columns[i].x = FG_MAX(columns[i - 1].x + columns[i - 1].width + fg_pen_px(pen, COLUMN_GAP),
                              has_parts ? fg_pen_x(pen, FG_HUD_GAME_X) : 0);
    return count;
}

/* Returns where the rows end, and in `spread_end` where those do that have several cells. */
static int place_rows(const struct fg_pen *pen, struct fg_item *items, const struct column *columns, int right,
                      int *spread_end)
{
    int end = *spread_end = 0;

    FOR_ROWS(row, pen, items)
    {
        const struct column *column = columns;
        FOR_SHOWN(item, row)
        {
            struct fg_shape shape = column->shape;
            if (pen->input->design->has_parts && !item->shape.body) /* figures start together there */
                shape.figure = item->shape.figure;
            place(pen, item, column++->x, &shape);
        }
        const int row_end = cut_row(pen, row, right);
        end = FG_MAX(end, row_end);
        *spread_end = FG_MAX(*spread_end, column - columns > 1 ? row_end : 0);
    }
    return end;
}

/* Each cell's body reaches to the next cell, and the last one's to the edge. */
static void stretch_row(const struct fg_pen *pen, struct row row, int right)
{
    struct fg_item *before = nullptr;

    FOR_SHOWN(item, row)
    {
        if (before)
            before->end = FG_MAX(before->end, item->x - fg_pen_px(pen, COLUMN_GAP));
        before = item;
    }
    if (before)
        before->end = right;
}

static struct fg_extent arrange_table(const struct fg_pen *pen, struct fg_item *items, struct fg_extent room,
                                      int least_width)
{
    struct column columns[FG_ROW_CELL_LIMIT] = {};
    const int count = find_columns(pen, items, columns);
    int spread_end;
    const int end = place_rows(pen, items, columns, pen->left + room.width, &spread_end);
    const int right = FG_MAX(end, pen->left + least_width);
    int height = 0;

    if (spread_end < right && count > 1 && !pen->input->design->has_parts) {
        for (int i = 1; i < count; i++)
            columns[i].x += FG_MIN((right - spread_end) / (count - 1), fg_pen_px(pen, 2 * COLUMN_GAP)) * i;
        place_rows(pen, items, columns, right, &spread_end);
    }
    FOR_ROWS(row, pen, items)
    {
        stretch_row(pen, row, right);
        const int row_height = settle_row(pen, row, pen->top + height, room.height - height);
        if (height && height + row_height > room.height) {
            hide(row.first, items + pen->input->design->count);
            break;
        }
        height += row_height;
    }
    return (struct fg_extent){right - pen->left, height};
}

struct fg_extent fg_table_arrange(const struct fg_pen *pen, struct fg_item *items, struct fg_extent room,
                                  int least_width)
{
    FOR_ROWS(row, pen, items)
    measure_row(pen, row);
    if (!pen->input->design->look.horizontal)
        return arrange_table(pen, items, room, least_width);
    const struct fg_extent taken = arrange_bar(pen, items, room);
    return (struct fg_extent){FG_MAX(taken.width, least_width), taken.height};
}
