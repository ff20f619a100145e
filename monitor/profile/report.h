/* Which code ran in a log's hitches, from the profile beside it. Main thread only. */
#pragma once

#include "collector/frames/hitch.h"
#include "monitor/profile/names.h"

#include <jansson.h>
#include <stdio.h>

enum { FG_WORST_HITCHES = 5, FG_PROFILE_NOTE_LIMIT = 8, FG_PROFILE_NOTE_SIZE = 200 };

/* Counts are of samples, each about 1 ms of running. */
struct fg_ranked {
    const struct fg_named_code *code;
    uint64_t self, total; /* in it, and in it or what it called */
    uint64_t kernel;      /* of `self`, those in the kernel on its behalf */
    uint64_t fault_samples;
    double extra_self, extra_total; /* less what it would have taken anyway */
    double score;
};

/* Of one hitch or several. */
struct fg_ranking {
    const struct fg_profile_hitch *first;
    size_t hitches;
    double time_ms, sampled_ms; /* their length, and the part of it that could be sampled */
    uint64_t samples;
    struct fg_ranked *rows[FG_LEVEL_COUNT]; /* by falling score */
    size_t counts[FG_LEVEL_COUNT];
};

struct fg_profile_report {
    struct fg_profile_file file;
    double baseline_ms; /* sampled outside hitches; 0 if too little, and then nothing is taken off as usual */
    struct fg_ranking all, causes[FG_CAUSE_COUNT], worst[FG_WORST_HITCHES]; /* unused ones have no hitches */
    char notes[FG_PROFILE_NOTE_LIMIT][FG_PROFILE_NOTE_SIZE];                /* what the profile lacks */
    size_t note_count;

    void *bytes;
    struct fg_code_names names;
    struct fg_call_stack *stacks; /* one for each of file.samples */
};

bool fg_log_has_profile(const char *log_path);

/* Says why on stderr, and returns nullptr, if it cannot. */
struct fg_profile_report *fg_profile_report_create(const char *log_path);
void fg_profile_report_destroy(struct fg_profile_report *report);

void fg_profile_report_print(const struct fg_profile_report *report);

/* A new reference; nullptr if memory ran out. */
json_t *fg_profile_report_json(const struct fg_profile_report *report);

/* Lines of "CAUSE;THREAD;OUTERMOST;...;INNERMOST COUNT". False if memory ran out. */
bool fg_profile_report_fold(const struct fg_profile_report *report, FILE *out);
