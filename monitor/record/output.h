/* Where `record` writes, and what ends it. Main thread only. */
#pragma once

#include "collector/log/log.h"

/* What was asked for. */
struct fg_record_options {
    pid_t pid;                        /* 0 for the system */
    int64_t interval_ns, duration_ns; /* 0 if not given */
    const char *output, *metrics;     /* nullptr if not given */
    char events[FG_NAMED_LIST_SIZE];
};

struct fg_record_output {
    struct fg_log *log;
    const char *name;
    int signal_fd, pipe_fd;
    bool is_unread; /* the pipe's reader has gone */
};

/* Adds the metrics of --metrics to the columns. False for a wrong one, which it reports. */
bool fg_record_choose(const struct fg_record_options *options, struct fg_columns *columns);

/* Reports a failure. `subject` is borrowed. */
bool fg_record_open(struct fg_record_output *output, const struct fg_record_options *options,
                    const struct fg_columns *columns, struct fg_log_subject subject);

/*
 * Passes the rows on and sleeps until the deadline. False if the recording is to end: on a signal, when the output
 * fails, or when the process of `pid_fd`, unless that is negative, has ended.
 */
bool fg_record_wait(struct fg_record_output *output, int pid_fd, int64_t deadline_ns);

/* Writes the rest, tells of any loss, and returns the exit status. */
int fg_record_close(struct fg_record_output *output);

/* The two kinds of recording. Each returns the exit status. */
struct fg_seen_game;
int fg_record_samples(const struct fg_record_options *options);
int fg_record_frames(const struct fg_record_options *options, struct fg_seen_game *seen);
