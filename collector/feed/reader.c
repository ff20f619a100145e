#include "collector/feed/reader.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STALE_AFTER_NS (2 * FG_SECOND)
#define LARGEST_NUMBER 1e18

enum { ATTEMPTS = 8 };

static bool is_feed_name(const char *name)
{
    const size_t prefix = strlen(FG_FEED_PREFIX);

    return strlen(name) == FG_FEED_NAME_SIZE - 1 && !strncmp(name, FG_FEED_PREFIX, prefix) &&
           !name[prefix + strspn(name + prefix, "0123456789abcdef")];
}

void fg_feeds_visit(void (*visit)(const struct fg_feed *feed, void *context), void *context)
{
    DIR *folder = opendir(FG_FEED_FOLDER);
    if (!folder)
        return;

    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct flock lock = {.l_type = F_RDLCK};
        struct stat status;
        if (!is_feed_name(entry->d_name))
            continue;
        int fd = openat(dirfd(folder), entry->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        if (fd < 0)
            continue;
        if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_uid == geteuid()) {
            /* Holding a lock while removing the file lets a game that is just creating it notice. */
            if (!fcntl(fd, F_SETLK, &lock))
                unlinkat(dirfd(folder), entry->d_name, 0);
            else if (visit && !fcntl(fd, F_GETLK, &lock) && lock.l_type == F_WRLCK)
                visit(&(struct fg_feed){entry->d_name, fd, FG_MAX(lock.l_pid, 0)}, context);
        }
        close(fd);
    }
    closedir(folder);
}

static bool read_part(int fd, struct fg_feed_file *file, void *part, size_t size)
{
    return pread(fd, part, size, (char *)part - (char *)file) == (ssize_t)size;
}

static int copy_update(int fd, struct fg_feed_file *file)
{
    struct fg_feed_head *head = &file->head;

    if (!read_part(fd, file, head, offsetof(struct fg_feed_head, updated_ns)))
        return -EAGAIN;
    const uint32_t sequence = head->sequence;
    if (!sequence || sequence % 2)
        return -EAGAIN;
    if (head->magic != FG_FEED_MAGIC)
        return -EBADMSG;
    if (head->version != FG_FEED_VERSION)
        return -EPROTONOSUPPORT;
    if (!read_part(fd, file, head, sizeof *head) || head->metric_count > FG_FEED_METRIC_LIMIT ||
        head->cpu_span > FG_CPU_LIMIT || head->game.bar_count > FG_FEED_BAR_LIMIT ||
        head->thread_count > FG_THREAD_LIMIT ||
        !read_part(fd, file, file->threads, head->thread_count * sizeof *file->threads) ||
        !read_part(fd, file, file->metrics, head->metric_count * sizeof *file->metrics) ||
        !read_part(fd, file, file->cpus, head->cpu_span * sizeof *file->cpus) ||
        !read_part(fd, file, (void *)&head->sequence, sizeof head->sequence))
        return -EBADMSG;
    return head->sequence == sequence ? 0 : -EAGAIN;
}

static void clean_string(char *text, size_t size)
{
    text[size - 1] = 0;
    fg_make_printable(text);
}

static void decode_metrics(struct fg_feed_file *file, struct fg_snapshot *snapshot)
{
    fg_snapshot_miss_all(snapshot, FG_UNSUPPORTED, "the game's overlay does not measure it");
    snapshot->sources = 0;
    for (uint32_t i = 0; i < file->head.metric_count; i++) {
        struct fg_feed_metric *metric = &file->metrics[i];
        clean_string(metric->name, sizeof metric->name);
        clean_string(metric->reason, sizeof metric->reason);
        int id = fg_metric_find(metric->name);
        if (id < 0 || metric->status == FG_FEED_UNREAD)
            continue;
        snapshot->sources |= UINT32_C(1) << fg_metrics[id].source;
        if (metric->status == FG_OK && fabs(metric->number) < LARGEST_NUMBER)
            fg_value_set(&snapshot->values[id], metric->number);
        else if (metric->status != FG_OK && metric->status < FG_STATUS_COUNT)
            fg_value_miss(&snapshot->values[id], (enum fg_status)metric->status, "%s", metric->reason);
        else
            fg_value_fail(&snapshot->values[id], "the game's feed", -EBADMSG);
    }
}

static double known_or_negative(double number)
{
    return number >= 0 && number < LARGEST_NUMBER ? number : -1;
}

static void decode_threads(const struct fg_feed_file *file, struct fg_snapshot *snapshot)
{
    snapshot->thread_count = file->head.thread_count;
    for (unsigned i = 0; i < snapshot->thread_count; i++) {
        struct fg_game_thread *thread = &snapshot->threads[i];
        *thread = file->threads[i];
        thread->cpu_pct = (float)known_or_negative(thread->cpu_pct);
        thread->wait_pct = (float)known_or_negative(thread->wait_pct);
        thread->cpu_s = known_or_negative(thread->cpu_s);
        thread->wait_s = known_or_negative(thread->wait_s);
        clean_string(thread->name, sizeof thread->name);
        clean_string(thread->affinity, sizeof thread->affinity);
    }
}

static int decode(struct fg_feed_file *file, struct fg_game *game, struct fg_snapshot *snapshot)
{
    struct fg_graphics *graphics = &game->graphics;

    *game = file->head.game;
    clean_string(game->program, sizeof game->program);
    clean_string(game->bound_reason, sizeof game->bound_reason);
    clean_string(graphics->api, sizeof graphics->api);
    clean_string(graphics->engine, sizeof graphics->engine);
    clean_string(graphics->present_mode, sizeof graphics->present_mode);
    clean_string(graphics->device, sizeof graphics->device);
    clean_string(graphics->driver, sizeof graphics->driver);
    if (game->bound >= FG_BOUND_COUNT)
        game->bound = FG_BOUND_UNKNOWN;
    for (uint32_t i = 0; i < game->bar_count; i++)
        if (!(game->bar_ms[i] >= 0 && game->bar_ms[i] < LARGEST_NUMBER))
            return -EBADMSG;

    decode_metrics(file, snapshot);
    decode_threads(file, snapshot);
    memcpy(&snapshot->sets.cpuset, file->head.cpuset, sizeof file->head.cpuset);
    memcpy(&snapshot->sets.affinity, file->head.affinity, sizeof file->head.affinity);
    snapshot->cpu_span = file->head.cpu_span;
    for (unsigned id = 0; id < snapshot->cpu_span; id++) {
        const struct fg_feed_cpu *cpu = &file->cpus[id];
        bool has_load = cpu->has_load && cpu->load_pct >= 0 && cpu->load_pct <= 100;
        bool has_steal = cpu->has_steal && cpu->steal_pct >= 0 && cpu->steal_pct <= 100;
        snapshot->cpus[id] =
            (struct fg_cpu){has_load ? cpu->load_pct : 0,   has_load, cpu->online, cpu->allowed, has_steal,
                            has_steal ? cpu->steal_pct : 0, 0};
    }
    return file->head.updated_ns < fg_now() - STALE_AFTER_NS ? -ETIMEDOUT : 0;
}

int fg_feed_read(int fd, struct fg_game *game, struct fg_snapshot *snapshot)
{
    struct fg_feed_file *file = malloc(sizeof *file);
    if (!file)
        return -ENOMEM;

    int error = copy_update(fd, file);
    for (int attempt = 1; attempt < ATTEMPTS && error == -EAGAIN; attempt++) {
        usleep(500);
        error = copy_update(fd, file);
    }
    if (!error)
        error = decode(file, game, snapshot);
    free(file);
    return error;
}
