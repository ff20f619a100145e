/* What a log's first lines tell: whose it is, how it is spelled, and what each column means. Main thread. */
#pragma once

#include "monitor/logs/cells.h"
#include "monitor/logs/run.h"

enum { FG_CSV_PREAMBLE_LIMIT = 100 /* lines before the header */ };

enum fg_role {
    FG_ROLE_LENGTH, /* of the frame */
    FG_ROLE_RATE,   /* its inverse */
    FG_ROLE_TIME,
    FG_ROLE_ORDER, /* rises, in no known unit */
    FG_ROLE_FRAME,
    FG_ROLE_PROGRAM,
    FG_ROLE_PROCESS,
    FG_ROLE_STREAM,
    FG_ROLE_BOUND,
    FG_ROLE_CAUSE,
    FG_ROLE_CULPRIT,
    FG_ROLE_RUNNING,
    FG_ROLE_WAITING,
    FG_ROLE_BLOCKED,
    FG_ROLE_MARKER,
    FG_ROLE_COLUMNS,                                  /* by FG_COLUMN */
    FG_ROLE_FACTS = FG_ROLE_COLUMNS + FG_RUN_COLUMNS, /* by enum fg_fact, in the first row */
    FG_ROLE_COUNT = FG_ROLE_FACTS + FG_FACT_COUNT
};

#define FG_FACT_ROLE(fact) (FG_ROLE_FACTS + (int)(fact))

static constexpr unsigned FG_NO_COLUMN = UINT32_MAX;

/* What a 0 means, since other tools write it for a sensor that is not there. */
enum fg_zero { FG_ZERO_IS_A_VALUE, FG_ZERO_IS_MISSING, FG_ZERO_IS_MISSING_IF_ALL };

struct fg_sampled_column {
    unsigned column;
    int metric; /* or -1 */
    double scale;
    enum fg_zero zero;
};

struct fg_log_header {
    enum fg_log_format format;
    char separator, mark;
    unsigned count;
    char *names[FG_CSV_COLUMN_LIMIT];
    unsigned columns[FG_ROLE_COUNT]; /* or FG_NO_COLUMN */
    unsigned sampled_count;
    struct fg_sampled_column sampled[FG_CSV_COLUMN_LIMIT];

    /* From the first rows. */
    double ms_per_length, s_per_time;
    unsigned length_decimals; /* the most that a frame's length has */
};

static inline bool fg_log_has(const struct fg_log_header *header, enum fg_role role)
{
    return header->columns[role] != FG_NO_COLUMN;
}

/* The column that frame times come from; FG_NO_COLUMN in a log of samples. */
static inline unsigned fg_log_frame_column(const struct fg_log_header *header)
{
    return header->columns[fg_log_has(header, FG_ROLE_LENGTH) ? FG_ROLE_LENGTH : FG_ROLE_RATE];
}

/* Reads up to the first row into a zeroed header, and gives `run` the facts on the way. `cells` is for its own use. */
bool fg_log_read_header(struct fg_log_header *header, struct fg_csv_lines *lines, struct fg_csv_cells *cells,
                        struct fg_run *run);
void fg_log_finish_header(struct fg_log_header *header);

/* Whether these are the cells of a header, or of what MangoHud or CapFrameX puts before one. */
bool fg_log_starts_again(const struct fg_csv_cells *cells);

/* In preamble.c: what other tools say of the machine before their header. */
struct fg_log_preamble {
    char separator; /* of MangoHud's names, if the line before had them */
    bool is_capframex;
};

void fg_log_read_preamble(struct fg_log_preamble *preamble, struct fg_csv_text line, struct fg_csv_cells *cells,
                          struct fg_run *run);

/* The fact that OCAT and CapFrameX call so, or -1. */
int fg_log_find_fact(struct fg_csv_text name);

/* Takes the program and the time from a name such as MangoHud gives its logs. */
void fg_log_read_file_name(const char *path, struct fg_run *run);

/* In units.c: looks at the first rows for the decimal mark and the units. */
bool fg_log_find_units(struct fg_log_header *header, struct fg_csv_lines *lines, struct fg_csv_cells *cells);

/* How many digits follow the decimal mark. */
unsigned fg_log_count_decimals(struct fg_csv_text text, char mark);

#define FG_CSV_SEPARATORS ",;\t|"
