/*
 * Runs the sources on a few workers. A source that blocks makes only its own values stale, and is then read less often.
 * One thread owns a sampler.
 */
#pragma once

#include "collector/source.h"

struct fg_sampler;

/* By fg_source_id. */
extern const struct fg_source *const fg_sources[FG_SAMPLED_SOURCE_COUNT];

/* Copies the scope. `sources` is borrowed, and may have gaps. nullptr if out of memory. */
struct fg_sampler *fg_sampler_create(const struct fg_scope *scope,
                                     const struct fg_source *const sources[FG_SAMPLED_SOURCE_COUNT]);

/* A read that is still blocked after a moment is left to the end of the process, with the sampler. Accepts nullptr. */
void fg_sampler_destroy(struct fg_sampler *sampler);

/*
 * Reads the sources that are wanted and due, and updates `snapshot`, which must be the same each time.
 * Returns after `patience_ns` at the latest.
 */
void fg_sampler_sample(struct fg_sampler *sampler, struct fg_snapshot *snapshot, const struct fg_wish *wish,
                       int64_t patience_ns);
