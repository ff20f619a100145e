/* The metrics that follow from several sources' readings. No state; runs on the sampling thread after each sample. */
#pragma once

#include "collector/source.h"

void fg_derive(struct fg_snapshot *snapshot, const struct fg_scope *scope, const struct fg_wish *wish);
