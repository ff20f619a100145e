#include "overlay/hud/notes.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <string.h>

enum { LINE_HEIGHT = 17, LINE = 15, END_HEIGHT = 4, DOT_SIZE = 9, MARK_X = 15, LINE_SIZE = 256 };

static struct fg_words mark_of(const struct fg_hud_input *input)
{
    const int64_t ns = FG_MAX(input->log_ns, 0);
    const int seconds = (int)((ns + (input->log == FG_MARK_WAITING ? FG_SECOND - 1 : 0)) / FG_SECOND);
    struct fg_words text;

    fg_format(text.characters, sizeof text.characters, "%s %d:%02d", input->log == FG_MARK_WAITING ? "Log in" : "Log",
              seconds / 60, seconds % 60);
    return text;
}

/* Copies as much of a message as fits on a line, up to a space if there is one, and returns the rest. */
static const char *take_line(const struct fg_pen *pen, const char *text, int width, char line[LINE_SIZE])
{
    const struct fg_text_style style = fg_pen_style(pen, FG_HUD_CAPTION_SIZE, pen->halo);

    fg_format(line, LINE_SIZE, "%.*s", (int)strcspn(text, "\n"), text);
    const size_t fitting = fg_text_fitting(&style, line, width);
    if (line[fitting] && fitting) {
        const char *space = memrchr(line, ' ', fitting + 1);
        line[space && space > line ? (size_t)(space - line) : fitting] = 0;
    }
    text += strlen(line);
    return text + (*text == ' ' || *text == '\n');
}

int fg_notes_width(const struct fg_pen *pen)
{
    char line[LINE_SIZE];
    int width = 0;

    if (pen->input->log)
        width = fg_pen_px(pen, MARK_X) + fg_pen_width(pen, FG_HUD_CAPTION_SIZE, mark_of(pen->input).characters);
    for (const char *rest = pen->input->message; rest && *rest;) {
        rest = take_line(pen, rest, fg_pen_px(pen, FG_HUD_INNER_WIDTH), line);
        width = FG_MAX(width, fg_pen_width(pen, FG_HUD_CAPTION_SIZE, line));
    }
    return width;
}

static void paint_mark(const struct fg_pen *pen)
{
    const bool runs = pen->input->log == FG_MARK_RUNNING;
    struct fg_rect dot = fg_pen_strip(pen, LINE - DOT_SIZE, DOT_SIZE);

    dot.width = dot.height;
    fg_canvas_box(pen->canvas, dot, runs ? dot.height : 0, pen->inks[runs ? FG_COLOUR_CRITICAL : FG_COLOUR_WARNING]);
    fg_pen_put(pen, fg_pen_x(pen, MARK_X), LINE, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_TEXT],
               mark_of(pen->input).characters);
}

int fg_notes_paint(const struct fg_pen *pen, int room)
{
    const int most = (room - END_HEIGHT) / LINE_HEIGHT;
    char line[LINE_SIZE];
    int lines = pen->input->log && most > 0;

    if (lines && pen->canvas.pixels)
        paint_mark(pen);
    for (const char *rest = pen->input->message; rest && *rest && lines < most; lines++) {
        rest = take_line(pen, rest, pen->right - pen->left, line);
        if (pen->canvas.pixels)
            fg_pen_put_fitted(pen, pen->left, pen->right, LINE + lines * LINE_HEIGHT, pen->inks[FG_COLOUR_TEXT], line);
    }
    return lines ? lines * LINE_HEIGHT + END_HEIGHT : 0;
}
