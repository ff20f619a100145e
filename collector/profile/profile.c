#include "collector/profile/profile.h"

#include "collector/clock.h"
#include "collector/event.h"
#include "collector/log/claim.h"
#include "collector/planted.h"
#include "collector/profile/recent.h"
#include "collector/profile/watch.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRAIN_PERIOD_NS (10 * FG_MS)
#define SCAN_PERIOD_NS (250 * FG_MS) /* at least */
#define WRITE_PERIOD_NS FG_SECOND

enum {
    QUEUE_SIZE = 256,
    FIRST_BASELINE_WEIGHT = 8,
    BASELINES_PER_WEIGHT = 2048, /* then it doubles, so that the file grows with the logarithm of time */
};

struct fg_profile {
    fg_profile_notify *notify;
    pthread_t worker;
    struct fg_event wake, synced;
    _Atomic uint32_t syncs_asked;
    atomic_bool stopping;
    atomic_bool is_being_placed, is_placed;
    char path[PATH_MAX + sizeof FG_PROFILE_SUFFIX];
    struct fg_profile_hitch queue[QUEUE_SIZE];
    _Atomic uint32_t queued, taken, lost_hitches;

    /* The worker's own. */
    struct fg_profile_writer writer;
    bool has_complained;
    int64_t write_ns, scan_ns; /* when each is next due */
    int64_t sure_ns;           /* until when no mapping can have been missed */
    unsigned baselines;
    unsigned chance;
    struct fg_watch watch;
    struct fg_recent recent;
    struct fg_code code;
};

const char *fg_profile_check(const char *log_path)
{
    char path[PATH_MAX + sizeof FG_PROFILE_SUFFIX];
    int error = fg_sampling_probe(false);

    if (error)
        return fg_sampling_advice(-error);
    fg_format(path, sizeof path, "%s" FG_PROFILE_SUFFIX, log_path);
    error = fg_log_check_beside(path, FG_PROFILE_MAGIC);
    if (error == -EEXIST)
        return "a file that is no profile has the log's name with " FG_PROFILE_SUFFIX " added";
    if (error == -FG_EPLANTED)
        return "another user's file has the log's name with " FG_PROFILE_SUFFIX " added";
    return error ? strerror(-error) : nullptr;
}

static void listen_to_watch(void *context, struct fg_perf_record *record)
{
    struct fg_profile *profile = context;

    if (record->news == FG_PERF_MAPPING) {
        fg_code_add(&profile->code, &profile->writer, record->mapping, record->text);
        return;
    }
    struct fg_profile_sample *sample = fg_recent_add(&profile->recent, record, &profile->code);
    const uint32_t weight = (uint32_t)FIRST_BASELINE_WEIGHT << FG_MIN(profile->baselines / BASELINES_PER_WEIGHT, 20);
    /* By chance, since threads that take turns would fall in step with every Nth sample. */
    if (!sample || (uint32_t)rand_r(&profile->chance) % weight)
        return;
    sample->weight = weight;
    fg_profile_writer_add(&profile->writer, FG_RECORD_BASELINE, sample, fg_profile_sample_size(sample), nullptr);
    sample->weight = 1;
    profile->baselines++;
}

static void start_sampling(struct fg_profile *profile)
{
    /* The events may take nearly all the descriptors that a table can have. */
    int error = close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE) ? -errno : 0;

    if (!error)
        error = fg_watch_init(&profile->watch, listen_to_watch, profile);
    profile->watch.tally.error = (uint32_t)-error;
    if (error) {
        profile->notify("no profile: %s", fg_sampling_advice(-error));
        profile->has_complained = true;
        fg_watch_finish(&profile->watch);
        return;
    }
    profile->watch.may_have_missed = false;
    profile->sure_ns = profile->watch.tally.from_ns;
    fg_code_scan(&profile->code, &(struct fg_scope){}, &profile->writer, 0);
}

static void take_samples(struct fg_profile *profile, bool urgent)
{
    struct fg_watch *watch = &profile->watch;

    fg_watch_drain(watch);
    if ((watch->may_have_missed || profile->code.wants_scan) && (urgent || watch->tally.to_ns >= profile->scan_ns)) {
        fg_code_scan(&profile->code, &(struct fg_scope){}, &profile->writer, profile->sure_ns);
        watch->may_have_missed = false;
        profile->scan_ns = watch->tally.to_ns + SCAN_PERIOD_NS;
    }
    if (!watch->may_have_missed)
        profile->sure_ns = watch->tally.to_ns;
}

static void write_tally(struct fg_profile *profile)
{
    struct fg_profile_tally *tally = &profile->watch.tally;

    tally->lost_hitches = profile->lost_hitches;
    fg_profile_writer_add(&profile->writer, FG_RECORD_TALLY, tally, sizeof *tally, nullptr);
}

static void write_hitches(struct fg_profile *profile, uint32_t queued)
{
    const int64_t known_ns = FG_MAX(profile->watch.tally.from_ns, profile->recent.forgotten_ns);

    for (; profile->taken != queued; profile->taken++) {
        struct fg_profile_hitch *hitch = &profile->queue[profile->taken % QUEUE_SIZE];
        hitch->known_from_ns = FG_CLAMP(known_ns, hitch->from_ns, hitch->to_ns);
        fg_profile_writer_add(&profile->writer, FG_RECORD_HITCH, hitch, sizeof *hitch, nullptr);
        fg_recent_write(&profile->recent, &profile->writer, hitch->known_from_ns, hitch->to_ns);
    }
}

/* Returns whether there is more to sample. */
static bool take_turn(struct fg_profile *profile, bool syncing)
{
    struct fg_profile_writer *writer = &profile->writer;
    const uint32_t queued = profile->queued; /* before the rings are read, which then hold all their samples */
    const bool urgent = syncing || queued != profile->taken;
    const bool sampling = !profile->watch.tally.error && !writer->error;

    if (profile->is_placed && !writer->is_open)
        fg_profile_writer_open(writer, profile->path);
    if (sampling)
        take_samples(profile, urgent);
    if (urgent || fg_now() >= profile->write_ns) {
        write_tally(profile);
        if (sampling)
            write_hitches(profile, queued);
        fg_profile_writer_flush(writer);
        profile->write_ns = fg_now() + WRITE_PERIOD_NS;
    }
    if (!writer->error)
        return sampling;
    if (!profile->has_complained)
        profile->notify("cannot write the profile %s: %s", profile->is_placed ? profile->path : "without a log",
                        fg_file_trouble(writer->error));
    profile->has_complained = true;
    fg_watch_finish(&profile->watch);
    fg_recent_finish(&profile->recent);
    return false;
}

static void *work(void *argument)
{
    struct fg_profile *profile = argument;

    fg_thread_enter("fg-profile");
    start_sampling(profile);
    for (bool stopping = false; !stopping;) {
        const uint32_t seen = fg_event_count(&profile->wake);
        const uint32_t asked = profile->syncs_asked;

        stopping = profile->stopping;
        const bool sampling =
            take_turn(profile, stopping || asked != fg_event_count(&profile->synced) || profile->watch.tally.error);
        while (fg_event_count(&profile->synced) != asked)
            fg_event_signal(&profile->synced);
        if (!stopping)
            fg_event_wait(&profile->wake, seen, sampling ? fg_now() + DRAIN_PERIOD_NS : FG_NEVER);
    }
    fg_watch_finish(&profile->watch);
    fg_recent_finish(&profile->recent);
    fg_profile_writer_finish(&profile->writer);
    return nullptr;
}

struct fg_profile *fg_profile_create(fg_profile_notify *notify)
{
    struct fg_profile *profile = calloc(1, sizeof *profile);
    int error = -ENOMEM;

    if (profile) {
        profile->notify = notify;
        error = fg_thread_start(&profile->worker, work, profile);
    }
    if (!error)
        return profile;
    notify("no profile: %s", strerror(-error));
    free(profile);
    return nullptr;
}

void fg_profile_place(struct fg_profile *profile, const char *log_path)
{
    if (!profile || atomic_exchange(&profile->is_being_placed, true))
        return;
    fg_format(profile->path, sizeof profile->path, "%s" FG_PROFILE_SUFFIX, log_path);
    profile->is_placed = true;
    fg_event_signal(&profile->wake);
}

void fg_profile_keep(struct fg_profile *profile, const struct fg_hitch *hitch, int64_t from_ns, int64_t to_ns,
                     pid_t presenter)
{
    if (!profile)
        return;
    if (profile->queued - profile->taken == QUEUE_SIZE) {
        profile->lost_hitches++;
        return;
    }
    struct fg_profile_hitch *place = &profile->queue[profile->queued % QUEUE_SIZE];
    *place = (struct fg_profile_hitch){.from_ns = from_ns,
                                       .to_ns = FG_MAX(from_ns, to_ns),
                                       .time_ns = hitch->time_ns,
                                       .frame = hitch->frame,
                                       .stream = hitch->stream,
                                       .cause = hitch->blame.cause,
                                       .presenter = (uint32_t)presenter,
                                       .frame_ms = hitch->frame_ms,
                                       .usual_ms = hitch->usual_ms};
    fg_format(place->culprit, sizeof place->culprit, "%s", hitch->blame.culprit);
    profile->queued++;
}

bool fg_profile_sync(struct fg_profile *profile, int64_t deadline_ns)
{
    if (!profile)
        return true;
    const uint32_t asked = ++profile->syncs_asked;
    fg_event_signal(&profile->wake);
    return fg_event_reach(&profile->synced, asked, deadline_ns);
}

void fg_profile_destroy(struct fg_profile *profile)
{
    if (!profile)
        return;
    profile->stopping = true;
    fg_event_signal(&profile->wake);
    pthread_join(profile->worker, nullptr);
    free(profile);
}
