#include "monitor/processes/rows.h"

#include "collector/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

struct key {
    double number;
    float cpu_s;
    uint32_t index;
};

/* A process of the list, by its index. The one after the last is the parent of the roots. */
struct node {
    uint32_t parent, first_child, last_child, next;
    bool matches, is_kept, is_attached;
};

struct job {
    const struct fg_process_list *list;
    const struct fg_arrangement *how;
    const struct fg_view *view;
    struct fg_rows *rows;
    struct node *nodes;
    struct key *keys, *thread_keys;
    const struct fg_process *sorted; /* what the keys that are being sorted index */
};

struct fg_identity fg_identity_of(const struct fg_process *process)
{
    return (struct fg_identity){process->id, process->is_thread, process->start_ticks};
}

bool fg_identity_is(struct fg_identity identity, const struct fg_process *process)
{
    return identity.id == process->id && identity.is_thread == process->is_thread &&
           identity.start_ticks == process->start_ticks;
}

static bool matches(const struct fg_process *process, const char *filter)
{
    return !*filter || strcasestr(process->name, filter) ||
           (process->command && strcasestr(process->command, filter)) ||
           (process->user && strcasestr(process->user, filter)) ||
           fg_starts_with(fg_number_text(process->id, 0).text, filter);
}

static int by_key(const void *left, const void *right, void *opaque)
{
    const struct job *job = opaque;
    const struct key *a = left;
    const struct key *b = right;
    const enum fg_column_id sort = job->how->sort;

    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (fg_columns[sort].is_text) {
        const int order =
            strcasecmp(fg_column_words(sort, &job->sorted[a->index]), fg_column_words(sort, &job->sorted[b->index]));
        if (order)
            return (order < 0) != job->how->is_reversed ? -1 : 1;
    }
    if (a->cpu_s != b->cpu_s)
        return a->cpu_s > b->cpu_s ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static struct key key_of(const struct job *job, uint32_t index)
{
    const struct fg_process *process = &job->sorted[index];
    const struct fg_column *column = &fg_columns[job->how->sort];
    const double number = fg_column_number(job->how->sort, process, job->view);
    const double sign = column->is_load != job->how->is_reversed ? -1 : 1;

    return (struct key){isnan(number) ? INFINITY : number * sign,
                        column->is_load && process->cpu_s > 0 ? process->cpu_s : 0, index};
}

/* Fills the thread keys with those of a process's threads that are shown, and returns how many. */
static size_t gather_threads(struct job *job, uint32_t index)
{
    const struct fg_process *process = &job->list->processes[index];
    const uint32_t listed = job->how->shows_threads ? process->listed_count : 0;
    size_t count = 0;

    job->sorted = job->list->threads;
    for (uint32_t i = process->first_listed; i < process->first_listed + listed; i++)
        if (job->nodes[index].matches || matches(&job->list->threads[i], job->how->filter))
            job->thread_keys[count++] = key_of(job, i);
    return count;
}

/* Parents are read at different moments, so they can form a ring. It is cut where a walk meets itself. */
static void find_parents(struct job *job)
{
    const struct fg_process_list *list = job->list;
    const uint32_t top = (uint32_t)list->count;
    struct node *nodes = job->nodes;

    for (uint32_t i = 0; i < top; i++) {
        const struct fg_process *parent =
            job->how->is_tree ? fg_process_list_find(list, list->processes[i].parent) : nullptr;
        nodes[i] = (struct node){parent ? (uint32_t)(parent - list->processes) : top, NONE, NONE, NONE, 0, 0, 0};
    }
    nodes[top] = (struct node){top, NONE, NONE, NONE, .is_kept = true, .is_attached = true};
    for (uint32_t i = 0; i < top && job->how->is_tree; i++) {
        uint32_t at = i;
        for (; at != top && nodes[at].next == NONE; at = nodes[at].parent)
            nodes[at].next = i; /* for now, the walk that came here */
        if (at != top && nodes[at].next == i)
            nodes[at].parent = top;
    }
}

static void choose(struct job *job)
{
    for (uint32_t i = 0; i < job->list->count; i++) {
        const struct fg_process *process = &job->list->processes[i];
        if (process->is_kernel && job->how->hides_kernel)
            continue;
        job->nodes[i].matches = matches(process, job->how->filter);
        if (!job->nodes[i].matches && !gather_threads(job, i))
            continue;
        job->rows->matches++;
        for (uint32_t at = i; !job->nodes[at].is_kept; at = job->nodes[at].parent)
            job->nodes[at].is_kept = true;
    }
}

static void attach(struct node *nodes, uint32_t index)
{
    struct node *parent = &nodes[nodes[index].parent];

    *(parent->first_child == NONE ? &parent->first_child : &nodes[parent->last_child].next) = index;
    parent->last_child = index;
    nodes[index].next = NONE;
    nodes[index].is_attached = true;
}

/* By a load, a branch stands where its busiest process would. */
static void link_in_order(struct job *job)
{
    const bool lifts = fg_columns[job->how->sort].is_load && !job->how->is_reversed;
    size_t count = 0;

    job->sorted = job->list->processes;
    for (uint32_t i = 0; i < job->list->count; i++)
        if (job->nodes[i].is_kept)
            job->keys[count++] = key_of(job, i);
    qsort_r(job->keys, count, sizeof *job->keys, by_key, job);
    for (size_t i = 0; i < count; i++)
        for (uint32_t at = job->keys[i].index; !job->nodes[at].is_attached; at = lifts ? job->nodes[at].parent : at)
            attach(job->nodes, at);
}

static bool is_folded(const struct fg_arrangement *how, const struct fg_process *process)
{
    for (size_t i = 0; i < how->fold_count && how->is_tree && !*how->filter; i++)
        if (fg_identity_is(how->folds[i], process))
            return true;
    return false;
}

static uint64_t with_branch(uint64_t branches, uint32_t depth, bool goes_on)
{
    const uint64_t bit = depth < 64 ? UINT64_C(1) << depth : 0;
    return (branches & (bit - 1)) | (goes_on ? bit : 0);
}

static void add_threads(struct job *job, const struct fg_row *process, size_t count, bool has_children)
{
    const uint32_t depth = process->depth + 1;

    qsort_r(job->thread_keys, count, sizeof *job->thread_keys, by_key, job);
    for (size_t i = 0; i < count; i++)
        job->rows->rows[job->rows->count++] =
            (struct fg_row){.process = &job->list->threads[job->thread_keys[i].index],
                            .branches = with_branch(process->branches, depth, i + 1 < count || has_children),
                            .depth = depth};
}

/* Without recursion, since a tree can be as deep as it is large. */
static void walk(struct job *job)
{
    const uint32_t top = (uint32_t)job->list->count;
    struct fg_row *fold = nullptr;
    uint64_t branches = 0;
    uint32_t depth = 0;

    for (uint32_t at = job->nodes[top].first_child; at != NONE;) {
        const struct node *node = &job->nodes[at];
        const size_t threads = gather_threads(job, at);
        const bool has_children = node->first_child != NONE;
        if (fold && depth > fold->depth) {
            fold->hidden += 1 + (uint32_t)threads;
        } else {
            struct fg_row *row = &job->rows->rows[job->rows->count++];
            branches = with_branch(branches, depth, node->next != NONE);
            *row =
                (struct fg_row){&job->list->processes[at], branches, depth, 0, has_children || threads, !node->matches};
            fold = row->has_children && is_folded(job->how, row->process) ? row : nullptr;
            if (fold)
                fold->hidden = (uint32_t)threads;
            else if (threads)
                add_threads(job, row, threads, has_children);
        }
        if (has_children) {
            at = node->first_child;
            depth++;
            continue;
        }
        for (; at != top && job->nodes[at].next == NONE; depth--)
            at = job->nodes[at].parent;
        at = job->nodes[at].next;
    }
}

bool fg_rows_arrange(struct fg_rows *rows, const struct fg_process_list *list, const struct fg_arrangement *how,
                     const struct fg_view *view)
{
    const size_t most = list->count + list->thread_count + 1;
    struct fg_row *room = reallocarray(rows->rows, most, sizeof *room);
    struct job job = {list,
                      how,
                      view,
                      rows,
                      reallocarray(nullptr, list->count + 1, sizeof *job.nodes),
                      .keys = reallocarray(nullptr, most, sizeof *job.keys)};
    const bool fits = room && job.nodes && job.keys;

    *rows = (struct fg_rows){.rows = room ? room : rows->rows};
    if (fits) {
        job.thread_keys = job.keys + list->count;
        find_parents(&job);
        choose(&job);
        link_in_order(&job);
        walk(&job);
    }
    free(job.nodes);
    free(job.keys);
    return fits;
}

int fg_rows_find(const struct fg_rows *rows, struct fg_identity identity)
{
    for (size_t i = 0; i < rows->count && identity.id; i++)
        if (fg_identity_is(identity, rows->rows[i].process))
            return (int)i;
    return -1;
}

void fg_rows_finish(struct fg_rows *rows)
{
    free(rows->rows);
    *rows = (struct fg_rows){};
}

void fg_arrangement_fold(struct fg_arrangement *how, const struct fg_process_list *list,
                         const struct fg_process *process, bool folded)
{
    size_t kept = 0;

    for (size_t i = 0; i < how->fold_count; i++) {
        const struct fg_process *now = fg_process_list_find(list, how->folds[i].id);
        if (now && now != process && fg_identity_is(how->folds[i], now))
            how->folds[kept++] = how->folds[i];
    }
    how->fold_count = kept;
    struct fg_identity *more = folded ? reallocarray(how->folds, kept + 1, sizeof *more) : nullptr;
    if (more) {
        how->folds = more;
        how->folds[how->fold_count++] = fg_identity_of(process);
    }
}
