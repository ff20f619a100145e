/*
 * When the game's threads were in the driver to build shaders and pipelines, or to wait for one. The game's threads
 * write, and exclude each other for a few stores. Readers take no lock and hold nobody up. Zeroed storage is empty.
 *
 * One build can lie within another, as Zink's pipelines do within a link, so their times cannot simply be added.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { FG_BUILDS_KEPT = 512, FG_BUILDS_AT_ONCE = 32 };

struct fg_build {
    pid_t thread;
    int64_t begin_ns;
    int64_t end_ns; /* FG_NEVER while it is under way */
};

struct fg_builds {
    atomic_bool writing;
    _Atomic uint32_t started, written; /* entries of `ended`, ever */
    struct {
        _Atomic pid_t thread;     /* 0 if the place is free */
        _Atomic int64_t begin_ns; /* set last, and cleared first */
    } under_way[FG_BUILDS_AT_ONCE];
    struct {
        _Atomic pid_t thread;
        _Atomic int64_t begin_ns, end_ns;
    } ended[FG_BUILDS_KEPT];
};

/* On the builder's stack. */
struct fg_building {
    pid_t thread;
    int64_t begin_ns;
    size_t place;
};

/* Around the call into the driver. A call that took less than `least_ns` is not kept. Neither changes errno. */
struct fg_building fg_build_begin(struct fg_builds *builds, pid_t thread);
void fg_build_end(struct fg_builds *builds, const struct fg_building *building, int64_t least_ns);

/* Zeroed storage starts at the first build. */
struct fg_builds_reader {
    uint32_t next;
    uint32_t lost; /* were overwritten before they were read, in all */
};

/* Takes the next of those that have ended, in the order of their ends. False if there is none. */
bool fg_builds_next(const struct fg_builds *builds, struct fg_builds_reader *reader, struct fg_build *build);

/*
 * Copies those that are under way, and returns their number; with more at once, the rest show only when they end.
 * To miss none, call this before fg_builds_next: one that ends in between is then seen by both.
 */
size_t fg_builds_under_way(const struct fg_builds *builds, struct fg_build out[FG_BUILDS_AT_ONCE]);
