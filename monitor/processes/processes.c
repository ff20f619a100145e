#include "monitor/processes/state.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/tui/page.h"

#include <stdlib.h>

#define SHORTEST_GAP_NS (50 * FG_MS) /* CPU clocks move at scheduler ticks, so rates over less would be noise */

enum { TOP_NAME_WIDTH = 15 };

struct fg_processes *fg_processes_create(const struct fg_scope *scope)
{
    struct fg_processes *processes = calloc(1, sizeof *processes);

    if (!processes || !(processes->table = fg_process_table_create(scope))) {
        free(processes);
        return nullptr;
    }
    processes->scope = *scope;
    pthread_mutex_init(&processes->lock, nullptr);
    processes->request =
        (struct fg_process_request){.wish.once = FG_DETAIL_OWNER | FG_DETAIL_AFFINITY, .is_fresh = true};
    processes->how.sort = FG_COLUMN_CPU;
    return processes;
}

void fg_processes_destroy(struct fg_processes *processes)
{
    if (!processes)
        return;
    fg_opened_destroy(processes->opened);
    fg_grip_release(&processes->actions.grip);
    fg_probe_finish(&processes->probe);
    fg_rows_finish(&processes->rows);
    fg_process_list_finish(&processes->list);
    fg_process_table_destroy(processes->table);
    pthread_mutex_destroy(&processes->lock);
    free(processes->how.folds);
    free(processes);
}

void fg_processes_count_events(struct fg_processes *processes, const char *events)
{
    processes->events = events;
}

/* A request serves one sample, so nothing is read for a page that is no longer drawn. */
void fg_processes_sample(struct fg_processes *processes)
{
    const struct timespec earliest = fg_timespec(processes->sampled_ns + SHORTEST_GAP_NS);
    struct fg_process_request request = {};

    if (fg_now() < processes->sampled_ns + SHORTEST_GAP_NS)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &earliest, nullptr);
    pthread_mutex_lock(&processes->lock);
    if (processes->request.is_fresh)
        request = processes->request;
    processes->request.is_fresh = false;
    pthread_mutex_unlock(&processes->lock);

    processes->sampled_ns = fg_now();
    fg_probe_sample(&processes->probe, &processes->scope, request.opened, processes->events);
    fg_process_table_update(processes->table, &request.wish);
}

void fg_processes_publish(struct fg_processes *processes)
{
    fg_process_table_publish(processes->table, &processes->list);
    processes->rows.count = 0;
    processes->arranged = nullptr;
    if (processes->opened)
        fg_opened_update(processes->opened, &processes->list, &processes->probe);
}

void fg_processes_arrange(struct fg_processes *processes, const struct fg_arrangement *how, const struct fg_view *view)
{
    if (processes->arranged != how)
        fg_rows_arrange(&processes->rows, &processes->list, how, view);
    processes->arranged = how;
}

static void post(struct fg_processes *processes, const struct fg_process_request *request)
{
    pthread_mutex_lock(&processes->lock);
    processes->request = *request;
    processes->request.is_fresh = true;
    pthread_mutex_unlock(&processes->lock);
}

/* What is read once of every process lets the list scroll and filter with no wait. */
void fg_processes_request(struct fg_processes *processes, const struct fg_listing *listing, int first, int count,
                          int margin)
{
    const struct fg_arrangement *how = listing->how;
    const unsigned shown = fg_listing_details(listing);
    const unsigned searched = FG_DETAIL_COMMAND | FG_DETAIL_OWNER;
    const bool scrolls = margin;
    struct fg_process_request request = {
        .wish = {.of_all = fg_columns[how->sort].details | (*how->filter ? searched : 0) |
                           (how->shows_threads ? FG_DETAIL_THREADS : 0),
                 .once = scrolls ? searched | (shown & FG_DETAIL_AFFINITY) : 0,
                 .of_watched = shown,
                 .busiest = how->sort == FG_COLUMN_CPU && !first ? (unsigned)count : 0}};
    struct fg_process_wish *wish = &request.wish;
    const int end = FG_MIN(first + count + margin, (int)processes->rows.count);

    for (int i = FG_MAX(first - margin, 0); i < end && wish->watched_count < FG_WATCHED_LIMIT; i++) {
        const struct fg_process *process = processes->rows.rows[i].process;
        wish->watched[wish->watched_count++] = process->is_thread ? process->parent : process->id;
    }
    post(processes, &request);
}

void fg_processes_request_opened(struct fg_processes *processes)
{
    const unsigned all_but_threads = FG_DETAIL_THREADS - 1;
    const struct fg_identity opened = fg_opened_living(processes->opened);

    post(processes,
         &(struct fg_process_request){
             .wish = {.of_watched = all_but_threads, .watched_count = 1, .watched = {opened.id}}, .opened = opened});
}

void fg_processes_draw_top(const struct fg_scene *scene, struct fg_area area)
{
    static const struct fg_arrangement busiest_first = {.sort = FG_COLUMN_CPU};
    struct fg_processes *processes = scene->processes;
    const struct fg_process_list *list = &processes->list;
    const uint32_t left_out = 1 << FG_COLUMN_STATE | 1 << FG_COLUMN_GPU | 1 << FG_COLUMN_VRAM | 1 << FG_COLUMN_THREADS |
                              1 << FG_COLUMN_NICE | 1 << FG_COLUMN_TIME | 1 << FG_COLUMN_AFFINITY;
    const struct fg_column_needs needs = {area.width, TOP_NAME_WIDTH, FG_COLUMN_CPU,
                                          list->count ? list->processes[list->count - 1].id : 0, left_out};
    struct fg_listing listing = {.how = &busiest_first, .view = scene->view};

    if (area.height < 1 || area.width < 1)
        return;
    fg_processes_arrange(processes, &busiest_first, scene->view);
    fg_columns_fit(&needs, scene->view, listing.widths);
    fg_listing_draw_headings(&listing, fg_take_lines(&area, area.height > 1));
    fg_processes_request(processes, &listing, 0, area.height, 0);
    fg_listing_draw_lack(area, list, &processes->scope);
    for (size_t i = 0; i < processes->rows.count && area.height > 0; i++)
        fg_listing_draw_row(&listing, fg_take_lines(&area, 1), &processes->rows.rows[i]);
}

const struct fg_process *fg_processes_find_selected(const struct fg_processes *processes)
{
    const struct fg_process_list *list = &processes->list;
    const struct fg_identity wanted = processes->selected;
    const struct fg_process *found = wanted.is_thread ? nullptr : fg_process_list_find(list, wanted.id);

    for (size_t i = 0; wanted.is_thread && i < list->thread_count; i++)
        found = list->threads[i].id == wanted.id ? &list->threads[i] : found;
    return found && fg_identity_is(wanted, found) ? found : nullptr;
}

bool fg_processes_selected(const struct fg_processes *processes, struct fg_selected_process *selected)
{
    const struct fg_process *found = fg_processes_find_selected(processes);

    if (!found)
        return false;
    selected->id = found->id;
    fg_format(selected->name, sizeof selected->name, "%s", found->name);
    return !fg_affinity_of(&processes->scope, found, &selected->affinity);
}
