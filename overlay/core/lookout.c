#include "overlay/core/lookout.h"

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

struct fg_lookout {
    struct fg_link *link;
    pthread_t thread;
    atomic_bool stopping, has_quota;
    _Atomic size_t place;

    struct fg_event found;
    pthread_mutex_t lock;
    unsigned findings_made;
    struct fg_findings findings[FINDINGS_LIMIT]; /* one that is taken has no `to_ns` */

    /* The thread's own. */
    struct fg_roster roster;
    struct fg_holds holds[FG_ROSTER_MOMENTS];
    struct fg_hold_reader hold_reader;
    struct fg_looks looks;
    int64_t looked_began_ns; /* the frame that the looks are of */
    int64_t round_began_ns;  /* the frame in which the latest baseline was taken */
    int64_t round_at, list_at, alert_until;
    int64_t round_ns, cpu_ns;
};

static void read_all(struct fg_lookout *lookout, bool thoroughly)
{
    if (thoroughly) {
        fg_roster_list(&lookout->roster);
        lookout->list_at = fg_now() + LIST_EVERY_NS;
    }
    fg_roster_read(&lookout->roster);
    fg_holds_read(&lookout->hold_reader, &lookout->holds[FG_ROSTER_NOW], lookout->has_quota, thoroughly);
}

static struct fg_symptoms gather(struct fg_lookout *lookout, const struct fg_alarm *alarm)
{
    const bool was_looked_at = lookout->looked_began_ns >= alarm->from_ns && lookout->looked_began_ns < alarm->to_ns;
    struct fg_symptoms symptoms = {
        .frame_ms = (float)(alarm->to_ns - alarm->from_ns) * 1e-6F,
        .usual_ms = alarm->usual_ms,
        .has_run = alarm->has_account,
        .never_slept = alarm->never_slept,
        .run_ms = alarm->run_ms,
        .usual_run_ms = alarm->usual_run_ms,
        .own = alarm->beyond_usual,
        .setup_ms = alarm->setup_ms,
    };

    const enum fg_roster_moment baseline =
        fg_roster_examine(&lookout->roster, alarm->presenter, alarm->from_ns, &symptoms);
    fg_holds_examine(&lookout->holds[baseline], &lookout->holds[FG_ROSTER_NOW], &symptoms);
    fg_build_time_examine(&lookout->link->builds, &lookout->roster, alarm, &symptoms);
    if (was_looked_at)
        symptoms.sightings = fg_looks_end(&lookout->looks, alarm->presenter);
    return symptoms;
}

/* Windows that hitch together are judged by one reading. */
static void answer_alarms(struct fg_lookout *lookout)
{
    bool has_read = false;

    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct fg_pulse *pulse = &lookout->link->streams.places[place].pulse;
        for (; pulse->handled != pulse->raised; pulse->handled++) {
            struct fg_findings findings = {.alarm = pulse->alarms[pulse->handled % FG_PULSE_ALARMS]};
            if (!has_read)
                read_all(lookout, true);
            has_read = true;
            findings.symptoms = gather(lookout, &findings.alarm);
            pthread_mutex_lock(&lookout->lock);
            lookout->findings[lookout->findings_made++ % FINDINGS_LIMIT] = findings;
            pthread_mutex_unlock(&lookout->lock);
        }
    }
    fg_event_signal(&lookout->found);
    if (!has_read)
        return;
    fg_event_signal(&lookout->link->wake);
    fg_roster_restart(&lookout->roster);
    lookout->holds[FG_ROSTER_OLDER] = lookout->holds[FG_ROSTER_NEWER] = lookout->holds[FG_ROSTER_NOW];
    lookout->alert_until = fg_now() + ALERT_FOR_NS;
    lookout->round_at = fg_now() + SHORTEST_ROUND_NS;
}

/* Rounds keep to a fixed share of one CPU as far as their longest allows, but come soon while the lookout is alert. */
static void make_round(struct fg_lookout *lookout, int64_t now)
{
    const bool is_alert = now < lookout->alert_until;

    read_all(lookout, now >= lookout->list_at);
    fg_roster_advance(&lookout->roster);
    lookout->holds[FG_ROSTER_OLDER] = lookout->holds[FG_ROSTER_NEWER];
    lookout->holds[FG_ROSTER_NEWER] = lookout->holds[FG_ROSTER_NOW];

    const int64_t cpu_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    const int64_t affordable_ns = FG_MIN((cpu_ns - lookout->cpu_ns) * ROUND_PER_COST, 2 * LONGEST_ROUND_NS);
    lookout->cpu_ns = cpu_ns;
    if (!is_alert)
        lookout->round_ns += (affordable_ns - lookout->round_ns) / 8;
    lookout->round_at = now + FG_CLAMP(lookout->round_ns / (is_alert ? 4 : 1), SHORTEST_ROUND_NS, LONGEST_ROUND_NS);
}

/* Returns when to come again. A frame has one baseline at most, so the older one is always from before it. */
static int64_t patrol(struct fg_lookout *lookout, const struct fg_stream *stream, int64_t began_ns)
{
    const int64_t now = fg_now();
    const int64_t overdue_at = began_ns + FG_MAX(stream->pulse.overdue_us * INT64_C(1000), LOOK_EVERY_NS);

    if (lookout->looked_began_ns && lookout->looked_began_ns != began_ns) {
        fg_looks_end(&lookout->looks, 0);
        lookout->looked_began_ns = 0;
    }
    if (!began_ns || now - began_ns > LONGEST_LOOKED_NS)
        return now + (began_ns ? LONGEST_ROUND_NS : SHORTEST_ROUND_NS / 4);
    if (now >= overdue_at) {
        lookout->looked_began_ns = began_ns;
        fg_looks_take(&lookout->looks, &lookout->roster, stream->presenter);
        const int64_t done = fg_now();
        return done + FG_MAX(FG_MAX(LOOK_EVERY_NS, (now - began_ns) / 8), FG_MIN(4 * (done - now), 4 * LOOK_EVERY_NS));
    }
    if (now >= lookout->round_at && began_ns != lookout->round_began_ns) {
        lookout->round_began_ns = began_ns;
        make_round(lookout, now);
    }
    if (now >= lookout->round_at)
        return overdue_at;
    return now < lookout->alert_until ? FG_MIN(overdue_at, lookout->round_at) : lookout->round_at;
}

static void *keep_lookout(void *argument)
{
    struct fg_lookout *lookout = argument;
    struct fg_link *link = lookout->link;

    fg_thread_enter("fg-lookout");
    for (uint32_t answered = 0;;) {
        const struct fg_stream *stream = &link->streams.places[lookout->place];
        const int64_t began_ns = stream->pulse.began_ns; /* first, since a frame's alarm comes before the next begins */
        const uint32_t seen = fg_event_count(&link->alarm);
        if (lookout->stopping)
            break;
        if (seen != answered)
            answer_alarms(lookout);
        else
            fg_event_wait(&link->alarm, seen, patrol(lookout, stream, began_ns));
        answered = seen;
    }
    fg_looks_end(&lookout->looks, 0);
    fg_roster_finish(&lookout->roster);
    fg_hold_reader_finish(&lookout->hold_reader);
    return nullptr;
}

struct fg_lookout *fg_lookout_create(struct fg_link *link)
{
    struct fg_lookout *lookout = calloc(1, sizeof *lookout);

    if (!lookout)
        return nullptr;
    lookout->link = link;
    pthread_mutex_init(&lookout->lock, nullptr);
    if (!fg_thread_start(&lookout->thread, keep_lookout, lookout))
        return lookout;
    free(lookout);
    return nullptr;
}

void fg_lookout_destroy(struct fg_lookout *lookout)
{
    if (!lookout)
        return;
    lookout->stopping = true;
    fg_event_signal(&lookout->link->alarm);
    pthread_join(lookout->thread, nullptr);
    free(lookout);
}

void fg_lookout_follow(struct fg_lookout *lookout, size_t place, bool has_quota)
{
    if (!lookout)
        return;
    lookout->place = place;
    lookout->has_quota = has_quota;
}

static bool is_gathering(const struct fg_lookout *lookout)
{
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        if (lookout->link->streams.places[place].pulse.handled != lookout->link->streams.places[place].pulse.raised)
            return true;
    return false;
}

static bool take_found(struct fg_lookout *lookout, uint32_t stream, uint32_t frame, struct fg_findings *findings)
{
    bool found = false;

    pthread_mutex_lock(&lookout->lock);
    for (struct fg_findings *one = lookout->findings; one < lookout->findings + FINDINGS_LIMIT; one++) {
        if (one->alarm.to_ns && one->alarm.stream == stream && one->alarm.frame == frame) {
            *findings = *one;
            one->alarm.to_ns = 0;
            found = true;
        }
    }
    pthread_mutex_unlock(&lookout->lock);
    return found;
}

bool fg_lookout_take(struct fg_lookout *lookout, uint32_t stream, uint32_t frame, struct fg_findings *findings)
{
    const int64_t deadline_ns = fg_now() + PATIENCE_NS;

    while (lookout) {
        const uint32_t seen = fg_event_count(&lookout->found);
        const bool may_come = is_gathering(lookout);
        if (take_found(lookout, stream, frame, findings))
            return true;
        if (!may_come || !fg_event_wait(&lookout->found, seen, deadline_ns))
            break;
    }
    return false;
}

int64_t fg_lookout_untaken_ns(struct fg_lookout *lookout)
{
    int64_t latest_ns = 0;

    if (!lookout)
        return 0;
    pthread_mutex_lock(&lookout->lock);
    for (size_t i = 0; i < FINDINGS_LIMIT; i++)
        latest_ns = FG_MAX(latest_ns, lookout->findings[i].alarm.to_ns);
    pthread_mutex_unlock(&lookout->lock);
    return latest_ns;
}
