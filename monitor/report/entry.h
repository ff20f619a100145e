/* One log's part of a report, and the forms that it is printed in. Main thread only. */
#pragma once

#include "monitor/profile/report.h"
#include "monitor/statistics/figures.h"

enum { FG_LISTED_HITCHES = 5 };

/* Borrows what it points to. */
struct fg_report_entry {
    const struct fg_run *run;
    struct fg_figures figures;               /* of the whole */
    const struct fg_profile_report *profile; /* or nullptr */
};

/* The longest hitches, longest first. Returns their number. */
size_t fg_longest_hitches(const struct fg_run *run, const struct fg_run_hitch *longest[FG_LISTED_HITCHES]);

/* These need an open sheet. */
void fg_report_print(const struct fg_report_entry *entry);
void fg_report_print_graph(const struct fg_run *run);
void fg_report_print_sections(const struct fg_run *run);
void fg_report_print_sensors(const struct fg_run *run);

/* Of the lows, and of a hitch. */
void fg_report_print_definitions(void);

/* What is left of a log once its run is freed. */
struct fg_report_column {
    const char *path;
    struct fg_figures figures;
};

void fg_report_print_side_by_side(const struct fg_report_column *columns, size_t count);

/* Prints an object, as an element of a list. False if memory ran out. */
bool fg_report_print_json(const struct fg_report_entry *entry);
