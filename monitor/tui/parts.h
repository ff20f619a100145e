/* What pages are made of. Those that take a pointer to an area use up lines from its top. Main thread only. */
#pragma once

#include "monitor/tui/figures.h"
#include "monitor/tui/page.h"
#include "monitor/tui/past.h"
#include "monitor/tui/plot.h"

#define FG_FIELDS(...) ((const enum fg_metric_id[]){__VA_ARGS__, FG_METRIC_COUNT})

/* The values and the history of the system, a GPU or a game. */
struct fg_subject {
    const struct fg_scene *scene;
    const struct fg_track *track;
    const struct fg_snapshot *snapshot; /* nullptr for a GPU */
    const struct fg_gpu *gpu;           /* nullptr for the others */
    const struct fg_seen_game *seen;    /* nullptr but for a game */
};

struct fg_subject fg_system_subject(const struct fg_scene *scene);
struct fg_subject fg_gpu_subject(const struct fg_scene *scene, const struct fg_gpu *gpu);
struct fg_subject fg_game_subject(const struct fg_scene *scene, const struct fg_seen_game *seen);

const struct fg_value *fg_subject_value(const struct fg_subject *subject, enum fg_metric_id id);
double fg_subject_number(const struct fg_subject *subject, enum fg_metric_id id);
struct fg_figure fg_subject_text(const struct fg_subject *subject, enum fg_metric_id id);

/* Whether it is known, or once was. What never was takes no room. */
bool fg_subject_has(const struct fg_subject *subject, enum fg_metric_id id);

/* The metric that stands for a GPU's load. */
enum fg_metric_id fg_load_metric(const struct fg_subject *subject);

/* Writes into the right end of a box's top border, if it fits. */
void fg_draw_note(struct fg_area *title, enum fg_ink ink, const char *text);

/* The same for the known values of a FG_FIELDS list. */
void fg_draw_notes(struct fg_area *title, const struct fg_subject *subject, const enum fg_metric_id *ids);

/* A line with a label at the left and a value at the right. */
void fg_draw_row(struct fg_area *area, const char *label, enum fg_ink ink, const char *value);

/* A row for each that the subject has. If it has none, the first one's reason. */
void fg_draw_rows(struct fg_area *area, const struct fg_subject *subject, const enum fg_metric_id *ids);

/* A row with a meter between the two. */
void fg_draw_gauge(struct fg_area *area, const char *label, enum fg_ink ink, double share, const char *value);

/* The default counters of FG_SOURCE_CPU_PERF or FG_SOURCE_GAME_PERF, and what they come to. */
void fg_draw_counters(struct fg_area *area, const struct fg_subject *subject, enum fg_source_id source);

void fg_draw_named(struct fg_area *area, const struct fg_subject *subject);

extern const char *const fg_named_units[FG_NAMED_KINDS];

struct fg_graph {
    const struct fg_series *series;
    enum fg_ink ink;
    const char *unit; /* of the scale; nullptr for none */
    float top;        /* 0 to fit the values */
};

struct fg_graph fg_graph_of(const struct fg_subject *subject, enum fg_metric_id id, enum fg_ink ink);

/* 100 for a share of a whole, and else 0. */
float fg_metric_top(enum fg_metric_id id);

/* The graph's own top, or a round one if it has none or `most` passes it. */
float fg_graph_top(struct fg_graph graph, float most);

/* Of the samples in view; NaN if there are none. */
struct fg_range {
    float least, most;
};

/* A value's history up to the scene's age, with its scale or without. */
struct fg_range fg_draw_graph(struct fg_area area, const struct fg_scene *scene, struct fg_graph graph);
struct fg_range fg_draw_bare_graph(struct fg_area area, const struct fg_scene *scene, struct fg_graph graph);

/* A plot on a base line, with its top in the corner if there is a unit. */
void fg_draw_plot(struct fg_area area, const struct fg_plot *plot, const char *unit);

/* Marks how long ago each part of a graph was, on the line below it. */
void fg_draw_time_axis(struct fg_area graph, const struct fg_scene *scene);

/* Lines of text in the middle of the area. The second may be nullptr. */
void fg_draw_notice(struct fg_area area, const char *first, const char *second);

/* A box that is as high as what it holds. One that holds nothing is left out. */
struct fg_card {
    const char *name;
    enum fg_ink ink;
    void (*fill)(struct fg_area *inside, const struct fg_subject *subject);
};

/* In columns, with the lowest ones stretched to the area's end. Returns the height needed; with none it draws nothing.
 */
int fg_draw_cards(struct fg_area area, const struct fg_subject *subject, const struct fg_card *cards, size_t count);

/* Where to draw a page that needs `height` lines, which may reach past the screen. */
struct fg_area fg_scroll(struct fg_scene *scene, struct fg_area area, int height);
