/* A comparison for scripts. docs/compare.md lists the keys. */
#include "monitor/compare/doubts.h"
#include "monitor/compare/print.h"
#include "monitor/json_text.h"

static json_t *runs(unsigned count)
{
    return count ? json_integer(count) : json_null();
}

static json_t *trial_json(const struct fg_trial *trial)
{
    json_t *object = json_pack("{so so so}", "log", fg_json_text_or_null(trial->path), "program",
                               fg_json_text_or_null(trial->traits[FG_TRAIT_PROGRAM]), "build_id",
                               fg_json_text_or_null(trial->traits[FG_FACT_BUILD_ID]));

    for (int id = 0; id < FG_STAT_COUNT; id++) {
        const double value = trial->figures.values[id];
        const bool is_count = !*fg_statistics[id].unit && !isnan(value);
        if (json_object_set_new(object, fg_statistics[id].name,
                                is_count ? json_integer(llround(value)) : fg_json_number(value))) {
            json_decref(object);
            return nullptr;
        }
    }
    return object;
}

static json_t *side_json(const struct fg_side *side)
{
    json_t *list = json_array();

    for (size_t i = 0; i < side->count; i++)
        fg_json_append(&list, trial_json(&side->trials[i]));
    return list;
}

static json_t *difference_json(const struct fg_difference *row, bool has_two)
{
    const struct fg_statistic *statistic = &fg_statistics[row->id];
    const bool has_verdict = has_two || row->lacking;

    return json_pack("{ss ss so so so ss so so so so so so so so}", "name", statistic->name, "unit", statistic->unit,
                     "a", fg_json_number(row->means[0]), "b", fg_json_number(row->means[1]), "change",
                     fg_json_number(row->change), "change_unit", row->is_relative ? "%" : statistic->unit, "low",
                     fg_json_number(row->low), "high", fg_json_number(row->high), "confidence",
                     fg_json_number(1 - row->welch.alpha), "p_value", fg_json_number(row->welch.p_value), "verdict",
                     fg_json_text_or_null(has_verdict ? fg_verdict_words(row->verdict) : nullptr), "detectable",
                     fg_json_number(row->detectable), "runs_needed", runs(row->runs_needed), "missing",
                     fg_json_text_or_null(row->lacking ? row->lacking->figures.missing[row->id] : nullptr));
}

static json_t *ruling_json(const struct fg_comparison *comparison, const struct fg_ruling *ruling)
{
    char reason[FG_RULING_TEXT_SIZE];

    fg_ruling_describe(comparison, ruling, reason);
    return json_pack("{ss ss so so}", "condition", ruling->gate->text, "result", fg_gate_result_word(ruling->result),
                     "reason", fg_json_text_or_null(reason), "runs_needed", runs(ruling->runs_needed));
}

static void add_doubt(const struct fg_doubt *doubt, void *list)
{
    fg_json_append(list, json_pack("{ss so so}", "kind", doubt->kind, "log", fg_json_text_or_null(doubt->log), "text",
                                   fg_json_text_or_null(doubt->text)));
}

bool fg_print_comparison_json(const struct fg_comparison *comparison)
{
    json_t *figures = json_array();
    json_t *warnings = json_array();
    json_t *gates = json_array();

    for (unsigned i = 0; i < comparison->count; i++)
        fg_json_append(&figures, difference_json(&comparison->differences[i], comparison->sides[1].count));
    fg_doubts_visit(comparison->sides, add_doubt, (void *)&warnings);
    for (unsigned i = 0; i < comparison->ruling_count; i++)
        fg_json_append(&gates, ruling_json(comparison, &comparison->rulings[i]));
    json_t *whole = json_pack("{sf so so so so so}", "false_alarm_rate", FG_FALSE_ALARM_RATE, "figures", figures,
                              "warnings", warnings, "gates", gates, "a", side_json(&comparison->sides[0]), "b",
                              side_json(&comparison->sides[1]));
    if (!whole)
        return false;
    json_dumpf(whole, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(whole);
    return true;
}
