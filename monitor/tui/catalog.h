/* A list of metrics with a filter, and the graphs of the selected and the pinned ones. Main thread only. */
#pragma once

#include "monitor/tui/dialog.h"
#include "monitor/tui/parts.h"

enum { FG_PIN_LIMIT = 8 };

/* A metric of the table, or a named event. */
struct fg_entry {
    char name[FG_NAMED_METRIC_SIZE];
    const char *label, *help;
    int id, decimals;   /* the id is negative for an event */
    double number;      /* NaN if it is missing */
    const char *reason; /* why; nullptr if that is not known, and then the graph is drawn all the same */
    struct fg_graph graph;
    bool of_game;   /* its value comes from the game's feed */
    unsigned place; /* among a log's */
};

/* What the table says of it, with no value and no history. */
struct fg_entry fg_entry_of_metric(enum fg_metric_id id);

/* Zeroed storage is ready once it has the two functions. */
struct fg_catalog {
    /* False past the end. */
    bool (*entry_at)(const struct fg_scene *scene, unsigned place, struct fg_entry *entry);

    /* `title` is the top border of the graph's box, or nullptr in the list. The time axis goes on the bottom one. */
    struct fg_range (*draw_graph)(struct fg_area area, struct fg_area *title, const struct fg_scene *scene,
                                  const struct fg_entry *entry);

    struct fg_cursor cursor;
    char filter[FG_PROMPT_SIZE];
    char pins[FG_PIN_LIMIT][FG_NAMED_METRIC_SIZE]; /* the latest last */
    int pin_count;
    struct fg_scene *asking; /* for the filter */
};

/* The next from `place` on that the filter lets through. Moves `place` past it. */
bool fg_catalog_next(const struct fg_catalog *catalog, const struct fg_scene *scene, unsigned *place,
                     struct fg_entry *entry);

bool fg_catalog_is_pinned(const struct fg_catalog *catalog, const char *name);

/* Unpins one that is pinned. */
void fg_catalog_pin(struct fg_catalog *catalog, const char *name);

/* One graph in its box. */
void fg_catalog_draw_entry(const struct fg_catalog *catalog, struct fg_area area, const struct fg_scene *scene,
                           const struct fg_entry *entry);

/* As a page has them. */
void fg_catalog_draw(struct fg_catalog *catalog, const struct fg_scene *scene, struct fg_area area);
bool fg_catalog_key(struct fg_catalog *catalog, struct fg_scene *scene, const struct fg_input *input);
const struct fg_hint *fg_catalog_hints(const struct fg_scene *scene);
