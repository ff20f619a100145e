#include "monitor/processes/opened.h"

#include "collector/history.h"
#include "collector/perf/answer.h"
#include "collector/text.h"
#include "monitor/tui/parts.h"

#include <stdlib.h>
#include <string.h>

#define MIB (1024.0 * 1024)

enum { COMMAND_LINES = 4, COUNTERS_WIDTH = 46, SIDE_BY_SIDE_WIDTH = 100 };

struct fg_opened {
    struct fg_process process; /* its strings are those below */
    char command[4096], user[33], parent_name[FG_TASK_NAME_SIZE];
    bool has_ended, is_measured;
    struct fg_history cpu_pct, ram_mib;
    struct fg_cursor cursor;
    struct fg_value values[FG_METRIC_COUNT];
    struct fg_named_list events;
    unsigned thread_count, counted_count;
    struct fg_counted_thread counted[FG_COUNTED_THREAD_LIMIT];
    struct fg_game_thread threads[FG_THREAD_LIMIT];
};

static void copy_process(struct fg_opened *opened, const struct fg_process *process)
{
    opened->process = *process;
    if (process->command && *process->command) /* one that is ending has none */
        fg_format(opened->command, sizeof opened->command, "%s", process->command);
    fg_format(opened->user, sizeof opened->user, "%s", process->user ? process->user : "");
    opened->process.command = opened->command;
    opened->process.user = process->user ? opened->user : nullptr;
}

static void add_to_graphs(struct fg_opened *opened)
{
    const struct fg_process *process = &opened->process;

    fg_history_add(&opened->cpu_pct, &(struct fg_value){.number = process->cpu_pct, .status = FG_OK});
    fg_history_add(&opened->ram_mib, &(struct fg_value){.number = process->ram_bytes / MIB, .status = FG_OK});
}

struct fg_opened *fg_opened_create(const struct fg_process *process)
{
    struct fg_opened *opened = calloc(1, sizeof *opened);

    if (opened) {
        copy_process(opened, process);
        add_to_graphs(opened);
    }
    return opened;
}

void fg_opened_destroy(struct fg_opened *opened)
{
    free(opened);
}

void fg_opened_update(struct fg_opened *opened, const struct fg_process_list *list, const struct fg_probe *probe)
{
    const struct fg_process *process = fg_process_list_find(list, opened->process.id);
    const struct fg_snapshot *snapshot = probe->snapshot;

    opened->has_ended = !process || process->start_ticks != opened->process.start_ticks ||
                        (process->state == 'Z' && process->thread_count < 2);
    if (opened->has_ended)
        return;
    const struct fg_process *parent = fg_process_list_find(list, process->parent);
    fg_format(opened->parent_name, sizeof opened->parent_name, "%s", parent ? parent->name : "");
    copy_process(opened, process);
    add_to_graphs(opened);
    opened->is_measured = snapshot && fg_identity_is(probe->of, process);
    if (!opened->is_measured)
        return;
    memcpy(opened->values, snapshot->values, sizeof opened->values);
    fg_named_copy(&opened->events, &snapshot->named[FG_NAMED_CPU]);
    opened->thread_count = snapshot->thread_count;
    memcpy(opened->threads, snapshot->threads, opened->thread_count * sizeof *opened->threads);
    opened->counted_count = snapshot->counted_thread_count;
    memcpy(opened->counted, snapshot->counted_threads, opened->counted_count * sizeof *opened->counted);
}

const struct fg_process *fg_opened_process(const struct fg_opened *opened)
{
    return &opened->process;
}

struct fg_identity fg_opened_living(const struct fg_opened *opened)
{
    return opened->has_ended ? (struct fg_identity){} : fg_identity_of(&opened->process);
}

bool fg_opened_key(struct fg_opened *opened, const struct fg_input *input)
{
    return fg_cursor_scroll(&opened->cursor, input, (int)opened->thread_count);
}

static const char *state_in_words(const struct fg_opened *opened)
{
    static const char letters[] = "RSDTtZI";
    static const char *const words[] = {"running", "sleeping", "blocked", "stopped", "traced", "zombie", "idle", ""};

    if (opened->has_ended)
        return "has ended";
    if (opened->process.state == 'S' && opened->process.cpu_pct >= 1) /* that is its main thread's, at one moment */
        return "active";
    return words[strchrnul(letters, opened->process.state) - letters];
}

static void draw_fact(struct fg_area *line, const char *label, enum fg_ink ink, const char *text)
{
    if (!*text || fg_text_cells(label) + 1 + fg_text_cells(text) > line->width)
        return;
    fg_paint_format(line, FG_INK_DIM, "%s ", label);
    fg_paint_text(line, ink, text);
    fg_take_left(line, 3);
}

static void draw_facts(struct fg_area line, const struct fg_opened *opened, const struct fg_view *view)
{
    static const enum fg_column_id facts[] = {FG_COLUMN_USER,  FG_COLUMN_FPS, FG_COLUMN_WAIT, FG_COLUMN_READ,
                                              FG_COLUMN_WRITE, FG_COLUMN_GPU, FG_COLUMN_VRAM, FG_COLUMN_AFFINITY,
                                              FG_COLUMN_NICE,  FG_COLUMN_TIME};
    char parent[FG_TASK_NAME_SIZE + 16];

    for (size_t i = 0; i < FG_COUNT(facts); i++) {
        const struct fg_column_cell cell = fg_column_cell(facts[i], &opened->process, view);
        if (fg_column_has_use(facts[i], view))
            draw_fact(&line, fg_columns[facts[i]].heading, FG_INK_STRONG, cell.figure.text);
    }
    if (*opened->parent_name &&
        fg_format(parent, sizeof parent, "%s (%d)", opened->parent_name, opened->process.parent))
        draw_fact(&line, "Parent", FG_INK_STRONG, parent);
}

static void draw_heading(struct fg_area *area, const struct fg_opened *opened, const struct fg_view *view)
{
    const int lines = fg_text_cells(opened->command) / FG_MAX(area->width - 16, 1) + 1;
    const int command_lines = *opened->command ? FG_MIN(lines, FG_CLAMP(area->height / 8, 1, COMMAND_LINES)) : 0;
    struct fg_area title;
    struct fg_area inside =
        fg_paint_box(fg_take_lines(area, 3 + command_lines), FG_INK_CPU, opened->process.name, &title);
    struct fg_area command = fg_take_lines(&inside, command_lines);

    fg_paint_format(&title, FG_INK_DIM, " pid %d ", opened->process.id);
    fg_paint_format(&title, opened->has_ended ? FG_INK_BAD : FG_INK_PLAIN, " %s ", state_in_words(opened));
    fg_paint_wrapped(&command, FG_INK_PLAIN, opened->command);
    draw_facts(fg_take_lines(&inside, 1), opened, view);
}

static void draw_graph(struct fg_area area, const char *name, enum fg_ink ink, const struct fg_history *history,
                       const char *unit)
{
    const bool is_share = *unit == '%';
    float values[FG_HISTORY_LENGTH];
    struct fg_area title;
    const struct fg_area inside = fg_paint_box(area, ink, name, &title);
    const unsigned count = FG_MIN(FG_MIN(history->count, FG_HISTORY_LENGTH), fg_plot_capacity(inside.width));

    for (unsigned i = 0; i < count; i++)
        values[i] = fg_history_at(history, count - 1 - i);
    const float top = fg_plot_top(values, count, is_share ? 10 : 1);
    fg_paint_format(&title, FG_INK_STRONG, " %s ", fg_quantity_text(fg_history_at(history, 0), unit, 1).text);
    fg_draw_plot(inside, &(struct fg_plot){.values = values, .count = count, .top = top, .ink = ink}, unit);
}

static void draw_counter(struct fg_area *area, const char *label, const struct fg_figure figure, double number)
{
    fg_draw_row(area, label, isnan(number) ? FG_INK_FAINT : FG_INK_STRONG, figure.text);
}

/* A reason is given once for all the counters in a row that have it. */
static void draw_reason(struct fg_area *area, const struct fg_value *value, const struct fg_value *next)
{
    if (!fg_value_ok(value) && (!next || fg_value_ok(next) || strcmp(next->reason, value->reason) != 0))
        fg_paint_wrapped(area, FG_INK_DIM, value->reason);
}

static void draw_metrics(struct fg_area *area, const struct fg_value *values, enum fg_metric_id first,
                         enum fg_metric_id last)
{
    for (enum fg_metric_id id = first; id <= last; id++) {
        const double number = fg_number_of(&values[id]);
        draw_counter(area, fg_metrics[id].label, fg_metric_text(number, id), number);
        draw_reason(area, &values[id], id < last ? &values[id + 1] : nullptr);
    }
}

static void draw_counters(struct fg_area area, const struct fg_opened *opened)
{
    const struct fg_named_list *events = &opened->events;
    const enum fg_cpu_answer answer = fg_cpu_answer_of(opened->values, FG_SOURCE_GAME_PERF);
    struct fg_area title;
    struct fg_area inside = fg_paint_box(area, FG_INK_POWER, "Counters", &title);

    if (!opened->is_measured)
        return;
    if (answer)
        fg_paint_format(&title, FG_INK_STRONG, " %s ", fg_cpu_answer_text(answer));
    for (const struct fg_named *event = events->items; event < events->items + events->count; event++) {
        const double number = fg_number_of(&event->value);
        const bool is_time = !strcmp(event->name, "task-clock") || !strcmp(event->name, "cpu-clock"); /* in ns */
        draw_counter(&inside, event->name,
                     is_time ? fg_quantity_text(number / 1e6, "ms/s", 1) : fg_quantity_text(number, "/s", 0), number);
        draw_reason(&inside, &event->value, event + 1 < events->items + events->count ? &event[1].value : nullptr);
    }
    draw_metrics(&inside, opened->values, FG_GAME_MINOR_FAULTS_PER_S, FG_GAME_MAJOR_FAULTS_PER_S);
    draw_metrics(&inside, opened->values, FG_GAME_IPC, FG_GAME_BACKEND_STALL_PCT);
}

static double ipc_of(const struct fg_opened *opened, int32_t thread)
{
    for (unsigned i = 0; i < opened->counted_count; i++)
        if (opened->counted[i].id == thread)
            return fg_known(opened->counted[i].ipc);
    return NAN;
}

/* A column is left out where it would be cut. */
static void draw_cell(struct fg_area *line, int width, enum fg_ink ink, const char *text)
{
    if (width <= line->width)
        fg_paint_right(line, width, ink, text);
    else
        line->width = 0;
}

/* The headings, if there is no thread. */
static void draw_thread(struct fg_area line, const struct fg_opened *opened, const struct fg_game_thread *thread)
{
    const bool has_ipc = opened->counted_count && opened->counted[0].ipc >= 0;
    const struct fg_game_thread *of = thread ? thread : &(struct fg_game_thread){};
    const struct {
        const char *heading;
        int width, decimals;
        enum fg_ink ink;
        double number;
    } cells[] = {{"CPU%", 6, 1, FG_INK_CPU, fg_known(of->cpu_pct)},
                 {"Wait%", 7, 1, FG_INK_PLAIN, fg_known(of->wait_pct)},
                 {"IPC", has_ipc ? 6 : 0, 2, FG_INK_PLAIN, ipc_of(opened, of->id)}};

    fg_paint_right(&line, 7, thread ? FG_INK_DIM : FG_INK_STRONG, thread ? fg_number_text(of->id, 0).text : "TID");
    fg_take_left(&line, 1);
    fg_paint_left(&line, FG_THREAD_NAME_SIZE, thread ? FG_INK_PLAIN : FG_INK_STRONG, thread ? of->name : "Name");
    const struct fg_area meter = fg_take_left(&line, line.width > 60 ? FG_MIN(line.width - 50, 24) : 0);
    if (thread)
        fg_paint_meter(meter, FG_INK_CPU, fg_known(of->cpu_pct) / 100);
    for (size_t i = 0; i < FG_COUNT(cells); i++) {
        const enum fg_ink ink = cells[i].number >= 0.05 ? cells[i].ink : FG_INK_FAINT;
        draw_cell(&line, cells[i].width, thread ? ink : FG_INK_STRONG,
                  thread ? fg_number_text(cells[i].number, cells[i].decimals).text : cells[i].heading);
    }
    draw_cell(&line, 8, thread ? FG_INK_DIM : FG_INK_STRONG,
              thread ? fg_duration_text(fg_known(of->cpu_s)).text : "Time");
    draw_cell(&line, 8, thread ? FG_INK_DIM : FG_INK_STRONG,
              thread ? fg_number_text(fg_known(of->last_cpu), 0).text : "On CPU");
    fg_take_left(&line, 2);
    if (line.width >= (int)strlen("CPUs"))
        fg_paint_left(&line, line.width, thread ? FG_INK_DIM : FG_INK_STRONG, thread ? of->affinity : "CPUs");
}

static void draw_threads(struct fg_area area, struct fg_opened *opened)
{
    const int count = (int)opened->thread_count;
    struct fg_area title;
    struct fg_area inside = fg_paint_box(area, FG_INK_CPU, "Threads", &title);

    fg_paint_format(&title, FG_INK_STRONG, " %u ", opened->process.thread_count);
    if (count == FG_THREAD_LIMIT)
        fg_paint_format(&title, FG_INK_DIM, " the busiest %d are listed ", count);
    draw_thread(fg_take_lines(&inside, inside.height > 1), opened, nullptr);
    fg_cursor_fit(&opened->cursor, inside, count);
    if (inside.width < area.width)
        fg_paint_scrollbar(inside, area.x + area.width - 1, opened->cursor.first, count);
    for (int i = opened->cursor.first; i < count && inside.height > 0; i++)
        draw_thread(fg_take_lines(&inside, 1), opened, &opened->threads[i]);
    if (!count && opened->is_measured)
        draw_reason(&inside, &opened->values[FG_GAME_THREAD_COUNT], nullptr);
}

void fg_opened_draw(struct fg_opened *opened, const struct fg_view *view, struct fg_area area)
{
    draw_heading(&area, opened, view);
    if (area.height >= 12) {
        struct fg_area graphs = fg_take_lines(&area, FG_CLAMP(area.height / 3, 5, 14));
        draw_graph(fg_take_left(&graphs, graphs.width / 2), "CPU", FG_INK_CPU, &opened->cpu_pct, "%");
        draw_graph(graphs, "Memory", FG_INK_RAM, &opened->ram_mib, "MiB");
    }
    if (area.width >= 76)
        draw_counters(fg_take_right(&area, area.width < SIDE_BY_SIDE_WIDTH ? area.width - 43 : COUNTERS_WIDTH), opened);
    else if (area.height >= 8)
        draw_counters(fg_take_bottom(&area, area.height / 2), opened);
    draw_threads(area, opened);
}
