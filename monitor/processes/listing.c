#include "monitor/processes/listing.h"

#include "monitor/tui/plot.h"

#include <string.h>

enum { INDENT = 3, DEEPEST = 62, NAME_ROOM = 10, FOLD_WIDTH = 7 };

/* The arrow of the heading that sorts stands beside it, in the gap if the column has no room. */
static void draw_arrow(struct fg_area heading, const struct fg_column *column, bool is_reversed)
{
    const bool follows = column->is_text || fg_canvas.glyphs == FG_GLYPHS_ASCII; /* or it would read vCPU% */
    const bool falls = column->is_load != is_reversed;

    fg_paint_cell(follows ? heading.x + heading.width : heading.x - 1, heading.y, FG_INK_KEY, falls ? L'↓' : L'↑',
                  falls ? 'v' : '^');
}

void fg_listing_draw_headings(const struct fg_listing *listing, struct fg_area line)
{
    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT && line.height > 0; id++) {
        if (!listing->widths[id])
            continue;
        const struct fg_column *column = &fg_columns[id];
        const bool sorts = id == listing->how->sort;
        const char *text = fg_columns[id == FG_COLUMN_NAME && listing->shows_commands ? FG_COLUMN_COMMAND : id].heading;
        struct fg_area cell = fg_take_left(&line, listing->widths[id]);
        struct fg_area heading = (column->is_text ? fg_take_left : fg_take_right)(&cell, (int)strlen(text));
        if (sorts)
            draw_arrow(heading, column, listing->how->is_reversed);
        fg_paint_left(&heading, heading.width, sorts ? FG_INK_KEY : FG_INK_STRONG, text);
        fg_take_left(&line, 1);
    }
}

void fg_listing_draw_lack(struct fg_area area, const struct fg_process_list *list, const struct fg_scope *scope)
{
    if (scope->root && list->processes && !list->count)
        fg_paint_wrapped(&area, FG_INK_DIM, "The capture has no processes");
}

int fg_listing_name_width(const struct fg_row *row)
{
    const int indent = (int)FG_MIN(row->depth, DEEPEST) * INDENT;
    return indent + fg_text_cells(row->process->name) + (row->hidden ? FOLD_WIDTH : 0);
}

/* Of a branch that is too deep for the column, the inner end is shown. */
static void draw_branches(struct fg_area *cell, const struct fg_row *row)
{
    const uint32_t depth = FG_MIN(row->depth, DEEPEST);
    const uint32_t shown = FG_MIN(depth, (uint32_t)FG_MAX((cell->width - NAME_ROOM) / INDENT, 1));

    for (uint32_t level = depth - shown + 1; level <= depth; level++) {
        const bool goes_on = row->branches >> level & 1;
        const char *trunk = goes_on ? fg_glyph("│  ", "|  ") : "   ";
        const char *twig = goes_on ? fg_glyph("├─ ", "|- ") : fg_glyph("└─ ", "`- ");
        const bool is_cut = shown < row->depth && level == depth - shown + 1;
        fg_paint_text(cell, FG_INK_FAINT, level == depth ? twig : is_cut ? fg_glyph("…  ", ".. ") : trunk);
    }
}

static enum fg_ink ink_of_name(const struct fg_row *row)
{
    if (row->is_context)
        return FG_INK_FAINT;
    if (row->process->is_thread)
        return FG_INK_CPU;
    if (row->process->is_kernel)
        return FG_INK_DIM;
    return row->process->cpu_pct >= 1 ? FG_INK_STRONG : FG_INK_PLAIN;
}

static void draw_name(const struct fg_listing *listing, struct fg_area cell, const struct fg_row *row)
{
    const struct fg_process *process = row->process;
    const char *name =
        listing->shows_commands && process->command && *process->command ? process->command : process->name;

    draw_branches(&cell, row);
    if (row->hidden) {
        fg_paint_left(&cell, FG_MIN(fg_text_cells(name), FG_MAX(cell.width - FOLD_WIDTH, 0)), ink_of_name(row), name);
        fg_paint_format(&cell, FG_INK_KEY, " +%u", row->hidden);
    } else {
        fg_paint_left(&cell, cell.width, ink_of_name(row), name);
    }
}

static void draw_recent(struct fg_area cell, uint64_t recent_pct)
{
    for (; recent_pct && cell.width; recent_pct >>= 8) {
        const struct fg_area bar = fg_take_right(&cell, 1);
        const double share = (double)(recent_pct & 0xff) / 100;
        if (share > 0)
            fg_paint_bar(bar, FG_INK_CPU, share);
    }
}

void fg_listing_draw_row(const struct fg_listing *listing, struct fg_area line, const struct fg_row *row)
{
    const struct fg_process *process = row->process;

    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++) {
        if (!listing->widths[id])
            continue;
        struct fg_area area = fg_take_left(&line, listing->widths[id]);
        fg_take_left(&line, 1);
        if (id == FG_COLUMN_NAME) {
            draw_name(listing, area, row);
        } else if (id == FG_COLUMN_RECENT) {
            draw_recent(area, process->recent_pct);
        } else if (id == FG_COLUMN_COMMAND) {
            fg_paint_left(&area, area.width, row->is_context ? FG_INK_FAINT : FG_INK_DIM, fg_column_words(id, process));
        } else {
            const struct fg_column_cell cell = fg_column_cell(id, process, listing->view);
            (fg_columns[id].is_text ? fg_paint_left : fg_paint_right)(&area, area.width, cell.ink, cell.figure.text);
        }
    }
}

enum fg_column_id fg_listing_column_at(const struct fg_listing *listing, int x)
{
    enum fg_column_id id = 0;

    for (; id < FG_COLUMN_COUNT && !(listing->widths[id] && x <= listing->widths[id]); id++)
        x -= listing->widths[id] ? listing->widths[id] + 1 : 0;
    return id;
}

unsigned fg_listing_details(const struct fg_listing *listing)
{
    unsigned details = listing->shows_commands ? FG_DETAIL_COMMAND : 0;

    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++)
        details |= listing->widths[id] ? fg_columns[id].details : 0;
    return details;
}
