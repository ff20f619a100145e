/* The report as JSON. */
#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/json_text.h"
#include "monitor/profile/report.h"

#include <inttypes.h>
#include <math.h>

static json_t *tenths(bool known, double number)
{
    return known ? json_real(round(number * 10) / 10) : json_null();
}

static json_t *share(const struct fg_ranking *ranking, uint64_t count)
{
    return tenths(ranking->samples, 100.0 * (double)count / (double)FG_MAX(ranking->samples, 1));
}

static json_t *describe(const struct fg_named_code *code)
{
    char offset[24];

    if (code->level == FG_THREADS)
        return json_pack("{so sb}", "name", fg_json_text(code->name), "presents", code->presents);
    if (code->level == FG_MODULES)
        return json_pack("{so so? ss?}", "name", fg_json_text(code->name), "path",
                         code->path && *code->path ? fg_json_text(code->path) : nullptr, "note", code->binary.note);
    fg_format(offset, sizeof offset, "0x%" PRIx64, code->offset);
    return json_pack("{so? so ss?}", "name", code->has_name ? fg_json_text(code->name) : nullptr, "module",
                     fg_json_text(code->module->name), "offset",
                     fg_module_has_offsets(code->module) ? offset : nullptr);
}

/* Takes both. nullptr if either is. */
static json_t *joined(json_t *object, json_t *more)
{
    if (!json_object_update_new(object, more))
        return object;
    json_decref(object);
    return nullptr;
}

static json_t *rows_of(const struct fg_profile_report *report, const struct fg_ranking *ranking, enum fg_level level)
{
    const bool has_baseline = report->baseline_ms > 0;
    json_t *rows = json_array();

    for (size_t i = 0; i < ranking->counts[level]; i++) {
        const struct fg_ranked *row = &ranking->rows[level][i];
        json_t *kernel = report->file.tally.sees_kernel ? json_integer((json_int_t)row->kernel) : json_null();
        json_t *counts =
            json_pack("{sI so sI so so so so sI}", "self", (json_int_t)row->self, "self_pct", share(ranking, row->self),
                      "total", (json_int_t)row->total, "total_pct", share(ranking, row->total), "extra_self",
                      tenths(has_baseline, row->extra_self), "extra_total", tenths(has_baseline, row->extra_total),
                      "kernel", kernel, "faults", (json_int_t)row->fault_samples * FG_FAULT_PERIOD);
        fg_json_append(&rows, joined(describe(row->code), counts));
    }
    return rows;
}

static json_t *ranking_of(const struct fg_profile_report *report, const struct fg_ranking *ranking)
{
    return json_pack("{sI so so sI so so so}", "hitches", (json_int_t)ranking->hitches, "time_ms",
                     tenths(true, ranking->time_ms), "sampled_ms", tenths(true, ranking->sampled_ms), "samples",
                     (json_int_t)ranking->samples, "threads", rows_of(report, ranking, FG_THREADS), "modules",
                     rows_of(report, ranking, FG_MODULES), "functions", rows_of(report, ranking, FG_FUNCTIONS));
}

static json_t *hitch_of(const struct fg_profile_hitch *hitch)
{
    return json_pack("{sI sI sf ss so}", "frame", (json_int_t)hitch->frame, "stream", (json_int_t)hitch->stream,
                     "time_s", round((double)hitch->time_ns / FG_MS) / 1000, "cause", fg_cause_words[hitch->cause].name,
                     "culprit", fg_json_text_or_null(hitch->culprit));
}

json_t *fg_profile_report_json(const struct fg_profile_report *report)
{
    const struct fg_profile_tally *tally = &report->file.tally;
    json_t *causes = json_object();
    json_t *worst = json_array();
    json_t *notes = json_array();

    for (int cause = 0; cause < FG_CAUSE_COUNT; cause++)
        if (report->causes[cause].hitches)
            causes = joined(causes,
                            json_pack("{so}", fg_cause_words[cause].name, ranking_of(report, &report->causes[cause])));
    for (size_t i = 0; i < FG_WORST_HITCHES && report->worst[i].hitches; i++)
        fg_json_append(&worst, joined(hitch_of(report->worst[i].first), ranking_of(report, &report->worst[i])));
    for (size_t i = 0; i < report->note_count; i++)
        fg_json_append(&notes, json_string(report->notes[i]));
    return json_pack("{so sb sI sI sI sI so so so so}", "baseline_ms",
                     tenths(report->baseline_ms > 0, report->baseline_ms), "sees_kernel", tally->sees_kernel != 0,
                     "lost_records", (json_int_t)tally->lost_records, "throttles", (json_int_t)tally->throttles,
                     "lost_hitches", (json_int_t)tally->lost_hitches, "missed_threads",
                     (json_int_t)tally->missed_threads, "notes", notes, "all", ranking_of(report, &report->all),
                     "causes", causes, "worst", worst);
}
