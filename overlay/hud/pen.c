#include "overlay/hud/pen.h"

#include "collector/text.h"

#include <string.h>

/* Below this opacity a bright scene shows through too much for text to do without a halo. */
#define SOLID_ENOUGH 0.7

struct fg_pen fg_pen_for(struct fg_font *font, const struct fg_hud_input *input, float scale)
{
    const struct fg_look *look = &input->design->look;
    struct fg_pen pen = {.font = font, .input = input, .scale = scale};

    for (int role = 0; role < FG_COLOUR_ROLES; role++)
        pen.inks[role] = fg_pen_ink(&pen, look->colours[role]);
    if (look->opacity < SOLID_ENOUGH)
        pen.halo = fg_fade(pen.inks[FG_COLOUR_BACKGROUND], 0.9F - (float)look->opacity / 2);
    return pen;
}

int fg_pen_px(const struct fg_pen *pen, int design)
{
    return (int)lroundf((float)design * pen->scale);
}

int fg_pen_x(const struct fg_pen *pen, int design)
{
    return pen->left + fg_pen_px(pen, design);
}

struct fg_pixel fg_pen_ink(const struct fg_pen *pen, uint32_t colour)
{
    return fg_fade(FG_RGB(colour), (float)pen->input->design->look.text_opacity);
}

struct fg_text_style fg_pen_style(const struct fg_pen *pen, int size, struct fg_pixel colour)
{
    return (struct fg_text_style){pen->font, (int)ceilf((float)size * pen->scale - 0.25F), colour, pen->halo,
                                  FG_MAX(fg_pen_px(pen, 1), 1)};
}

int fg_pen_width(const struct fg_pen *pen, int size, const char *text)
{
    const struct fg_text_style style = fg_pen_style(pen, size, pen->halo);
    return fg_text_width(&style, text);
}

int fg_pen_put(const struct fg_pen *pen, int x, int line, int size, struct fg_pixel colour, const char *text)
{
    const struct fg_text_style style = fg_pen_style(pen, size, colour);
    return fg_draw_text(pen->canvas, x, fg_pen_px(pen, pen->top + line), &style, text, strlen(text));
}

int fg_pen_put_right(const struct fg_pen *pen, int right, int line, int size, struct fg_pixel colour, const char *text)
{
    const int x = right - fg_pen_width(pen, size, text);

    fg_pen_put(pen, x, line, size, colour, text);
    return x;
}

int fg_pen_put_fitted(const struct fg_pen *pen, int x, int right, int line, struct fg_pixel colour, const char *text)
{
    const struct fg_text_style style = fg_pen_style(pen, FG_HUD_CAPTION_SIZE, colour);

    if (!text[fg_text_fitting(&style, text, right - x)])
        return fg_pen_put(pen, x, line, FG_HUD_CAPTION_SIZE, colour, text);
    const int room = right - x - fg_text_width(&style, FG_ELLIPSIS);
    x = fg_draw_text(pen->canvas, x, fg_pen_px(pen, pen->top + line), &style, text,
                     fg_text_fitting(&style, text, room));
    return room < 0 ? x : fg_pen_put(pen, x, line, FG_HUD_CAPTION_SIZE, colour, FG_ELLIPSIS);
}

void fg_pen_reading(const struct fg_pen *pen, int x, int value_x, int line, const char *label, enum fg_colour_role role,
                    struct fg_words value, const char *unit)
{
    fg_pen_put(pen, fg_pen_x(pen, x), line, FG_HUD_CAPTION_SIZE, pen->inks[role], label);
    const int end =
        fg_pen_put(pen, fg_pen_x(pen, value_x), line, FG_HUD_VALUE_SIZE, pen->inks[FG_COLOUR_TEXT], value.characters);
    fg_pen_put(pen, end + fg_pen_px(pen, FG_HUD_UNIT_GAP), line, FG_HUD_CAPTION_SIZE, pen->inks[FG_COLOUR_LABEL], unit);
}

struct fg_rect fg_pen_strip(const struct fg_pen *pen, int top, int height)
{
    return (struct fg_rect){pen->left, fg_pen_px(pen, pen->top + top), pen->right - pen->left, fg_pen_px(pen, height)};
}

static void paint_hollow(const struct fg_pen *pen, struct fg_rect area, int radius, float tint)
{
    if (pen->halo.alpha)
        fg_canvas_box(pen->canvas, area, radius, fg_fade(pen->halo, 0.65F));
    fg_canvas_box(pen->canvas, area, radius, fg_fade(pen->inks[FG_COLOUR_TEXT], tint));
}

void fg_pen_well(const struct fg_pen *pen, struct fg_rect area)
{
    paint_hollow(pen, area, fg_pen_px(pen, 3), 0.055F);
}

void fg_pen_history(const struct fg_pen *pen, struct fg_rect area, const struct fg_history *history, float top,
                    struct fg_pixel colour)
{
    const int step = FG_MAX(fg_pen_px(pen, 2), 1);

    if (top <= 0)
        top = 1.15F * fg_history_top(history, (unsigned)(FG_MAX(area.width, 0) / step + 1));
    fg_pen_well(pen, area);
    fg_draw_history(pen->canvas, &(struct fg_trace){area, step, top > 0 ? top : 1}, history, fg_fade(colour, 0.2F),
                    colour);
}

void fg_pen_track(const struct fg_pen *pen, struct fg_rect track)
{
    paint_hollow(pen, track, track.height, 0.12F);
}

void fg_pen_share(const struct fg_pen *pen, struct fg_rect track, double part, double whole, struct fg_pixel colour)
{
    if (part <= 0 || whole <= 0)
        return;
    track.width = (int)ceil(FG_MIN(part / whole, 1) * track.width);
    fg_canvas_box(pen->canvas, track, track.height, colour);
}

struct fg_words fg_figure(const struct fg_value *value, double divisor, int decimals)
{
    const double number = value->number / divisor;
    struct fg_words text = {FG_DASH};

    if (fg_value_ok(value)) {
        const int room = number < 9.995 ? 2 : number < 99.95;
        fg_format(text.characters, sizeof text.characters, "%.*f", FG_MIN(decimals, room), number);
    }
    return text;
}

struct fg_words fg_figure_rate(const struct fg_value *value)
{
    struct fg_words text = fg_figure(value, 1, value->number < 9.95);

    if (fg_value_ok(value) && value->number >= 9999.5)
        fg_format(text.characters, sizeof text.characters, "%.0fk", value->number / 1000);
    return text;
}

struct fg_words fg_figure_count(const struct fg_value *value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    struct fg_value scaled = *value;
    size_t steps = 0;

    for (; fabs(scaled.number) >= (steps ? 999.5 : 9999.5) && steps + 1 < FG_COUNT(prefixes); steps++)
        scaled.number /= 1000;
    struct fg_words text = fg_figure(&scaled, 1, steps || fabs(scaled.number - round(scaled.number)) > 0.005 ? 2 : 0);
    const size_t length = strlen(text.characters);
    if (fg_value_ok(value))
        fg_format(text.characters + length, sizeof text.characters - length, "%s", prefixes[steps]);
    return text;
}
