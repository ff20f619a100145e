/*
 * Runs the sources on a few workers. A source that blocks makes only its own values stale, and is then read less often.
 * One thread owns a sampler.
 */
#pragma once

#include "collector/source.h"

struct fg_sampler;

/* The sources that a scope needs, by fg_source_id; NULL where one is not needed. */
void fg_sampler_choose(const struct fg_scope *scope, const struct fg_source *sources[FG_SAMPLED_SOURCE_COUNT]);

/* Copies both arguments. NULL if out of memory. */
struct fg_sampler *fg_sampler_create(const struct fg_scope *scope,
                                     const struct fg_source *const sources[FG_SAMPLED_SOURCE_COUNT]);

/* Waits for reads in progress. Accepts NULL. */
void fg_sampler_destroy(struct fg_sampler *sampler);

/*
 * Reads the sources that are due and updates their values in `snapshot`, which must be the same each time.
 * Returns after `patience_ns` at the latest.
 */
void fg_sampler_sample(struct fg_sampler *sampler, struct fg_snapshot *snapshot, int64_t patience_ns);
