/* Ways to make a frame long, one for each cause. Each takes about `ms`, on the calling thread. */
#pragma once

#include "tests/hosts/vulkan/player.h"

/* Before any thread is started, since it forks the processes that take the CPU. */
void plants_prepare(void);

void plant_work(double ms);
void plant_rivals(double ms); /* named "hog" */
void plant_quota(double ms);  /* in the cgroup whose folder is in the variable CGROUP */
void plant_faults(double ms);
void plant_storage(double ms); /* in the current folder; reads and writes take turns */
void plant_sleep(double ms);   /* a sleep and a wait that times out take turns */
