#include "collector/log/log.h"

#include "collector/clock.h"
#include "collector/event.h"
#include "collector/log/claim.h"
#include "collector/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 16 << 10, CAPACITY_LIMIT = 16 << 20 };

struct batch {
    char *text;
    size_t length, capacity;
    bool describes; /* `output` is news */
    struct fg_log_output output;
};

struct fg_log {
    const char *wanted, *program;
    fg_log_notify *notify;
    pthread_t worker;

    /* The worker owns `writing` while `written` is behind `handed`. */
    struct fg_event handed, written;
    struct batch filling, writing;
    struct fg_log_cells cells;
    struct fg_log_output output;
    atomic_bool stopping;
    _Atomic uint64_t lost;

    /* The worker's own. */
    char path[PATH_MAX];
    int fd, about_fd;
    off_t size, about_size;
    uint64_t lost_recorded;
};

static void lose(struct fg_log *log, uint64_t rows, const char *cause)
{
    if (rows && !atomic_fetch_add(&log->lost, rows))
        log->notify("rows are missing from the log for %s: %s", log->wanted, cause);
}

/* Appends whole lines and returns how many bytes they were. If the disk took only some, errno says why. */
static size_t append(struct fg_log *log, const char *text, size_t length)
{
    size_t done = 0;

    while (done < length) {
        ssize_t count = pwrite(log->fd, text + done, length - done, log->size + (off_t)done);
        if (count <= 0)
            break;
        done += (size_t)count;
    }
    if (done < length) {
        const char *end = memrchr(text, '\n', done);
        size_t whole = end ? (size_t)(end - text) + 1 : 0;
        if (!ftruncate(log->fd, log->size + (off_t)whole))
            done = whole;
    }
    log->size += (off_t)done;
    return done;
}

/* After a failure the next batch is tried all the same, since space may have been freed. */
static void write_batch(struct fg_log *log)
{
    const struct batch *batch = &log->writing;
    char header[FG_LOG_ROW_SIZE];
    uint64_t rows = 0;

    if (!log->size)
        append(log, header, fg_log_format_header(header));
    for (size_t at = log->size ? append(log, batch->text, batch->length) : 0; at < batch->length; at++)
        rows += batch->text[at] == '\n';
    if (rows)
        lose(log, rows, strerror(errno));
}

static void claim_file(struct fg_log *log)
{
    log->fd = fg_log_claim(log->wanted, log->program, log->path);
    if (log->fd < 0) {
        log->lost++;
        log->notify("cannot create the log %s: %s", log->path, strerror(-log->fd));
    } else if (strcmp(log->path, log->wanted) != 0) {
        log->notify("%s is taken, so %s logs to %s", log->wanted, log->program, log->path);
    }
}

static void update_about(struct fg_log *log, bool create)
{
    if (create) {
        log->about_fd = fg_log_about_create(log->path, log->program);
        log->about_size = lseek(log->about_fd, 0, SEEK_CUR);
        if (log->about_fd < 0 && !log->lost) /* a full disk has been told of */
            log->notify("cannot create %s" FG_LOG_ABOUT_SUFFIX ": %s", log->path, strerror(-log->about_fd));
    }
    if (log->writing.describes)
        fg_log_about_describe(log->about_fd, log->about_size, log->writing.output);
    if (log->lost != log->lost_recorded) {
        log->lost_recorded = log->lost;
        fg_log_about_count_lost(log->about_fd, log->lost_recorded);
    }
}

static void *work(void *argument)
{
    struct fg_log *log = argument;

    fg_thread_enter("fg-log");
    for (uint32_t done = 0;; done++) {
        fg_event_wait(&log->handed, done, FG_NEVER);
        if (log->stopping)
            break;
        if (!done) /* the first rows claim the file, so a process whose presents all fail leaves none */
            claim_file(log);
        if (log->fd >= 0) {
            write_batch(log);
            update_about(log, !done);
        }
        fg_event_signal(&log->written);
    }
    if (log->fd >= 0)
        close(log->fd);
    if (log->about_fd >= 0)
        close(log->about_fd);
    return NULL;
}

struct fg_log *fg_log_create(const char *path, const char *program, fg_log_notify *notify)
{
    struct fg_log *log = calloc(1, sizeof *log);
    int error = -ENOMEM;

    if (log) {
        log->wanted = path;
        log->program = program;
        log->notify = notify;
        log->fd = log->about_fd = -1;
        error = fg_thread_start(&log->worker, work, log);
    }
    if (!error)
        return log;
    notify("cannot start the log %s: %s", path, strerror(-error));
    free(log);
    return NULL;
}

void fg_log_destroy(struct fg_log *log)
{
    if (!log)
        return;
    fg_log_sync(log, FG_NEVER);
    log->stopping = true;
    fg_event_signal(&log->handed);
    pthread_join(log->worker, NULL);
    free(log->filling.text);
    free(log->writing.text);
    free(log);
}

void fg_log_set_sample(struct fg_log *log, const struct fg_snapshot *snapshot)
{
    fg_log_format_cells(&log->cells, snapshot);
}

void fg_log_describe(struct fg_log *log, struct fg_log_output output)
{
    output.changes = log->output.changes;
    if (!memcmp(&output, &log->output, sizeof output))
        return;
    output.changes += log->output.graphics.family != FG_API_UNKNOWN;
    log->output = log->filling.output = output;
    log->filling.describes = true;
}

static bool make_room(struct batch *batch)
{
    if (batch->length + FG_LOG_ROW_SIZE <= batch->capacity)
        return true;
    size_t capacity = batch->capacity ? batch->capacity * 2 : FIRST_CAPACITY;
    char *text = capacity <= CAPACITY_LIMIT ? realloc(batch->text, capacity) : NULL;
    if (!text)
        return false;
    batch->text = text;
    batch->capacity = capacity;
    return true;
}

void fg_log_add(struct fg_log *log, const struct fg_frame *frame)
{
    struct batch *batch = &log->filling;

    if (make_room(batch))
        batch->length += fg_log_format_row(batch->text + batch->length, frame, &log->cells);
    else
        lose(log, 1, "the disk did not keep up");
}

void fg_log_lose(struct fg_log *log, uint64_t frames)
{
    lose(log, frames, "frames came faster than they could be collected");
}

static void add_to(void *log, const struct fg_frame *frame)
{
    fg_log_add(log, frame);
}

static void lose_from(void *log, uint64_t frames)
{
    fg_log_lose(log, frames);
}

struct fg_frame_sink fg_log_sink(struct fg_log *log)
{
    return (struct fg_frame_sink){add_to, lose_from, log};
}

bool fg_log_is_whole(const struct fg_log *log)
{
    return !log->lost;
}

void fg_log_flush(struct fg_log *log)
{
    const bool has_news = log->filling.length || (log->filling.describes && fg_event_count(&log->handed));

    if (!has_news || fg_event_count(&log->written) != fg_event_count(&log->handed))
        return;
    struct batch empty = log->writing;
    empty.length = 0;
    empty.describes = false;
    log->writing = log->filling;
    log->filling = empty;
    fg_event_signal(&log->handed);
}

bool fg_log_sync(struct fg_log *log, int64_t deadline_ns)
{
    if (!fg_event_reach(&log->written, fg_event_count(&log->handed), deadline_ns))
        return false;
    fg_log_flush(log);
    return fg_event_reach(&log->written, fg_event_count(&log->handed), deadline_ns);
}
