#include "collector/process/entry.h"

#include "collector/clock.h"
#include "collector/cpu/usable.h"
#include "collector/text.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SETTLED_TURN_NS (4 * FG_SECOND) /* of what seldom changes but at an exec */

int64_t fg_reader_time(const struct fg_reader *reader)
{
    return reader->scope.root ? reader->now_ns : fg_now();
}

bool fg_reader_turn(const struct fg_reader *reader, pid_t id, int64_t period_ns)
{
    enum { PHASES = 61 }; /* a prime, since ids often come at even steps */
    const int64_t phase = id % PHASES * (period_ns / PHASES);

    return (reader->now_ns + phase) / period_ns != (reader->before_ns + phase) / period_ns;
}

float fg_reading_advance(struct fg_reading *reading, uint64_t count, int64_t ns)
{
    const struct fg_reading old = *reading;

    *reading = (struct fg_reading){count, ns};
    if (!old.ns || ns <= old.ns || count < old.count)
        return NAN;
    return (float)((double)(count - old.count) * FG_SECOND / (double)(ns - old.ns));
}

int fg_read_stat(const struct fg_scope *scope, pid_t process, pid_t thread, struct fg_stat *stat)
{
    char text[FG_STAT_SIZE];
    const int length = thread
                           ? fg_read_bytes(nullptr, scope, text, sizeof text, "/proc/%d/task/%d/stat", process, thread)
                           : fg_read_bytes(nullptr, scope, text, sizeof text, "/proc/%d/stat", process);

    if (length < 0)
        return length;
    return fg_stat_parse(text, stat) && stat->parent <= INT32_MAX ? 0 : -EBADMSG;
}

struct fg_process fg_process_unknown(pid_t id)
{
    return (struct fg_process){.id = id,
                               .owner = FG_NO_OWNER,
                               .cpu_pct = NAN,
                               .wait_pct = NAN,
                               .cpu_s = NAN,
                               .ram_bytes = NAN,
                               .read_bytes_per_s = NAN,
                               .write_bytes_per_s = NAN,
                               .state = '?'};
}

void fg_process_describe(struct fg_process *shown, const struct fg_stat *stat)
{
    shown->start_ticks = stat->start_ticks;
    shown->nice = (int8_t)stat->nice;
    shown->state = stat->state;
    shown->is_kernel = stat->is_kernel;
    memcpy(shown->name, stat->name, sizeof shown->name);
}

void fg_process_note_load(struct fg_process *shown)
{
    if (shown->cpu_pct > 0)
        shown->recent_pct |= (uint8_t)(((unsigned)(2 * FG_MIN(shown->cpu_pct, 100)) + 1) / 2);
}

void fg_process_read_affinity(struct fg_process *shown, struct fg_reader *reader)
{
    struct fg_scope scope = reader->scope;
    struct fg_cpu_set set;

    scope.pid = shown->is_thread ? shown->parent : shown->id;
    scope.root = scope.root || reader->is_live ? scope.root : ""; /* another namespace's /proc is only files */
    const int error = fg_affinity_read(&scope, &reader->file, shown->is_thread ? shown->id : 0, &set);
    shown->affinity_count = error ? 0 : (uint16_t)fg_cpu_set_count(&set);
    if (error || !fg_cpu_set_format(&set, shown->affinity, sizeof shown->affinity))
        shown->affinity[0] = 0;
}

/* The effective user. The folder has it as its owner, even where the files in it are root's. */
static uid_t read_uid(struct fg_reader *reader, pid_t id)
{
    char folder[32];
    struct stat status;
    uint64_t real;
    uint64_t effective;

    if (!reader->scope.root)
        return fg_format(folder, sizeof folder, "/proc/%d", id) && !stat(folder, &status) ? status.st_uid : FG_NO_OWNER;
    if (fg_file_read(&reader->file, &reader->scope, "/proc/%d/status", id))
        return FG_NO_OWNER;
    const char *cursor = fg_find_line(reader->file.text, "Uid:");
    if (!cursor || !fg_scan_u64(&cursor, &real) || !fg_scan_u64(&cursor, &effective))
        return FG_NO_OWNER;
    return (uid_t)FG_MIN(effective, FG_NO_OWNER);
}

static void read_owner(struct fg_entry *entry, struct fg_reader *reader)
{
    const uid_t id = entry->shown.owner = read_uid(reader, entry->shown.id);
    entry->owner = id == FG_NO_OWNER ? nullptr : fg_owners_get(&reader->owners, &reader->scope, reader->lookups, id);
}

static void read_memory(struct fg_entry *entry, const struct fg_reader *reader)
{
    char text[160];
    const char *cursor = text;
    uint64_t size;
    uint64_t resident;

    if (isnan(entry->shown.ram_bytes))
        return;
    fg_read_bytes(nullptr, &reader->scope, text, sizeof text, "/proc/%d/statm", entry->shown.id);
    if (fg_scan_u64(&cursor, &size) && fg_scan_u64(&cursor, &resident) && size)
        entry->shown.ram_bytes = (float)resident * (float)getpagesize();
}

static void read_io(struct fg_entry *entry, const struct fg_reader *reader)
{
    struct fg_process *shown = &entry->shown;
    char text[512];
    uint64_t read;
    uint64_t written;

    fg_read_bytes(nullptr, &reader->scope, text, sizeof text, "/proc/%d/io", shown->id);
    if (!fg_find_number(text, "read_bytes:", &read) || !fg_find_number(text, "write_bytes:", &written)) {
        entry->read = entry->written = (struct fg_reading){};
        shown->read_bytes_per_s = shown->write_bytes_per_s = NAN;
        return;
    }
    if (entry->is_newborn)
        entry->read = entry->written = (struct fg_reading){0, reader->before_ns};
    shown->read_bytes_per_s = fg_reading_advance(&entry->read, read, fg_reader_time(reader));
    shown->write_bytes_per_s = fg_reading_advance(&entry->written, written, entry->read.ns);
    if (!entry->ran)
        shown->read_bytes_per_s = shown->write_bytes_per_s = 0;
}

/* False if it has to be asked again later. */
static bool ask_for_command(struct fg_entry *entry, struct fg_reader *reader)
{
    if (entry->shown.is_kernel) {
        entry->shown.command = "";
        return true;
    }
    return !entry->is_asking &&
           (entry->is_asking = fg_lookups_ask(reader->lookups, FG_LOOKUP_COMMAND, (uint32_t)entry->shown.id,
                                              entry->shown.start_ticks, entry->is_watched));
}

/* Only a process that runs does I/O or is charged a wait, so an idle one's readings stay good. */
static void carry_rates(struct fg_entry *entry, const struct fg_reader *reader, unsigned details)
{
    struct fg_process *shown = &entry->shown;

    if (entry->ran && !(details & FG_DETAIL_IO))
        entry->read.ns = entry->written.ns = 0;
    if (!entry->ran && entry->read.ns)
        entry->read.ns = entry->written.ns = entry->cpu.ns; /* when it was last seen to be idle */
    shown->read_bytes_per_s = shown->write_bytes_per_s = !entry->ran && entry->read.ns ? 0 : NAN;
    shown->wait_pct = !entry->ran && reader->has_schedstat ? 0 : NAN;
}

void fg_entry_read_details(struct fg_entry *entry, struct fg_reader *reader, unsigned details)
{
    const bool lists_threads = details & FG_DETAIL_THREADS && entry->shown.thread_count > 1;
    const unsigned settled = entry->ever & (FG_DETAIL_OWNER | FG_DETAIL_COMMAND);
    unsigned lacking = details & ~(unsigned)entry->current;

    if (lacking & settled && !fg_reader_turn(reader, entry->shown.id, SETTLED_TURN_NS))
        lacking &= ~settled;

    carry_rates(entry, reader, details);
    if (lists_threads || (details & FG_DETAIL_WAIT && reader->has_schedstat))
        fg_entry_read_tasks(entry, reader, lists_threads);
    else if (entry->tasks)
        fg_entry_drop_tasks(entry);

    if (lacking & FG_DETAIL_OWNER)
        read_owner(entry, reader);
    if (lacking & FG_DETAIL_MEMORY)
        read_memory(entry, reader);
    if (lacking & FG_DETAIL_IO)
        read_io(entry, reader);
    if (lacking & FG_DETAIL_AFFINITY)
        fg_process_read_affinity(&entry->shown, reader);
    if (lacking & FG_DETAIL_COMMAND && !ask_for_command(entry, reader))
        lacking &= ~(unsigned)FG_DETAIL_COMMAND;
    entry->current |= (uint8_t)lacking;
    entry->ever |= (uint8_t)lacking;
}
