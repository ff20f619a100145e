/*
 * A child that is forked in the middle of a dlopen cannot use the dynamic loader. So our threads make their calls of it
 * between these two: a fork waits for the end, half a second at most, and a beginning waits for a fork. They do not
 * nest.
 */
#pragma once

void fg_loading_begin(void);
void fg_loading_end(void);

/* False if memory ran out as this library was loaded, so that no fork would wait. */
bool fg_loading_sees_forks(void);
