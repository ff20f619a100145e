#include "monitor/replay/timeline.h"

#include "collector/frames/scale.h"

#include <stdlib.h>

static constexpr double LEAST_SPAN_S = 1e-4;
static constexpr double LEAST_ROWS = 4; /* that the deepest zoom shows, of the usual length */

static bool add_lane(struct fg_timeline *line, struct fg_lane lane)
{
    line->lanes[line->lane_count] = lane;
    return fg_peaks_index(&line->lanes[line->lane_count++].peaks);
}

static bool add_column(struct fg_timeline *line, enum fg_metric_id id, const float *values)
{
    const struct fg_peaks peaks = {values, line->run->frame_count, sizeof *values, false, nullptr};

    return !values || !peaks.count ||
           add_lane(line, (struct fg_lane){fg_metrics[id].name, (int)id, values, nullptr, peaks});
}

static bool add_series(struct fg_timeline *line, const struct fg_run_series *series)
{
    return !series->count ||
           add_lane(line,
                    (struct fg_lane){series->name,
                                     series->metric,
                                     nullptr,
                                     series,
                                     {&series->points->value, series->count, sizeof *series->points, true, nullptr}});
}

bool fg_timeline_init(struct fg_timeline *line, const struct fg_run *run)
{
    const double row_s = run->kind == FG_PER_FRAME
                             ? fg_frame_median_ms(run->frame_ms, (uint32_t)run->frame_count) / 1000.0
                             : run->interval_s;

    *line = (struct fg_timeline){.run = run,
                                 .lanes = calloc(1 + FG_RUN_COLUMNS + run->series_count, sizeof *line->lanes),
                                 .hitch_peaks = {run->hitch_count ? &run->hitches->frame_ms : nullptr, run->hitch_count,
                                                 sizeof *run->hitches, false, nullptr},
                                 .start_s = run->whole.start_s,
                                 .length_s = FG_MAX(run->whole.end_s - run->whole.start_s, LEAST_SPAN_S)};
    line->least_span_s = fmin(fmax(row_s * LEAST_ROWS, LEAST_SPAN_S), line->length_s);
    line->from_s = line->cursor_s = line->start_s;
    line->span_s = line->length_s;

    bool done = line->lanes && fg_peaks_index(&line->hitch_peaks) && add_column(line, FG_FRAME_MS, run->frame_ms);
    for (enum fg_metric_id id = FG_CPU_MS; id <= FG_BUILDS_PER_FRAME && done; id++)
        done = add_column(line, id, run->columns[FG_COLUMN(id)]);
    for (size_t i = 0; i < run->series_count && done; i++)
        done = add_series(line, &run->series[i]);
    return done;
}

void fg_timeline_finish(struct fg_timeline *line)
{
    for (size_t i = 0; i < line->lane_count; i++)
        fg_peaks_finish(&line->lanes[i].peaks);
    fg_peaks_finish(&line->hitch_peaks);
    free(line->lanes);
}

/* How many of the items have a time before `time_s`. Each has its own `offset` bytes into it, and they are in order. */
static size_t count_before(const void *items, size_t count, size_t size, size_t offset, double time_s)
{
    size_t first = 0;

    while (first < count) {
        const size_t middle = first + (count - first) / 2;
        const void *time = (const char *)items + middle * size + offset;
        if (*(const double *)time < time_s)
            first = middle + 1;
        else
            count = middle;
    }
    return first;
}

#define COUNT_BEFORE(items, count, time)                                                                               \
    count_before(items, count, sizeof *(items), offsetof(typeof(*(items)), time_s), time)

static double just_after(double time_s)
{
    return nextafter(time_s, INFINITY);
}

static size_t frames_before(const struct fg_run *run, double time_s)
{
    return count_before(run->time_s, run->frame_count, sizeof *run->time_s, 0, time_s);
}

double fg_timeline_frame_start(const struct fg_timeline *line, size_t frame)
{
    const struct fg_run *run = line->run;
    const double free_s = frame ? run->time_s[frame - 1] : line->start_s;
    const double length_s = run->frame_ms[frame] / 1000.0;

    /* Another tool's times and lengths differ a little. Only a longer gap is one of lost rows. */
    return run->kind == FG_SAMPLED || run->time_s[frame] - free_s < 1.5 * length_s ? free_s
                                                                                   : run->time_s[frame] - length_s;
}

struct fg_stretch fg_timeline_frames(const struct fg_timeline *line, double from_s, double to_s)
{
    const struct fg_run *run = line->run;
    const bool is_last = to_s >= line->start_s + line->length_s * (1 - 1e-12);
    struct fg_stretch frames = {from_s <= line->start_s ? 0 : frames_before(run, just_after(from_s)),
                                is_last ? run->frame_count : frames_before(run, just_after(to_s))};

    frames.end += frames.end < run->frame_count && fg_timeline_frame_start(line, frames.end) < to_s;
    return frames;
}

/* Times can be equal, so a hitch is found by its frame. */
static size_t hitches_before(const struct fg_run *run, size_t frame)
{
    size_t first = 0;

    for (size_t end = run->hitch_count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (run->hitches[middle].frame < frame)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

struct fg_stretch fg_timeline_hitches(const struct fg_timeline *line, struct fg_stretch frames)
{
    return (struct fg_stretch){hitches_before(line->run, frames.first), hitches_before(line->run, frames.end)};
}

size_t fg_timeline_marker_from(const struct fg_timeline *line, double time_s)
{
    return COUNT_BEFORE(line->run->markers, line->run->marker_count, time_s);
}

struct fg_extremes fg_timeline_extremes(const struct fg_timeline *line, const struct fg_lane *lane, double from_s,
                                        double to_s)
{
    const struct fg_run_series *series = lane->series;

    if (!series) {
        const struct fg_stretch frames = fg_timeline_frames(line, from_s, to_s);
        return fg_peaks_of(&lane->peaks, frames.first, frames.end);
    }
    const size_t begun = COUNT_BEFORE(series->points, series->count, just_after(from_s));
    return fg_peaks_of(&lane->peaks, begun - (begun > 0), COUNT_BEFORE(series->points, series->count, to_s + 1e-9));
}

double fg_timeline_value(const struct fg_timeline *line, const struct fg_lane *lane)
{
    return lane->series ? fg_run_value_at(lane->series, line->cursor_s) : lane->of_frames[line->frame];
}

const struct fg_run_hitch *fg_timeline_hitch(const struct fg_timeline *line)
{
    const struct fg_stretch hitches = fg_timeline_hitches(line, (struct fg_stretch){line->frame, line->frame + 1});

    return hitches.first < hitches.end ? &line->run->hitches[hitches.first] : nullptr;
}

void fg_timeline_show(struct fg_timeline *line, double span_s, double share)
{
    line->span_s = FG_CLAMP(span_s, line->least_span_s, line->length_s);
    line->from_s =
        FG_CLAMP(line->cursor_s - line->span_s * share, line->start_s, line->start_s + (line->length_s - line->span_s));
}

void fg_timeline_go(struct fg_timeline *line, double time_s)
{
    const size_t frames = line->run->frame_count;

    line->cursor_s = FG_CLAMP(time_s, line->start_s, line->start_s + line->length_s);
    if (frames)
        line->frame = FG_MIN(frames_before(line->run, just_after(line->cursor_s)), frames - 1);
    if (line->cursor_s < line->from_s || line->cursor_s >= line->from_s + line->span_s)
        fg_timeline_show(line, line->span_s, 0.5);
}

static double middle_of(const struct fg_timeline *line, size_t frame)
{
    return (fg_timeline_frame_start(line, frame) + line->run->time_s[frame]) / 2;
}

void fg_timeline_go_to_frame(struct fg_timeline *line, size_t frame)
{
    fg_timeline_go(line, middle_of(line, frame));
    line->frame = frame;
}

/* To the slowest of the frames, which reach into that time, and staying within it. */
static void pick_among(struct fg_timeline *line, struct fg_stretch frames, double from_s, double to_s)
{
    const size_t frame = fg_peaks_of(&line->lanes->peaks, frames.first, frames.end).most_at;
    const double margin_s = (to_s - from_s) / 1e6;

    fg_timeline_go(line, FG_CLAMP(middle_of(line, frame), from_s + margin_s, to_s - margin_s));
    line->frame = frame;
}

void fg_timeline_pick(struct fg_timeline *line, double from_s, double to_s)
{
    const struct fg_stretch frames = fg_timeline_frames(line, from_s, to_s);

    if (frames.first < frames.end)
        pick_among(line, frames, from_s, to_s);
    else
        fg_timeline_go(line, (from_s + to_s) / 2);
}

void fg_timeline_step(struct fg_timeline *line, int way)
{
    const size_t frames = line->run->frame_count;

    if (!frames)
        fg_timeline_go(line, line->cursor_s + way * line->least_span_s / LEAST_ROWS);
    else if (way > 0 ? line->frame + 1 < frames : line->frame > 0)
        fg_timeline_go_to_frame(line, line->frame + (size_t)way);
}

void fg_timeline_move(struct fg_timeline *line, int way, int cells)
{
    const double cell_s = line->span_s / FG_MAX(cells, 1);
    const double from_s =
        line->from_s + (FG_MIN(floor((line->cursor_s - line->from_s) / cell_s), cells - 1) + way) * cell_s;
    struct fg_stretch frames = fg_timeline_frames(line, from_s, from_s + cell_s);

    if (way > 0)
        frames.first = FG_MAX(frames.first, line->frame + 1);
    else
        frames.end = FG_MIN(frames.end, line->frame);
    if (!line->run->frame_count)
        fg_timeline_go(line, from_s + cell_s / 2);
    else if (frames.first + 1 < frames.end)
        pick_among(line, frames, from_s, from_s + cell_s);
    else
        fg_timeline_step(line, way);
}

bool fg_timeline_seek_hitch(struct fg_timeline *line, int way)
{
    const size_t place = hitches_before(line->run, line->frame + (way > 0)) - (way < 0);

    if (place < line->run->hitch_count)
        fg_timeline_go_to_frame(line, line->run->hitches[place].frame);
    return place < line->run->hitch_count;
}

const struct fg_run_marker *fg_timeline_seek_marker(struct fg_timeline *line, int way)
{
    const struct fg_run *run = line->run;
    const size_t place =
        fg_timeline_marker_from(line, way > 0 ? just_after(line->cursor_s) : line->cursor_s) - (way < 0);

    if (place >= run->marker_count)
        return nullptr;
    fg_timeline_go(line, run->markers[place].time_s);
    if (run->markers[place].frame < run->frame_count)
        line->frame = run->markers[place].frame;
    return &run->markers[place];
}

void fg_timeline_pan(struct fg_timeline *line, double share)
{
    const double place = (line->cursor_s - line->from_s) / line->span_s;

    fg_timeline_go(line, line->cursor_s + share * line->span_s);
    fg_timeline_show(line, line->span_s, place);
}
