/* What the threads source finds, Frameglass's own threads aside. Plain data; a thread is part of the feed's format. */
#pragma once

#include "collector/process/stat.h"

#define FG_RASTERISER_PREFIX "llvmpipe-" /* of the names of a software renderer's threads */

enum { FG_THREAD_LIMIT = 512 }; /* that are listed; all count towards the figures */

/* Numbers are negative, and strings empty, if not known. */
struct fg_game_thread {
    int32_t id; /* in the game's own pid namespace */
    int32_t last_cpu;
    float cpu_pct, wait_pct; /* running, and ready with no CPU, since the previous sample; of one CPU */
    double cpu_s, wait_s;    /* the same since it started */
    char name[FG_THREAD_NAME_SIZE];
    char affinity[48]; /* a list of CPUs; empty too if it is longer */
};

/* Shares of the time between two samples; 1 is one CPU. */
struct fg_thread_load {
    bool known;
    bool has_rasteriser; /* a software renderer has threads here, which the first two figures leave out */
    int32_t busiest_id;
    double busiest;    /* running, or waiting for a CPU */
    double all;        /* running, those that have ended since included; only inside a game */
    double rasteriser; /* its busiest thread, running or waiting for a CPU */
};
