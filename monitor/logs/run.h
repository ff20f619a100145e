/*
 * One log in memory, ours or another tool's, for every command that reads logs. docs/reading.md gives the rules.
 * Main thread only. A run owns all that it points to. Its text is foreign, but printable UTF-8. A missing number is
 * NaN. Times are seconds from the start of the log, whatever is trimmed, and never go back.
 */
#pragma once

#include "collector/frames/bound.h"
#include "collector/frames/hitch.h"
#include "collector/log/summary.h"
#include "collector/metrics.h"

#include <getopt.h>
#include <math.h>

enum fg_log_format {
    FG_FORMAT_FRAMEGLASS,
    FG_FORMAT_MANGOHUD,
    FG_FORMAT_PRESENTMON,
    FG_FORMAT_OCAT,
    FG_FORMAT_CAPFRAMEX
};

/* Such as "MangoHud". */
const char *fg_log_format_name(enum fg_log_format format);

enum fg_run_kind {
    FG_PER_FRAME,
    FG_SAMPLED,   /* a row is one frame of each interval, so lows and percentiles of the rows are not the game's */
    FG_NO_FRAMES, /* `record`'s samples: there are only series */
};

/* What was run on what. */
enum fg_fact {
    FG_FACT_COMMAND,
    FG_FACT_BUILD_ID,
    FG_FACT_BITS,
    FG_FACT_STARTED, /* "2026-05-01 12:00:00", with " UTC" if the zone is known */
    FG_FACT_OS,
    FG_FACT_KERNEL,
    FG_FACT_ARCHITECTURE,
    FG_FACT_CPU,
    FG_FACT_GOVERNOR,
    FG_FACT_RAM, /* with its unit */
    FG_FACT_GPU,
    FG_FACT_DRIVER,
    FG_FACT_API,
    FG_FACT_ENGINE,
    FG_FACT_RESOLUTION,
    FG_FACT_PRESENT_MODE,
    FG_FACT_TRIGGER,
    FG_FACT_COMMENT,
    FG_FACT_VERSION, /* of the tool that wrote the log */
    FG_FACT_COUNT
};

struct fg_fact_words {
    char name[16];  /* in JSON */
    char label[16]; /* on screen */
};

extern const struct fg_fact_words fg_fact_words[FG_FACT_COUNT];

/* What each frame has a value of besides frame_ms: the metrics from FG_CPU_MS to FG_BUILDS_PER_FRAME. */
enum { FG_RUN_COLUMNS = FG_BUILDS_PER_FRAME + 1 - FG_CPU_MS };
#define FG_COLUMN(metric) ((metric) - FG_CPU_MS)

/* Values, each with a weight. Zeroed storage has none, and then `least` and `most` mean nothing. */
struct fg_run_tally {
    double sum, weight;
    float least, most;
};

static inline double fg_run_mean(const struct fg_run_tally *tally)
{
    return tally->weight > 0 ? tally->sum / tally->weight : (double)NAN;
}

/* The whole run, or its frames from one that has markers up to the next such. Complete whatever is kept. */
struct fg_run_section {
    char *name; /* its markers, with '|' between them; nullptr for the whole, and for what is before any marker */
    double start_s, end_s;
    size_t first_frame, frame_count; /* in the per-frame arrays */
    size_t first_hitch, hitch_count;
    uint64_t unlogged_frames; /* that the gaps in `frame` tell of: lost, or left out by sampling */
    uint64_t bound_frames[FG_BOUND_COUNT];
    struct fg_run_tally columns[FG_RUN_COLUMNS]; /* by FG_COLUMN; a frame that has a value weighs 1 */
    struct fg_run_tally *series; /* as the run's; the weight is seconds, so the sum of a power is joules */
};

struct fg_run_hitch {
    size_t frame;  /* in the per-frame arrays */
    double time_s; /* of its end */
    float frame_ms;
    float usual_ms;        /* of its neighbours; NaN if they do not tell */
    struct fg_blame blame; /* FG_CAUSE_UNKNOWN and a negative split in other tools' logs */
};

struct fg_run_marker {
    char *name;
    size_t frame;  /* the first at or after it, which may be frame_count */
    double time_s; /* the start of that frame */
};

struct fg_run_point {
    double time_s;
    double value; /* holds until the next point or the run's end; NaN while it is missing */
};

/* A sampled metric that has a value somewhere in the run, by our name and in our unit. */
struct fg_run_series {
    char *name;
    int metric;                  /* enum fg_metric_id, or -1 for a named counter */
    struct fg_run_point *points; /* with FG_KEEP_SERIES; one wherever the value changes */
    size_t count;
};

struct fg_run {
    char *path; /* as given; "stdin" for "-" */
    enum fg_log_format format;
    enum fg_run_kind kind;
    char *program;     /* or nullptr */
    double interval_s; /* between rows, unless it is per frame */
    double origin_s;   /* what our own log's time_s is at time 0 */
    bool has_hitches;  /* whether they can be counted; not in another tool's sampled log */
    bool has_causes;   /* whether the log says why */
    bool has_numbers;  /* whether its frames are numbered, so that those left out can be counted */
    bool is_trimmed;
    struct fg_summary summary;  /* the game's own, of just the frames that a sampled log was taken from; or zeroed */
    char *facts[FG_FACT_COUNT]; /* nullptr if not known */
    char **notes; /* for the user, who must be shown them; sentences that do not name the file. Loading prints none */
    size_t note_count;

    /* The frames that have a length. There is at least one, unless the kind is FG_NO_FRAMES. */
    size_t frame_count;
    float *frame_ms;                /* finite and not negative; their sum is positive */
    double *time_s;                 /* of each one's end; with FG_KEEP_TIMES */
    uint8_t *bound;                 /* enum fg_bound; with FG_KEEP_BOUND */
    float *columns[FG_RUN_COLUMNS]; /* by FG_COLUMN; with FG_KEEP_COLUMN, and if any frame has a value */

    struct fg_run_hitch *hitches;
    size_t hitch_count;
    struct fg_run_marker *markers;
    size_t marker_count;
    struct fg_run_series *series;
    size_t series_count;

    struct fg_run_section whole;
    struct fg_run_section *sections; /* in order, each with a frame or more; none without markers */
    size_t section_count;
};

/* What takes memory, beyond the 4 bytes of each frame_ms. */
enum { FG_KEEP_TIMES = 1, FG_KEEP_BOUND = 2, FG_KEEP_SERIES = 4 };
#define FG_KEEP_COLUMN(metric) (UINT32_C(8) << FG_COLUMN(metric))
#define FG_KEEP_ALL UINT32_MAX

/* Zeroed storage reads the whole of the main program. The strings are borrowed, and nullptr if not given. */
struct fg_run_options {
    const char *app, *stream;
    const char *from, *to; /* a time or a marker's name */
    uint32_t keep;
};

/* For a command's entries, and its loop over the options. */
enum { FG_OPTION_APP = 0x1000, FG_OPTION_STREAM, FG_OPTION_FROM, FG_OPTION_TO };

/* clang-format off */
#define FG_RUN_OPTIONS                                                                                                 \
    {"--app", "NAME", FG_OPTION_APP, .help = "the program, in a log of several (default: the one with most frames)"},  \
    {"--stream", "N", FG_OPTION_STREAM, .help = "the window or swap chain, in a log of several"},                      \
    {"--from", "WHEN", FG_OPTION_FROM,                                                                                 \
     .help = "leave out what is before a time from the log's start (10s, 2m) or a marker"},                            \
    {"--to", "WHEN", FG_OPTION_TO, .help = "leave out what is after such a time or marker"}
/* clang-format on */

/* Takes those options, from `optarg`, and passes over others. False for '?', and for a wrong value, which it reports.
 */
bool fg_take_run_option(int option, struct fg_run_options *options);

/* Reads a file, a pipe, or stdin for "-". If it cannot, it says why on stderr and returns nullptr. */
struct fg_run *fg_run_load(const char *path, const struct fg_run_options *options);

/* Accepts nullptr. */
void fg_run_free(struct fg_run *run);

/* The place of a metric among the run's series, and so among a section's tallies, or -1. */
int fg_run_find_series(const struct fg_run *run, enum fg_metric_id metric);

/* The value of a kept series at a time. */
double fg_run_value_at(const struct fg_run_series *series, double time_s);
