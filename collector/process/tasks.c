/* The threads of a process in the table. The kernel keeps a run-queue wait for each thread, and none for the whole. */
#include "collector/process/entry.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <math.h>
#include <stdlib.h>

#define WATCHED_TURN_NS (4 * FG_SECOND)
#define PCT_PER_NS (100.0F / FG_SECOND)

void fg_entry_drop_tasks(struct fg_entry *entry)
{
    for (size_t i = 0; i < entry->task_count; i++)
        fg_gauge_close(&entry->tasks[i].schedstat);
    free(entry->tasks);
    entry->tasks = nullptr;
    entry->task_count = 0;
}

static void list_tasks(struct fg_entry *entry, struct fg_reader *reader, bool only_main)
{
    char folder[40];
    int error = 0;

    fg_format(folder, sizeof folder, "/proc/%d/task", entry->shown.id);
    reader->ids.count = 0;
    if (only_main)
        fg_ids_add(&reader->ids, entry->shown.id);
    else
        fg_ids_read(&reader->ids, &reader->scope, folder);
    entry->tasks = fg_merge_ids(entry->tasks, &entry->task_count, sizeof *entry->tasks, &reader->ids, &error);
}

/* False if it has ended. */
static bool describe_task(struct fg_task *task, struct fg_reader *reader, struct fg_stat *stat)
{
    if (fg_read_stat(&reader->scope, task->shown.parent, task->shown.id, stat))
        return false;
    fg_process_describe(&task->shown, stat);
    fg_process_read_affinity(&task->shown, reader);
    task->is_described = true;
    return true;
}

/* False if it has ended. Where there is no schedstat file, the stat file's ticks serve. */
static bool read_task(struct fg_task *task, struct fg_reader *reader, bool is_alone)
{
    struct fg_process *shown = &task->shown;
    struct fg_gauge *held = task->is_known && !reader->scope.root ? &task->schedstat : nullptr;
    char text[80] = "";
    const char *cursor = text;
    struct fg_stat stat;
    uint64_t cpu_ns = 0;
    uint64_t wait_ns = 0;

    if (reader->has_schedstat && is_alone)
        fg_read_bytes(held, &reader->scope, text, sizeof text, "/proc/%d/schedstat", shown->id);
    else if (reader->has_schedstat)
        fg_read_bytes(held, &reader->scope, text, sizeof text, "/proc/%d/task/%d/schedstat", shown->parent, shown->id);
    const bool is_timed = fg_scan_u64(&cursor, &cpu_ns) && fg_scan_u64(&cursor, &wait_ns);
    if (!is_timed && !describe_task(task, reader, &stat))
        return false;
    if (!is_timed)
        cpu_ns = stat.ticks * (uint64_t)reader->tick_ns;
    else if (cpu_ns != task->cpu.count || !reader->is_live)
        task->is_described = false;

    const int64_t ns = fg_reader_time(reader);
    shown->cpu_pct = fg_reading_advance(&task->cpu, cpu_ns, ns) * PCT_PER_NS;
    shown->wait_pct = fg_reading_advance(&task->wait, wait_ns, is_timed ? ns : 0) * PCT_PER_NS;
    if (shown->wait_pct > 100) /* the kernel charges a wait when it ends, with its part from earlier intervals */
        shown->wait_pct = 100;
    shown->cpu_s = (float)cpu_ns / FG_SECOND;
    task->is_known = true;
    return true;
}

/* Reads those that are known, or else the new ones, which started after `born_ns` unless that is 0. */
static void read_some(struct fg_entry *entry, struct fg_reader *reader, bool known, int64_t born_ns)
{
    size_t kept = 0;

    for (size_t i = 0; i < entry->task_count; i++) {
        struct fg_task *task = &entry->tasks[i];
        if (!task->is_known) {
            task->shown = fg_process_unknown(task->shown.id);
            task->shown.parent = entry->shown.id;
            task->shown.is_thread = true;
            task->cpu.ns = task->wait.ns = born_ns;
        }
        if (task->is_known != known || read_task(task, reader, task->shown.id == entry->shown.id))
            entry->tasks[kept++] = *task;
        else
            fg_gauge_close(&task->schedstat);
    }
    entry->task_count = kept;
}

static void rest_tasks(struct fg_entry *entry, const struct fg_reader *reader)
{
    for (struct fg_task *task = entry->tasks; task < entry->tasks + entry->task_count; task++) {
        task->cpu.ns = reader->now_ns;
        task->wait.ns = task->wait.ns ? reader->now_ns : 0;
        task->shown.cpu_pct = 0;
        task->shown.wait_pct = task->wait.ns ? 0 : NAN;
    }
}

static void describe_tasks(struct fg_entry *entry, struct fg_reader *reader)
{
    struct fg_stat stat;

    for (size_t i = 0; i < entry->task_count; i++)
        if (!entry->tasks[i].is_described)
            describe_task(&entry->tasks[i], reader, &stat);
}

/* The folder is listed only if the threads that still answer are fewer than the process has. */
void fg_entry_read_tasks(struct fg_entry *entry, struct fg_reader *reader, bool describe)
{
    const bool were_read = entry->task_count;

    if (entry->ran)
        read_some(entry, reader, true, 0);
    if (!were_read || (entry->ran && (entry->task_count != entry->shown.thread_count || !reader->is_live))) {
        list_tasks(entry, reader, entry->shown.thread_count == 1);
        read_some(entry, reader, false, were_read || entry->is_newborn ? reader->before_ns : 0);
    }
    if (!entry->task_count)
        return;
    if (!entry->ran)
        rest_tasks(entry, reader);

    entry->shown.wait_pct = 0;
    for (struct fg_task *task = entry->tasks; task < entry->tasks + entry->task_count; task++) {
        entry->shown.wait_pct += task->shown.wait_pct;
        task->shown.recent_pct <<= 8;
        fg_process_note_load(&task->shown);
        if (describe && entry->is_watched && fg_reader_turn(reader, task->shown.id, WATCHED_TURN_NS))
            task->is_described = false;
    }
    if (describe)
        describe_tasks(entry, reader);
}
