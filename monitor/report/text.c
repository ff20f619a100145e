/* One log's summary, for a terminal or to be pasted. */
#include "collector/text.h"

#include "monitor/report/entry.h"
#include "monitor/report/sheet.h"
#include "monitor/tui/figures.h"

#include <string.h>

enum { LABEL_WIDTH = 14, TEXT_SIZE = 256 };

static bool has(const struct fg_figures *figures, enum fg_statistic_id id)
{
    return !figures->missing[id];
}

static struct fg_figure text_of(const struct fg_figures *figures, enum fg_statistic_id id)
{
    return fg_quantity_text(figures->values[id], fg_statistics[id].unit, fg_statistics[id].decimals);
}

static void print_title(const struct fg_report_entry *entry)
{
    const struct fg_run *run = entry->run;
    const double frames = entry->figures.values[FG_STAT_FRAMES];
    struct fg_area area = fg_sheet_lines(FG_SHEET_WIDTH);
    char text[2 * TEXT_SIZE];
    char count[TEXT_SIZE] = "no frames";

    fg_paint_wrapped(&area, FG_INK_STRONG, run->path);
    if (run->kind != FG_NO_FRAMES)
        fg_format(count, sizeof count, "%.0f %s%s", frames, entry->figures.is_estimate ? "sample" : "frame",
                  frames > 1 ? "s" : "");
    fg_format(text, sizeof text, "%.200s%s%s in %s, logged by %s", run->program ? run->program : "",
              run->program ? ": " : "", count, text_of(&entry->figures, FG_STAT_DURATION_S).text,
              fg_log_format_name(run->format));
    fg_paint_wrapped(&area, FG_INK_PLAIN, text);
    if (run->is_trimmed)
        fg_paint_format(&area, FG_INK_WARN, "Trimmed to the part from %.2f s to %.2f s", run->whole.start_s,
                        run->whole.end_s);
}

/* Three columns of figures. Frame rates are always listed, and a line with nothing else to show is left out. */
static void print_headline(const struct fg_figures *figures)
{
    static const enum fg_statistic_id rows[][3] = {
        {FG_STAT_AVG_FPS, FG_STAT_P50_FRAME_MS, FG_STAT_MAX_FRAME_MS},
        {FG_STAT_LOW_1PCT_FPS, FG_STAT_P95_FRAME_MS, FG_STAT_FRAME_TO_FRAME_MS},
        {FG_STAT_LOW_0_1PCT_FPS, FG_STAT_P99_FRAME_MS, FG_STAT_STDDEV_FRAME_MS},
        {FG_STAT_HITCHES, FG_STAT_P99_9_FRAME_MS, FG_STAT_MEAN_FRAME_MS},
    };
    static const int label_widths[] = {9, 7, 19};
    struct fg_area area = fg_sheet_lines(1 + FG_COUNT(rows));

    fg_take_lines(&area, 1);
    fg_take_left(&area, 2);
    for (size_t row = 0; row < FG_COUNT(rows); row++) {
        struct fg_area line = fg_take_lines(&area, 1);
        for (size_t column = 0; column < FG_COUNT(label_widths); column++) {
            const enum fg_statistic_id id = rows[row][column];
            const struct fg_statistic *statistic = &fg_statistics[id];
            fg_paint_left(&line, label_widths[column], FG_INK_DIM, statistic->label);
            fg_paint_right(&line, 9, column ? FG_INK_PLAIN : FG_INK_STRONG,
                           fg_number_text(figures->values[id], statistic->decimals).text);
            fg_take_left(&line, 1);
            fg_paint_left(&line, column ? 5 : 6, FG_INK_DIM, has(figures, id) ? statistic->unit : "");
        }
    }
}

static void print_sampling(const struct fg_report_entry *entry)
{
    const char *consequence = "it has no lows or percentiles";
    char text[TEXT_SIZE];

    if (entry->figures.is_estimate)
        consequence = entry->run->has_hitches
                          ? "the average is an estimate, and it has no lows or percentiles"
                          : "the average is an estimate, and it has no lows, percentiles or hitches";
    else if (entry->figures.from_summary)
        consequence = "the lows and p99 are from the game's own summary of every frame";
    fg_format(text, sizeof text, "This log is sampled, so %s.", consequence);
    struct fg_area area = fg_sheet_lines(4);
    fg_take_lines(&area, 1);
    fg_take_left(&area, 2);
    fg_paint_wrapped(&area, FG_INK_WARN, text);
}

struct part {
    enum fg_statistic_id id;
    const char *words;
};

/* A line such as "Label  1.2 ms CPU, 3.4 ms GPU", of the parts that are above 0. */
static void print_parts(const struct fg_figures *figures, const char *label, const struct part *parts, bool *is_first)
{
    char text[TEXT_SIZE] = "";

    for (size_t used = 0; parts->words; parts++, used = strlen(text))
        if (figures->values[parts->id] > 0)
            fg_format(text + used, sizeof text - used, "%s%s %s", used ? ", " : "", parts->words,
                      text_of(figures, parts->id).text);
    if (!*text)
        return;
    if (*is_first)
        fg_sheet_heading("Frames");
    *is_first = false;
    fg_sheet_paragraph(label, LABEL_WIDTH, FG_INK_PLAIN, text);
}

static void print_work(const struct fg_figures *figures)
{
    bool is_first = true;

    print_parts(figures, "Bound by",
                (const struct part[]){{FG_STAT_BOUND_CPU_PCT, "CPU"},
                                      {FG_STAT_BOUND_GPU_PCT, "GPU"},
                                      {FG_STAT_BOUND_LIMIT_PCT, "vsync or limiter"},
                                      {FG_STAT_BOUND_DISPLAY_PCT, "display"},
                                      {FG_STAT_BOUND_UNKNOWN_PCT, "unknown"},
                                      {}},
                &is_first);
    print_parts(
        figures, "Mean time",
        (const struct part[]){
            {FG_STAT_MEAN_CPU_MS, "CPU"}, {FG_STAT_MEAN_GPU_MS, "GPU"}, {FG_STAT_MEAN_GPU_SPAN_MS, "GPU span"}, {}},
        &is_first);
    print_parts(
        figures, "Energy each",
        (const struct part[]){
            {FG_STAT_CPU_ENERGY_MJ, "CPU"}, {FG_STAT_GPU_ENERGY_MJ, "GPU"}, {FG_STAT_ENERGY_MJ, "CPU and GPU"}, {}},
        &is_first);
}

size_t fg_longest_hitches(const struct fg_run *run, const struct fg_run_hitch *longest[FG_LISTED_HITCHES])
{
    size_t count = 0;

    for (size_t i = 0; i < run->hitch_count; i++) {
        const struct fg_run_hitch *hitch = &run->hitches[i];
        size_t at = count;
        for (; at && longest[at - 1]->frame_ms < hitch->frame_ms; at--)
            if (at < FG_LISTED_HITCHES)
                longest[at] = longest[at - 1];
        if (at < FG_LISTED_HITCHES)
            longest[at] = hitch;
        count += count < FG_LISTED_HITCHES;
    }
    return count;
}

static bool costs_more(const struct fg_cause_figures *a, const struct fg_cause_figures *b)
{
    return isnan(a->lost_ms) ? a->hitches > b->hitches : a->lost_ms > b->lost_ms;
}

/* The costliest first. */
static void print_causes(struct fg_figures figures)
{
    for (;;) {
        struct fg_cause_figures *next = nullptr;
        for (struct fg_cause_figures *cause = figures.causes; cause < figures.causes + FG_CAUSE_COUNT; cause++)
            if (cause->hitches && (!next || costs_more(cause, next)))
                next = cause;
        if (!next)
            return;
        const enum fg_cause id = (enum fg_cause)(next - figures.causes);
        const double share = isnan(next->lost_ms) ? (double)next->hitches / figures.values[FG_STAT_HITCHES]
                                                  : next->lost_ms / figures.values[FG_STAT_HITCH_LOST_MS];
        struct fg_area line = fg_sheet_indented();
        fg_paint_left(&line, 11, fg_ink_of_cause(id), fg_cause_words[id].name);
        fg_paint_left(&line, 20, FG_INK_DIM, fg_cause_words[id].label);
        fg_paint_right(&line, 7, FG_INK_PLAIN, fg_number_text((double)next->hitches, 0).text);
        fg_paint_right(&line, 13, FG_INK_PLAIN, fg_quantity_text(next->lost_ms, "ms", 0).text);
        fg_paint_meter(fg_take_right(&line, 24), fg_ink_of_cause(id), share);
        next->hitches = 0;
    }
}

static void print_longest(const struct fg_run *run)
{
    const struct fg_run_hitch *longest[FG_LISTED_HITCHES];
    const size_t count = fg_longest_hitches(run, longest);

    for (size_t i = 0; i < count; i++) {
        const struct fg_blame *blame = &longest[i]->blame;
        struct fg_area line = fg_sheet_indented();
        char why[FG_CAUSE_TEXT_SIZE];
        fg_cause_describe(blame->cause, blame->culprit, why);
        fg_paint_right(&line, 11, FG_INK_STRONG, fg_quantity_text(longest[i]->frame_ms, "ms", 1).text);
        fg_paint_text(&line, FG_INK_DIM, " at");
        fg_paint_right(&line, 11, FG_INK_PLAIN, fg_quantity_text(longest[i]->time_s, "s", 2).text);
        fg_take_left(&line, 2);
        fg_paint_left(&line, line.width, fg_ink_of_cause(blame->cause), run->has_causes ? why : "");
    }
}

static void print_hitches(const struct fg_report_entry *entry)
{
    const struct fg_figures *figures = &entry->figures;
    struct fg_area line = fg_sheet_heading("Hitches");

    fg_paint_format(&line, FG_INK_PLAIN, "  %.0f, or %s a minute", figures->values[FG_STAT_HITCHES],
                    fg_number_text(figures->values[FG_STAT_HITCHES_PER_MIN], 1).text);
    if (has(figures, FG_STAT_HITCH_LOST_MS))
        fg_paint_format(&line, FG_INK_PLAIN, "; they lost %s, %.1f%% of the time",
                        text_of(figures, FG_STAT_HITCH_LOST_MS).text,
                        figures->values[FG_STAT_HITCH_LOST_MS] / 10 / figures->values[FG_STAT_DURATION_S]);
    if (entry->run->has_causes)
        print_causes(*figures);
    else
        fg_sheet_paragraph("", 0, FG_INK_DIM, "The log does not say what caused them.");
    fg_sheet_heading("Longest hitches");
    print_longest(entry->run);
}

static void print_facts(const struct fg_run *run)
{
    for (int fact = 0, printed = 0; fact < FG_FACT_COUNT; fact++) {
        if (!run->facts[fact])
            continue;
        if (!printed++)
            fg_sheet_heading("Setup");
        fg_sheet_paragraph(fg_fact_words[fact].label, LABEL_WIDTH, FG_INK_PLAIN, run->facts[fact]);
    }
}

/* An energy that is missing although the log has power readings needs its reason. */
static const char *energy_note(const struct fg_report_entry *entry)
{
    const struct fg_figures *figures = &entry->figures;
    const bool has_cpu = fg_run_find_series(entry->run, FG_CPU_POWER_W) >= 0;
    const bool has_gpu = fg_run_find_series(entry->run, FG_GPU_POWER_W) >= 0;

    if (entry->run->kind == FG_NO_FRAMES)
        return nullptr;
    if (has_gpu && !has(figures, FG_STAT_GPU_ENERGY_MJ))
        return figures->missing[FG_STAT_GPU_ENERGY_MJ];
    return has_cpu ? figures->missing[has_gpu ? FG_STAT_ENERGY_MJ : FG_STAT_CPU_ENERGY_MJ] : nullptr;
}

static void print_notes(const struct fg_report_entry *entry)
{
    const char *energy = energy_note(entry);
    char text[TEXT_SIZE];

    if (entry->run->note_count || energy)
        fg_sheet_heading("Notes");
    for (size_t i = 0; i < entry->run->note_count; i++)
        fg_sheet_paragraph("-", 2, FG_INK_WARN, entry->run->notes[i]);
    if (energy) {
        fg_format(text, sizeof text, "Not every energy per frame is given: %s.", energy);
        fg_sheet_paragraph("-", 2, FG_INK_WARN, text);
    }
}

void fg_report_print_definitions(void)
{
    static const enum fg_statistic_id ids[] = {FG_STAT_LOW_1PCT_FPS, FG_STAT_LOW_0_1PCT_FPS, FG_STAT_HITCHES};

    fg_sheet_heading("Definitions");
    for (size_t i = 0; i < FG_COUNT(ids); i++)
        fg_sheet_paragraph(fg_statistics[ids[i]].label, 10, FG_INK_DIM, fg_statistics[ids[i]].help);
}

void fg_report_print(const struct fg_report_entry *entry)
{
    const struct fg_run *run = entry->run;

    print_title(entry);
    if (run->kind != FG_NO_FRAMES) {
        print_headline(&entry->figures);
        if (run->kind == FG_SAMPLED)
            print_sampling(entry);
        fg_report_print_graph(run);
        print_work(&entry->figures);
    }
    if (entry->figures.values[FG_STAT_HITCHES] > 0)
        print_hitches(entry);
    fg_report_print_sections(run);
    fg_report_print_sensors(run);
    print_facts(run);
    print_notes(entry);
    if (entry->profile) {
        struct fg_area line = fg_sheet_heading("Profile");
        fg_paint_text(&line, FG_INK_DIM, run->is_trimmed ? "  of the whole log" : "");
        fg_sheet_flush();
        fg_profile_report_print(entry->profile);
    }
}
