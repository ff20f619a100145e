/*
 * The table of all processes. An idle one costs a read of its CPU clock at most; files are read for those that ran, are
 * new or are watched, and for the rest in turn. One thread at a time.
 */
#pragma once

#include "collector/process/stat.h"
#include "collector/root.h"

#define FG_NO_OWNER ((uid_t) - 1)

/* A process or one of its threads. A number that is not known is NaN. Rates are since the previous update. */
struct fg_process {
    pid_t id, parent;     /* a thread's parent is its process */
    uint64_t start_ticks; /* tells apart two that had one id */
    uint64_t recent_pct;  /* cpu_pct at the latest updates, up to 100, a byte for each; the newest is the lowest */
    const char *command;  /* printable; nullptr if it has not been read, and empty if there is none */
    const char *user;     /* nullptr if the owner has no known name */
    uid_t owner;
    float cpu_pct, wait_pct; /* running, and ready with no CPU; of one CPU */
    float cpu_s;
    float ram_bytes, read_bytes_per_s, write_bytes_per_s;
    uint32_t thread_count;
    uint32_t first_listed, listed_count; /* its part of the list's threads */
    uint16_t affinity_count;             /* of CPUs; 0 if not known. A process has its main thread's */
    int8_t nice;
    char state;
    bool is_kernel, is_thread;
    char affinity[18]; /* a list of CPUs; empty if it is longer or not known */
    char name[FG_TASK_NAME_SIZE];
};

/* What costs a read besides the stat file. */
enum {
    FG_DETAIL_OWNER = 1 << 0,
    FG_DETAIL_MEMORY = 1 << 1, /* the exact figure in place of the quick one */
    FG_DETAIL_IO = 1 << 2,
    FG_DETAIL_WAIT = 1 << 3,
    FG_DETAIL_AFFINITY = 1 << 4,
    FG_DETAIL_COMMAND = 1 << 5,
    FG_DETAIL_THREADS = 1 << 6,
};

enum { FG_WATCHED_LIMIT = 512 };

/* Details are wanted of all processes, once of each, or of those that someone looks at. */
struct fg_process_wish {
    unsigned of_all, once, of_watched;
    unsigned busiest; /* so many count as watched, since they are about to be */
    unsigned watched_count;
    pid_t watched[FG_WATCHED_LIMIT];
};

/* Zeroed storage is empty. Its strings are the table's, and last until that is next published or destroyed. */
struct fg_process_list {
    struct fg_process *processes, *threads; /* in the order of their ids; threads by process first */
    size_t count, thread_count;
    int error; /* a negative errno if processes may be lacking */
};

struct fg_process_table;

/* Copies the scope, and reads nothing yet. nullptr if out of memory. */
struct fg_process_table *fg_process_table_create(const struct fg_scope *scope);

/* Accepts nullptr. */
void fg_process_table_destroy(struct fg_process_table *table);

/* Takes a sample. May block, but not for a command line or a user's name, which are left to a later update if slow. */
void fg_process_table_update(struct fg_process_table *table, const struct fg_process_wish *wish);

/* Copies the table into the list, which is the same each time. Never blocks. */
void fg_process_table_publish(struct fg_process_table *table, struct fg_process_list *list);

/* nullptr if it is not there. */
const struct fg_process *fg_process_list_find(const struct fg_process_list *list, pid_t id);

void fg_process_list_finish(struct fg_process_list *list);
