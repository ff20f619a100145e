#include "overlay/core/watch.h"

#include "collector/clock.h"
#include "collector/frames/causes/holds.h"
#include "collector/frames/causes/look.h"
#include "collector/thread.h"
#include "overlay/core/build_time.h"

#include <stdlib.h>

#define SHORTEST_ROUND_NS (50 * FG_MS)
#define LONGEST_ROUND_NS (500 * FG_MS)
#define LIST_EVERY_NS (2 * FG_SECOND)
#define LOOK_EVERY_NS (4 * FG_MS)
#define LONGEST_LOOKED_NS (2 * FG_SECOND) /* a game that has presented nothing for so long is paused, or loading */
#define ALERT_FOR_NS (5 * FG_SECOND)      /* hitches come in bunches, so after one every frame's deadline is kept */
#define PATIENCE_NS (50 * FG_MS)

enum { ROUND_PER_COST = 2000, FINDINGS_LIMIT = 8 };

struct fg_watch {
    struct fg_link *link;
    pthread_t thread;
    atomic_bool stopping, has_quota;
    _Atomic size_t place;

    struct fg_event found;
    pthread_mutex_t lock;
    unsigned findings_made;
    struct fg_findings findings[FINDINGS_LIMIT]; /* one that is taken has no `to_ns` */

    /* The thread's own. */
    struct fg_census census;
    struct fg_holds holds[FG_CENSUS_MOMENTS];
    struct fg_hold_reader hold_reader;
    struct fg_looks looks;
    int64_t looked_began_ns; /* the frame that the looks are of */
    int64_t round_began_ns;  /* the frame in which the latest baseline was taken */
    int64_t round_at, list_at, alert_until;
    int64_t round_ns, cpu_ns;
};

static void read_all(struct fg_watch *watch, bool thoroughly)
{
    if (thoroughly) {
        fg_census_list(&watch->census);
        watch->list_at = fg_now() + LIST_EVERY_NS;
    }
    fg_census_read(&watch->census);
    fg_holds_read(&watch->hold_reader, &watch->holds[FG_CENSUS_NOW], watch->has_quota, thoroughly);
}

static struct fg_symptoms gather(struct fg_watch *watch, const struct fg_alarm *alarm)
{
    const bool was_looked_at = watch->looked_began_ns >= alarm->from_ns && watch->looked_began_ns < alarm->to_ns;
    struct fg_symptoms symptoms = {
        .frame_ms = (float)(alarm->to_ns - alarm->from_ns) * 1e-6F,
        .usual_ms = alarm->usual_ms,
        .has_run = alarm->has_account,
        .never_slept = alarm->never_slept,
        .run_ms = alarm->run_ms,
        .usual_run_ms = alarm->usual_run_ms,
        .own = alarm->beyond_usual,
    };

    const enum fg_census_moment baseline =
        fg_census_examine(&watch->census, alarm->presenter, alarm->from_ns, &symptoms);
    fg_holds_examine(&watch->holds[baseline], &watch->holds[FG_CENSUS_NOW], &symptoms);
    fg_build_time_examine(&watch->link->builds, &watch->census, alarm, &symptoms);
    if (was_looked_at)
        symptoms.sightings = fg_looks_end(&watch->looks, alarm->presenter);
    return symptoms;
}

/* Windows that hitch together are judged by one reading. */
static void answer_alarms(struct fg_watch *watch)
{
    bool has_read = false;

    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct fg_pulse *pulse = &watch->link->streams.places[place].pulse;
        for (; pulse->handled != pulse->raised; pulse->handled++) {
            struct fg_findings findings = {.alarm = pulse->alarms[pulse->handled % FG_PULSE_ALARMS]};
            if (!has_read)
                read_all(watch, true);
            has_read = true;
            findings.symptoms = gather(watch, &findings.alarm);
            pthread_mutex_lock(&watch->lock);
            watch->findings[watch->findings_made++ % FINDINGS_LIMIT] = findings;
            pthread_mutex_unlock(&watch->lock);
        }
    }
    fg_event_signal(&watch->found);
    if (!has_read)
        return;
    fg_event_signal(&watch->link->wake);
    fg_census_restart(&watch->census);
    watch->holds[FG_CENSUS_OLDER] = watch->holds[FG_CENSUS_NEWER] = watch->holds[FG_CENSUS_NOW];
    watch->alert_until = fg_now() + ALERT_FOR_NS;
    watch->round_at = fg_now() + SHORTEST_ROUND_NS;
}

/* Rounds keep to a fixed share of one CPU, however many threads there are, but come soon while the watch is alert. */
static void make_round(struct fg_watch *watch, int64_t now)
{
    const bool is_alert = now < watch->alert_until;

    read_all(watch, now >= watch->list_at);
    fg_census_advance(&watch->census);
    watch->holds[FG_CENSUS_OLDER] = watch->holds[FG_CENSUS_NEWER];
    watch->holds[FG_CENSUS_NEWER] = watch->holds[FG_CENSUS_NOW];

    const int64_t cpu_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    const int64_t affordable_ns = FG_MIN((cpu_ns - watch->cpu_ns) * ROUND_PER_COST, 2 * LONGEST_ROUND_NS);
    watch->cpu_ns = cpu_ns;
    if (!is_alert)
        watch->round_ns += (affordable_ns - watch->round_ns) / 8;
    watch->round_at = now + FG_CLAMP(watch->round_ns / (is_alert ? 4 : 1), SHORTEST_ROUND_NS, LONGEST_ROUND_NS);
}

/* Returns when to come again. A frame has one baseline at most, so the older one is always from before it. */
static int64_t patrol(struct fg_watch *watch, const struct fg_stream *stream, int64_t began_ns)
{
    const int64_t now = fg_now();
    const int64_t overdue_at = began_ns + FG_MAX(stream->pulse.overdue_us * INT64_C(1000), LOOK_EVERY_NS);

    if (watch->looked_began_ns && watch->looked_began_ns != began_ns) {
        fg_looks_end(&watch->looks, 0);
        watch->looked_began_ns = 0;
    }
    if (!began_ns || now - began_ns > LONGEST_LOOKED_NS)
        return now + (began_ns ? LONGEST_ROUND_NS : SHORTEST_ROUND_NS / 4);
    if (now >= overdue_at) {
        watch->looked_began_ns = began_ns;
        fg_looks_take(&watch->looks, &watch->census, stream->presenter);
        const int64_t done = fg_now();
        return done + FG_MAX(FG_MAX(LOOK_EVERY_NS, (now - began_ns) / 8), FG_MIN(4 * (done - now), 4 * LOOK_EVERY_NS));
    }
    if (now >= watch->round_at && began_ns != watch->round_began_ns) {
        watch->round_began_ns = began_ns;
        make_round(watch, now);
    }
    if (now >= watch->round_at)
        return overdue_at;
    return now < watch->alert_until ? FG_MIN(overdue_at, watch->round_at) : watch->round_at;
}

static void *keep_watch(void *argument)
{
    struct fg_watch *watch = argument;
    struct fg_link *link = watch->link;

    fg_thread_enter("fg-watch");
    for (uint32_t answered = 0;;) {
        const struct fg_stream *stream = &link->streams.places[watch->place];
        const int64_t began_ns = stream->pulse.began_ns; /* first, since a frame's alarm comes before the next begins */
        const uint32_t seen = fg_event_count(&link->alarm);
        if (watch->stopping)
            break;
        if (seen != answered)
            answer_alarms(watch);
        else
            fg_event_wait(&link->alarm, seen, patrol(watch, stream, began_ns));
        answered = seen;
    }
    fg_looks_end(&watch->looks, 0);
    fg_census_finish(&watch->census);
    fg_hold_reader_finish(&watch->hold_reader);
    return NULL;
}

struct fg_watch *fg_watch_create(struct fg_link *link)
{
    struct fg_watch *watch = calloc(1, sizeof *watch);

    if (!watch)
        return NULL;
    watch->link = link;
    pthread_mutex_init(&watch->lock, NULL);
    if (!fg_thread_start(&watch->thread, keep_watch, watch))
        return watch;
    free(watch);
    return NULL;
}

void fg_watch_destroy(struct fg_watch *watch)
{
    if (!watch)
        return;
    watch->stopping = true;
    fg_event_signal(&watch->link->alarm);
    pthread_join(watch->thread, NULL);
    free(watch);
}

void fg_watch_follow(struct fg_watch *watch, size_t place, bool has_quota)
{
    if (!watch)
        return;
    watch->place = place;
    watch->has_quota = has_quota;
}

static bool is_gathering(const struct fg_watch *watch)
{
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        if (watch->link->streams.places[place].pulse.handled != watch->link->streams.places[place].pulse.raised)
            return true;
    return false;
}

static bool take_found(struct fg_watch *watch, uint32_t stream, uint32_t frame, struct fg_findings *findings)
{
    bool found = false;

    pthread_mutex_lock(&watch->lock);
    for (struct fg_findings *one = watch->findings; one < watch->findings + FINDINGS_LIMIT; one++) {
        if (one->alarm.to_ns && one->alarm.stream == stream && one->alarm.frame == frame) {
            *findings = *one;
            one->alarm.to_ns = 0;
            found = true;
        }
    }
    pthread_mutex_unlock(&watch->lock);
    return found;
}

bool fg_watch_take(struct fg_watch *watch, uint32_t stream, uint32_t frame, struct fg_findings *findings)
{
    const int64_t deadline_ns = fg_now() + PATIENCE_NS;

    while (watch) {
        const uint32_t seen = fg_event_count(&watch->found);
        const bool may_come = is_gathering(watch);
        if (take_found(watch, stream, frame, findings))
            return true;
        if (!may_come || !fg_event_wait(&watch->found, seen, deadline_ns))
            break;
    }
    return false;
}

int64_t fg_watch_untaken_ns(struct fg_watch *watch)
{
    int64_t latest_ns = 0;

    if (!watch)
        return 0;
    pthread_mutex_lock(&watch->lock);
    for (size_t i = 0; i < FINDINGS_LIMIT; i++)
        latest_ns = FG_MAX(latest_ns, watch->findings[i].alarm.to_ns);
    pthread_mutex_unlock(&watch->lock);
    return latest_ns;
}
