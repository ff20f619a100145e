#include "overlay/hud/layout.h"

#include "overlay/hud/notes.h"
#include "overlay/hud/table.h"

#include <stdlib.h>

/* In the design's pixels. */
enum { PADDING_X = 12, PADDING_Y = 6, USUAL_MARGIN = 10, NOTES_GAP = 5 };

struct fg_hud {
    const struct fg_font *font; /* what the widths were measured with; never followed */
    float scale;
    unsigned count;
    struct fg_item items[];
};

struct fg_hud *fg_hud_create(const struct fg_design *design)
{
    struct fg_hud *hud = calloc(1, sizeof *hud + design->count * sizeof *hud->items);

    if (hud)
        hud->count = design->count;
    return hud;
}

void fg_hud_destroy(struct fg_hud *hud)
{
    for (unsigned i = 0; hud && i < hud->count; i++) {
        struct fg_cell_past *past = &hud->items[i].past;
        free(past->histories[0]);
        free(past->histories[1]);
        fg_counter_history_destroy(past->counters);
    }
    free(hud);
}

void fg_hud_sample(struct fg_hud *hud, const struct fg_hud_input *input)
{
    for (unsigned i = 0; i < hud->count; i++) {
        struct fg_item *item = &hud->items[i];
        item->cell = &input->design->cells[i].cell;
        if (fg_widget_of(item->cell)->sample)
            fg_widget_of(item->cell)->sample(item, input);
    }
}

/* In eighths, so that dragging a window's edge does not render the font anew at every step. */
static float scale_for_window(int width, int height)
{
    const int side = FG_MIN(height, width * 3 / 4);
    const int wanted = side < 540 ? 6 : FG_CLAMP((side * 8 + 540) / 1080, 7, 32);
    const int fitting = width * 8 / (FG_HUD_INNER_WIDTH + 2 * PADDING_X + 2 * USUAL_MARGIN);

    return (float)FG_MAX(FG_MIN(wanted, fitting), 5) / 8;
}

static void prepare(struct fg_hud *hud, const struct fg_pen *pen)
{
    for (unsigned i = 0; i < hud->count; i++) {
        hud->items[i].cell = &pen->input->design->cells[i].cell;
        if (hud->font != pen->font || hud->scale != pen->scale)
            hud->items[i].past.widest = 0;
    }
    hud->font = pen->font;
    hud->scale = pen->scale;
}

enum side { START, MIDDLE, END };

static const struct {
    enum side across, down;
} sides[FG_POSITION_COUNT] = {
    [FG_TOP_LEFT] = {START, START},     [FG_TOP_CENTRE] = {MIDDLE, START}, [FG_TOP_RIGHT] = {END, START},
    [FG_MIDDLE_LEFT] = {START, MIDDLE}, [FG_MIDDLE_RIGHT] = {END, MIDDLE}, [FG_BOTTOM_LEFT] = {START, END},
    [FG_BOTTOM_CENTRE] = {MIDDLE, END}, [FG_BOTTOM_RIGHT] = {END, END},
};

/* Along one axis. No margin or offset moves the panel out of the window. */
static int position_on(const struct fg_pen *pen, enum side side, int offset, int spare)
{
    const int inset = fg_pen_px(pen, pen->input->design->look.margin + offset);
    const int wanted = side == MIDDLE ? spare / 2 + fg_pen_px(pen, offset) : side == END ? spare - inset : inset;

    return FG_MAX(FG_MIN(wanted, spare), 0);
}

static struct fg_rect place_panel(const struct fg_pen *pen, int width, int height)
{
    const struct fg_look *look = &pen->input->design->look;

    return (struct fg_rect){
        position_on(pen, sides[look->position].across, look->offset_x, pen->input->window_width - width),
        position_on(pen, sides[look->position].down, look->offset_y, pen->input->window_height - height), width,
        height};
}

/* What the window has for the panel's content. */
static struct fg_extent room_for(const struct fg_pen *pen)
{
    const int margin = FG_MIN(pen->input->design->look.margin, USUAL_MARGIN);
    const int width = pen->input->window_width - 2 * fg_pen_px(pen, margin) - fg_pen_px(pen, 2 * PADDING_X);
    const int height = (int)((float)pen->input->window_height / pen->scale) - 2 * (margin + PADDING_Y);

    return (struct fg_extent){FG_MAX(width, 1), height};
}

static void paint_background(const struct fg_pen *pen)
{
    const struct fg_look *look = &pen->input->design->look;

    fg_canvas_panel(pen->canvas, fg_pen_px(pen, look->corners),
                    fg_fade(FG_RGB(look->colours[FG_COLOUR_BACKGROUND]), (float)look->opacity),
                    fg_fade(FG_RGB(look->colours[FG_COLOUR_TEXT]), 0.145F * (float)look->opacity));
}

static void paint_rule(const struct fg_pen *pen, struct fg_rect rule)
{
    fg_canvas_box(pen->canvas, rule, 0, fg_fade(pen->inks[FG_COLOUR_TEXT], 0.16F));
}

static void paint_item(struct fg_pen pen, const struct fg_item *item, int shift)
{
    const bool follows_row = pen.input->design->look.horizontal && item->is_first && item->x > pen.left;

    pen.top = item->top + shift;
    if (follows_row) {
        struct fg_rect rule = fg_pen_strip(&pen, 3, item->height - 6);
        rule.x = item->x - fg_pen_px(&pen, FG_ROW_GAP_IN_BAR / 2 + 1);
        rule.width = FG_MAX(fg_pen_px(&pen, 1), 1);
        paint_rule(&pen, rule);
    }
    pen.left = item->body_x;
    pen.right = item->end;
    if (*item->label)
        fg_pen_put_fitted(&pen, item->x, FG_MIN(item->x + item->shape.label, item->end), fg_item_line(item),
                          item->label_ink, item->label);
    fg_widget_of(item->cell)->paint(&pen, item);
}

/* A rule parts them from the rows. */
static void paint_notes(struct fg_pen pen, int top, int height, int rule_top)
{
    pen.top = 0;
    struct fg_rect rule = fg_pen_strip(&pen, rule_top + NOTES_GAP / 2, 1);
    rule.height = FG_MAX(rule.height, 1);
    paint_rule(&pen, rule);
    pen.top = top;
    fg_notes_paint(&pen, height);
}

/* The notes come before the rows in their claim to room, but for the first few. Returns their height. */
static int arrange(struct fg_hud *hud, struct fg_pen *pen, struct fg_extent *rows)
{
    struct fg_extent room = room_for(pen);
    const int least_width = FG_MIN(fg_notes_width(pen), room.width);

    pen->left = fg_pen_px(pen, PADDING_X);
    pen->top = PADDING_Y;
    *rows = fg_table_arrange(pen, hud->items, room, least_width);
    pen->right = pen->left + rows->width;
    const int notes = fg_notes_paint(pen, room.height - NOTES_GAP - FG_MIN(rows->height, room.height / 2));
    if (notes && rows->height + NOTES_GAP + notes > room.height) {
        room.height -= NOTES_GAP + notes;
        *rows = fg_table_arrange(pen, hud->items, room, rows->width);
    }
    return notes;
}

struct fg_picture *fg_hud_paint(struct fg_hud *hud, struct fg_picture *old, struct fg_font *font,
                                const struct fg_hud_input *input)
{
    const struct fg_design *design = input->design;
    const float scale = (float)design->scale;
    struct fg_pen pen =
        fg_pen_for(font, input, scale > 0 ? scale : scale_for_window(input->window_width, input->window_height));
    struct fg_extent rows;

    prepare(hud, &pen);
    const int notes = arrange(hud, &pen, &rows);
    const int added = notes ? notes + NOTES_GAP : 0;
    const struct fg_rect panel = place_panel(&pen, rows.width + fg_pen_px(&pen, 2 * PADDING_X),
                                             fg_pen_px(&pen, rows.height + added + 2 * PADDING_Y));

    struct fg_picture *picture =
        realloc(old, sizeof *picture + (size_t)panel.width * (size_t)panel.height * sizeof *picture->pixels);
    if (!picture) {
        free(old);
        return nullptr;
    }
    picture->panel = panel;
    picture->graph = FG_NO_GRAPH;
    pen.graph = &picture->graph;
    pen.canvas = (struct fg_canvas){picture->pixels, panel.width, panel.height};
    paint_background(&pen);

    /* At the bottom of the window the notes go on top, so that the rows stay where they are. */
    const bool notes_first = sides[design->look.position].down == END;
    for (unsigned i = 0; i < hud->count; i++)
        if (hud->items[i].is_shown)
            paint_item(pen, &hud->items[i], notes_first ? added : 0);
    if (notes)
        paint_notes(pen, PADDING_Y + (notes_first ? 0 : rows.height + NOTES_GAP), notes,
                    PADDING_Y + (notes_first ? notes : rows.height));
    return picture;
}
