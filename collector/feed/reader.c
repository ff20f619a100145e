#include "collector/feed/reader.h"

#include "collector/clock.h"
#include "collector/feed/file.h"
#include "collector/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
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
        struct flock lock = {.l_type = F_RDLCK, .l_len = 1};
        const int fd = is_feed_name(entry->d_name) ? fg_feed_open(entry->d_name, O_RDONLY) : -1;
        if (fd < 0)
            continue;
        /* Holding a lock while removing the file lets a game that is just creating it notice. */
        if (!fcntl(fd, F_SETLK, &lock))
            unlinkat(dirfd(folder), entry->d_name, 0);
        else if (visit && !fcntl(fd, F_GETLK, &lock) && lock.l_type == F_WRLCK)
            visit(&(struct fg_feed){entry->d_name, fd, FG_MAX(lock.l_pid, 0)}, context);
        close(fd);
    }
    closedir(folder);
}

static bool read_part(int fd, struct fg_feed_file *file, void *part, size_t size)
{
    return fg_feed_get(fd, (char *)part - (char *)file, part, size);
}

static bool read_lists(int fd, struct fg_feed_file *file)
{
    const struct fg_feed_head *head = &file->head;
    const struct {
        void *items;
        size_t size;
        uint32_t count, limit;
    } lists[] = {
        {file->metrics, sizeof *file->metrics, head->metric_count, FG_FEED_METRIC_LIMIT},
        {file->named[FG_NAMED_CPU], sizeof **file->named, head->named_counts[FG_NAMED_CPU], FG_NAMED_LIMIT},
        {file->named[FG_NAMED_GPU], sizeof **file->named, head->named_counts[FG_NAMED_GPU], FG_NAMED_LIMIT},
        {file->counted_threads, sizeof *file->counted_threads, head->counted_thread_count, FG_COUNTED_THREAD_LIMIT},
        {file->threads, sizeof *file->threads, head->thread_count, FG_THREAD_LIMIT},
        {file->cpus, sizeof *file->cpus, head->cpu_span, FG_CPU_LIMIT},
    };

    for (size_t i = 0; i < FG_COUNT(lists); i++)
        if (lists[i].count > lists[i].limit || !read_part(fd, file, lists[i].items, lists[i].count * lists[i].size))
            return false;
    return true;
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
    const bool is_whole = read_part(fd, file, head, sizeof *head) &&
                          read_part(fd, file, &file->game, sizeof file->game) && read_lists(fd, file);
    if (read_part(fd, file, &head->sequence, sizeof head->sequence) && head->sequence != sequence)
        return -EAGAIN;
    return is_whole ? 0 : -EBADMSG;
}

static void clean_string(char *text, size_t size)
{
    text[size - 1] = 0;
    fg_make_printable(text);
}

static void decode_value(struct fg_feed_value *from, struct fg_value *value)
{
    clean_string(from->reason, sizeof from->reason);
    if (from->status == FG_OK && fabs(from->number) < LARGEST_NUMBER)
        fg_value_set(value, from->number);
    else if (from->status != FG_OK && from->status < FG_STATUS_COUNT)
        fg_value_miss(value, (enum fg_status)from->status, "%s", from->reason);
    else
        fg_value_fail(value, "the game's feed", -EBADMSG);
}

static void decode_metrics(struct fg_feed_file *file, struct fg_snapshot *snapshot)
{
    fg_snapshot_miss_all(snapshot, FG_UNSUPPORTED, "the game's overlay does not measure it");
    snapshot->sources = 0;
    for (uint32_t i = 0; i < file->head.metric_count; i++) {
        struct fg_feed_metric *metric = &file->metrics[i];
        clean_string(metric->name, sizeof metric->name);
        int id = fg_metric_find(metric->name);
        if (id < 0 || metric->value.status == FG_FEED_UNREAD)
            continue;
        snapshot->sources |= UINT32_C(1) << fg_metrics[id].source;
        decode_value(&metric->value, &snapshot->values[id]);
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

static void decode_counted_threads(const struct fg_feed_file *file, struct fg_snapshot *snapshot)
{
    snapshot->counted_thread_count = file->head.counted_thread_count;
    for (unsigned i = 0; i < snapshot->counted_thread_count; i++) {
        struct fg_counted_thread *thread = &snapshot->counted_threads[i];
        float *const numbers[] = {&thread->ipc, &thread->effective_mhz, &thread->cache_mpki, &thread->branch_mpki,
                                  &thread->counted_pct};
        *thread = file->counted_threads[i];
        clean_string(thread->name, sizeof thread->name);
        for (size_t n = 0; n < FG_COUNT(numbers); n++)
            *numbers[n] = (float)known_or_negative(*numbers[n]);
        for (size_t n = 0; n < FG_NAMED_LIMIT; n++)
            thread->events_per_s[n] = (float)known_or_negative(thread->events_per_s[n]);
    }
}

/* Names go unquoted into logs, so they must be what a user could have asked for. */
static bool decode_named(struct fg_feed_file *file, enum fg_named_kind kind, struct fg_named_list *list)
{
    char error[FG_NAMED_ERROR_SIZE];

    list->count = 0;
    for (unsigned i = 0; i < file->head.named_counts[kind]; i++) {
        struct fg_feed_named *from = &file->named[kind][i];
        clean_string(from->name, sizeof from->name);
        if (!fg_named_parse(list, from->name, error) || list->count != i + 1)
            return false;
        decode_value(&from->value, &list->items[i].value);
        list->items[i].counted_pct = FG_CLAMP(known_or_negative(from->counted_pct), 0, 100);
        list->items[i].total = known_or_negative(from->total);
    }
    return true;
}

static bool clean_blame(struct fg_blame *blame)
{
    blame->running_ms = (float)known_or_negative(blame->running_ms);
    blame->waiting_ms = (float)known_or_negative(blame->waiting_ms);
    blame->blocked_ms = (float)known_or_negative(blame->blocked_ms);
    clean_string(blame->culprit, sizeof blame->culprit);
    return blame->cause < FG_CAUSE_COUNT;
}

static bool clean_frames(struct fg_game *game)
{
    if (game->bar_count > FG_FEED_BAR_LIMIT || game->hitch_count > FG_FEED_HITCH_LIMIT)
        return false;
    for (uint32_t i = 0; i < game->bar_count; i++)
        if (known_or_negative(game->bar_ms[i]) < 0 || game->bar_cause[i] >= FG_CAUSE_COUNT)
            return false;
    for (uint32_t i = 0; i < FG_HISTOGRAM_BINS; i++)
        if (game->histogram[i] > FG_RECENT_LIMIT)
            return false;
    for (struct fg_hitch *hitch = game->hitches; hitch < game->hitches + game->hitch_count; hitch++) {
        clean_string(hitch->evidence, sizeof hitch->evidence);
        if (!clean_blame(&hitch->blame) || hitch->time_ns < 0 || known_or_negative(hitch->frame_ms) < 0 ||
            known_or_negative(hitch->usual_ms) < 0)
            return false;
    }
    return true;
}

static int decode(struct fg_feed_file *file, struct fg_game *game, struct fg_snapshot *snapshot)
{
    struct fg_graphics *graphics = &game->graphics;

    if (!clean_frames(&file->game) || file->game.log_state > FG_LOG_DAMAGED)
        return -EBADMSG;
    *game = file->game;
    clean_string(game->log_path, sizeof game->log_path);
    clean_string(game->program, sizeof game->program);
    clean_string(game->bound_reason, sizeof game->bound_reason);
    clean_string(graphics->api, sizeof graphics->api);
    clean_string(graphics->engine, sizeof graphics->engine);
    clean_string(graphics->present_mode, sizeof graphics->present_mode);
    clean_string(graphics->device, sizeof graphics->device);
    clean_string(graphics->driver, sizeof graphics->driver);
    if (game->bound >= FG_BOUND_COUNT)
        game->bound = FG_BOUND_UNKNOWN;

    snapshot->event_source = FG_SOURCE_GAME_PERF;
    decode_metrics(file, snapshot);
    decode_threads(file, snapshot);
    decode_counted_threads(file, snapshot);
    for (enum fg_named_kind kind = 0; kind < FG_NAMED_KINDS; kind++)
        if (!decode_named(file, kind, &snapshot->named[kind]))
            return -EBADMSG;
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
