/* What the pages of a replay share. Main thread only. */
#pragma once

#include "monitor/replay/digest.h"
#include "monitor/tui/catalog.h"

/* The hitches as their page lists them. */
struct fg_hitch_list {
    const struct fg_run_hitch **rows; /* with room for all */
    int count;
    bool is_listed, longest_first;
    const struct fg_run_hitch *followed; /* the cursor's, when the list last looked */
    struct fg_cursor cursor;
    char filter[FG_PROMPT_SIZE];
};

struct fg_replay {
    struct fg_timeline line;
    struct fg_digester digester;
    struct fg_catalog catalog;
    struct fg_hitch_list hitches;
    bool is_playing;
    bool fits_slowest; /* the scale of frame times does */

    /* Where the mouse finds time, as of that drawing of the screen. */
    unsigned drawing;
    struct fg_area graphs[FG_PIN_LIMIT + 2], map;
    size_t graph_count;
};

extern const struct fg_page fg_replay_frames_page, fg_replay_hitches_page, fg_replay_about_page;

/* "1:07.250", with hours where there are any. */
struct fg_figure fg_replay_time_text(double seconds, int decimals);

/* The two functions of the catalog. */
bool fg_replay_entry_at(const struct fg_scene *scene, unsigned place, struct fg_entry *entry);
struct fg_range fg_replay_draw_graph(struct fg_area area, struct fg_area *title, const struct fg_scene *scene,
                                     const struct fg_entry *entry);

/* The whole log's first lane, with the view marked on it. */
void fg_replay_draw_map(struct fg_area area, const struct fg_scene *scene);

/* The box with the values at the cursor. */
void fg_replay_draw_cursor(struct fg_area area, const struct fg_scene *scene);

/* Takes a click or the wheel on a graph or the map. */
bool fg_replay_mouse(struct fg_scene *scene, const struct fg_input *input);
