#include "collector/log/log.h"

#include "collector/clock.h"
#include "collector/log/claim.h"
#include "collector/log/folder.h"
#include "collector/pages.h"
#include "collector/planted.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 16 << 10, CAPACITY_LIMIT = 16 << 20 };

static_assert(FG_LOG_FRAME_SIZE + FG_LOG_MARKER_SIZE + FG_LOG_CELLS_SIZE <= FIRST_CAPACITY,
              "growing once makes room for any row");

struct batch {
    char *text;
    size_t length, capacity;
    bool describes; /* the next two are news */
    struct fg_log_output output;
    struct fg_summary summary;
};

struct fg_log {
    struct fg_log_plan plan;
    char *texts, *header;
    pthread_t worker;

    /* The worker owns `writing` while `written` is behind `handed`, and `filling` too once `last` is set. */
    struct fg_event handed, written;
    struct batch filling, writing;
    struct fg_log_output output;
    struct fg_summary summary;
    struct fg_totals totals;
    int64_t next_row_ns;
    bool has_rows, is_cancelled;
    _Atomic uint32_t last; /* the count of `handed` that ends the log, or 0 */
    _Atomic enum fg_log_phase phase;
    _Atomic uint64_t lost;
    atomic_int error;

    /* The worker's own; the first two are constant once the log is no longer opening. */
    bool has_failed;
    char path[PATH_MAX]; /* or why there is no file */
    int fd, about_fd;
    off_t size, about_size;
    uint64_t lost_recorded;

    struct fg_log_cells cells;
};

static void lose(struct fg_log *log, const char *path, uint64_t rows, const char *cause)
{
    if (rows && !atomic_fetch_add(&log->lost, rows))
        log->plan.notify("rows are missing from the log for %s: %s", path, cause);
}

static ssize_t write_at(const struct fg_log *log, const char *text, size_t length, off_t at)
{
    ssize_t count;

    if (log->plan.place != FG_LOG_TO_STDOUT)
        return pwrite(log->fd, text, length, at);
    while ((count = write(log->fd, text, length)) < 0 && errno == EAGAIN)
        poll(&(struct pollfd){.fd = log->fd, .events = POLLOUT}, 1, -1);
    return count;
}

/* Appends whole lines and returns how many bytes they were. If the disk took only some, `error` says why. */
static size_t append(struct fg_log *log, const char *text, size_t length)
{
    size_t done = 0;

    while (done < length) {
        ssize_t count = write_at(log, text + done, length - done, log->size + (off_t)done);
        if (count <= 0)
            break;
        done += (size_t)count;
    }
    if (done < length) {
        const char *end = memrchr(text, '\n', done);
        size_t whole = end ? (size_t)(end - text) + 1 : 0;
        log->error = -errno;
        if (log->plan.place != FG_LOG_TO_STDOUT && !ftruncate(log->fd, log->size + (off_t)whole))
            done = whole;
    }
    log->size += (off_t)done;
    return done;
}

/* After a failure the next batch is tried all the same, since space may have been freed. */
static void write_batch(struct fg_log *log)
{
    const struct batch *batch = &log->writing;
    uint64_t rows = 0;

    if (!log->size)
        append(log, log->header, strlen(log->header));
    for (size_t at = log->size ? append(log, batch->text, batch->length) : 0; at < batch->length; at++)
        rows += batch->text[at] == '\n';
    if (log->error != -EPIPE) /* nobody misses those */
        lose(log, log->path, rows, strerror(-log->error));
}

static void fail(struct fg_log *log, const char *failure)
{
    log->has_failed = true;
    log->lost++;
    fg_format(log->path, sizeof log->path, "%s", failure);
    log->plan.notify("%s", failure);
}

static void claim_file(struct fg_log *log)
{
    const struct fg_log_plan *plan = &log->plan;
    char text[PATH_MAX];

    if (plan->place == FG_LOG_AT_PATH) {
        log->fd = fg_log_claim(plan->path, plan->subject.program, log->path);
        if (log->fd >= 0 && strcmp(log->path, plan->path) != 0)
            plan->notify("%s is taken, so %s logs to %s", plan->path, plan->subject.program, log->path);
    } else if (plan->place != FG_LOG_IN_FOLDER) {
        log->fd = plan->place == FG_LOG_IN_FILE ? plan->fd : STDOUT_FILENO;
        fg_format(log->path, sizeof log->path, "%s", plan->path);
    } else if (fg_log_folder(plan->path, text)) {
        log->fd = fg_log_claim_dated(text, plan->subject.program, plan->tag, fg_clock_ns(CLOCK_REALTIME) / FG_SECOND,
                                     log->path);
    } else {
        fail(log, "there is no folder for logs: the game has no XDG_DATA_HOME or HOME, and log_folder is not set");
        return;
    }
    if (log->fd < 0) {
        fg_format(text, sizeof text, "cannot create the log %.3800s: %s", log->path, fg_file_trouble(-log->fd));
        fail(log, text);
    }
}

static void update_about(struct fg_log *log, bool create)
{
    if (create && log->plan.place != FG_LOG_TO_STDOUT) {
        log->about_fd = fg_log_about_create(log->path, &log->plan.subject, log->plan.interval_ns);
        log->about_size = lseek(log->about_fd, 0, SEEK_CUR);
        if (log->about_fd < 0 && !log->error) /* a full disk is told of with the rows */
            log->plan.notify("cannot create %s" FG_LOG_ABOUT_SUFFIX ": %s", log->path, fg_file_trouble(-log->about_fd));
    }
    if (log->writing.describes)
        fg_log_about_describe(log->about_fd, log->about_size, log->writing.output, &log->writing.summary);
    if (log->lost != log->lost_recorded) {
        log->lost_recorded = log->lost;
        fg_log_about_count_lost(log->about_fd, log->lost_recorded);
    }
}

static void swap_batches(struct fg_log *log)
{
    struct batch empty = log->writing;

    empty.length = 0;
    empty.describes = false;
    log->writing = log->filling;
    log->filling = empty;
}

static void enter(struct fg_log *log, enum fg_log_phase phase)
{
    if (atomic_exchange(&log->phase, phase) != phase && log->plan.progress)
        fg_event_signal(log->plan.progress);
}

static void close_files(struct fg_log *log)
{
    if (log->fd >= 0 && log->plan.place != FG_LOG_TO_STDOUT && close(log->fd))
        log->error = -errno;
    if (log->about_fd >= 0)
        close(log->about_fd);
    if (log->is_cancelled && log->fd >= 0 && !unlink(log->path) && log->about_fd >= 0)
        fg_log_about_remove(log->path);
}

static void *work(void *argument)
{
    struct fg_log *log = argument;

    fg_thread_enter("fg-log");
    for (uint32_t done = 0; log->phase != FG_LOG_ENDED; done++) {
        fg_event_wait(&log->handed, done, FG_NEVER);
        const bool is_last = log->last == done + 1;
        if (is_last)
            swap_batches(log);
        /* The first rows claim a path, so a process whose presents all fail leaves no file. */
        if (!done && (log->writing.length || log->plan.place != FG_LOG_AT_PATH))
            claim_file(log);
        if (log->fd >= 0) {
            write_batch(log);
            update_about(log, !done);
        }
        if (is_last)
            close_files(log);
        enter(log, is_last ? FG_LOG_ENDED : FG_LOG_OPEN);
        fg_event_signal(&log->written);
    }
    return nullptr;
}

char *fg_log_plan_copy_texts(struct fg_log_plan *plan)
{
    const char **texts[] = {&plan->path,
                            &plan->tag,
                            &plan->subject.program,
                            &plan->subject.trigger,
                            &plan->columns.names[FG_NAMED_CPU],
                            &plan->columns.names[FG_NAMED_GPU]};
    size_t size = 1;

    for (size_t i = 0; i < FG_COUNT(texts); i++)
        size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    char *copies = malloc(size);
    char *at = copies;
    for (size_t i = 0; copies && i < FG_COUNT(texts); i++) {
        const char *text = *texts[i];
        if (text) {
            *texts[i] = at;
            at = stpcpy(at, text) + 1;
        }
    }
    return copies;
}

struct fg_log *fg_log_create(const struct fg_log_plan *plan)
{
    struct fg_log *log = calloc(1, sizeof *log);
    char *header = fg_log_format_header(&plan->columns);
    struct fg_readings none;
    int error = -ENOMEM;

    if (log) {
        log->plan = *plan;
        log->texts = fg_log_plan_copy_texts(&log->plan);
    }
    if (log && log->texts && header) {
        log->header = header;
        log->fd = log->about_fd = -1;
        log->handed.count = plan->place != FG_LOG_AT_PATH;
        fg_readings_clear(&none);
        fg_log_set_sample(log, &none);
        error = fg_thread_start(&log->worker, work, log);
    }
    if (!error)
        return log;
    plan->notify("cannot start a log: %s", strerror(-error));
    free(header);
    free(log ? log->texts : nullptr);
    free(log);
    return nullptr;
}

static void describe_anew(struct fg_log *log)
{
    log->filling.output = log->output;
    log->filling.summary = log->summary;
    log->filling.describes = true;
}

void fg_log_sum_up(struct fg_log *log)
{
    log->summary = fg_totals_summary(&log->totals);
    describe_anew(log);
}

void fg_log_cancel(struct fg_log *log)
{
    log->is_cancelled = !log->has_rows && log->plan.place == FG_LOG_IN_FOLDER;
    fg_log_end(log);
}

void fg_log_end(struct fg_log *log)
{
    if (log->last)
        return;
    fg_log_sum_up(log);
    log->last = fg_event_count(&log->handed) + 1;
    fg_event_signal(&log->handed);
}

void fg_log_destroy(struct fg_log *log)
{
    if (!log)
        return;
    fg_log_end(log);
    pthread_join(log->worker, nullptr);
    fg_totals_finish(&log->totals);
    free(log->texts);
    free(log->header);
    fg_pages_release(log->filling.text, log->filling.capacity);
    fg_pages_release(log->writing.text, log->writing.capacity);
    free(log);
}

struct fg_log_status fg_log_status(const struct fg_log *log)
{
    const enum fg_log_phase phase = log->phase;
    struct fg_log_status status = {phase, "", nullptr, log->error, log->lost, log->summary};

    if (phase != FG_LOG_OPENING && log->has_failed)
        status.failure = log->path;
    else if (phase != FG_LOG_OPENING)
        status.path = log->path;
    if (!*status.path && log->plan.place != FG_LOG_IN_FOLDER)
        status.path = log->plan.path;
    return status;
}

void fg_log_set_sample(struct fg_log *log, const struct fg_readings *readings)
{
    fg_log_format_cells(&log->cells, &log->plan.columns, readings);
}

void fg_log_describe(struct fg_log *log, struct fg_log_output output)
{
    output.changes = log->output.changes;
    if (!memcmp(&output, &log->output, sizeof output))
        return;
    output.changes += log->output.graphics.family != FG_API_UNKNOWN;
    log->output = output;
    describe_anew(log);
}

static bool make_room(struct batch *batch, size_t size)
{
    if (batch->length + size <= batch->capacity)
        return true;
    size_t capacity = batch->capacity ? batch->capacity * 2 : FIRST_CAPACITY;
    char *text = capacity <= CAPACITY_LIMIT ? fg_pages_resize(batch->text, batch->capacity, capacity) : nullptr;
    if (!text)
        return false;
    batch->text = text;
    batch->capacity = capacity;
    return true;
}

void fg_log_add(struct fg_log *log, const struct fg_frame *frame)
{
    struct batch *batch = &log->filling;

    log->has_rows = true;
    if (log->plan.columns.of_frames)
        fg_totals_add(&log->totals, frame);
    if (log->plan.interval_ns) {
        if (frame->time_ns < log->next_row_ns && !frame->blame.cause && !frame->marker)
            return;
        log->next_row_ns = (frame->time_ns / log->plan.interval_ns + 1) * log->plan.interval_ns;
    }
    if (make_room(batch, log->cells.length + FG_LOG_FRAME_SIZE + (frame->marker ? FG_LOG_MARKER_SIZE : 0U)))
        batch->length += fg_log_format_row(batch->text + batch->length, &log->plan.columns, frame, &log->cells);
    else
        fg_log_lose(log, 1,
                    log->plan.place == FG_LOG_TO_STDOUT ? "its reader did not keep up" : "the disk did not keep up");
}

void fg_log_lose(struct fg_log *log, uint64_t rows, const char *cause)
{
    const char *path = fg_log_status(log).path;

    lose(log, *path ? path : log->plan.subject.program, rows, cause);
}

static void add_to(void *log, const struct fg_frame *frame)
{
    fg_log_add(log, frame);
}

static void lose_from(void *log, uint64_t frames)
{
    fg_log_lose(log, frames, FG_LOSS_TOO_FAST);
}

struct fg_frame_sink fg_log_sink(struct fg_log *log)
{
    return (struct fg_frame_sink){add_to, lose_from, log};
}

void fg_log_flush(struct fg_log *log)
{
    const bool has_news = log->filling.length || (log->filling.describes && fg_event_count(&log->handed));

    if (!has_news || fg_event_count(&log->written) != fg_event_count(&log->handed))
        return;
    swap_batches(log);
    fg_event_signal(&log->handed);
}

bool fg_log_sync(struct fg_log *log, int64_t deadline_ns)
{
    if (!fg_event_reach(&log->written, fg_event_count(&log->handed), deadline_ns))
        return false;
    if (!log->last)
        fg_log_flush(log);
    return fg_event_reach(&log->written, fg_event_count(&log->handed), deadline_ns);
}
