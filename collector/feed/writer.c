#include "collector/feed/writer.h"

#include "collector/clock.h"
#include "collector/feed/reader.h"
#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ATTEMPTS = 4 };

static void remove_file(struct fg_feed_writer *writer)
{
    shm_unlink(writer->name);
    close(writer->fd);
}

/* Returns -EAGAIN if a reader took the new file for a dead game's before it was locked. */
static int create_locked(struct fg_feed_writer *writer)
{
    struct stat status;
    uint64_t random;

    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random)
        return -errno;
    fg_format(writer->name, sizeof writer->name, FG_FEED_PREFIX "%016" PRIx64, random);
    writer->fd = shm_open(writer->name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (writer->fd < 0)
        return -errno;
    if (fcntl(writer->fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) || fstat(writer->fd, &status) ||
        !status.st_nlink) {
        remove_file(writer);
        return -EAGAIN;
    }
    return 0;
}

static int map_file(struct fg_feed_writer *writer)
{
    /* The game's umask must not shut its own user out. */
    if (fchmod(writer->fd, 0600))
        return -errno;
    /* Without reserved pages, a full /dev/shm would turn a later store into SIGBUS. */
    int error = posix_fallocate(writer->fd, 0, sizeof *writer->file);
    if (error)
        return -error;
    void *file = mmap(NULL, sizeof *writer->file, PROT_READ | PROT_WRITE, MAP_SHARED, writer->fd, 0);
    if (file == MAP_FAILED)
        return -errno;
    madvise(file, sizeof *writer->file, MADV_DONTFORK);
    writer->file = file;
    return 0;
}

int fg_feed_writer_init(struct fg_feed_writer *writer)
{
    int error = -EAGAIN;

    *writer = (struct fg_feed_writer){0};
    fg_feeds_visit(NULL, NULL); /* never later: closing any descriptor of our own file would drop its lock */
    for (int attempt = 0; attempt < ATTEMPTS && error == -EAGAIN; attempt++)
        error = create_locked(writer);
    if (error)
        return error;
    error = map_file(writer);
    if (error) {
        remove_file(writer);
        return error;
    }
    struct fg_feed_file *file = writer->file;
    file->head.magic = FG_FEED_MAGIC;
    file->head.version = FG_FEED_VERSION;
    file->head.metric_count = FG_METRIC_COUNT;
    for (int id = 0; id < FG_METRIC_COUNT; id++)
        fg_format(file->metrics[id].name, sizeof file->metrics[id].name, "%s", fg_metrics[id].name);
    return 0;
}

void fg_feed_writer_finish(struct fg_feed_writer *writer)
{
    if (!writer->file)
        return;
    munmap(writer->file, sizeof *writer->file);
    writer->file = NULL;
    remove_file(writer);
}

void fg_feed_publish(struct fg_feed_writer *writer, const struct fg_game *game, const struct fg_snapshot *snapshot)
{
    struct fg_feed_file *file = writer->file;
    if (!file)
        return;

    atomic_fetch_add(&file->head.sequence, 1);
    file->head.updated_ns = fg_now();
    file->head.cpu_span = snapshot->cpu_span;
    file->head.game = *game;
    file->head.thread_count = snapshot->thread_count;
    memcpy(file->head.cpuset, &snapshot->sets.cpuset, sizeof file->head.cpuset);
    memcpy(file->head.affinity, &snapshot->sets.affinity, sizeof file->head.affinity);
    memcpy(file->threads, snapshot->threads, snapshot->thread_count * sizeof *file->threads);
    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        const struct fg_value *value = &snapshot->values[id];
        file->metrics[id].status = snapshot->sources >> fg_metrics[id].source & 1 ? value->status : FG_FEED_UNREAD;
        file->metrics[id].number = value->number;
        memcpy(file->metrics[id].reason, value->reason, sizeof value->reason);
    }
    for (unsigned id = 0; id < snapshot->cpu_span; id++) {
        const struct fg_cpu *cpu = &snapshot->cpus[id];
        file->cpus[id] = (struct fg_feed_cpu){cpu->load_pct, cpu->steal_pct, cpu->has_load,
                                              cpu->online,   cpu->allowed,   cpu->has_steal};
    }
    atomic_fetch_add(&file->head.sequence, 1);
}
