/* The widgets that show words. */
#include "collector/clock.h"
#include "collector/gpu/answer.h"
#include "collector/perf/answer.h"
#include "collector/text.h"
#include "overlay/hud/cell.h"

#include <string.h>

enum {
    WORDS_HEIGHT = 18,
    LONGEST = 420,        /* longer words are cut */
    LEAST_IN_PRESET = 60, /* there they are cut rather than widen the panel */
    LEAST_OF_NAME = 150,  /* and so are names that the user did not write, beside other rows */
    HITCH_HEIGHT = 20,
};

static const char *throttling_of(const struct fg_value *values)
{
    const char *limit = fg_gpu_throttling(values);

    for (int id = FG_GPU_POWER_THROTTLED; id <= FG_GPU_OTHER_THROTTLED && !limit; id++)
        if (fg_value_ok(&values[id - FG_FIRST_GPU_METRIC]))
            return "none";
    return limit;
}

/* That of the side that holds the frame rate, if both have one. */
static const char *answer_of(const struct fg_cell *cell, const struct fg_hud_input *input)
{
    const char *cpu = fg_cpu_answer_text(fg_cpu_answer_of(input->snapshot->values, FG_SOURCE_GAME_PERF));
    const char *gpu = fg_gpu_answer(fg_cell_gpu_values(cell, input));

    return gpu && (!*cpu || input->bound == FG_BOUND_GPU) ? gpu : cpu;
}

static const char *line_of(const struct fg_cell *cell, const struct fg_hud_facts *facts)
{
    for (unsigned i = 0; i < facts->line_count; i++)
        if (facts->lines[i].is_read && !strcmp(facts->lines[i].path, cell->text))
            return facts->lines[i].text;
    return nullptr;
}

static const char *device_of(const struct fg_cell *cell, const struct fg_hud_input *input)
{
    if (cell->gpu < 0)
        return input->gpu_name ? input->gpu_name : input->graphics->device;
    return (unsigned)cell->gpu < input->snapshot->gpu_count ? fg_gpu_name(&input->snapshot->gpus[cell->gpu]) : "";
}

/* May use `out`. nullptr or empty if they are not known. */
static const char *find_words(const struct fg_cell *cell, const struct fg_hud_input *input, char out[FG_CELL_TEXT_SIZE])
{
    switch (cell->kind) {
    case FG_CELL_FILE:
        return line_of(cell, input->facts);
    case FG_CELL_CLOCK:
        if (!input->facts->has_zone)
            return nullptr;
        fg_zone_format(&input->facts->zone, input->unix_s, cell->text, out, FG_CELL_TEXT_SIZE);
        return out;
    case FG_CELL_RESOLUTION:
        fg_format(out, FG_CELL_TEXT_SIZE, "%d" FG_TIMES "%d", input->window_width, input->window_height);
        return out;
    case FG_CELL_API:
        return input->graphics->api;
    case FG_CELL_ENGINE:
        return input->graphics->engine;
    case FG_CELL_DEVICE:
        fg_format(out, FG_CELL_TEXT_SIZE, "%s", fg_plain_gpu_name(device_of(cell, input)).characters);
        return out;
    case FG_CELL_DRIVER:
        return input->graphics->driver;
    case FG_CELL_PRESENT_MODE:
        return input->graphics->present_mode;
    case FG_CELL_WINE:
        return input->facts->wine;
    case FG_CELL_ARCH:
        return sizeof(void *) == 8 ? "64-bit" : "32-bit";
    case FG_CELL_PROGRAM:
        return input->program;
    case FG_CELL_THROTTLING:
        return throttling_of(fg_cell_gpu_values(cell, input));
    case FG_CELL_BOUND:
        return input->bound ? fg_bound_words[input->bound].label : nullptr;
    case FG_CELL_ANSWER:
        return answer_of(cell, input);
    default:
        return cell->text;
    }
}

/* nullptr if they are missing. */
static const char *words_of(const struct fg_cell *cell, const struct fg_hud_input *input, char out[FG_CELL_TEXT_SIZE])
{
    const char *words = find_words(cell, input, out);

    return words && (*words || cell->kind == FG_CELL_TEXT || cell->kind == FG_CELL_FILE) ? words : nullptr;
}

static bool is_filled(const struct fg_item *item, const struct fg_hud_input *input)
{
    char buffer[FG_CELL_TEXT_SIZE];

    return item->cell->kind == FG_CELL_CLOCK || words_of(item->cell, input, buffer);
}

/* The most room that they claim. They also get what other rows have made. */
static int claim_of(const struct fg_cell *cell, const struct fg_design *design)
{
    const bool is_name = cell->kind == FG_CELL_DEVICE || cell->kind == FG_CELL_DRIVER || cell->kind == FG_CELL_ENGINE ||
                         cell->kind == FG_CELL_WINE || cell->kind == FG_CELL_PROGRAM;

    if (design->is_preset)
        return LEAST_IN_PRESET;
    return is_name && design->count > 1 && !design->look.horizontal ? LEAST_OF_NAME : LONGEST;
}

static void measure(const struct fg_pen *pen, struct fg_item *item)
{
    static const char *const widest[FG_CELL_KINDS] = {
        [FG_CELL_THROTTLING] = "power limit",
        [FG_CELL_BOUND] = "Vsync / limiter",
        [FG_CELL_ANSWER] = "held by VRAM bandwidth",
    };
    char buffer[FG_CELL_TEXT_SIZE];
    const char *words = words_of(item->cell, pen->input, buffer);

    if (widest[item->cell->kind])
        fg_item_widen(item, fg_pen_width(pen, FG_HUD_CAPTION_SIZE, widest[item->cell->kind]));
    item->shape.body = FG_MIN(fg_item_widen(item, fg_pen_width(pen, FG_HUD_CAPTION_SIZE, words ? words : FG_DASH)),
                              fg_pen_px(pen, claim_of(item->cell, pen->input->design)));
}

/* Words with no label take the cell's colour themselves. */
static struct fg_pixel ink_of(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_cell *cell = item->cell;

    if (cell->has_colour && !*item->label)
        return fg_item_ink(pen, item);
    if (cell->kind == FG_CELL_BOUND)
        return fg_bound_ink(pen);
    if (cell->kind == FG_CELL_THROTTLING && fg_gpu_throttling(fg_cell_gpu_values(cell, pen->input)))
        return pen->inks[FG_COLOUR_WARNING];
    return pen->inks[pen->input->design->is_preset ? FG_COLOUR_LABEL : FG_COLOUR_TEXT];
}

static void paint(const struct fg_pen *pen, const struct fg_item *item)
{
    char buffer[FG_CELL_TEXT_SIZE];
    const char *words = words_of(item->cell, pen->input, buffer);

    fg_pen_put_fitted(pen, pen->left, pen->right, fg_item_line(item), ink_of(pen, item), words ? words : FG_DASH);
}

const struct fg_widget fg_words_widget = {
    .height = WORDS_HEIGHT, .is_filled = is_filled, .measure = measure, .paint = paint};

static struct fg_words age_of(int64_t ns)
{
    const int seconds = (int)(ns / FG_SECOND);
    struct fg_words text;

    fg_format(text.characters, sizeof text.characters, "%d %s ago", seconds < 100 ? seconds : seconds / 60,
              seconds < 100 ? "s" : "min");
    return text;
}

/* It fades once it is old news. */
static void paint_hitch(const struct fg_pen *pen, const struct fg_item *item)
{
    const struct fg_hitch *hitch = pen->input->hitch;
    const struct fg_pixel muted = pen->inks[FG_COLOUR_LABEL];
    const int line = fg_item_line(item);
    struct fg_words text;

    if (!hitch) {
        fg_pen_put(pen, pen->left, line, FG_HUD_CAPTION_SIZE, fg_fade(muted, 0.6F), "No hitches");
        return;
    }
    fg_hitch_describe(hitch, text.characters, sizeof text.characters);
    const int right =
        fg_pen_put_right(pen, pen->right, line, FG_HUD_SMALL_SIZE, muted, age_of(pen->input->hitch_age_ns).characters);
    fg_pen_put_fitted(pen, pen->left, right - fg_pen_px(pen, 5), line,
                      fg_fade(fg_pen_ink(pen, fg_cause_words[hitch->blame.cause].colour),
                              pen->input->hitch_age_ns < 10 * FG_SECOND ? 1 : 0.65F),
                      text.characters);
}

const struct fg_widget fg_hitch_widget = {.width = 220, .height = HITCH_HEIGHT, .paint = paint_hitch};
