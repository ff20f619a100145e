#include "collector/process/table.h"

#include "collector/clock.h"
#include "collector/process/births.h"
#include "collector/process/entry.h"
#include "collector/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reclaim, renice and the like change a process that does not run. */
#define TURN_NS (60 * FG_SECOND)
#define WATCHED_TURN_NS (3 * FG_SECOND)

enum { QUIET_UPDATES = 3 };

struct fg_process_table {
    struct fg_reader reader;
    struct fg_births births;
    struct fg_entry *entries; /* in the order of their ids */
    size_t count;
    struct fg_ids ended;       /* in this update, so that their children have new parents */
    struct fg_lookup *retired; /* command lines that the list may still point to */
    unsigned updates;
    bool lists_threads;
    int error;
};

static struct fg_entry *find(const struct fg_process_table *table, pid_t id)
{
    return fg_find_id(table->entries, table->count, sizeof *table->entries, id);
}

struct fg_process_table *fg_process_table_create(const struct fg_scope *scope)
{
    struct fg_process_table *table = calloc(1, sizeof *table);

    if (!table || !(table->reader.lookups = fg_lookups_create(scope))) {
        free(table);
        return nullptr;
    }
    table->reader.scope = *scope;
    return table;
}

static void retire_command(struct fg_process_table *table, struct fg_entry *entry)
{
    if (entry->is_published) {
        entry->command->next = table->retired;
        table->retired = entry->command;
    } else {
        free(entry->command);
    }
    entry->is_published = false;
}

static void forget(struct fg_process_table *table, struct fg_entry *entry)
{
    retire_command(table, entry);
    fg_entry_drop_tasks(entry);
}

void fg_process_table_destroy(struct fg_process_table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->count; i++)
        forget(table, &table->entries[i]);
    fg_lookup_free_all(table->retired);
    fg_lookups_destroy(table->reader.lookups);
    fg_owners_finish(&table->reader.owners);
    fg_file_finish(&table->reader.file);
    fg_ids_finish(&table->reader.ids);
    fg_ids_finish(&table->ended);
    fg_births_finish(&table->births);
    free(table->entries);
    free(table);
}

/* A kernel that keeps no such statistics has no file, or one of zeros. */
static void learn_kernel(struct fg_reader *reader)
{
    char text[80];

    reader->tick_ns = FG_SECOND / sysconf(_SC_CLK_TCK);
    reader->is_live = fg_proc_is_live(&reader->scope);
    reader->has_schedstat =
        !reader->is_live || (fg_read_bytes(nullptr, &reader->scope, text, sizeof text, "/proc/self/schedstat") > 0 &&
                             strcmp(text, "0 0 0\n") != 0);
}

/* 0 if not known. The file has seconds with two decimals. */
static int64_t captured_uptime_ns(const struct fg_scope *scope)
{
    char text[64];
    const char *cursor = text;
    uint64_t seconds;
    uint64_t hundredths;

    fg_read_bytes(nullptr, scope, text, sizeof text, "/proc/uptime");
    if (!fg_scan_u64(&cursor, &seconds) || *cursor++ != '.' || !fg_scan_u64(&cursor, &hundredths) ||
        seconds > UINT32_MAX || hundredths > 99)
        return 0;
    return (int64_t)(seconds * 100 + hundredths) * 10 * FG_MS;
}

static void advance_time(struct fg_reader *reader)
{
    reader->before_ns = reader->now_ns;
    reader->before_ticks = reader->now_ticks;
    reader->now_ns = reader->scope.root ? captured_uptime_ns(&reader->scope) : fg_now();
    const int64_t uptime_ns = reader->scope.root ? reader->now_ns : fg_clock_ns(CLOCK_BOOTTIME);
    reader->now_ticks = (uint64_t)(uptime_ns / reader->tick_ns);
}

static void start_entry(struct fg_process_table *table, struct fg_entry *entry, const struct fg_stat *stat)
{
    const struct fg_reader *reader = &table->reader;

    forget(table, entry);
    *entry = (struct fg_entry){.shown = fg_process_unknown(entry->shown.id), .is_known = true, .ran = true};
    entry->is_newborn = reader->before_ns && stat->start_ticks >= reader->before_ticks;
    entry->cpu.ns = entry->is_newborn ? reader->before_ns : 0;
}

static bool has_gone(int error)
{
    return error == -ENOENT || error == -ESRCH || error == -EACCES || error == -EPERM || error == -EBADMSG;
}

/* Reads the stat file. One that hidepid keeps from us is left out, as ps leaves it out. */
static bool look(struct fg_process_table *table, struct fg_entry *entry, struct fg_stat *stat)
{
    struct fg_process *shown = &entry->shown;
    const int error = fg_read_stat(&table->reader.scope, shown->id, 0, stat);

    if (error) {
        entry->has_ended = has_gone(error) || !entry->is_known;
        table->error = has_gone(error) ? table->error : error;
        return false;
    }
    if (!entry->is_known || stat->start_ticks != shown->start_ticks)
        start_entry(table, entry, stat);
    if (strcmp(shown->name, stat->name) != 0) /* an exec, so all that was read once is of another program */
        entry->ever = 0;
    fg_process_describe(shown, stat);
    shown->parent = (pid_t)stat->parent;
    shown->thread_count = (uint32_t)FG_MIN(stat->thread_count, UINT32_MAX);
    if (entry->ran || entry->quick_pages != (uint32_t)stat->resident_pages) {
        /* The memory of a process whose main thread has ended is not told. */
        const bool is_untold = stat->is_kernel || (stat->state == 'Z' && stat->thread_count > 1);
        shown->ram_bytes = is_untold ? NAN : (float)stat->resident_pages * (float)getpagesize();
        entry->quick_pages = (uint32_t)stat->resident_pages;
        entry->current &= (uint8_t)~FG_DETAIL_MEMORY;
    }
    entry->current &= (uint8_t)~FG_DETAIL_AFFINITY;
    return true;
}

/* The clocks of those that have long been idle are most of the cost, so out of view each is read at every other update.
 */
static bool may_pass_over(const struct fg_process_table *table, const struct fg_entry *entry)
{
    return entry->idle_updates >= QUIET_UPDATES && !entry->is_watched && !entry->tasks &&
           ((unsigned)entry->shown.id + table->updates) % 2;
}

/* A new process of an old id shows here too, since its clock differs. */
static void time_entry(struct fg_process_table *table, struct fg_entry *entry)
{
    const struct fg_reader *reader = &table->reader;
    const int64_t clock_ns = reader->is_live ? fg_process_cpu_ns(entry->shown.id) : -1;
    const int64_t ns = fg_reader_time(reader);
    const char old_state = entry->shown.state;
    struct fg_stat stat;

    entry->is_newborn = false;
    entry->ran = !entry->is_known || clock_ns < 0 || (uint64_t)clock_ns != entry->cpu.count;
    entry->idle_updates = entry->ran ? 0 : (uint8_t)FG_MIN(entry->idle_updates + 1, QUIET_UPDATES);
    if (!entry->ran) {
        entry->cpu.ns = ns;
        entry->shown.cpu_pct = 0;
        return;
    }
    entry->current = 0;
    entry->shown.cpu_pct = NAN;
    if (look(table, entry, &stat)) {
        const uint64_t cpu_ns = clock_ns < 0 ? stat.ticks * (uint64_t)reader->tick_ns : (uint64_t)clock_ns;
        entry->shown.cpu_pct = fg_reading_advance(&entry->cpu, cpu_ns, ns) * (100.0F / FG_SECOND);
        entry->shown.cpu_s = (float)cpu_ns / FG_SECOND;
        fg_process_note_load(&entry->shown);
    }
    if (old_state && (entry->has_ended || entry->is_newborn || entry->shown.state == 'Z'))
        fg_ids_add(&table->ended, entry->shown.id);
}

static int by_size(const void *left, const void *right)
{
    return (*(const float *)left < *(const float *)right) - (*(const float *)left > *(const float *)right);
}

static void watch_busiest(struct fg_process_table *table, size_t wanted)
{
    float *loads = wanted && table->count ? reallocarray(nullptr, table->count, sizeof *loads) : nullptr;
    size_t count = 0;

    for (size_t i = 0; loads && i < table->count; i++)
        if (table->entries[i].shown.cpu_pct > 0)
            loads[count++] = table->entries[i].shown.cpu_pct;
    if (count) {
        qsort(loads, count, sizeof *loads, by_size);
        const float least = loads[FG_MIN(count, wanted) - 1];
        for (size_t i = 0; i < table->count; i++)
            table->entries[i].is_watched |= table->entries[i].shown.cpu_pct >= least;
    }
    free(loads);
}

/* One that comes into view is looked at before its turn. */
static void mark_watched(struct fg_process_table *table, const struct fg_process_wish *wish)
{
    bool was_watched[FG_WATCHED_LIMIT];
    struct fg_entry *watched[FG_WATCHED_LIMIT];
    const size_t count = FG_MIN(wish->watched_count, FG_WATCHED_LIMIT);
    struct fg_stat stat;

    for (size_t i = 0; i < count; i++) {
        watched[i] = find(table, wish->watched[i]);
        was_watched[i] = watched[i] && watched[i]->is_watched;
    }
    for (size_t i = 0; i < table->count; i++)
        table->entries[i].is_watched = false;
    for (size_t i = 0; i < count; i++) {
        if (watched[i] && !was_watched[i] && !watched[i]->ran)
            look(table, watched[i], &stat);
        if (watched[i])
            watched[i]->is_watched = true;
    }
}

static bool is_due(const struct fg_process_table *table, const struct fg_entry *entry)
{
    return fg_reader_turn(&table->reader, entry->shown.id, entry->is_watched ? WATCHED_TURN_NS : TURN_NS) ||
           fg_find_id(table->ended.ids, table->ended.count, sizeof(pid_t), entry->shown.parent);
}

static void take_answers(struct fg_process_table *table)
{
    for (struct fg_lookup *answer = fg_lookups_collect(table->reader.lookups), *next; answer; answer = next) {
        struct fg_entry *entry = answer->kind == FG_LOOKUP_COMMAND ? find(table, (pid_t)answer->id) : nullptr;
        next = answer->next;
        if (answer->kind == FG_LOOKUP_USER)
            fg_owners_take_answer(&table->reader.owners, answer);
        if (!entry || entry->shown.start_ticks != answer->start_ticks) {
            free(answer);
            continue;
        }
        retire_command(table, entry);
        entry->command = answer;
        entry->shown.command = answer->text;
        entry->is_asking = false;
    }
}

/* Drops those that have ended as it goes. */
static void read_details(struct fg_process_table *table, const struct fg_process_wish *wish)
{
    size_t kept = 0;
    struct fg_stat stat;

    for (size_t i = 0; i < table->count; i++) {
        struct fg_entry *entry = &table->entries[i];
        if (!entry->ran && is_due(table, entry))
            look(table, entry, &stat);
        if (entry->has_ended) {
            forget(table, entry);
            continue;
        }
        const unsigned once = wish->once & ~(unsigned)entry->ever;
        fg_entry_read_details(entry, &table->reader, wish->of_all | once | (entry->is_watched ? wish->of_watched : 0));
        if (kept++ != i)
            table->entries[kept - 1] = *entry;
    }
    table->count = kept;
    table->lists_threads = (wish->of_all | wish->of_watched) & FG_DETAIL_THREADS;
    take_answers(table);
}

void fg_process_table_update(struct fg_process_table *table, const struct fg_process_wish *wish)
{
    struct fg_reader *reader = &table->reader;

    if (!reader->tick_ns)
        learn_kernel(reader);
    advance_time(reader);
    table->error = fg_births_find(&table->births, &reader->scope, reader->is_live, table->count, &reader->ids);
    table->entries = fg_merge_ids(table->entries, &table->count, sizeof *table->entries, &reader->ids, &table->error);
    table->ended.count = 0;
    table->updates++;
    for (struct fg_entry *entry = table->entries; entry < table->entries + table->count; entry++) {
        entry->shown.recent_pct <<= 8;
        if (!may_pass_over(table, entry))
            time_entry(table, entry);
    }
    mark_watched(table, wish);
    watch_busiest(table, wish->busiest);
    read_details(table, wish);
    if (table->error) /* some that are new may have been passed over */
        table->births.listing_due_ns = 0;
}

static bool resize(struct fg_process **rows, size_t count)
{
    struct fg_process *resized = reallocarray(*rows, count + 1, sizeof **rows);

    *rows = resized ? resized : *rows;
    return resized;
}

static size_t threads_to_list(const struct fg_process_table *table, const struct fg_entry *entry)
{
    return table->lists_threads && entry->task_count > 1 ? entry->task_count : 0;
}

void fg_process_table_publish(struct fg_process_table *table, struct fg_process_list *list)
{
    size_t thread_count = 0;

    for (size_t i = 0; table->lists_threads && i < table->count; i++)
        thread_count += threads_to_list(table, &table->entries[i]);
    const bool fits = resize(&list->processes, table->count) && resize(&list->threads, thread_count);
    list->error = fits ? table->error : -ENOMEM;
    list->count = fits ? table->count : 0;
    list->thread_count = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct fg_entry *entry = &table->entries[i];
        struct fg_process *process = &list->processes[i];
        *process = entry->shown;
        entry->is_published = entry->command;
        process->user = entry->owner && *entry->owner->name ? entry->owner->name : nullptr;
        process->first_listed = (uint32_t)list->thread_count;
        process->listed_count = (uint32_t)threads_to_list(table, entry);
        for (size_t task = 0; task < process->listed_count; task++)
            list->threads[list->thread_count++] = entry->tasks[task].shown;
    }
    fg_lookup_free_all(table->retired);
    table->retired = nullptr;
}

const struct fg_process *fg_process_list_find(const struct fg_process_list *list, pid_t id)
{
    return fg_find_id(list->processes, list->count, sizeof *list->processes, id);
}

void fg_process_list_finish(struct fg_process_list *list)
{
    free(list->processes);
    free(list->threads);
    *list = (struct fg_process_list){};
}
