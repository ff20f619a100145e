#include "overlay/hud/pen.h"

#include "collector/text.h"

int fg_pen_px(const struct fg_pen *pen, int design)
{
    return (int)lroundf((float)design * pen->scale);
}

struct fg_text_style fg_pen_style(const struct fg_pen *pen, int size, struct fg_pixel colour)
{
    return (struct fg_text_style){pen->font, (int)ceilf((float)size * pen->scale - 0.25F), colour};
}

int fg_pen_put(const struct fg_pen *pen, int x, int line, int size, struct fg_pixel colour, const char *text)
{
    const struct fg_text_style style = fg_pen_style(pen, size, colour);
    return fg_draw_text(pen->canvas, x, fg_pen_px(pen, line), &style, text);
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

struct fg_rect fg_pen_strip(const struct fg_pen *pen, int top, int height)
{
    const int padding = fg_pen_px(pen, FG_HUD_PADDING);
    return (struct fg_rect){padding, fg_pen_px(pen, top), pen->canvas.width - 2 * padding, fg_pen_px(pen, height)};
}

void fg_pen_well(const struct fg_pen *pen, struct fg_rect area)
{
    fg_canvas_box(pen->canvas, area, fg_pen_px(pen, 3), fg_fade(FG_WHITE, 0.055F));
}

void fg_pen_reading(const struct fg_pen *pen, int x, int value_x, int line, const char *label, struct fg_pixel colour,
                    struct fg_words value, const char *unit)
{
    fg_pen_put(pen, fg_pen_px(pen, x), line, FG_HUD_CAPTION_SIZE, colour, label);
    const int end = fg_pen_put(pen, fg_pen_px(pen, value_x), line, FG_HUD_VALUE_SIZE, FG_WHITE, value.characters);
    fg_pen_put(pen, end + fg_pen_px(pen, 3), line, FG_HUD_CAPTION_SIZE, FG_MUTED, unit);
}

struct fg_words fg_figure_count(const struct fg_value *value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    struct fg_value scaled = *value;
    size_t steps = 0;

    for (; fabs(scaled.number) >= (steps ? 999.5 : 9999.5) && steps + 1 < FG_COUNT(prefixes); steps++)
        scaled.number /= 1000;
    struct fg_words text = fg_figure(&scaled, 1, steps || fabs(scaled.number - round(scaled.number)) > 0.005 ? 2 : 0);
    if (fg_value_ok(value))
        strcat(text.characters, prefixes[steps]);
    return text;
}

int fg_pen_put_right(const struct fg_pen *pen, int right, int line, int size, struct fg_pixel colour, const char *text)
{
    const struct fg_text_style style = fg_pen_style(pen, size, colour);
    const int x = right - fg_text_width(&style, text);

    fg_pen_put(pen, x, line, size, colour, text);
    return x;
}

int fg_pen_put_fitted(const struct fg_pen *pen, int x, int right, int line, struct fg_pixel colour, const char *text)
{
    const struct fg_text_style style = fg_pen_style(pen, FG_HUD_CAPTION_SIZE, colour);
    struct fg_words fitted;

    fg_format(fitted.characters, sizeof fitted.characters, "%s", text);
    fg_text_fit(&style, fitted.characters, right - x);
    return fg_pen_put(pen, x, line, FG_HUD_CAPTION_SIZE, colour, fitted.characters);
}
