#include "monitor/html/data.h"

#include "monitor/html/pack.h"
#include "monitor/json_text.h"
#include "monitor/statistics/figures.h"

static constexpr double PER_MS = 1e3;
static constexpr double PER_S = 1e6;

/* A frame's place on the time axis is right to within this. */
static constexpr double SLACK_S = 50e-6;

/* Of more frames, a column other than frame_ms keeps the highest value of each few. */
static constexpr size_t MOST_COLUMN_VALUES = 2'000'000;

/* A log may have a marker on every frame. */
static constexpr size_t MOST_SECTIONS = 500;

/* Three decimals, or as many as the largest value leaves room for. */
static double scale_for(const struct fg_run_tally *tally)
{
    const double most = fmin(fmax(fabs((double)tally->least), fabs((double)tally->most)), 1e38);

    return most < 1e12 ? 1e3 : pow(10, floor(15 - log10(most)));
}

static json_t *pack_lengths(struct fg_html_packer *packer, const struct fg_run *run)
{
    fg_html_pack_begin(packer, PER_MS);
    for (size_t i = 0; i < run->frame_count; i++)
        fg_html_pack(packer, run->frame_ms[i]);
    return fg_html_pack_end(packer);
}

/* What each frame's end is past the sum of the packed lengths. It changes only at gaps, and as rounding adds up. */
static json_t *pack_offsets(struct fg_html_packer *packer, const struct fg_run *run)
{
    double sum_s = 0;

    fg_html_pack_begin(packer, PER_S);
    for (size_t i = 0; i < run->frame_count; i++) {
        sum_s += rint((double)run->frame_ms[i] * PER_MS) / PER_S;
        const double offset_s = run->time_s[i] - sum_s;
        fg_html_pack(packer,
                     fabs(offset_s - fg_html_pack_last(packer)) > SLACK_S ? offset_s : fg_html_pack_last(packer));
    }
    return fg_html_pack_end(packer);
}

static json_t *pack_bounds(struct fg_html_packer *packer, const struct fg_run *run)
{
    if (!run->bound || run->whole.bound_frames[FG_BOUND_UNKNOWN] >= run->frame_count)
        return json_null();
    fg_html_pack_begin(packer, 1);
    for (size_t i = 0; i < run->frame_count; i++)
        fg_html_pack(packer, run->bound[i]);
    return fg_html_pack_end(packer);
}

static json_t *metric_json(const char *name, int metric)
{
    const struct fg_metric counter = {.unit = "", .label = name, .help = "A named counter.", .decimals = 1};
    const struct fg_metric *words = metric < 0 ? &counter : &fg_metrics[metric];

    return json_pack("{so so ss ss si}", "name", fg_json_text_or_null(name), "label",
                     fg_json_text_or_null(words->label), "unit", words->unit, "help", words->help, "decimals",
                     words->decimals);
}

static json_t *column_json(struct fg_html_packer *packer, const struct fg_run *run, int column)
{
    const struct fg_run_tally *tally = &run->whole.columns[column];
    const size_t stride = (run->frame_count + MOST_COLUMN_VALUES - 1) / MOST_COLUMN_VALUES;

    fg_html_pack_begin(packer, scale_for(tally));
    for (size_t first = 0; first < run->frame_count; first += stride) {
        float most = NAN;
        for (size_t i = first; i < FG_MIN(first + stride, run->frame_count); i++)
            most = fmaxf(most, run->columns[column][i]);
        fg_html_pack(packer, most);
    }
    return json_pack("{so so so so sI so}", "metric",
                     metric_json(fg_metrics[FG_CPU_MS + column].name, FG_CPU_MS + column), "mean",
                     fg_json_number(fg_run_mean(tally)), "least", fg_json_number(tally->least), "peak",
                     fg_json_number(tally->most), "stride", (json_int_t)stride, "values", fg_html_pack_end(packer));
}

static json_t *series_json(struct fg_html_packer *packer, const struct fg_run *run, size_t place)
{
    const struct fg_run_series *series = &run->series[place];
    const struct fg_sensor_figures figures = fg_sensor_figures_of(&run->whole, (int)place);

    fg_html_pack_begin(packer, PER_S);
    for (size_t i = 0; i < series->count; i++)
        fg_html_pack(packer, series->points[i].time_s);
    json_t *times = fg_html_pack_end(packer);

    fg_html_pack_begin(packer, scale_for(&run->whole.series[place]));
    for (size_t i = 0; i < series->count; i++)
        fg_html_pack(packer, series->points[i].value);
    return json_pack("{so so so so so so}", "metric", metric_json(series->name, series->metric), "mean",
                     fg_json_number(figures.mean), "least", fg_json_number(figures.least), "peak",
                     fg_json_number(figures.peak), "times", times, "values", fg_html_pack_end(packer));
}

static json_t *readings_json(struct fg_html_packer *packer, const struct fg_run *run)
{
    json_t *readings = json_array();

    for (int column = 0; column < FG_RUN_COLUMNS; column++)
        if (run->columns[column] && run->whole.columns[column].weight > 0)
            fg_json_append(&readings, column_json(packer, run, column));
    for (size_t i = 0; i < run->series_count; i++)
        if (run->series[i].count)
            fg_json_append(&readings, series_json(packer, run, i));
    return readings;
}

enum { HITCH_FIELDS = 6 };

static double known_ms(float ms)
{
    return ms < 0 ? NAN : ms;
}

/* A block for each field, in the order of Hitches in types.d.ts. */
static json_t *hitches_json(struct fg_html_packer *packer, const struct fg_run *run)
{
    json_t *blocks = json_array();
    json_t *culprits = json_array();

    for (int field = 0; field < HITCH_FIELDS; field++) {
        fg_html_pack_begin(packer, field < 2 ? 1 : PER_MS);
        for (size_t i = 0; i < run->hitch_count; i++) {
            const struct fg_run_hitch *hitch = &run->hitches[i];
            const double fields[HITCH_FIELDS] = {
                (double)hitch->frame,
                hitch->blame.cause,
                hitch->usual_ms,
                known_ms(hitch->blame.running_ms),
                known_ms(hitch->blame.waiting_ms),
                known_ms(hitch->blame.blocked_ms),
            };
            fg_html_pack(packer, fields[field]);
        }
        fg_json_append(&blocks, fg_html_pack_end(packer));
    }
    for (size_t i = 0; i < run->hitch_count; i++)
        fg_json_append(&culprits, fg_json_text(run->hitches[i].blame.culprit));
    return json_pack("{so so}", "blocks", blocks, "culprits", culprits);
}

static json_t *figures_json(const struct fg_run *run, const struct fg_run_section *section)
{
    const struct fg_figures figures = fg_figures_of(run, section);
    json_t *values = json_array();
    json_t *causes = json_array();

    for (int id = 0; id < FG_STAT_COUNT; id++)
        fg_json_append(&values, figures.missing[id] ? fg_json_text_or_null(figures.missing[id])
                                                    : fg_json_number(figures.values[id]));
    for (int cause = 0; cause < FG_CAUSE_COUNT; cause++)
        fg_json_append(&causes, json_pack("[Io]", (json_int_t)figures.causes[cause].hitches,
                                          fg_json_number(figures.causes[cause].lost_ms)));
    return json_pack("{so so so so so sb}", "name", fg_json_text_or_null(section->name), "start",
                     fg_json_number(section->start_s), "end", fg_json_number(section->end_s), "values", values,
                     "causes", causes, "isEstimate", figures.is_estimate);
}

static json_t *run_json(struct fg_html_packer *packer, const struct fg_run *run)
{
    json_t *facts = json_array();
    json_t *notes = json_array();
    json_t *markers = json_array();
    json_t *sections = json_array();

    for (int fact = 0; fact < FG_FACT_COUNT; fact++)
        fg_json_append(&facts, fg_json_text_or_null(run->facts[fact]));
    for (size_t i = 0; i < run->note_count; i++)
        fg_json_append(&notes, fg_json_text_or_null(run->notes[i]));
    for (size_t i = 0; i < run->marker_count; i++)
        fg_json_append(&markers, json_pack("{so so}", "name", fg_json_text_or_null(run->markers[i].name), "time",
                                           fg_json_number(run->markers[i].time_s)));
    for (size_t i = 0; i < FG_MIN(run->section_count, MOST_SECTIONS); i++)
        fg_json_append(&sections, figures_json(run, &run->sections[i]));

    json_t *lengths = pack_lengths(packer, run);
    json_t *offsets = pack_offsets(packer, run);
    json_t *bounds = pack_bounds(packer, run);
    json_t *hitches = hitches_json(packer, run);
    return json_pack("{sI so ss so sb sb sb so so so so so so so so so so}", "sectionCount",
                     (json_int_t)run->section_count, "path", fg_json_text_or_null(run->path), "format",
                     fg_log_format_name(run->format), "program", fg_json_text_or_null(run->program), "isPerFrame",
                     run->kind == FG_PER_FRAME, "hasHitches", run->has_hitches, "hasCauses", run->has_causes, "facts",
                     facts, "notes", notes, "markers", markers, "whole", figures_json(run, &run->whole), "sections",
                     sections, "lengths", lengths, "offsets", offsets, "bounds", bounds, "hitches", hitches, "readings",
                     readings_json(packer, run));
}

static json_t *report_json(struct fg_html_packer *packer, const struct fg_run *const *runs, size_t count)
{
    json_t *statistics = json_array();
    json_t *causes = json_array();
    json_t *bounds = json_array();
    json_t *facts = json_array();
    json_t *logs = json_array();

    for (int id = 0; id < FG_STAT_COUNT; id++) {
        const struct fg_statistic *words = &fg_statistics[id];
        fg_json_append(&statistics,
                       json_pack("{ss ss ss ss si si}", "name", words->name, "label", words->label, "unit", words->unit,
                                 "help", words->help, "decimals", words->decimals, "better", words->better));
    }
    for (int cause = 0; cause < FG_CAUSE_COUNT; cause++)
        fg_json_append(&causes, json_pack("{ss si}", "label", fg_cause_words[cause].label, "colour",
                                          (int)fg_cause_words[cause].colour));
    for (int bound = 0; bound < FG_BOUND_COUNT; bound++)
        fg_json_append(&bounds,
                       fg_json_text_or_null(bound == FG_BOUND_UNKNOWN ? nullptr : fg_bound_words[bound].label));
    for (int fact = 0; fact < FG_FACT_COUNT; fact++)
        fg_json_append(&facts,
                       json_pack("{ss ss}", "name", fg_fact_words[fact].name, "label", fg_fact_words[fact].label));
    for (size_t i = 0; i < count; i++)
        fg_json_append(&logs, run_json(packer, runs[i]));
    return json_pack("{so so so so so}", "statistics", statistics, "causes", causes, "bounds", bounds, "facts", facts,
                     "logs", logs);
}

/* JSON has a '<' only in strings. Without any, no text can end the element or begin a comment. */
static int put_json(const char *json, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (json[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(json[i], out);
    }
    return 0;
}

bool fg_html_put_data(FILE *out, const struct fg_run *const *runs, size_t count)
{
    json_t *report = report_json(&(struct fg_html_packer){.out = out}, runs, count);

    fputs("<script type=\"application/json\" id=\"report\">", out);
    const bool is_whole = report && !json_dump_callback(report, put_json, out, JSON_COMPACT);
    fputs("</script>", out);
    json_decref(report);
    return is_whole;
}
