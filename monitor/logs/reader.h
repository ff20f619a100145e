/* What the parts of fg_run_load share. Main thread. */
#pragma once

#include "monitor/logs/strand.h"

enum {
    FG_LOG_TRACK_LIMIT = 1000,
    FG_LOG_MARKER_LIMIT = 10000,
    FG_LOG_MARKER_USE_LIMIT = 5 * FG_LOG_MARKER_LIMIT, /* each stream has each marker */
    FG_LOG_NAME_LIMIT = 1024,                          /* bytes of a program's name or a row's markers */
    FG_LOG_KEY_CELLS = FG_ROLE_STREAM + 1 - FG_ROLE_PROGRAM,
};

/* What a user chooses between: one of our streams, or another tool's program. */
struct fg_log_choice {
    const char *name; /* a track's */
    struct fg_strand strand;
    uint64_t frames;      /* of the tracks that are wanted, trimmed or not */
    double end_s;         /* of the latest of those */
    size_t marks_seen;    /* of the reader's */
    uint64_t sample_seen; /* the reader's `sample_count` */
};

/* The frames that follow one another: a stream, or a process's swap chain. Its counts take no notice of trimming. */
struct fg_log_track {
    char *key[FG_LOG_KEY_CELLS]; /* the cells, as they are spelled */
    size_t key_lengths[FG_LOG_KEY_CELLS];
    char *program, *stream;
    size_t choice;
    bool is_wanted;
    struct fg_log_track *next; /* that followed it last */
    struct fg_run *facts;      /* of its first row */

    uint64_t rows, frames, hitches;
    uint64_t gaps, unlogged; /* in `frame` */
    uint64_t adjoining;      /* frames that begin where the one before ended */
    uint64_t slow;           /* frames past the side file's 99th percentile */
    uint64_t late, first_late_line;
    double frame, order, first_s, end_s; /* as the rows have them; NaN if they do not */
    double sum_ms, first_ms, last_ms;
    float earlier_ms[FG_HITCH_NEIGHBOURS];
};

/* --from or --to. */
struct fg_log_edge {
    const char *marker; /* or nullptr */
    double time_s;      /* for a marker, infinite until it is found */
};

/* The file beside one of our logs. Numbers that it lacks are NaN. */
struct fg_log_beside {
    char *text;    /* or nullptr */
    bool is_later; /* its run began after the log was last written to */
    double lost_rows, interval_s;
    double stream, frames, duration_s, p99_frame_ms, hitches;
};

struct fg_log_reader {
    const struct fg_run_options *options;
    struct fg_run *about; /* the facts and notes, until the choice is made */
    struct fg_csv_lines lines;
    struct fg_log_header header;
    struct fg_log_beside beside;
    struct fg_log_edge from, to;
    bool is_trimmed;
    double origin_s; /* NaN before the first row */

    struct fg_log_track **tracks, *track;
    size_t track_count;
    struct fg_log_choice *choices;
    size_t choice_count;
    char **marks; /* the cells of `marker` */
    size_t mark_count, first_mark, marker_count, marker_uses;

    double values[FG_CSV_COLUMN_LIMIT]; /* the latest, by the header's sampled columns */
    uint64_t sample_count;              /* how often they were read anew */
    uint64_t cut_line;                  /* a row that is not whole; or 0 */
    uint64_t untimed, first_untimed_line;
    struct fg_csv_cells cells;
};

/* One row, as rows.c reads it and tracks.c places it. Numbers that it lacks are NaN. */
struct fg_log_row {
    double frame, time_s, order, frame_ms;
    struct fg_blame blame;
    struct fg_strand_row strand;
};

/* In capframex.c. Takes the facts, and leaves the lines at the start of a CSV of the frames. */
bool fg_log_unpack_capframex(struct fg_csv_lines *lines, struct fg_run *about);

/* In rows.c. Reads to the end of the file. */
bool fg_log_read_rows(struct fg_log_reader *reader);

/* In tracks.c. These take the row that is in the reader's cells. */
bool fg_log_find_track(struct fg_log_reader *reader);
bool fg_log_add_marks(struct fg_log_reader *reader, struct fg_csv_text cell);
bool fg_log_add_row(struct fg_log_reader *reader, struct fg_log_row *row);
void fg_log_finish_tracks(struct fg_log_reader *reader);

/* What may have put a log's rows out of order. */
const char *fg_log_explain_disorder(const struct fg_log_header *header);

/* In choice.c. */
bool fg_log_is_wanted(const struct fg_log_reader *reader, const struct fg_log_track *track);

/* Checks what was read, and makes the run of the stream or program that is asked for. nullptr on failure. */
struct fg_run *fg_log_choose(struct fg_log_reader *reader);

/* In beside.c. False if it is of a newer format. */
bool fg_log_read_beside(struct fg_log_reader *reader, const char *path);

/* After the rows: gives the reader its facts if it is of this run, and else forgets it. */
void fg_log_use_beside(struct fg_log_reader *reader, const struct fg_log_track *chosen);

/* After that, and once the run's kind is known. */
struct fg_summary fg_log_find_summary(const struct fg_log_beside *beside, const struct fg_log_track *chosen,
                                      const struct fg_run *run);
