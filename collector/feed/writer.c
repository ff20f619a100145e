#include "collector/feed/writer.h"

#include "collector/clock.h"
#include "collector/feed/file.h"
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

enum { ATTEMPTS = 4, METRICS_AT_ONCE = 64, CPUS_AT_ONCE = 512 };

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
    if (fcntl(writer->fd, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_len = 1}) || fstat(writer->fd, &status) ||
        !status.st_nlink) {
        remove_file(writer);
        return -EAGAIN;
    }
    return 0;
}

static int prepare_file(struct fg_feed_writer *writer)
{
    const struct fg_feed_head head = {.magic = FG_FEED_MAGIC, .version = FG_FEED_VERSION};

    /* The game's umask must not shut its own user out. */
    if (fchmod(writer->fd, 0600))
        return -errno;
    /* So that a full /dev/shm is told of now. */
    const int error = posix_fallocate(writer->fd, 0, FG_FEED_AT(metrics[FG_METRIC_COUNT]));
    if (error)
        return -error;
    if (fg_feed_put(writer->fd, 0, &head, sizeof head))
        writer->bell = fg_feed_map_bell(writer->fd);
    return writer->bell ? 0 : -errno;
}

int fg_feed_writer_init(struct fg_feed_writer *writer)
{
    int error = -EAGAIN;

    *writer = (struct fg_feed_writer){};
    fg_feeds_visit(nullptr, nullptr); /* never later: closing any descriptor of our own file would drop its lock */
    for (int attempt = 0; attempt < ATTEMPTS && error == -EAGAIN; attempt++)
        error = create_locked(writer);
    if (error)
        return error;
    error = prepare_file(writer);
    if (error)
        remove_file(writer);
    return error;
}

void fg_feed_withdraw(const struct fg_feed_writer *writer)
{
    if (writer->bell)
        shm_unlink(writer->name);
}

void fg_feed_writer_finish(struct fg_feed_writer *writer)
{
    if (!writer->bell)
        return;
    fg_feed_unmap_bell(writer->bell);
    writer->bell = nullptr;
    remove_file(writer);
}

static struct fg_feed_value encode(const struct fg_value *value)
{
    struct fg_feed_value encoded = {.number = value->number, .status = value->status};

    memcpy(encoded.reason, value->reason, sizeof value->reason);
    return encoded;
}

static bool put_metrics(int fd, const struct fg_snapshot *snapshot)
{
    struct fg_feed_metric metrics[METRICS_AT_ONCE];
    bool is_whole = true;

    for (unsigned first = 0, count; first < FG_METRIC_COUNT; first += count) {
        count = FG_MIN(FG_METRIC_COUNT - first, METRICS_AT_ONCE);
        for (unsigned i = 0; i < count; i++) {
            const struct fg_metric *metric = &fg_metrics[first + i];
            strncpy(metrics[i].name, metric->name, sizeof metrics[i].name - 1);
            metrics[i].name[sizeof metrics[i].name - 1] = 0;
            metrics[i].value = encode(&snapshot->values[first + i]);
            if (!(snapshot->sources >> metric->source & 1))
                metrics[i].value.status = FG_FEED_UNREAD;
        }
        is_whole &= fg_feed_put(fd, FG_FEED_AT(metrics[first]), metrics, count * sizeof *metrics);
    }
    return is_whole;
}

static bool put_cpus(int fd, const struct fg_snapshot *snapshot)
{
    struct fg_feed_cpu cpus[CPUS_AT_ONCE];
    bool is_whole = true;

    for (unsigned first = 0, count; first < snapshot->cpu_span; first += count) {
        count = FG_MIN(snapshot->cpu_span - first, CPUS_AT_ONCE);
        for (unsigned i = 0; i < count; i++) {
            const struct fg_cpu *cpu = &snapshot->cpus[first + i];
            cpus[i] = (struct fg_feed_cpu){cpu->load_pct, cpu->steal_pct, cpu->has_load,
                                           cpu->online,   cpu->allowed,   cpu->has_steal};
        }
        is_whole &= fg_feed_put(fd, FG_FEED_AT(cpus[first]), cpus, count * sizeof *cpus);
    }
    return is_whole;
}

static bool put_named(int fd, enum fg_named_kind kind, const struct fg_named_list *list)
{
    struct fg_feed_named items[FG_NAMED_LIMIT];

    for (unsigned i = 0; i < list->count; i++) {
        const struct fg_named *named = &list->items[i];
        items[i] = (struct fg_feed_named){"", encode(&named->value), named->counted_pct, named->total};
        memcpy(items[i].name, named->name, sizeof named->name);
    }
    return fg_feed_put(fd, FG_FEED_AT(named[kind]), items, list->count * sizeof *items);
}

/* All of it is written each time, so a file that a reader has damaged heals. */
void fg_feed_publish(struct fg_feed_writer *writer, const struct fg_game *game, const struct fg_snapshot *snapshot)
{
    const int fd = writer->fd;
    if (!writer->bell)
        return;

    struct fg_feed_head head = {
        .magic = FG_FEED_MAGIC,
        .version = FG_FEED_VERSION,
        .sequence = writer->sequence + 1,
        .updated_ns = fg_now(),
        .metric_count = FG_METRIC_COUNT,
        .cpu_span = snapshot->cpu_span,
        .thread_count = snapshot->thread_count,
        .counted_thread_count = snapshot->counted_thread_count,
        .named_counts = {snapshot->named[FG_NAMED_CPU].count, snapshot->named[FG_NAMED_GPU].count},
    };
    memcpy(head.cpuset, &snapshot->sets.cpuset, sizeof head.cpuset);
    memcpy(head.affinity, &snapshot->sets.affinity, sizeof head.affinity);
    writer->sequence += 2;
    if (fg_feed_put(fd, FG_FEED_AT(head.sequence), &head.sequence, sizeof head.sequence) &&
        fg_feed_put(fd, 0, &head, sizeof head) && fg_feed_put(fd, FG_FEED_AT(game), game, sizeof *game) &&
        put_metrics(fd, snapshot) && put_cpus(fd, snapshot) &&
        put_named(fd, FG_NAMED_CPU, &snapshot->named[FG_NAMED_CPU]) &&
        put_named(fd, FG_NAMED_GPU, &snapshot->named[FG_NAMED_GPU]) &&
        fg_feed_put(fd, FG_FEED_AT(threads), snapshot->threads, head.thread_count * sizeof *snapshot->threads) &&
        fg_feed_put(fd, FG_FEED_AT(counted_threads), snapshot->counted_threads,
                    head.counted_thread_count * sizeof *snapshot->counted_threads))
        fg_feed_put(fd, FG_FEED_AT(head.sequence), &writer->sequence, sizeof writer->sequence);
}
