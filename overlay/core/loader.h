/* Loads the GL renderer. Collector thread only. */
#pragma once

#include "collector/trim.h"
#include "overlay/core/link.h"

/* Notes in `trim` what only start-up needs. On failure it returns nullptr, and notifies unless the HUD is hidden. */
const struct fg_renderer *fg_load_gl_renderer(struct fg_link *link, struct fg_trim *trim);
