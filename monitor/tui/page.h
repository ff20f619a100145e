/* One of the monitor's screens, as the frame sees it. Main thread only. */
#pragma once

#include "monitor/tui/input.h"
#include "monitor/view.h"

struct fg_page;
struct fg_past;
struct fg_processes;
struct fg_replay;

/* What pages draw from. */
struct fg_scene {
    struct fg_replay *replay;   /* of a log, and then there is no view, past or processes */
    const struct fg_view *view; /* a copy of the latest sample, which stands still while the monitor is paused */
    const struct fg_past *past;
    struct fg_processes *processes;
    unsigned age;  /* how many samples the history is scrolled back by */
    unsigned game; /* the chosen one's place in the view */
    bool paused;
    bool rewound; /* since the pause, so only what has a history is still in the view */

    unsigned drawings; /* of the screen so far, the one under way included */

    /* Of a page that scrolls as a whole; see fg_scroll. */
    struct fg_cursor scroll;
    int page_height;

    /* A page's `key` may set these. */
    bool wants_sample;          /* one is taken at once, or as soon as the running one ends */
    const struct fg_page *turn; /* to that page */
};

/* A list ends with one that has no keys. */
struct fg_hint {
    const char *keys;  /* "s", "Enter", "< >" */
    const char *brief; /* for the hint line; nullptr to leave it out there */
    const char *help;  /* for the help; nullptr to leave it out there */
    int key;           /* that a click on the hint presses, or 0 */
};

/* All but `name` and `draw` may be nullptr. */
struct fg_page {
    const char *name;

    /* Fits any area, an empty one included. */
    void (*draw)(struct fg_scene *scene, struct fg_area area);

    /* Returns whether it took the key. It is asked before the frame, whose keys are in screen.c. */
    bool (*key)(struct fg_scene *scene, const struct fg_input *input);

    /* The keys that work now, the most useful first. */
    const struct fg_hint *(*hints)(const struct fg_scene *scene);

    /* Before each sample while it is shown: adds what it needs. */
    void (*wish)(const struct fg_scene *scene, struct fg_wish *wish);
};
