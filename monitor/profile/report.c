#include "monitor/profile/report.h"

#include "collector/log/claim.h"
#include "collector/planted.h"
#include "collector/profile/events.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/profile/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = PATH_MAX + sizeof FG_PROFILE_SUFFIX, START_SLACK_S = 1 };

bool fg_log_has_profile(const char *log_path)
{
    char path[PATH_SIZE];

    return fg_format(path, sizeof path, "%s" FG_PROFILE_SUFFIX, log_path) && !access(path, F_OK);
}

/* These return nullptr, or what is wrong. */
static const char *read_bytes(struct fg_profile_report *report, int fd, size_t *size)
{
    struct stat status;

    if (fd < 0 || fstat(fd, &status))
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not an ordinary file";
    if (status.st_size > FG_PROFILE_SIZE_LIMIT)
        return "it is larger than any profile";
    report->bytes = malloc((size_t)status.st_size + 1);
    if (!report->bytes)
        return strerror(ENOMEM);
    for (ssize_t count; (count = read(fd, (char *)report->bytes + *size, (size_t)status.st_size - *size));) {
        if (count < 0)
            return strerror(errno);
        *size += (size_t)count;
    }
    return nullptr;
}

/* A log may be deleted, and its name used again without --profile. */
static bool is_older_than_log(const struct fg_profile_header *header, const char *log_path)
{
    struct fg_file about = {};
    char path[PATH_SIZE];
    uint64_t started_s;
    const bool older = fg_format(path, sizeof path, "%s" FG_LOG_ABOUT_SUFFIX, log_path) &&
                       !fg_planted_check_beside(path, log_path) &&
                       !fg_file_read(&about, &(struct fg_scope){}, "%s", path) &&
                       fg_find_number(about.text, "started_unix_s =", &started_s) &&
                       started_s > (uint64_t)header->created_unix_s + START_SLACK_S;

    fg_file_finish(&about);
    return older;
}

static const char *load(struct fg_profile_report *report, const char *path, const char *log_path)
{
    const int doubt = fg_planted_check_beside(path, log_path);

    if (doubt)
        return fg_file_trouble(-doubt);
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    size_t size = 0;
    const char *wrong = read_bytes(report, fd, &size);

    if (fd >= 0)
        close(fd);
    if (wrong || (wrong = fg_profile_file_parse(&report->file, report->bytes, size)))
        return wrong;
    if (is_older_than_log(&report->file.header, log_path))
        return "it is from an earlier run than the log";
    if (report->file.tally.error)
        return fg_sampling_advice((int)report->file.tally.error);
    if (!report->file.tally.to_ns)
        return "it is cut off or damaged before its first hitch";
    if ((wrong = fg_libdw_load()))
        return wrong;
    return fg_profile_report_rank(report) ? nullptr : strerror(ENOMEM);
}

FG_PRINTF(3, 4) static void note_if(struct fg_profile_report *report, bool applies, const char *format, ...)
{
    va_list arguments;

    if (!applies)
        return;
    va_start(arguments, format);
    vsnprintf(report->notes[report->note_count++], FG_PROFILE_NOTE_SIZE, format, arguments);
    va_end(arguments);
}

static void add_notes(struct fg_profile_report *report)
{
    const struct fg_profile_file *file = &report->file;
    const struct fg_profile_tally *tally = &file->tally;
    size_t partial = 0;

    for (size_t i = 0; i < file->hitch_count; i++)
        partial += file->hitches[i].hitch->known_from_ns > file->hitches[i].hitch->from_ns;
    note_if(report, file->unread, "the profile is cut off or damaged; bytes at its end that were not read: %zu",
            file->unread);
    note_if(report, tally->lost_records, "records that were lost to a full buffer: %" PRIu64, tally->lost_records);
    note_if(report, tally->throttles, "times that the kernel throttled sampling: %" PRIu64, tally->throttles);
    note_if(report, tally->lost_hitches, "hitches that came too fast to be kept: %" PRIu64, tally->lost_hitches);
    note_if(report, tally->missed_threads,
            "threads that were not sampled, for lack of descriptors or locked memory: %" PRIu64, tally->missed_threads);
    note_if(report, partial, "hitches whose start has no samples, being too early or too long ago: %zu", partial);
    note_if(report, file->hitch_count && report->baseline_ms <= 0,
            "too little ran outside hitches to tell what is usual, so code is ranked by its samples alone");
    note_if(report, !tally->sees_kernel,
            "time in the kernel has no samples, though page faults do; to see it: "
            "sudo sysctl kernel.perf_event_paranoid=1");
}

struct fg_profile_report *fg_profile_report_create(const char *log_path)
{
    char path[PATH_SIZE];

    if (!fg_log_has_profile(log_path)) {
        if (access(log_path, F_OK))
            fg_fail("%s: %s", log_path, strerror(errno));
        else
            fg_fail("%s has no profile beside it; record one with: frameglass run --profile --log FILE", log_path);
        return nullptr;
    }
    fg_format(path, sizeof path, "%s" FG_PROFILE_SUFFIX, log_path);
    struct fg_profile_report *report = calloc(1, sizeof *report);
    const char *wrong = report ? load(report, path, log_path) : strerror(ENOMEM);
    if (!report || wrong) {
        fg_fail("cannot report on %s: %s", path, wrong);
        fg_profile_report_destroy(report);
        return nullptr;
    }
    add_notes(report);
    return report;
}

static void finish_rankings(struct fg_ranking *rankings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (enum fg_level level = 0; level < FG_LEVEL_COUNT; level++)
            free(rankings[i].rows[level]);
}

void fg_profile_report_destroy(struct fg_profile_report *report)
{
    if (!report)
        return;
    finish_rankings(&report->all, 1);
    finish_rankings(report->causes, FG_CAUSE_COUNT);
    finish_rankings(report->worst, FG_WORST_HITCHES);
    for (size_t i = 0; report->stacks && i < report->file.sample_count; i++)
        free(report->stacks[i].calls);
    free(report->stacks);
    fg_code_names_finish(&report->names);
    fg_profile_file_finish(&report->file);
    free(report->bytes);
    free(report);
}
