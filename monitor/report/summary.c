#include "monitor/report/summary.h"

#include "collector/log/claim.h"
#include "collector/root.h"
#include "collector/text.h"

#include <stdlib.h>

/* 0 if it is not there, or is no number that a summary could have. */
static double number_of(const char *section, const char *key)
{
    const char *text = section ? fg_find_line(section, key) : nullptr;
    const double number = text ? strtod(text, nullptr) : 0;

    return number > 0 && number < 1e15 ? number : 0;
}

/* The log ends within an interval of the last frame. One that was cut short ends earlier. */
static bool is_of(const struct fg_summary *summary, const struct fg_run *run)
{
    const struct fg_run_section *whole = &run->whole;

    return summary->frames >= whole->frame_count + whole->unlogged_frames && summary->hitches == whole->hitch_count &&
           fabs(summary->duration_s - (whole->end_s - whole->start_s)) <= 2 * run->interval_s &&
           summary->low_1pct_fps > 0 && summary->low_0_1pct_fps > 0 && summary->p99_frame_ms > 0;
}

struct fg_summary fg_summary_beside(const struct fg_run *run)
{
    struct fg_file file = {};
    /* A run has an API only if that file is its own, and its stream is the main one. */
    const bool may_have = run->format == FG_FORMAT_FRAMEGLASS && !run->is_trimmed && run->facts[FG_FACT_API];
    const bool is_read = may_have && !fg_file_read(&file, &(struct fg_scope){}, "%s" FG_LOG_ABOUT_SUFFIX, run->path);
    const char *section = is_read ? fg_find_line(file.text, "[summary]") : nullptr;
    const struct fg_summary summary = {
        .frames = (uint64_t)number_of(section, "frames ="),
        .hitches = (uint64_t)number_of(section, "hitches ="),
        .duration_s = number_of(section, "duration_s ="),
        .low_1pct_fps = number_of(section, "low_1pct_fps ="),
        .low_0_1pct_fps = number_of(section, "low_0_1pct_fps ="),
        .p99_frame_ms = number_of(section, "p99_frame_ms ="),
    };

    fg_file_finish(&file);
    return is_of(&summary, run) ? summary : (struct fg_summary){};
}
