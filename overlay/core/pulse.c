#include "overlay/core/pulse.h"

#include "collector/clock.h"
#include "collector/frames/frame.h"
#include "overlay/core/link.h"

#include <unistd.h>

/* Under the shortest hitch, so that each has a reading at its end and one soon before its start. */
#define READ_EVERY_NS (12 * FG_MS)

#define OVERDUE_FACTOR 1.5
#define LEAST_OVERDUE_MS 12

/* The newest frame in the graph is the one before that which is being presented. */
FG_COLD static void take_marks(struct fg_stream *stream)
{
    struct fg_pulse *pulse = &stream->pulse;

    for (; pulse->marked != pulse->posted; pulse->marked++) {
        const uint64_t mark = pulse->marks[pulse->marked % FG_PULSE_MARKS];
        const uint32_t age = stream->frames - 1 - (uint32_t)(mark >> 32);
        if (((uint32_t)mark ^ stream->id << 4) > FG_GRAPH_CAUSE_MASK || age >= FG_GRAPH_FRAMES)
            continue;
        float *frame = stream->graph_ms + (stream->graph_start + FG_GRAPH_FRAMES - 1 - age) % FG_GRAPH_FRAMES;
        frame[0] = frame[FG_GRAPH_FRAMES] = fg_graph_frame(frame[0], mark & FG_GRAPH_CAUSE_MASK);
    }
}

/* `since` is what the thread has done since its previous reading, or nullptr. */
FG_COLD static void raise_alarm(struct fg_link *link, struct fg_stream *stream, int64_t now_ns, float usual_ms,
                                const struct fg_strain *since)
{
    struct fg_pulse *pulse = &stream->pulse;
    struct fg_alarm *alarm = &pulse->alarms[pulse->raised % FG_PULSE_ALARMS];
    const double usual_wall_ms = pulse->usual.of[FG_STRAIN_WALL_MS];

    if (pulse->raised - pulse->handled == FG_PULSE_ALARMS)
        return;
    *alarm = (struct fg_alarm){.stream = stream->id,
                               .frame = stream->frames,
                               .presenter = gettid(),
                               .from_ns = stream->last_ns,
                               .to_ns = now_ns,
                               .usual_ms = usual_ms,
                               .setup_ms = (float)pulse->setup_us * 1e-3F};
    if (since) {
        const double earlier_ms = (double)(alarm->from_ns - pulse->read_ns) * 1e-6;
        const double share = usual_wall_ms > 0 ? pulse->usual.of[FG_STRAIN_RUN_MS] / usual_wall_ms : 0;
        alarm->has_account = true;
        alarm->never_slept = since->of[FG_STRAIN_SLEEPS] < 1;
        alarm->run_ms = (float)FG_MAX(since->of[FG_STRAIN_RUN_MS] - share * earlier_ms, 0);
        alarm->usual_run_ms = (float)share * usual_ms;
        alarm->beyond_usual = fg_strain_beyond(since, &pulse->usual, earlier_ms + usual_ms);
    }
    pulse->raised++;
    fg_event_signal(&link->alarm);
}

static void learn(struct fg_pulse *pulse, const struct fg_strain *since, uint32_t frames)
{
    pulse->usual_frames = pulse->usual_frames * fg_strain_fade(since->of[FG_STRAIN_WALL_MS]) + frames;
    fg_strain_learn(&pulse->usual, since);
}

static void read_account(struct fg_link *link, struct fg_stream *stream, int64_t now_ns)
{
    struct fg_pulse *pulse = &stream->pulse;
    const struct fg_strain reading = fg_strain_of_thread(now_ns);
    const struct fg_strain since = fg_strain_less(&reading, &pulse->reading, 1);
    const bool is_same_stream = pulse->opened_ns == stream->opened_ns;
    const bool is_comparable = is_same_stream && pthread_equal(pulse->reader, pthread_self()) &&
                               pthread_equal(stream->presenter_handle, pthread_self()) &&
                               pulse->read_ns <= stream->last_ns;
    /* The collector decides, from times that are rounded otherwise. */
    const float frame_ms = (float)(now_ns - stream->last_ns) * 1.001e-6F;
    const float period_ms = pulse->limited_frame == stream->frames ? (float)pulse->period_us * 1e-3F : 0;
    const float usual_ms =
        fg_limited_usual_ms(frame_ms, fg_stream_graph(stream) + FG_GRAPH_FRAMES - FG_HITCH_NEIGHBOURS, period_ms);

    if (!is_same_stream) {
        pulse->usual = (struct fg_strain){};
        pulse->usual_frames = 0;
    }
    if (usual_ms >= 0)
        raise_alarm(link, stream, now_ns, usual_ms, is_comparable ? &since : nullptr);
    else if (is_comparable)
        learn(pulse, &since, stream->frames - pulse->read_frame);
    const double mean_ms =
        pulse->usual_frames > 0 ? pulse->usual.of[FG_STRAIN_WALL_MS] / pulse->usual_frames : frame_ms;
    atomic_store_explicit(&pulse->overdue_us,
                          (int32_t)(1000 * FG_CLAMP(OVERDUE_FACTOR * mean_ms, LEAST_OVERDUE_MS, 1e4)),
                          memory_order_relaxed);
    pulse->opened_ns = stream->opened_ns;
    pulse->reader = pthread_self();
    atomic_store_explicit(&pulse->setup_us, 0, memory_order_relaxed);
    pulse->reading = reading;
    pulse->read_ns = now_ns;
    pulse->read_frame = stream->frames;
}

void fg_pulse_excuse(struct fg_pulse *pulse, uint32_t frame, uint32_t period_us, int64_t cpu_ns)
{
    pulse->period_us = pulse->limited_frame == frame ? FG_MAX(pulse->period_us, period_us) : period_us;
    pulse->limited_frame = frame;
    if (pthread_equal(pulse->reader, pthread_self()))
        pulse->reading.of[FG_STRAIN_RUN_MS] += (double)cpu_ns * 1e-6;
}

FG_HOT void fg_pulse_beat(struct fg_link *link, uint64_t surface, int64_t now_ns)
{
    struct fg_stream *stream = link->state == FG_RUNNING ? fg_stream_lock_existing(&link->streams, surface) : nullptr;

    if (!stream)
        return;
    struct fg_pulse *pulse = &stream->pulse;
    if (stream->has_id && now_ns - pulse->read_ns >= READ_EVERY_NS)
        read_account(link, stream, now_ns);
    if (pulse->marked != atomic_load_explicit(&pulse->posted, memory_order_relaxed))
        take_marks(stream);
    atomic_store_explicit(&pulse->began_ns, now_ns, memory_order_release);
    fg_flag_unlock(&stream->busy);
}
