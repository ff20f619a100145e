#include "overlay/hud/facts.h"

#include "collector/clock.h"
#include "collector/environment.h"
#include "collector/root.h"
#include "collector/text.h"
#include "overlay/hud/wine.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_PERIOD_NS (900 * FG_MS) /* every other sample */
#define FILE_PATIENCE_NS (5 * FG_SECOND)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct process_job {
    bool wants_wine, wants_zone;
    int64_t unix_s;
    struct fg_hud_facts facts;
};

struct files_job {
    unsigned count;
    struct fg_file_line lines[];
};

/* Opening a FIFO or a device is itself an act, so it looks first. */
ssize_t fg_read_part(const char *path, off_t offset, char *out, size_t size)
{
    struct stat status;
    ssize_t length = -1;

    if (!stat(path, &status) && S_ISREG(status.st_mode)) {
        const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
        if (fd >= 0) {
            length = pread(fd, out, size - 1, offset);
            close(fd);
        }
    }
    out[FG_MAX(length, 0)] = 0;
    return length;
}

static void read_process(void *data)
{
    struct process_job *job = data;
    struct fg_file maps = {};
    char tz[PATH_MAX];

    if (job->wants_wine && !fg_file_read(&maps, &(struct fg_scope){}, "/proc/thread-self/maps"))
        fg_wine_version(maps.text, job->facts.wine, sizeof job->facts.wine);
    fg_file_finish(&maps);
    job->wants_wine = false;
    if (job->wants_zone)
        job->facts.zone = fg_zone_at(fg_first_variable("TZ", tz, sizeof tz) ? tz : nullptr, job->unix_s);
    job->facts.has_zone = job->wants_zone;
}

static void read_line(struct fg_file_line *line)
{
    const bool is_at_home = *line->path == '~';
    char home[PATH_MAX] = "";
    char path[PATH_MAX];
    char text[FG_CELL_TEXT_SIZE] = "";

    line->is_read = (!is_at_home || fg_first_variable("HOME", home, sizeof home)) &&
                    fg_format(path, sizeof path, "%s%s", home, line->path + is_at_home) &&
                    fg_read_part(path, 0, text, sizeof text) >= 0;
    const char *start = text + (fg_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    fg_format(line->text, sizeof line->text, "%.*s", (int)strcspn(start, "\r\n"), start);
    for (char *tab = line->text; (tab = strchr(tab, '\t'));)
        *tab = ' ';
}

static void read_files(void *data)
{
    struct files_job *job = data;

    for (unsigned i = 0; i < job->count; i++)
        read_line(&job->lines[i]);
}

static void start_files(struct fg_fact_finder *finder, const struct fg_design *design)
{
    size_t size = 0;

    for (unsigned i = 0; i < design->count; i++)
        size += design->cells[i].cell.kind == FG_CELL_FILE ? sizeof(struct fg_file_line) : 0;
    finder->facts.lines = size ? malloc(size) : nullptr;
    if (finder->facts.lines)
        finder->files = fg_chore_create(sizeof(struct files_job) + size, read_files, nullptr, nullptr);
    struct files_job *job = fg_chore_data(finder->files);
    if (!job)
        return;
    for (unsigned i = 0; i < design->count; i++)
        if (design->cells[i].cell.kind == FG_CELL_FILE)
            memcpy(job->lines[job->count++].path, design->cells[i].cell.text, FG_CELL_TEXT_SIZE);
    finder->files_asked_ns = fg_now();
    fg_chore_start(finder->files);
}

void fg_facts_init(struct fg_fact_finder *finder, const struct fg_design *design)
{
    const struct process_job wanted = {.wants_wine = fg_design_has(design, FG_CELL_WINE),
                                       .wants_zone = fg_design_has(design, FG_CELL_CLOCK),
                                       .unix_s = fg_clock_ns(CLOCK_REALTIME) / FG_SECOND};

    fg_facts_finish(finder);
    start_files(finder, design);
    if (wanted.wants_wine || wanted.wants_zone)
        finder->process = fg_chore_create(sizeof wanted, read_process, nullptr, nullptr);
    if (!finder->process)
        return;
    memcpy(fg_chore_data(finder->process), &wanted, sizeof wanted);
    fg_chore_start(finder->process);
}

void fg_facts_finish(struct fg_fact_finder *finder)
{
    fg_chore_destroy(finder->process);
    fg_chore_destroy(finder->files);
    free(finder->facts.lines);
    *finder = (struct fg_fact_finder){};
}

void fg_facts_update(struct fg_fact_finder *finder, int64_t now_ns, int64_t unix_s)
{
    struct fg_hud_facts *facts = &finder->facts;
    struct process_job *process = fg_chore_data(finder->process);
    const struct files_job *files = fg_chore_data(finder->files);

    if (process) {
        facts->has_zone = process->facts.has_zone;
        facts->zone = process->facts.zone;
        memcpy(facts->wine, process->facts.wine, sizeof facts->wine);
    }
    if (process && process->wants_zone && process->unix_s / 60 != unix_s / 60) { /* clocks change on the minute */
        process->unix_s = unix_s;
        fg_chore_start(finder->process);
    }
    if (files) {
        facts->line_count = files->count;
        memcpy(facts->lines, files->lines, files->count * sizeof *files->lines);
    } else if (now_ns - finder->files_asked_ns > FILE_PATIENCE_NS) {
        facts->line_count = 0;
    }
    if (files && now_ns - finder->files_asked_ns >= FILE_PERIOD_NS) {
        finder->files_asked_ns = now_ns;
        fg_chore_start(finder->files);
    }
}
