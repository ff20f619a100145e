/* An invented game on an invented machine. One thread at a time. */
#pragma once

#include "overlay/hud/layout.h"

struct fg_example {
    struct fg_hud_input input; /* all but its window's size is set; it points into the example */
    float frame_ms[FG_GRAPH_FRAMES];
    struct fg_hud_facts facts;
    struct fg_hitch hitch;
    struct fg_design *design;
    struct fg_hud *hud; /* it has seen enough samples to fill its graphs */
    struct fg_snapshot snapshot;
};

/* nullptr if out of memory. */
struct fg_example *fg_example_create(const struct fg_settings *settings);

/* Accepts nullptr. */
void fg_example_destroy(struct fg_example *example);
