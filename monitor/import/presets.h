/* MangoHud's presets, and the order in which its sources of options apply. Main thread only. */
#pragma once

#include "monitor/import/options.h"

/* A text is nullptr if there is none. All are borrowed, and the paths for as long as the options are used. */
struct fg_mango_sources {
    const char *presets, *presets_path; /* of presets.conf */
    const char *file, *file_path;
    const char *variable;       /* MANGOHUD_CONFIG */
    const char *limit_variable; /* MANGOHUD_FPS_LIMIT */
};

/* Replaces the options with the preset's, the file's and the variables'. False if they are too many, and says so. */
bool fg_mango_gather(struct fg_mango *config, const struct fg_mango_sources *sources);
