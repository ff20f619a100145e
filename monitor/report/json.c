/* One log's report as JSON. Sections are printed one at a time, since there may be very many. */
#include "collector/text.h"
#include "monitor/json_text.h"
#include "monitor/report/entry.h"

static constexpr size_t DUMP_FLAGS = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);

/* Readings are kept as floats, whose later digits are noise. */
static json_t *measure(double number)
{
    char text[FG_VALUE_TEXT_SIZE];

    fg_format(text, sizeof text, "%.7g", number);
    return fg_json_number(strtod(text, nullptr));
}

static json_t *seconds(double time_s)
{
    return json_real(round(time_s * 1e6) / 1e6);
}

static json_t *if_known(float number)
{
    return measure(number < 0 ? NAN : number);
}

/* Takes `value`. If either is nullptr, so is the result. */
static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (!json_object_set_new(object, key, value))
        return object;
    json_decref(object);
    return nullptr;
}

static json_t *causes_json(const struct fg_figures *figures)
{
    if (figures->missing[FG_STAT_HITCHES])
        return json_null();
    json_t *causes = json_object();
    for (int id = 0; id < FG_CAUSE_COUNT; id++) {
        const struct fg_cause_figures *cause = &figures->causes[id];
        if (cause->hitches)
            causes =
                with(causes, fg_cause_words[id].name,
                     json_pack("{sI so}", "hitches", (json_int_t)cause->hitches, "lost_ms", measure(cause->lost_ms)));
    }
    return causes;
}

static json_t *sensors_json(const struct fg_run *run, const struct fg_run_section *section)
{
    json_t *sensors = json_object();

    for (size_t i = 0; i < run->series_count; i++) {
        const struct fg_sensor_figures sensor = fg_sensor_figures_of(section, (int)i);
        sensors = with(sensors, run->series[i].name,
                       json_pack("{so so so so}", "mean", measure(sensor.mean), "least", measure(sensor.least), "peak",
                                 measure(sensor.peak), "covered_pct", measure(sensor.covered_pct)));
    }
    return sensors;
}

/* What the whole and each section have. */
static json_t *with_figures(json_t *object, const struct fg_run *run, const struct fg_run_section *section,
                            const struct fg_figures *figures)
{
    json_t *missing = json_object();

    object = with(with(object, "start_s", seconds(section->start_s)), "end_s", seconds(section->end_s));
    for (int id = 0; id < FG_STAT_COUNT; id++) {
        const struct fg_statistic *statistic = &fg_statistics[id];
        const bool is_count = !*statistic->unit && !figures->missing[id];
        object = with(object, statistic->name,
                      is_count ? json_integer((json_int_t)figures->values[id]) : measure(figures->values[id]));
        if (figures->missing[id])
            missing = with(missing, statistic->name, json_string(figures->missing[id]));
    }
    object = with(with(object, "missing", missing), "hitches_by_cause", causes_json(figures));
    return with(object, "sensors", sensors_json(run, section));
}

static json_t *longest_json(const struct fg_run *run)
{
    const struct fg_run_hitch *longest[FG_LISTED_HITCHES];
    const size_t count = fg_longest_hitches(run, longest);
    json_t *list = json_array();

    for (size_t i = 0; i < count; i++) {
        const struct fg_blame *blame = &longest[i]->blame;
        fg_json_append(&list,
                       json_pack("{so so so ss so so so so}", "time_s", seconds(longest[i]->time_s), "frame_ms",
                                 measure(longest[i]->frame_ms), "usual_ms", measure(longest[i]->usual_ms), "cause",
                                 fg_cause_words[blame->cause].name, "culprit", fg_json_text_or_null(blame->culprit),
                                 "running_ms", if_known(blame->running_ms), "waiting_ms", if_known(blame->waiting_ms),
                                 "blocked_ms", if_known(blame->blocked_ms)));
    }
    return list;
}

static json_t *entry_json(const struct fg_report_entry *entry)
{
    const struct fg_run *run = entry->run;
    const bool is_sampled = run->kind != FG_PER_FRAME;
    json_t *facts = json_object();
    json_t *notes = json_array();
    json_t *definitions = json_object();

    for (int fact = 0; fact < FG_FACT_COUNT; fact++)
        facts = with(facts, fg_fact_words[fact].name, fg_json_text_or_null(run->facts[fact]));
    for (size_t i = 0; i < run->note_count; i++)
        fg_json_append(&notes, fg_json_text(run->notes[i]));
    for (int id = FG_STAT_LOW_1PCT_FPS; id <= FG_STAT_LOW_0_1PCT_FPS; id++)
        definitions = with(definitions, fg_statistics[id].name, json_string(fg_statistics[id].help));

    json_t *object =
        json_pack("{so ss so sb so sb sb sb}", "log", fg_json_text(run->path), "format",
                  fg_log_format_name(run->format), "program", fg_json_text_or_null(run->program), "sampled", is_sampled,
                  "interval_s", measure(is_sampled ? run->interval_s : NAN), "trimmed", run->is_trimmed, "from_summary",
                  entry->figures.from_summary, "estimated", entry->figures.is_estimate);
    object = with_figures(object, run, &run->whole, &entry->figures);
    object = with(with(object, "longest_hitches", longest_json(run)), "definitions", definitions);
    object = with(with(object, "setup", facts), "notes", notes);
    return with(object, "profile", entry->profile ? fg_profile_report_json(entry->profile) : json_null());
}

bool fg_report_print_json(const struct fg_report_entry *entry)
{
    const struct fg_run *run = entry->run;
    json_t *object = entry_json(entry);
    char *members = object ? json_dumps(object, DUMP_FLAGS | JSON_INDENT(2) | JSON_EMBED) : nullptr;

    json_decref(object);
    if (!members)
        return false;
    printf("{%.*s,\n  \"sections\": [", (int)strlen(members) - 1, members); /* less its last newline */
    free(members);
    for (size_t i = 0; i < run->section_count; i++) {
        const struct fg_run_section *section = &run->sections[i];
        const struct fg_figures figures = fg_figures_of(run, section);
        object = with_figures(json_pack("{so}", "name", fg_json_text_or_null(section->name)), run, section, &figures);
        if (!object)
            return false;
        fputs(i ? ",\n    " : "\n    ", stdout);
        json_dumpf(object, stdout, DUMP_FLAGS);
        json_decref(object);
    }
    fputs(run->section_count ? "\n  ]\n}" : "]\n}", stdout);
    return true;
}
