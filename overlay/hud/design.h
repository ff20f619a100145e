/* What the settings ask of the HUD, with the rows read into cells. Constant once made; any thread. */
#pragma once

#include "collector/settings/layout.h"
#include "collector/settings/settings.h"

struct fg_design_cell {
    struct fg_cell cell;
    bool starts_row;
};

struct fg_design {
    struct fg_look look; /* its rows are the preset's, if that is what is shown */
    double scale;        /* 0 follows the window */
    bool is_preset;      /* what this machine cannot fill takes no room */
    bool has_parts;      /* rows are to line up with the two columns of the default HUD */
    bool counts_gpu;
    uint32_t sources, gpus; /* a bit for each source that it needs, and for each N of gpu=N */
    unsigned count;
    struct fg_design_cell cells[];
};

/* The caller frees it. nullptr if out of memory. */
struct fg_design *fg_design_create(const struct fg_settings *settings);

bool fg_design_has(const struct fg_design *design, enum fg_cell_kind kind);

/* Whether the two have the same cells, however they look. */
bool fg_design_shows_same(const struct fg_design *a, const struct fg_design *b);
