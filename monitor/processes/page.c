/* The Processes page: the list, its keys, and the way to the process that is open. */
#include "monitor/processes/state.h"

#include "collector/text.h"
#include "monitor/tui/dialog.h"
#include "monitor/tui/page.h"

#include <string.h>

enum { USUAL_NAME_WIDTH = 20, NAME_WIDTH_STEP = 4, MARGIN_ROWS = 4, COUNTS_WIDTH = 40 };

static const struct fg_row *row_at_cursor(const struct fg_processes *processes)
{
    const size_t at = (size_t)processes->cursor.at;
    return at < processes->rows.count ? &processes->rows.rows[at] : nullptr;
}

static void select_at_cursor(struct fg_processes *processes)
{
    const struct fg_row *row = row_at_cursor(processes);
    processes->lost_selection = false;
    processes->selected = row ? fg_identity_of(row->process) : (struct fg_identity){};
}

/* The selection stays with its process. Once that has gone from the rows, nothing is selected. */
static void arrange(struct fg_processes *processes, const struct fg_view *view)
{
    if (processes->arranged == &processes->how)
        return;
    fg_processes_arrange(processes, &processes->how, view);
    const int at = fg_rows_find(&processes->rows, processes->selected);
    processes->lost_selection |= processes->selected.id && !fg_processes_find_selected(processes);
    if (at >= 0)
        processes->cursor.at = at;
    else
        processes->selected = (struct fg_identity){};
    fg_cursor_fit(&processes->cursor, processes->cursor.rows, (int)processes->rows.count);
}

static void draw_count(struct fg_area *line, size_t count, enum fg_ink ink, const char *what)
{
    if (!count || fg_text_cells(fg_number_text((double)count, 0).text) + fg_text_cells(what) + 3 > line->width)
        return;
    fg_paint_format(line, ink, " %zu", count);
    fg_paint_format(line, FG_INK_DIM, " %s ", what);
}

/* At the line's right end. */
static void draw_total(struct fg_area *line, const char *name, enum fg_ink ink, const char *figure, double share,
                       int meter_width)
{
    const int width = fg_text_cells(name) + meter_width + fg_text_cells(figure) + 3 + !!meter_width;

    if (line->width < width + COUNTS_WIDTH)
        return;
    struct fg_area place = fg_take_right(line, width);
    fg_paint_format(&place, FG_INK_DIM, " %s%s", name, meter_width ? " " : "");
    fg_paint_meter(fg_take_left(&place, meter_width), ink, share);
    fg_paint_format(&place, FG_INK_STRONG, " %s ", figure);
}

static void draw_machine(struct fg_area *line, const struct fg_view *view)
{
    const struct fg_value *values = view->own.values;
    const double load_pct = fg_number_of(&values[FG_CPU_LOAD_PCT]);
    const double used_mib = fg_number_of(&values[FG_RAM_USED_MIB]);
    const int meter_width = line->width > 100 ? FG_MIN(line->width / 12, 16) : 0;
    char load[FG_VALUE_TEXT_SIZE];

    fg_format(load, sizeof load, "%4s", fg_quantity_text(load_pct, "%", 0).text);
    draw_total(line, "RAM", FG_INK_RAM, fg_metric_text(used_mib, FG_RAM_USED_MIB).text,
               used_mib / fg_number_of(&values[FG_RAM_TOTAL_MIB]), meter_width);
    draw_total(line, "CPU", FG_INK_CPU, load, load_pct / 100, meter_width);
}

static void draw_title(const struct fg_processes *processes, struct fg_area line)
{
    const struct fg_process_list *list = &processes->list;
    size_t threads = 0;
    size_t states[128] = {};
    char text[sizeof processes->how.filter + 64];

    for (size_t i = 0; i < list->count; i++) {
        threads += list->processes[i].thread_count;
        states[list->processes[i].state & 127]++;
    }
    if (list->error && fg_format(text, sizeof text, " some are missing: %s ", strerror(-list->error)))
        fg_paint_at_end(&line, FG_INK_BAD, text);
    if (*processes->how.filter) {
        fg_paint_format(&line, FG_INK_KEY, " /%s ", processes->how.filter);
        fg_paint_format(&line, FG_INK_DIM, " %zu of %zu ", processes->rows.matches, list->count);
        return;
    }
    draw_count(&line, list->count, FG_INK_STRONG, "in all");
    draw_count(&line, threads, FG_INK_STRONG, "threads");
    draw_count(&line, states['R'], FG_INK_GOOD, "running");
    draw_count(&line, states['D'], FG_INK_BAD, "blocked");
    draw_count(&line, states['T'] + states['t'], FG_INK_WARN, "stopped");
    draw_count(&line, states['Z'], FG_INK_BAD, states['Z'] > 1 ? "zombies" : "zombie");
    if (processes->how.hides_kernel)
        fg_paint_at_end(&line, FG_INK_DIM, " kernel threads are hidden ");
}

/* In a tree it grows in steps, so that the columns seldom move. */
static int name_width(const struct fg_processes *processes, int room)
{
    const struct fg_cursor *cursor = &processes->cursor;
    const int end = FG_MIN(cursor->first + cursor->rows.height, (int)processes->rows.count);
    int width = room < 120 ? FG_THREAD_NAME_SIZE - 1 : USUAL_NAME_WIDTH;

    if (processes->listing.shows_commands)
        return room / 2;
    for (int i = cursor->first; i < end; i++)
        while (processes->rows.rows[i].depth && width < fg_listing_name_width(&processes->rows.rows[i]))
            width += NAME_WIDTH_STEP;
    return FG_MIN(width, room / 2);
}

static void fit_columns(struct fg_processes *processes, const struct fg_view *view, int width)
{
    const struct fg_process_list *list = &processes->list;
    struct fg_column_needs needs = {width, name_width(processes, width), processes->how.sort,
                                    list->count ? list->processes[list->count - 1].id : 0,
                                    processes->listing.shows_commands ? 1 << FG_COLUMN_COMMAND : 0};

    for (size_t i = 0; i < list->thread_count; i++)
        needs.highest_id = FG_MAX(needs.highest_id, list->threads[i].id);
    processes->listing.how = &processes->how;
    processes->listing.view = view;
    fg_columns_fit(&needs, view, processes->listing.widths);
}

static void draw_list(struct fg_processes *processes, const struct fg_view *view, struct fg_area area)
{
    struct fg_cursor *cursor = &processes->cursor;
    struct fg_area title;
    struct fg_area inside = fg_paint_box(area, FG_INK_CPU, "Processes", &title);

    arrange(processes, view);
    const int count = (int)processes->rows.count;
    processes->headings = fg_take_lines(&inside, inside.height > 1);
    fg_cursor_fit(cursor, inside, count);
    fit_columns(processes, view, inside.width);
    fg_processes_request(processes, &processes->listing, cursor->first, inside.height, MARGIN_ROWS);

    draw_machine(&title, view);
    draw_title(processes, title);
    fg_listing_draw_headings(&processes->listing, processes->headings);
    if (inside.width < area.width)
        fg_paint_scrollbar(inside, area.x + area.width - 1, cursor->first, count);
    fg_listing_draw_lack(inside, &processes->list, &processes->scope);
    if (!count && processes->list.count && *processes->how.filter)
        fg_paint_text(&inside, FG_INK_DIM, "No process matches. Esc clears the filter.");
    for (int i = cursor->first; i < count && inside.height > 0; i++) {
        const struct fg_area line = fg_take_lines(&inside, 1);
        if (i == cursor->at && processes->selected.id)
            fg_paint_backdrop(line, FG_BACKDROP_SELECTED);
        fg_listing_draw_row(&processes->listing, line, &processes->rows.rows[i]);
    }
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    struct fg_processes *processes = scene->processes;

    if (processes->opened) {
        fg_processes_request_opened(processes);
        fg_opened_draw(processes->opened, scene->view, area);
    } else {
        draw_list(processes, scene->view, area);
    }
    fg_actions_draw(&processes->actions, area);
}

static void rearrange(struct fg_processes *processes)
{
    processes->arranged = nullptr;
    if (!processes->selected.id)
        processes->cursor.at = processes->cursor.first = 0;
}

/* The column that sorts already is turned round. */
static void sort_by(struct fg_scene *scene, enum fg_column_id id)
{
    struct fg_arrangement *how = &scene->processes->how;

    scene->wants_sample |= fg_columns[id].details & ~fg_columns[how->sort].details;
    how->is_reversed = id == how->sort && !how->is_reversed;
    how->sort = id;
    rearrange(scene->processes);
}

/* Through all columns, so that one that does not fit can be had too. */
static void sort_by_next(struct fg_scene *scene, int step)
{
    enum fg_column_id id = scene->processes->how.sort;

    do
        id = (enum fg_column_id)(((int)id + FG_COLUMN_COUNT + step) % FG_COLUMN_COUNT);
    while (!fg_column_has_use(id, scene->view));
    sort_by(scene, id);
}

static void hear_filter(void *opaque, enum fg_prompt_event event, const char *text)
{
    struct fg_processes *processes = opaque;
    const char *filter = event == FG_PROMPT_CANCELLED ? "" : text;

    if (strcmp(filter, processes->how.filter) != 0) {
        fg_format(processes->how.filter, sizeof processes->how.filter, "%s", filter);
        rearrange(processes);
    }
}

/* With nothing selected, a key acts on the row at the cursor, or the first after it that matches the filter. */
static const struct fg_row *choose_row(struct fg_processes *processes)
{
    while (!processes->selected.id && row_at_cursor(processes) && row_at_cursor(processes)->is_context)
        processes->cursor.at++;
    select_at_cursor(processes);
    return row_at_cursor(processes);
}

static const struct fg_process *whole_of(const struct fg_processes *processes, const struct fg_process *process)
{
    return process->is_thread ? fg_process_list_find(&processes->list, process->parent) : process;
}

/* Left folds, or else goes to the parent. */
static void fold(struct fg_processes *processes, bool folded)
{
    const struct fg_row *row = choose_row(processes);

    if (row && row->has_children && !*processes->how.filter && folded == !row->hidden) {
        fg_arrangement_fold(&processes->how, &processes->list, row->process, folded);
        processes->arranged = nullptr;
    } else if (row && folded && row->depth) {
        while (row_at_cursor(processes)->depth >= row->depth)
            processes->cursor.at--;
        select_at_cursor(processes);
    }
}

static bool act_on(struct fg_processes *processes, int key, const struct fg_process *process)
{
    if (key == 'x')
        fg_actions_start_signal(&processes->actions, &processes->scope, whole_of(processes, process));
    else if (key == 'a')
        fg_actions_start_affinity(&processes->actions, &processes->scope, process);
    return key == 'x' || key == 'a';
}

static void act_on_row(struct fg_scene *scene, int key)
{
    struct fg_processes *processes = scene->processes;

    if (processes->lost_selection) { /* the key was meant for it, and not for the one that has taken its row */
        fg_dialog_tell(FG_INK_WARN, "The process that was selected has ended");
        return;
    }
    const struct fg_row *row = choose_row(processes);
    if (row && !act_on(processes, key, row->process) &&
        (processes->opened = fg_opened_create(whole_of(processes, row->process)))) {
        fg_processes_request_opened(processes);
        scene->wants_sample = true;
    }
}

static bool move(struct fg_scene *scene, const struct fg_input *input)
{
    struct fg_processes *processes = scene->processes;
    struct fg_cursor *cursor = &processes->cursor;
    const int count = (int)processes->rows.count;
    const bool had_selection = processes->selected.id;
    const int was_at = cursor->at;

    if (input->key == FG_KEY_CLICK && fg_area_has(processes->headings, input->x, input->y)) {
        const enum fg_column_id id = fg_listing_column_at(&processes->listing, input->x - processes->headings.x);
        if (id < FG_COLUMN_COUNT)
            sort_by(scene, id);
        return true;
    }
    if (!had_selection && (input->key == FG_KEY_WHEEL_UP || input->key == FG_KEY_WHEEL_DOWN))
        return fg_cursor_scroll(cursor, input, count);
    if (!had_selection && (input->key == FG_KEY_UP || input->key == FG_KEY_DOWN))
        return choose_row(processes);
    if (!fg_cursor_move(cursor, input, count))
        return false;
    select_at_cursor(processes);
    if (input->key == FG_KEY_CLICK && had_selection && cursor->at == was_at)
        act_on_row(scene, FG_KEY_ENTER);
    return true;
}

static bool toggle(struct fg_processes *processes, bool *setting)
{
    *setting = !*setting;
    rearrange(processes);
    return true;
}

/* Esc clears the filter, and then the selection. */
static bool back_out(struct fg_processes *processes)
{
    const bool had_either = *processes->how.filter || processes->selected.id;

    if (!*processes->how.filter)
        processes->selected = (struct fg_identity){};
    processes->how.filter[0] = 0;
    rearrange(processes);
    return had_either;
}

static bool list_key(struct fg_scene *scene, const struct fg_input *input)
{
    static const char sort_keys[FG_COLUMN_COUNT] = {[FG_COLUMN_PID] = 'p',  [FG_COLUMN_USER] = 'u',
                                                    [FG_COLUMN_NAME] = 'n', [FG_COLUMN_CPU] = 'c',
                                                    [FG_COLUMN_WAIT] = 'w', [FG_COLUMN_MEMORY] = 'm'};
    struct fg_processes *processes = scene->processes;
    struct fg_arrangement *how = &processes->how;
    const int key = input->key;

    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++)
        if (key && key == sort_keys[id]) {
            sort_by(scene, id);
            return true;
        }
    switch (key) {
    case FG_KEY_LEFT:
    case FG_KEY_RIGHT:
    case '<':
    case '>':
        if (how->is_tree && key >= FG_KEY_UP)
            fold(processes, key == FG_KEY_LEFT);
        else
            sort_by_next(scene, key == FG_KEY_LEFT || key == '<' ? -1 : 1);
        return true;
    case '/':
        fg_dialog_prompt("Filter:", how->filter, hear_filter, processes);
        return true;
    case FG_KEY_ENTER:
    case 'x':
    case 'a':
        act_on_row(scene, key);
        return true;
    case 'H':
        scene->wants_sample |= !how->shows_threads;
        return toggle(processes, &how->shows_threads);
    case 'r':
        return toggle(processes, &how->is_reversed);
    case 't':
        return toggle(processes, &how->is_tree);
    case 'K':
        return toggle(processes, &how->hides_kernel);
    case 'C':
        processes->listing.shows_commands = !processes->listing.shows_commands;
        return true;
    case FG_KEY_ESCAPE:
        return back_out(processes);
    default:
        return move(scene, input);
    }
}

static bool opened_key(struct fg_scene *scene, const struct fg_input *input)
{
    struct fg_processes *processes = scene->processes;

    if (input->key != FG_KEY_ESCAPE && input->key != FG_KEY_ENTER && input->key != FG_KEY_LEFT)
        return act_on(processes, input->key, fg_opened_process(processes->opened)) ||
               fg_opened_key(processes->opened, input);
    fg_opened_destroy(processes->opened);
    processes->opened = nullptr;
    scene->wants_sample = true; /* which closes its counters */
    return true;
}

static bool take_key(struct fg_scene *scene, const struct fg_input *input)
{
    struct fg_processes *processes = scene->processes;

    if (fg_actions_key(&processes->actions, input))
        return true;
    arrange(processes, scene->view);
    const bool took = processes->opened ? opened_key(scene, input) : list_key(scene, input);
    processes->lost_selection = false;
    if (scene->wants_sample && !processes->opened) { /* the sample may start before the next draw */
        arrange(processes, scene->view);
        fit_columns(processes, scene->view, processes->cursor.rows.width);
        fg_processes_request(processes, &processes->listing, processes->cursor.first, processes->cursor.rows.height,
                             MARGIN_ROWS);
    }
    return took;
}

static const struct fg_hint *hints(const struct fg_scene *scene)
{
    static const struct fg_hint choosing[] = {
        {"Enter", "choose", "Choose the signal", FG_KEY_ENTER}, {"Esc", "cancel", "Send none", FG_KEY_ESCAPE}, {}};
    static const struct fg_hint opened[] = {{"Esc", "back", "Back to the list", FG_KEY_ESCAPE},
                                            {"x", "signal", "Send it a signal", 'x'},
                                            {"a", "affinity", "Set the CPUs of all its threads", 'a'},
                                            {}};
    static const struct fg_hint list[] = {
        {"h l", "fold", "Fold or unfold a branch, as Left and Right do", 0},
        {"/", "filter", "Filter by name, command line, user or pid", '/'},
        {"Enter", "open", "Open the process: its graphs, threads and counters", FG_KEY_ENTER},
        {"< >", "sort", "Sort by the next column, or click a heading", '>'},
        {"t", "tree", "Show a tree", 't'},
        {"H", "threads", "Show threads under their processes", 'H'},
        {"x", "signal", "Send a signal", 'x'},
        {"a", "affinity", "Set the CPUs of a process or a thread", 'a'},
        {"r", "reverse", "Reverse the order", 'r'},
        {"c m w", nullptr, "Sort by CPU, memory or wait", 0},
        {"p n u", nullptr, "Sort by pid, name or user", 0},
        {"C", nullptr, "Show command lines in place of names", 0},
        {"K", nullptr, "Hide kernel threads", 0},
        {"Esc", nullptr, "Clear the filter, and then the selection", 0},
        {}};
    const struct fg_processes *processes = scene->processes;

    if (processes->actions.is_choosing)
        return choosing;
    return processes->opened ? opened : list + !processes->how.is_tree;
}

/* NVIDIA's list of processes takes a lock that rendering needs, for milliseconds. */
static bool would_disturb_a_game(const struct fg_view *view)
{
    for (unsigned i = 0; i < view->own.gpu_count && view->games; i++)
        if (!strcmp(view->own.gpus[i].identity.driver, "nvidia"))
            return true;
    return false;
}

static void wish(const struct fg_scene *scene, struct fg_wish *wanted)
{
    const struct fg_processes *processes = scene->processes;

    wanted->sources |= FG_SOURCE_BIT(CPU) | FG_SOURCE_BIT(GPU_LIST);
    if (processes->listing.widths[FG_COLUMN_GPU] || processes->listing.widths[FG_COLUMN_VRAM]) {
        wanted->sources |= FG_SOURCE_BIT(GPU_CLIENTS) | FG_SOURCE_BIT(GPU);
        wanted->may_disturb |= !would_disturb_a_game(scene->view);
    }
}

const struct fg_page fg_processes_page = {"Processes", draw, take_key, hints, wish};
