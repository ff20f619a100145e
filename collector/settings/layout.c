#include "collector/settings/layout.h"

#include "collector/gpu/gpu.h"
#include "collector/nearest.h"
#include "collector/settings/spelling.h"
#include "collector/settings/values.h"
#include "collector/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r"
#define ENDS BLANKS "|\n"
#define DEFAULT_CLOCK "%H:%M"

/* Those of strftime that need no time zone of libc's. */
#define CLOCK_LETTERS "aAbBcCdDeFgGhHIjklmMpPrRSTuUVwWxXyYzZ%"

/* A name that is this near to a metric's is a slip, and no event. */
enum { SLIP_DISTANCE = 2 };

static const char *const kind_words[FG_CELL_KINDS] = {
    [FG_CELL_TEXT] = "text",
    [FG_CELL_FILE] = "file",
    [FG_CELL_CLOCK] = "clock",
    [FG_CELL_RESOLUTION] = "resolution",
    [FG_CELL_API] = "api",
    [FG_CELL_ENGINE] = "engine",
    [FG_CELL_DEVICE] = "device",
    [FG_CELL_DRIVER] = "driver",
    [FG_CELL_PRESENT_MODE] = "present_mode",
    [FG_CELL_WINE] = "wine",
    [FG_CELL_ARCH] = "arch",
    [FG_CELL_PROGRAM] = "program",
    [FG_CELL_THROTTLING] = "throttling",
    [FG_CELL_BOUND] = "bound",
    [FG_CELL_HITCH] = "hitch",
    [FG_CELL_ANSWER] = "answer",
    [FG_CELL_CORES] = "cores",
    [FG_CELL_THREADS] = "threads",
    [FG_CELL_FRAMES] = "frames",
    [FG_CELL_FPS_PART] = "fps_part",
    [FG_CELL_TIME_PART] = "time_part",
    [FG_CELL_CPU_PART] = "cpu_part",
    [FG_CELL_RAM_PART] = "ram_part",
    [FG_CELL_GPU_PART] = "gpu_part",
    [FG_CELL_COUNTERS] = "counters",
};

struct parser {
    const char *at;
    char *error;
    size_t error_size;
};

/* NAME, or NAME=VALUE. */
struct word {
    char name[FG_NAMED_METRIC_SIZE];
    char value[FG_CELL_TEXT_SIZE];
    bool has_value;
};

FG_PRINTF(2, 3) static bool fail(const struct parser *parser, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(parser->error, parser->error_size, format, arguments);
    va_end(arguments);
    return false;
}

static bool ends_word(char character)
{
    return strchr(ENDS, character); /* which finds the terminator too */
}

/* Text in quotes, or else up to one of `ends`. */
static bool read_text(struct parser *parser, const char *ends, char *out, size_t size)
{
    const bool quoted = *parser->at == '"';
    const char *at = parser->at + quoted;
    size_t length = 0;

    for (; !strchr(quoted ? "\"\n" : ends, *at); at++) {
        at += quoted && at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        if (length + 1 == size)
            return fail(parser, "a word or text is longer than %zu bytes", size - 1);
        out[length++] = *at;
    }
    out[length] = 0;
    fg_make_printable(out);
    if (quoted && *at != '"')
        return fail(parser, "the quote before '%s' is not closed", out);
    if (quoted && !ends_word(at[1]))
        return fail(parser, "a space must follow \"%s\"; a quote within it is written \\\"", out);
    parser->at = at + quoted;
    return true;
}

static bool read_word(struct parser *parser, struct word *word)
{
    *word->value = 0;
    if (!read_text(parser, ENDS "=", word->name, sizeof word->name))
        return false;
    const size_t gap = strspn(parser->at, BLANKS);
    word->has_value = parser->at[gap] == '=';
    if (word->has_value) {
        parser->at += gap + 1;
        const char *next = parser->at + strspn(parser->at, BLANKS);
        parser->at = gap || *next == '"' ? next : parser->at; /* "label= bar" is a bar with no label */
        if (!read_text(parser, ENDS, word->value, sizeof word->value))
            return false;
    }
    parser->at += strspn(parser->at, BLANKS);
    return true;
}

/* Takes the rest of a list that has spaces after its commas. */
static bool read_on(struct parser *parser, char list[FG_CELL_TEXT_SIZE])
{
    for (size_t used; (used = strlen(list)) && list[used - 1] == ',' && !ends_word(*parser->at);) {
        if (!read_text(parser, ENDS, list + used, FG_CELL_TEXT_SIZE - used))
            return false;
        parser->at += strspn(parser->at, BLANKS);
    }
    return true;
}

/* Whether it is what fg_named_metric makes of some name. */
static bool read_named(struct fg_cell *cell, const char *metric)
{
    char made[FG_NAMED_METRIC_SIZE];

    for (int i = 0; i < FG_NAMED_KINDS * (int)FG_NAMED_PARTS; i++) {
        cell->named_kind = (enum fg_named_kind)(i / FG_NAMED_PARTS);
        cell->named_part = (enum fg_named_part)(i % FG_NAMED_PARTS);
        if (!fg_named_metric(cell->named_kind, "|", cell->named_part, made) || strlen(metric) < strlen(made))
            continue;
        fg_format(cell->text, sizeof cell->text, "%.*s", (int)(strlen(metric) - strlen(made) + 1),
                  metric + strcspn(made, "|"));
        if (fg_named_metric(cell->named_kind, cell->text, cell->named_part, made) && !strcmp(made, metric))
            return true;
    }
    return false;
}

static bool read_unlisted(const struct parser *parser, struct fg_cell *cell, const char *name)
{
    struct fg_nearest nearest = {.typed = name};

    for (int id = 0; id < FG_METRIC_COUNT; id++)
        fg_nearest_offer(&nearest, fg_metrics[id].name);
    for (int kind = FG_CELL_TEXT; kind < FG_CELL_KINDS; kind++)
        fg_nearest_offer(&nearest, kind_words[kind]);
    if ((nearest.count && nearest.best->distance <= SLIP_DISTANCE) || !read_named(cell, name)) {
        fail(parser, "'%s' is no metric, nor anything else that a row can show", name);
        fg_nearest_suggest(&nearest, parser->error, parser->error_size);
        return false;
    }

    struct fg_named_list list;
    char why[FG_NAMED_ERROR_SIZE];
    list.count = 0;
    cell->kind = FG_CELL_NAMED;
    if (!fg_named_parse(&list, cell->text, why))
        return fail(parser, "%s", why);
    return (list.count == 1 && !strcmp(list.items->name, cell->text)) || fail(parser, "'%s' names no one event", name);
}

static bool read_subject(struct parser *parser, struct fg_cell *cell)
{
    struct word word;

    if (ends_word(*parser->at))
        return fail(parser, "a cell is empty; text=\"\" is one that shows nothing");
    if (!read_word(parser, &word))
        return false;
    for (int kind = FG_CELL_TEXT; kind < FG_CELL_KINDS; kind++)
        if (!strcasecmp(word.name, kind_words[kind]))
            cell->kind = (enum fg_cell_kind)kind;
    const bool needs_value = cell->kind == FG_CELL_TEXT || cell->kind == FG_CELL_FILE;
    if (needs_value && !word.has_value)
        return fail(parser, "%s is written %s=\"...\"", word.name, word.name);
    if (!needs_value && word.has_value)
        return fail(parser, "a cell starts with what it shows, not with '%s='", word.name);
    if (cell->kind == FG_CELL_FILE && *word.value != '/' && !fg_starts_with(word.value, "~/"))
        return fail(parser, "the path '%s' must start with / or ~/", word.value);
    fg_format(cell->text, sizeof cell->text, "%s", cell->kind == FG_CELL_CLOCK ? DEFAULT_CLOCK : word.value);
    if (cell->kind != FG_CELL_METRIC)
        return true;
    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        if (!strcasecmp(word.name, fg_metrics[id].name)) {
            cell->metric = (enum fg_metric_id)id;
            return true;
        }
    }
    return read_unlisted(parser, cell, word.name);
}

static bool read_numbers(const char *text, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : 0))
            return false;
        text = end + 1;
    }
    return true;
}

static bool read_colours(const char *text, uint32_t *colours, int count)
{
    char list[FG_CELL_TEXT_SIZE];
    char *rest = list;

    fg_format(list, sizeof list, "%s", text);
    for (int i = 0; i < count; i++)
        if (!rest || !fg_read_colour(fg_trim(strsep(&rest, ",")), &colours[i]))
            return false;
    return !rest;
}

static bool set_label(struct fg_cell *cell, const char *text)
{
    return cell->has_label = fg_format(cell->label, sizeof cell->label, "%s", text);
}

static bool set_colour(struct fg_cell *cell, const char *text)
{
    return cell->has_colour = read_colours(text, &cell->colour, 1);
}

static bool set_colours(struct fg_cell *cell, const char *text)
{
    return cell->has_colours = read_colours(text, cell->colours, FG_LEVELS);
}

static bool set_warn(struct fg_cell *cell, const char *text)
{
    return cell->has_warn = read_numbers(text, cell->warn, 2) && cell->warn[0] != cell->warn[1];
}

static bool set_max(struct fg_cell *cell, const char *text)
{
    return read_numbers(text, &cell->max, 1) && cell->max >= 1e-6 && cell->max <= 1e18;
}

static bool set_gpu(struct fg_cell *cell, const char *text)
{
    uint64_t number;

    if (!fg_scan_u64(&text, &number) || *text || number >= FG_GPU_LIMIT)
        return false;
    cell->gpu = (int)number;
    return true;
}

static bool set_format(struct fg_cell *cell, const char *text)
{
    for (const char *at = text; (at = strchr(at, '%')); at++) {
        at += at[1] && strchr("-_0^", at[1]) ? 2 : 1;
        if (!*at || !strchr(CLOCK_LETTERS, *at))
            return false;
    }
    return fg_format(cell->text, sizeof cell->text, "%s", text);
}

#define KIND(name) (1U << FG_CELL_##name)
#define NUMBERS (KIND(METRIC) | KIND(NAMED))
#define BUT_PARTS (KIND(FPS_PART) - 1)

static const struct option {
    const char *name, *other_name;
    uint32_t kinds;
    enum fg_cell_form form; /* for one with no value */
    bool (*set)(struct fg_cell *cell, const char *text);
    const char *wanted;
} options[] = {
    {"number", "", NUMBERS | KIND(CORES), FG_AS_NUMBER, nullptr, nullptr},
    {"bar", "", NUMBERS | KIND(CORES), FG_AS_BAR, nullptr, nullptr},
    {"graph", "", NUMBERS | KIND(FRAMES), FG_AS_GRAPH, nullptr, nullptr},
    {"label", "", BUT_PARTS, 0, set_label, "a text of up to 63 bytes"},
    {"colour", "color", BUT_PARTS, 0, set_colour, "RRGGBB"},
    {"warn", "", NUMBERS | KIND(CORES) | KIND(THREADS), 0, set_warn, "two different numbers, such as 60,90"},
    {"colours", "colors", NUMBERS | KIND(CORES) | KIND(THREADS), 0, set_colours, "three colours, RRGGBB,RRGGBB,RRGGBB"},
    {"max", "", NUMBERS | KIND(FRAMES) | KIND(THREADS), 0, set_max, "a number above 0"},
    {"gpu", "", KIND(METRIC) | KIND(DEVICE) | KIND(THROTTLING), 0, set_gpu, "a number from 0 to 31"},
    {"format", "", KIND(CLOCK), 0, set_format, "a format of strftime's, such as \"%H:%M\", without %s"},
};

static const char *subject_of(const struct fg_cell *cell)
{
    if (cell->kind == FG_CELL_METRIC)
        return fg_metrics[cell->metric].name;
    return cell->kind == FG_CELL_NAMED ? cell->text : kind_words[cell->kind];
}

static bool applies(const struct option *option, const struct fg_cell *cell)
{
    if (option->set == set_gpu && cell->kind == FG_CELL_METRIC)
        return fg_metrics[cell->metric].source == FG_SOURCE_GPU;
    return option->kinds >> cell->kind & 1;
}

static bool read_option(struct parser *parser, struct fg_cell *cell)
{
    struct word word;
    struct fg_nearest nearest = {.typed = word.name};

    if (!read_word(parser, &word))
        return false;
    for (const struct option *option = options; option < options + FG_COUNT(options) && *word.name; option++) {
        if (strcasecmp(word.name, option->name) != 0 && strcasecmp(word.name, option->other_name) != 0)
            continue;
        if (!applies(option, cell))
            return fail(parser, "%s does not apply to %s", option->name, subject_of(cell));
        if ((option->set == set_warn || option->set == set_colours) && !read_on(parser, word.value))
            return false;
        if (option->set)
            return (word.has_value && option->set(cell, word.value)) ||
                   fail(parser, "%s= takes %s, not '%s'", option->name, option->wanted, word.value);
        cell->form = option->form;
        return !word.has_value || fail(parser, "%s takes no value", option->name);
    }
    for (size_t i = 0; i < FG_COUNT(options); i++)
        fg_nearest_offer(&nearest, options[i].name);
    fail(parser, "'%s' is no option of %s", word.name, subject_of(cell));
    if (!fg_nearest_suggest(&nearest, parser->error, parser->error_size))
        fail(parser, "'%s' is no option of %s; | stands between cells, and quotes around a text with spaces", word.name,
             subject_of(cell));
    return false;
}

static bool read_cell(struct parser *parser, struct fg_cell *cell)
{
    *cell = (struct fg_cell){.gpu = -1};
    parser->at += strspn(parser->at, BLANKS);
    if (!read_subject(parser, cell))
        return false;
    while (!ends_word(*parser->at))
        if (!read_option(parser, cell))
            return false;
    return !cell->has_colours || cell->has_warn || fail(parser, "colours= needs warn=, which says when each applies");
}

unsigned fg_layout_parse_row(const char *row, struct fg_cell cells[FG_ROW_CELL_LIMIT], char *error, size_t size)
{
    struct parser parser = {row, error, size};
    unsigned count = 0;

    *error = 0;
    do {
        if (count == FG_ROW_CELL_LIMIT)
            return fail(&parser, "a row has %d cells at most", FG_ROW_CELL_LIMIT);
        if (!read_cell(&parser, &cells[count++]))
            return 0;
    } while (*parser.at++ == '|');
    return count;
}

bool fg_layout_check_row(const char *row, char *error, size_t size)
{
    struct fg_cell cells[FG_ROW_CELL_LIMIT];

    return fg_layout_parse_row(row, cells, error, size);
}

void fg_layout_add_named(const char *rows, enum fg_named_kind kind, char names[FG_NAMED_LIST_SIZE])
{
    struct fg_cell cells[FG_ROW_CELL_LIMIT];
    struct fg_named_list list;
    char error[FG_NAMED_ERROR_SIZE];

    list.count = 0;
    fg_named_parse(&list, names, error);
    const unsigned before = list.count;
    for (; *rows; rows = fg_next_line(rows))
        for (unsigned i = 0, count = fg_layout_parse_row(rows, cells, error, sizeof error); i < count; i++)
            if (cells[i].kind == FG_CELL_NAMED && cells[i].named_kind == kind)
                fg_named_parse(&list, cells[i].text, error);
    if (list.count > before)
        fg_named_format(&list, names);
}

enum fg_level fg_cell_level(const struct fg_cell *cell, double number)
{
    if (!cell->has_warn)
        return FG_LEVEL_OK;
    if (cell->warn[0] < cell->warn[1])
        return (enum fg_level)((number >= cell->warn[0]) + (number >= cell->warn[1]));
    return (enum fg_level)((number < cell->warn[0]) + (number < cell->warn[1]));
}
