/* Puts the settings into force, and carries out what keys and commands ask. Collector thread only. */
#pragma once

#include "collector/source.h"
#include "overlay/core/display.h"
#include "overlay/core/in_force.h"
#include "overlay/core/outputs.h"

/* What is controlled; borrowed. */
struct fg_controlled {
    struct fg_link *link;
    struct fg_display *display;
    struct fg_outputs *outputs;
    struct fg_tracker *tracker;
    struct fg_hitches *hitches;
    struct fg_wish *wish;
    struct fg_snapshot *snapshot;
};

struct fg_control {
    struct fg_controlled parts;
    struct fg_in_force settings;
    struct fg_reload *reload;
    struct fg_hotkeys *hotkeys;
    unsigned limit_index; /* into fps_limit */
    double own_limit_fps; /* a rate that was asked for and is not in that list, or negative */
};

/* The storage starts zeroed. The display and the outputs have the link's first settings already. */
void fg_control_init(struct fg_control *control, struct fg_controlled parts);

/* Before each drain: takes new settings, keys and commands. */
void fg_control_listen(struct fg_control *control);

/* Before each update of the display: passes on what there is to say, and the log's mark. */
void fg_control_show(struct fg_control *control);

/* Accepts zeroed storage. */
void fg_control_finish(struct fg_control *control);
