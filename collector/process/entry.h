/* What the table keeps of a process, and the reads that fill it. For the table alone, on its thread. */
#pragma once

#include "collector/gauge.h"
#include "collector/process/ids.h"
#include "collector/process/owners.h"
#include "collector/process/table.h"

/* What all reads share. */
struct fg_reader {
    struct fg_scope scope;
    bool is_live, has_schedstat;
    int64_t now_ns, before_ns;        /* of this update and the previous, which is 0 at the first; a capture's uptime */
    uint64_t now_ticks, before_ticks; /* the same since boot, to compare with start times */
    int64_t tick_ns;
    struct fg_lookups *lookups;
    struct fg_owners owners;
    struct fg_file file;
    struct fg_ids ids;
};

/* A count and when it was read. */
struct fg_reading {
    uint64_t count;
    int64_t ns; /* 0 if there is none */
};

struct fg_task {
    struct fg_process shown; /* first, since it starts with the id */
    struct fg_gauge schedstat;
    struct fg_reading cpu, wait;
    bool is_known, is_described;
};

struct fg_entry {
    struct fg_process shown; /* first, since it starts with the id */
    struct fg_reading cpu, read, written;
    struct fg_lookup *command;
    const struct fg_owner *owner;
    struct fg_task *tasks; /* in the order of their ids, while the wait or the threads are wanted */
    size_t task_count;
    uint32_t quick_pages;
    uint8_t idle_updates;  /* in a row, up to a few */
    uint8_t current, ever; /* the details that are up to date, and that have been read at all */
    bool is_known;         /* its stat file has been read */
    bool is_newborn;       /* it started since the previous update, so its counts were 0 then */
    bool ran;              /* since the previous update, or that cannot be told */
    bool is_published;     /* its command line is, and so may not be freed yet */
    bool is_watched, is_asking, has_ended;
};

/* The time for a reading that was just taken. */
int64_t fg_reader_time(const struct fg_reader *reader);

/* Whether it is the turn of this id, as it is once in each period. */
bool fg_reader_turn(const struct fg_reader *reader, pid_t id, int64_t period_ns);

/* Takes a reading, and returns the counts a second since the one before, or NaN. */
float fg_reading_advance(struct fg_reading *reading, uint64_t count, int64_t ns);

/* Reads a stat file in a process's folder, or in a thread's if `thread` is not 0. Returns 0 or a negative errno. */
int fg_read_stat(const struct fg_scope *scope, pid_t process, pid_t thread, struct fg_stat *stat);

/* A row with only its id. */
struct fg_process fg_process_unknown(pid_t id);

/* Copies what a thread's stat file has in common with a process's. */
void fg_process_describe(struct fg_process *shown, const struct fg_stat *stat);

/* Makes cpu_pct the newest of the recent ones, for which there is room. */
void fg_process_note_load(struct fg_process *shown);

void fg_process_read_affinity(struct fg_process *shown, struct fg_reader *reader);

/* Reads those of the details that are not current. */
void fg_entry_read_details(struct fg_entry *entry, struct fg_reader *reader, unsigned details);

/* Reads the threads' times and sums their waits; with `describe`, the rest of their rows too. */
void fg_entry_read_tasks(struct fg_entry *entry, struct fg_reader *reader, bool describe);

void fg_entry_drop_tasks(struct fg_entry *entry);
