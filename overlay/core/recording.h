/* The game's flight recorder, and when it is saved. Collector thread only; only the last two block. */
#pragma once

#include "collector/log/save.h"
#include "overlay/core/outlet.h"

struct fg_recording {
    struct fg_recorder recorder;
    struct fg_trigger trigger;
    char *conditions; /* its text */
    uint32_t sources; /* that have been read at some time */

    /* A trigger that has fired and is not saved yet. */
    bool has_fired;
    char *fired_by; /* the conditions then, if they have been replaced since */
    int64_t due_ns;
    uint64_t due_block; /* by which it must be, before newer frames take the event's place */
    int64_t rest_until_ns;

    struct fg_save *save; /* under way, or nullptr */
    bool is_triggered;    /* that one */
    bool is_asked;        /* for another */
    struct fg_askers served, waiting;
};

/* At the start, when the storage is zeroed, and whenever the settings change. False if out of memory. */
bool fg_recording_configure(struct fg_recording *recording, const struct fg_outlet *outlet, const char *conditions);

void fg_recording_ask(struct fg_recording *recording, struct fg_asker asker);

/* `is_first` if no frame has come since the outlet's sample. */
void fg_recording_add(struct fg_recording *recording, struct fg_outlet *outlet, const struct fg_frame *frame,
                      bool is_first);

/* After the outlet has a new sample, of these sources. */
void fg_recording_sample(struct fg_recording *recording, struct fg_outlet *outlet, uint32_t sources);

/* Starts the saves that are asked for or due, and answers for the one that is done. */
void fg_recording_tend(struct fg_recording *recording, struct fg_outlet *outlet);

/* Saves now what is due later, and waits for it. False if the deadline came first. */
bool fg_recording_sync(struct fg_recording *recording, struct fg_outlet *outlet, int64_t deadline_ns);

void fg_recording_finish(struct fg_recording *recording);
