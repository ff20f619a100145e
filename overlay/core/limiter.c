#include "overlay/core/limiter.h"

#include <errno.h>
#include <unistd.h>

enum { INTERRUPTED_NS = 20000 }; /* a spin that ends so late has lost the CPU */

bool fg_hold_begin(struct fg_hold *hold, struct fg_link *link, bool is_after_present, int64_t now_ns)
{
    const struct fg_pacing *pacing = &link->streams.pacing;
    const uint32_t seen = fg_event_count(&pacing->limit_changed);

    *hold = (struct fg_hold){link, is_after_present, seen, 0, fg_pacing_period_ns(pacing), now_ns, now_ns, now_ns, 0};
    return hold->period_ns && pacing->waits_before_present != is_after_present && link->state == FG_RUNNING &&
           !link->exiting;
}

/*
 * After a present, nothing tells when the frame's work began, so the cadence starts with no wait. Only the game's very
 * first frame waits a period, or each new window would hold up the others.
 */
static int64_t first_beat_ns(const struct fg_hold *hold, const struct fg_stream *stream)
{
    const bool is_the_first = !stream->id && stream->frames == 1;

    return hold->is_after_present && !is_the_first ? hold->since_ns - hold->period_ns : stream->last_ns;
}

void fg_hold_join(struct fg_hold *hold, uint64_t surface)
{
    struct fg_streams *streams = &hold->link->streams;
    struct fg_stream *stream = fg_stream_lock_existing(streams, surface);

    if (!stream)
        return;
    if (stream->has_id) {
        if (!stream->cadence.beat_ns || stream->held_frame + 1 != stream->frames)
            stream->cadence = (struct fg_cadence){.beat_ns = first_beat_ns(hold, stream)};
        stream->held_frame = stream->frames;
        const int64_t due_ns =
            fg_cadence_next(&stream->cadence, hold->period_ns, hold->since_ns, hold->is_after_present);
        hold->deadline_ns = FG_MAX(hold->deadline_ns, due_ns);
        hold->places |= 1U << (stream - streams->places);
    }
    fg_flag_unlock(&stream->busy);
}

/* A part of a hold. */
struct wait {
    int64_t ended_ns, cpu_ns;
    int64_t longest_period_ns;
    bool has_new_limit;
};

static void sleep_out(struct fg_hold *hold, struct wait *wait)
{
    struct fg_pacing *pacing = &hold->link->streams.pacing;

    while (hold->period_ns && !fg_alarm_clock_sleep(&pacing->clock, &pacing->limit_changed, hold->seen,
                                                    hold->deadline_ns, &wait->cpu_ns)) {
        hold->seen = fg_event_count(&pacing->limit_changed);
        hold->deadline_ns -= hold->period_ns;
        hold->period_ns = fg_pacing_period_ns(pacing);
        hold->deadline_ns = FG_MAX(hold->deadline_ns + hold->period_ns, hold->since_ns);
        wait->longest_period_ns = FG_MAX(wait->longest_period_ns, hold->period_ns);
        wait->has_new_limit = true;
        if (hold->deadline_ns <= fg_now())
            break;
    }
    const int64_t now_ns = fg_now();
    hold->spin_ns = hold->period_ns ? FG_MAX(hold->deadline_ns - now_ns, 0) : 0;
    wait->ended_ns = now_ns + hold->spin_ns;
    wait->cpu_ns += hold->spin_ns;
}

/* Under `busy`. The wait also lies within the frames of the thread's other windows. */
static void tell(const struct fg_hold *hold, const struct wait *wait, struct fg_stream *stream, bool is_presented)
{
    if (!stream->has_id)
        return;
    if (is_presented && wait->has_new_limit)
        stream->cadence = (struct fg_cadence){.beat_ns = wait->ended_ns};
    else if (is_presented)
        fg_cadence_settle(&stream->cadence, hold->period_ns, wait->ended_ns);
    else
        stream->bystood_ns = wait->ended_ns;
    const uint32_t period_us = (uint32_t)(wait->longest_period_ns / 1000);
    fg_pulse_excuse(&stream->pulse, stream->frames, period_us, wait->cpu_ns);
    fg_stream_stamp_other(stream, (struct fg_stamp){.frame = stream->frames,
                                                    .stream = stream->id,
                                                    .length_ns = wait->ended_ns - hold->told_ns,
                                                    .period_us = period_us,
                                                    .kind = FG_STAMP_HOLD});
}

static void tell_all(struct fg_hold *hold, const struct wait *wait)
{
    struct fg_streams *streams = &hold->link->streams;
    const pid_t thread = wait->ended_ns > hold->told_ns ? gettid() : 0;

    if (thread)
        fg_borrowed_add(&streams->pacing.borrowed, thread, wait->cpu_ns);
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++) {
        struct fg_stream *stream = &streams->places[place];
        const bool is_presented = hold->places >> place & 1;
        if (!is_presented && !(thread && stream->surface && stream->presenter == thread))
            continue;
        fg_flag_lock(&stream->busy);
        tell(hold, wait, stream, is_presented);
        fg_flag_unlock(&stream->busy);
    }
    hold->told_ns = wait->ended_ns;
}

int64_t fg_hold_sleep(struct fg_hold *hold)
{
    struct wait wait = {hold->since_ns, 0, hold->period_ns, false};
    const int saved_errno = errno;

    if (fg_hold_will_wait(hold))
        sleep_out(hold, &wait);
    tell_all(hold, &wait);
    errno = saved_errno;
    return hold->told_ns;
}

int64_t fg_hold_end(struct fg_hold *hold)
{
    if (!fg_hold_will_wait(hold) || !hold->period_ns)
        return hold->told_ns;
    const int64_t ended_ns = fg_alarm_clock_spin(&hold->link->streams.pacing.clock, hold->deadline_ns);

    if (ended_ns - hold->told_ns > INTERRUPTED_NS) {
        const int saved_errno = errno;
        tell_all(hold, &(struct wait){ended_ns, -hold->spin_ns, hold->period_ns, false});
        errno = saved_errno;
    }
    return hold->told_ns;
}
