#include "collector/log/summary.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdlib.h>

/* Octave 0 has a bin for each ns, as has octave 1, and each later one has bins twice as wide as the one before. */
enum { BIN_BITS = 10, BINS = 1 << BIN_BITS, OCTAVES = 64 - BIN_BITS };

struct fg_stream_totals {
    uint32_t stream;
    uint64_t frames, hitches;
    int64_t sum_ns, least_ns, most_ns;
    uint32_t *octaves[OCTAVES];
};

static void destroy(struct fg_stream_totals *stream)
{
    for (unsigned octave = 0; stream && octave < OCTAVES; octave++)
        free(stream->octaves[octave]);
    free(stream);
}

/* A new one takes a free place, or that of the stream with the fewest frames. nullptr if out of memory. */
static struct fg_stream_totals *find(struct fg_totals *totals, uint32_t stream)
{
    struct fg_stream_totals **place = totals->streams;

    for (struct fg_stream_totals **at = place; at < totals->streams + FG_TOTALS_STREAMS; at++) {
        if (*at && (*at)->stream == stream)
            return *at;
        if (*place && (!*at || (*at)->frames < (*place)->frames))
            place = at;
    }
    destroy(*place);
    if ((*place = malloc(sizeof **place)))
        **place = (struct fg_stream_totals){.stream = stream, .least_ns = INT64_MAX};
    return *place;
}

void fg_totals_add(struct fg_totals *totals, const struct fg_frame *frame)
{
    const int64_t ns = frame->frame_ns;

    if (ns < 0)
        return;
    struct fg_stream_totals *stream = find(totals, frame->stream);
    const int octave = ns < BINS ? 0 : OCTAVES - __builtin_clzll((uint64_t)ns);
    if (stream && !stream->octaves[octave])
        stream->octaves[octave] = calloc(BINS, sizeof(uint32_t));
    if (!stream || !stream->octaves[octave] || ckd_add(&stream->sum_ns, stream->sum_ns, ns)) {
        totals->has_gaps = true;
        return;
    }
    totals->has_gaps |= !++stream->octaves[octave][ns >> FG_MAX(octave - 1, 0) & (BINS - 1)];
    stream->frames++;
    stream->hitches += frame->blame.cause != FG_NO_HITCH;
    stream->least_ns = FG_MIN(stream->least_ns, ns);
    stream->most_ns = FG_MAX(stream->most_ns, ns);
}

static double middle_ms(const struct fg_stream_totals *stream, int octave, int bin)
{
    const int64_t width = INT64_C(1) << FG_MAX(octave - 1, 0);
    const int64_t ns = (octave ? BINS + bin : bin) * width + width / 2;

    return (double)FG_CLAMP(ns, stream->least_ns, stream->most_ns) / FG_MS;
}

struct slowest {
    double mean_ms, least_ms;
};

static struct slowest slowest(const struct fg_stream_totals *stream, uint64_t count)
{
    struct slowest found = {};
    uint64_t left = count;

    for (int octave = OCTAVES - 1; octave >= 0; octave--) {
        for (int bin = BINS - 1; bin >= 0 && left && stream->octaves[octave]; bin--) {
            const uint64_t taken = FG_MIN(left, stream->octaves[octave][bin]);
            found.least_ms = middle_ms(stream, octave, bin);
            found.mean_ms += found.least_ms * (double)taken / (double)count;
            left -= taken;
        }
    }
    return found;
}

struct fg_summary fg_totals_summary(const struct fg_totals *totals)
{
    const struct fg_stream_totals *best = nullptr;

    for (unsigned i = 0; i < FG_TOTALS_STREAMS; i++)
        if (totals->streams[i] && (!best || totals->streams[i]->frames > best->frames))
            best = totals->streams[i];
    if (!best || !best->sum_ns || totals->has_gaps)
        return (struct fg_summary){};
    const double duration_s = (double)best->sum_ns / FG_SECOND;
    return (struct fg_summary){
        .frames = best->frames,
        .hitches = best->hitches,
        .duration_s = duration_s,
        .avg_fps = (double)best->frames / duration_s,
        .low_1pct_fps = 1000 / slowest(best, (best->frames + 99) / 100).mean_ms,
        .low_0_1pct_fps = 1000 / slowest(best, (best->frames + 999) / 1000).mean_ms,
        .p99_frame_ms = slowest(best, best->frames / 100 + 1).least_ms,
        .stream = best->stream,
    };
}

void fg_totals_finish(struct fg_totals *totals)
{
    for (unsigned i = 0; i < FG_TOTALS_STREAMS; i++)
        destroy(totals->streams[i]);
    *totals = (struct fg_totals){};
}

void fg_summary_describe(const struct fg_summary *summary, char out[FG_SUMMARY_TEXT_SIZE])
{
    if (!summary->frames) {
        fg_format(out, FG_SUMMARY_TEXT_SIZE, "no frame was timed");
        return;
    }
    fg_format(out, FG_SUMMARY_TEXT_SIZE,
              "%" PRIu64 " frame%s in %.1f s, %" PRIu64 " hitch%s\naverage %.1f FPS, p99 %.2f ms\n"
              "1%% low %.1f, 0.1%% low %.1f FPS",
              summary->frames, summary->frames == 1 ? "" : "s", summary->duration_s, summary->hitches,
              summary->hitches == 1 ? "" : "es", summary->avg_fps, summary->p99_frame_ms, summary->low_1pct_fps,
              summary->low_0_1pct_fps);
}
