#include "monitor/compare/print.h"

#include "collector/text.h"
#include "monitor/compare/doubts.h"
#include "monitor/compare/markup.h"
#include "monitor/compare/student.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Short text that is returned by value, and so lasts to the end of the expression. */
struct words {
    char text[FG_CELL_SIZE];
};

static struct words number(double value, int decimals)
{
    struct words words = {"-"};

    if (isfinite(value) && !fg_format(words.text, sizeof words.text / 2, "%.*f", decimals, value))
        fg_format(words.text, sizeof words.text, "%.3g", value);
    return words;
}

static struct words amount(const struct fg_difference *row, double value, bool is_signed)
{
    const int decimals = row->is_relative ? fabs(value) < 100 : FG_MAX(fg_statistics[row->id].decimals, 1);
    struct words words = {"-"};

    if (!isnan(value))
        fg_format(words.text, sizeof words.text, "%s%s%s", is_signed && value >= 0 ? "+" : "",
                  number(fmin(value, row->is_relative ? 9999 : INFINITY), decimals).text,
                  !row->is_relative ? ""
                  : value > 9999    ? "%+"
                                    : "%");
    return words;
}

static struct words interval(const struct fg_difference *row)
{
    struct words words = {"-"};

    if (!isnan(row->low))
        fg_format(words.text, sizeof words.text, "%s to %s", amount(row, row->low, true).text,
                  amount(row, row->high, true).text);
    return words;
}

static struct words runs(unsigned count, bool is_sentence)
{
    struct words words = {};
    const char *before = count > FG_RUNS_LIMIT ? "over " : is_sentence ? "about " : "";

    if (count)
        fg_format(words.text, sizeof words.text, "%s%u%s", before, FG_MIN(count, FG_RUNS_LIMIT),
                  is_sentence ? " runs a side" : "");
    return words;
}

static void put(struct fg_markup_row *row, int column, const char *text)
{
    fg_format(row->cells[column], FG_CELL_SIZE, "%s", text);
}

const char *fg_gate_result_word(enum fg_gate_result result)
{
    static const char words[][12] = {"passed", "unsure", "unjudged", "failed"};

    return words[result];
}

void fg_ruling_describe(const struct fg_comparison *comparison, const struct fg_ruling *ruling,
                        char out[FG_RULING_TEXT_SIZE])
{
    const struct fg_difference *row = ruling->difference;
    const struct fg_statistic *statistic = &fg_statistics[row->id];
    const bool has_two = comparison->sides[1].count;
    const size_t size = FG_RULING_TEXT_SIZE;

    if (ruling->result == FG_GATE_UNJUDGED && row->lacking)
        fg_format(out, size, "%.400s has no %s: %s", row->lacking->path, statistic->name,
                  row->lacking->figures.missing[row->id]);
    else if (ruling->result == FG_GATE_UNJUDGED)
        fg_format(out, size, "one run on a side cannot tell a change from chance");
    else if (!ruling->gate->is_relative)
        fg_format(out, size, "%s mean is %.6g", has_two ? "B's" : "the", row->means[has_two]);
    else
        fg_format(out, size, "the change is %s (%s)", amount(row, row->change, true).text, interval(row).text);
    if (ruling->result != FG_GATE_UNSURE)
        return;
    if (row->means[0] > 0)
        fg_format(out + strlen(out), size - strlen(out), "; deciding takes %s", runs(ruling->runs_needed, true).text);
    else
        fg_format(out + strlen(out), size - strlen(out), "; A's is 0, so give a level such as '%s > 0'",
                  statistic->name);
}

static void print_heading(const struct fg_side *side, const char *name, bool is_markdown)
{
    const struct fg_trial *first = side->trials;
    const char *program = first->traits[FG_TRAIT_PROGRAM];
    const char *build = first->traits[FG_FACT_BUILD_ID];

    fg_markup_line(is_markdown, true, FG_TONE_PLAIN, "%s%zu %s of %.1f s%s%s%s%.8s: %s%s%s", name, side->count,
                   side->count > 1 ? "runs" : "run", fg_side_moments(side, FG_STAT_DURATION_S, false).mean,
                   program ? ", " : "", program ? program : "", build ? ", build " : "", build ? build : "",
                   first->path, side->count > 1 ? " to " : "", side->count > 1 ? first[side->count - 1].path : "");
}

/* The end of a path that is too long, from the start of a character. */
static const char *tail(const char *path)
{
    path += strlen(path) - FG_MIN(strlen(path), FG_CELL_SIZE - 1);
    while ((*path & 0xc0) == 0x80)
        path++;
    return path;
}

static bool is_in_one_folder(const struct fg_side *side)
{
    const char *first = side->trials->path;
    const size_t length = (size_t)(basename(first) - first);

    for (const struct fg_trial *trial = side->trials; trial < side->trials + side->count; trial++)
        if (basename(trial->path) != trial->path + length || strncmp(trial->path, first, length) != 0)
            return false;
    return true;
}

static bool print_runs(const struct fg_side *side, bool is_markdown)
{
    static const enum fg_statistic_id ids[] = {FG_STAT_FRAMES,       FG_STAT_DURATION_S,   FG_STAT_AVG_FPS,
                                               FG_STAT_LOW_1PCT_FPS, FG_STAT_P99_FRAME_MS, FG_STAT_HITCHES};
    const unsigned count = (unsigned)side->count;
    const bool has_one_folder = is_in_one_folder(side);
    struct fg_markup_row *rows = calloc(count + 4, sizeof *rows);

    if (!rows)
        return false;
    struct fg_markup_row *foot = rows + 1 + count;
    put(rows, 0, "run");
    put(&foot[0], 0, "mean");
    put(&foot[1], 0, "std. deviation");
    put(&foot[2], 0, "mean's 95% margin");
    for (unsigned i = 0; i < count; i++)
        put(&rows[1 + i], 0, tail(has_one_folder ? basename(side->trials[i].path) : side->trials[i].path));
    for (int column = 1; column <= (int)FG_COUNT(ids); column++) {
        const enum fg_statistic_id id = ids[column - 1];
        const int decimals = fg_statistics[id].decimals;
        const struct fg_moments moments = fg_side_moments(side, id, false);
        const double deviation = sqrt(fg_moments_variance(&moments));
        const double margin = deviation / sqrt(count) * fg_t_quantile(FG_FALSE_ALARM_RATE, FG_MAX(count - 1, 1));
        put(rows, column, fg_statistics[id].name);
        for (unsigned i = 0; i < count; i++)
            put(&rows[1 + i], column, number(side->trials[i].figures.values[id], decimals).text);
        put(&foot[0], column, number(moments.mean, FG_MAX(decimals, 1)).text);
        put(&foot[1], column, number(deviation, FG_MAX(decimals, 1)).text);
        put(&foot[2], column, number(margin, FG_MAX(decimals, 1)).text);
    }
    fg_markup_table(is_markdown, "lrrrrrr", rows, count + (count > 1 ? 4 : 1));
    free(rows);
    return true;
}

static enum fg_tone tone_of(enum fg_verdict verdict)
{
    return verdict == FG_BETTER ? FG_TONE_GOOD : verdict == FG_WORSE ? FG_TONE_BAD : FG_TONE_PLAIN;
}

static void print_differences(const struct fg_comparison *comparison, bool is_markdown)
{
    struct fg_markup_row rows[1 + FG_STAT_COUNT] = {
        {.cells = {"figure", "A", "B", "change", "interval", "verdict", "can show", "needs"}}};

    for (unsigned i = 0; i < comparison->count; i++) {
        const struct fg_difference *difference = &comparison->differences[i];
        const struct fg_statistic *statistic = &fg_statistics[difference->id];
        struct fg_markup_row *row = &rows[1 + i];
        put(row, 0, statistic->name);
        put(row, 1, number(difference->means[0], FG_MAX(statistic->decimals, 1)).text);
        put(row, 2, number(difference->means[1], FG_MAX(statistic->decimals, 1)).text);
        put(row, 3, amount(difference, difference->change, true).text);
        put(row, 4, interval(difference).text);
        put(row, 5, fg_verdict_words(difference->verdict));
        put(row, 6, amount(difference, difference->detectable, false).text);
        put(row, 7, runs(difference->runs_needed, false).text);
        row->tone = tone_of(difference->verdict);
    }
    fg_markup_table(is_markdown, "lrrrrlrr", rows, 1 + comparison->count);
}

static void print_conclusion(const struct fg_comparison *comparison, bool is_markdown)
{
    const struct fg_difference *row = comparison->differences;

    if (comparison->sides[0].count < 2 || comparison->sides[1].count < 2) {
        fg_markup_line(is_markdown, false, FG_TONE_WARY,
                       "Cannot tell: one run on a side does not show how much runs vary. Make five of each with "
                       "frameglass bench.");
        return;
    }
    if (row->verdict == FG_CANNOT_TELL)
        fg_markup_line(is_markdown, false, FG_TONE_WARY,
                       "Cannot tell whether avg_fps has changed. These runs can show %s; %s takes %s.",
                       amount(row, row->detectable, false).text, amount(row, row->sought, false).text,
                       runs(row->runs_needed, true).text);
    else if (row->verdict != FG_MISSING)
        fg_markup_line(is_markdown, false, tone_of(row->verdict), "B's avg_fps is %s than A's: %s (%s).",
                       fg_verdict_words(row->verdict), amount(row, row->change, true).text, interval(row).text);
    putchar('\n');
    fg_markup_line(
        is_markdown, false, FG_TONE_QUIET,
        "The intervals are over runs and hold together at 95%%: equal builds get a verdict on any figure\n"
        "in at most 1 comparison of 20. \"Can show\" is the least change that these runs catch 4 times in 5.\n"
        "\"Needs\" is the runs a side that would catch the change measured, or 3%% if that is less.");
}

/* The warnings of one run, which share a line. */
struct pending {
    bool is_markdown;
    const char *log;
    char text[FG_DISTURBANCE_COUNT * 128];
};

static void print_pending(struct pending *pending)
{
    if (*pending->text)
        fg_markup_line(pending->is_markdown, true, FG_TONE_WARY, "Warning: %s: %s", pending->log, pending->text);
    *pending->text = 0;
}

static void print_doubt(const struct fg_doubt *doubt, void *context)
{
    struct pending *pending = context;
    const bool is_note = !strcmp(doubt->kind, "note");

    if (is_note || doubt->log != pending->log)
        print_pending(pending);
    pending->log = doubt->log;
    const size_t used = strlen(pending->text);
    if (is_note)
        fg_markup_line(pending->is_markdown, true, FG_TONE_PLAIN, "Note: %s: %s", doubt->log, doubt->text);
    else if (doubt->log)
        fg_format(pending->text + used, sizeof pending->text - used, "%s%s", used ? "; " : "", doubt->text);
    else
        fg_markup_line(pending->is_markdown, true, FG_TONE_WARY, "Warning: %s", doubt->text);
}

static void print_rulings(const struct fg_comparison *comparison, bool is_markdown)
{
    static const enum fg_tone tones[] = {FG_TONE_GOOD, FG_TONE_WARY, FG_TONE_WARY, FG_TONE_BAD};
    char reason[FG_RULING_TEXT_SIZE];

    for (unsigned i = 0; i < comparison->ruling_count; i++) {
        const struct fg_ruling *ruling = &comparison->rulings[i];
        fputs(i ? "" : "\n", stdout);
        fg_ruling_describe(comparison, ruling, reason);
        fg_markup_line(is_markdown, true, tones[ruling->result], "Gate %s (fail if %s): %s",
                       fg_gate_result_word(ruling->result), ruling->gate->text, reason);
    }
}

bool fg_print_comparison(const struct fg_comparison *comparison, bool is_markdown)
{
    const struct fg_side *sides = comparison->sides;
    struct pending pending = {.is_markdown = is_markdown};

    print_heading(&sides[0], sides[1].count ? "A: " : "", is_markdown);
    if (sides[1].count)
        print_heading(&sides[1], "B: ", is_markdown);
    putchar('\n');
    if (sides[1].count) {
        print_differences(comparison, is_markdown);
        putchar('\n');
        print_conclusion(comparison, is_markdown);
    } else if (!print_runs(sides, is_markdown)) {
        return false;
    }
    if (fg_doubts_visit(sides, nullptr, nullptr))
        putchar('\n');
    fg_doubts_visit(sides, print_doubt, &pending);
    print_pending(&pending);
    print_rulings(comparison, is_markdown);
    return true;
}
