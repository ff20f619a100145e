/*
 * What each thread of this process usually does, and what it has done since a moment shortly before a hitch.
 * Reads clocks and files, so one thread of ours owns it. Zeroed storage is empty.
 */
#pragma once

#include "collector/frames/causes/symptoms.h"
#include "collector/gauge.h"

/* The readings that are kept. A frame that turns out to be a hitch may have begun before the newer baseline. */
enum fg_roster_moment { FG_ROSTER_OLDER, FG_ROSTER_NEWER, FG_ROSTER_NOW, FG_ROSTER_MOMENTS };

struct fg_roster_thread {
    pid_t id;
    bool is_ours, is_gone;
    bool is_new; /* found since the newer baseline */
    struct fg_gauge schedstat;
    struct {
        int64_t run_ns, wait_ns;
    } at[FG_ROSTER_MOMENTS];
    float usual_ms, usual_run_ms, usual_wait_ms; /* sums that fade */
    float swing_ms;                              /* how far it tends to be from that, between two baselines */
    char name[FG_THREAD_NAME_SIZE];              /* empty until it has been looked at */
};

struct fg_roster {
    struct fg_roster_thread *threads; /* in the order of their ids */
    size_t count, capacity;
    bool has_waits;
    int64_t ns[FG_ROSTER_MOMENTS]; /* 0 if there is no such reading */
    struct fg_strain process[FG_ROSTER_MOMENTS], usual;
};

/* Finds threads that have started. */
void fg_roster_list(struct fg_roster *roster);

/* Takes the reading FG_ROSTER_NOW. */
void fg_roster_read(struct fg_roster *roster);

/* Makes that reading the newer baseline. The time between the two that there were counts as usual. */
void fg_roster_advance(struct fg_roster *roster);

/* After a hitch: makes that reading both baselines, and learns nothing. */
void fg_roster_restart(struct fg_roster *roster);

/*
 * Adds what the reading tells of a hitch that began at `from_ns` to `symptoms`, which has the presenter's own account
 * already, if there is one. Returns the baseline that it went by, or FG_ROSTER_NOW if none is early enough.
 */
enum fg_roster_moment fg_roster_examine(struct fg_roster *roster, pid_t presenter, int64_t from_ns,
                                        struct fg_symptoms *symptoms);

/* The share of the time for which a thread usually runs or is ready to; 0 if that is not known. */
float fg_roster_usual_share(const struct fg_roster *roster, pid_t id);

void fg_roster_finish(struct fg_roster *roster);
