/* Finds who has the CPU that a thread waits for. Reads files; one thread at a time. */
#pragma once

#include "collector/frames/causes/symptoms.h"

#include <stddef.h>
#include <sys/types.h>

struct fg_rival;

/* Zeroed storage has noted nothing. */
struct fg_rivals {
    struct fg_rival *processes;
    size_t count;
    int64_t noted_ns;
    int64_t rested_ns; /* before this, nothing is noted */
};

/* Notes every process's CPU time, within a few ms and 1 % of all time. */
void fg_rivals_note(struct fg_rivals *rivals);

/* Replaces the rival in `sightings`: a process that has run for much of the time since the note, on that CPU. */
void fg_rivals_name(struct fg_rivals *rivals, pid_t presenter, unsigned cpu, struct fg_sightings *sightings);

/* Forgets the note, but not the rest that is due. */
void fg_rivals_finish(struct fg_rivals *rivals);
