/* The report for a terminal. */
#include "collector/text.h"
#include "collector/clock.h"
#include "monitor/profile/report.h"

#include <inttypes.h>
#include <string.h>

enum { NAME_LIMIT = 200, LIST_WIDTH = 78 };

/* How many rows each table has at most. */
struct lengths {
    size_t levels[FG_LEVEL_COUNT], callers;
};

static void print_heading(const char *what)
{
    printf("  %7s %13s %13s %7s %8s  %s\n", "extra", "self", "total", "kernel", "faults", what);
}

static void print_count(const struct fg_ranking *ranking, uint64_t count)
{
    printf(" %7" PRIu64 " %4.0f%%", count, ranking->samples ? 100.0 * (double)count / (double)ranking->samples : 0);
}

static void print_if_known(int width, bool known, double number)
{
    if (known)
        printf(" %*.0f", width, number);
    else
        printf(" %*s", width, "-");
}

static void print_row(const struct fg_profile_report *report, const struct fg_ranking *ranking,
                      const struct fg_ranked *row, double extra)
{
    const struct fg_named_code *code = row->code;
    char name[NAME_LIMIT];

    putchar(' ');
    print_if_known(7, report->baseline_ms > 0, extra);
    print_count(ranking, row->self);
    print_count(ranking, row->total);
    print_if_known(7, report->file.tally.sees_kernel, (double)row->kernel);
    printf(" %8" PRIu64, row->fault_samples * FG_FAULT_PERIOD);
    const bool is_whole = fg_format(name, sizeof name, "%s", code->name);
    printf("  %s%s%s", name, is_whole ? "" : "...", code->presents ? " (presents)" : "");
    if (code->has_name)
        printf("  in %s", code->module->name);
    putchar('\n');
}

static void print_level(const struct fg_profile_report *report, const struct fg_ranking *ranking, enum fg_level level,
                        size_t limit)
{
    static const char *const headings[] = {"thread", "module", "function"};

    print_heading(headings[level]);
    for (size_t i = 0; i < ranking->counts[level] && limit; i++) {
        const struct fg_ranked *row = &ranking->rows[level][i];
        if (row->self || row->fault_samples) {
            print_row(report, ranking, row, row->extra_self);
            limit--;
        }
    }
}

/* Of callers that explain as much, the one with less else to do is nearer to the cause. */
static bool is_before(const struct fg_ranked *a, const struct fg_ranked *b)
{
    if (a->extra_total != b->extra_total)
        return a->extra_total > b->extra_total;
    return a->total == b->total ? a < b : a->total < b->total;
}

static void print_callers(const struct fg_profile_report *report, const struct fg_ranking *ranking, size_t limit)
{
    const struct fg_ranked *rows = ranking->rows[FG_FUNCTIONS];

    for (const struct fg_ranked *last = nullptr; limit; limit--) {
        const struct fg_ranked *next = nullptr;
        for (const struct fg_ranked *row = rows; row < rows + ranking->counts[FG_FUNCTIONS]; row++)
            if (row->total > 2 * row->self && (!last || is_before(last, row)) && (!next || is_before(row, next)))
                next = row;
        if (!next || next->extra_total < 1)
            return;
        if (!last)
            print_heading("caller");
        print_row(report, ranking, next, next->extra_total);
        last = next;
    }
}

static void print_ranking(const struct fg_profile_report *report, const struct fg_ranking *ranking,
                          struct lengths lengths)
{
    printf("%.0f ms, %" PRIu64 " samples\n", ranking->time_ms, ranking->samples);
    if (!ranking->counts[FG_THREADS]) {
        puts("  none of the game's code was seen running");
        return;
    }
    for (enum fg_level level = 0; level < FG_LEVEL_COUNT; level++)
        print_level(report, ranking, level, lengths.levels[level]);
    print_callers(report, ranking, lengths.callers);
}

static void print_group(const struct fg_profile_report *report, const struct fg_ranking *ranking,
                        struct lengths lengths)
{
    printf(": %zu hitch%s, ", ranking->hitches, ranking->hitches == 1 ? "" : "es");
    print_ranking(report, ranking, lengths);
}

static void print_hitch(const struct fg_profile_report *report, const struct fg_ranking *ranking,
                        struct lengths lengths)
{
    const struct fg_profile_hitch *hitch = ranking->first;
    char why[FG_CAUSE_TEXT_SIZE];

    fg_cause_describe(hitch->cause, hitch->culprit, why);
    fg_make_printable(why);
    printf("\nFrame %" PRIu64 " at %.2f s, %s: ", hitch->frame, (double)hitch->time_ns / FG_SECOND, why);
    print_ranking(report, ranking, lengths);
}

/* Says a note once, for the first module that has it and the later ones. Returns whether it did. */
static bool print_module_note(const struct fg_ranking *ranking, size_t first, const char *heading)
{
    const struct fg_ranked *rows = ranking->rows[FG_MODULES];
    const char *note = rows[first].code->binary.note;

    for (size_t i = 0; i < first; i++)
        if (rows[i].code->binary.note == note)
            return false;
    printf("%s  %s\n", heading, note);
    for (size_t i = first, column = 0; i < ranking->counts[FG_MODULES]; i++) {
        if (rows[i].code->binary.note != note)
            continue;
        if (column && column + strlen(rows[i].code->name) > LIST_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += (size_t)printf("%s  %s", column ? "" : "    ", rows[i].code->name);
    }
    putchar('\n');
    return true;
}

static void print_notes(const struct fg_profile_report *report)
{
    const char *heading = "\nNotes\n";

    for (size_t i = 0; i < report->note_count; i++, heading = "")
        printf("%s  %s\n", heading, report->notes[i]);
    for (size_t i = 0; i < report->all.counts[FG_MODULES]; i++)
        if (report->all.rows[FG_MODULES][i].code->binary.note && print_module_note(&report->all, i, heading))
            heading = "";
}

void fg_profile_report_print(const struct fg_profile_report *report)
{
    static const struct lengths full = {{6, 6, 12}, 8};
    static const struct lengths brief = {{3, 2, 4}, 3};

    if (report->all.hitches) {
        puts("Which code ran in hitches. A sample is 1 ms of running; extra is what exceeds the usual.\n");
        printf("All causes");
        print_group(report, &report->all, full);
    } else {
        printf("No hitches in the %.1f s that were sampled.\n",
               (double)(report->file.tally.to_ns - report->file.tally.from_ns) / FG_SECOND);
    }
    for (int cause = 0; cause < FG_CAUSE_COUNT; cause++) {
        const struct fg_ranking *ranking = &report->causes[cause];
        if (ranking->hitches && ranking->hitches < report->all.hitches) {
            printf("\nCause %s (%s)", fg_cause_words[cause].name, fg_cause_words[cause].label);
            print_group(report, ranking, brief);
        }
    }
    for (size_t i = 0; i < FG_WORST_HITCHES && report->worst[i].hitches; i++)
        print_hitch(report, &report->worst[i], brief);
    print_notes(report);
}
