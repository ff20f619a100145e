/*
 * A trace in the JSON format of Chrome and Perfetto, an event on each line. Times are whole microseconds: Perfetto cuts
 * fractions down to nanoseconds, which can make slices that follow each other overlap, which it does not allow.
 */
#include "monitor/convert/formats.h"

#include "monitor/cli.h"
#include "monitor/json_text.h"

#include <errno.h>

static constexpr double ROUNDING_US = 2; /* of two times and a length */
static constexpr uint64_t LARGE_MIB = 1024;

/* Each is a thread of the trace, with this as its id. None has the process's, which would mark it as the main one. */
enum track { FRAMES = 2, HITCHES, SECTIONS, MARKERS, MISSING };

static double microseconds(double seconds)
{
    return rint(seconds * 1e6);
}

static void put_string(struct fg_sink *sink, const char *text)
{
    json_t *string = fg_json_text(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);

    if (quoted)
        fg_sink_text(sink, quoted);
    else
        sink->error = ENOMEM;
    free(quoted);
    json_decref(string);
}

/* Up to the value of its name. `end_us` is for a slice, and NaN for other events. */
static void begin_event(struct fg_sink *sink, const char *phase, enum track track, double time_us, double end_us)
{
    fg_sink_text(sink, ",\n{\"ph\":\"");
    fg_sink_bytes(sink, phase, 1);
    fg_sink_text(sink, "\",\"pid\":1,\"tid\":");
    fg_sink_bytes(sink, &(char){(char)('0' + track)}, 1);
    fg_sink_text(sink, ",\"ts\":");
    fg_sink_number(sink, time_us, 0);
    if (!isnan(end_us)) {
        fg_sink_text(sink, ",\"dur\":");
        fg_sink_number(sink, end_us - time_us, 0);
    }
    fg_sink_text(sink, ",\"name\":");
}

/* Adds to an object that has a member already. A missing number adds nothing. */
static void put_member(struct fg_sink *sink, const char *name, double number)
{
    if (!isfinite(number))
        return;
    fg_sink_text(sink, ",\"");
    fg_sink_text(sink, name);
    fg_sink_text(sink, "\":");
    fg_sink_number(sink, number, 3);
}

static void put_text_member(struct fg_sink *sink, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    fg_sink_text(sink, ",\"");
    fg_sink_text(sink, name);
    fg_sink_text(sink, "\":");
    put_string(sink, text);
}

static void put_instant(struct fg_sink *sink, enum track track, double time_s, const char *name)
{
    begin_event(sink, "i", track, microseconds(time_s), NAN);
    put_string(sink, name);
    fg_sink_text(sink, ",\"s\":\"t\"}");
}

static void put_header(struct fg_sink *sink, const struct fg_run *run)
{
    static const char names[][16] = {[FRAMES] = "Frames",
                                     [HITCHES] = "Hitches",
                                     [SECTIONS] = "Sections",
                                     [MARKERS] = "Markers",
                                     [MISSING] = "Missing values"};

    fg_sink_text(sink, "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":");
    put_string(sink, run->program ? run->program : basename(run->path));
    fg_sink_text(sink, "}}");
    for (enum track track = FRAMES; track <= MISSING; track++) {
        begin_event(sink, "M", track, 0, NAN);
        fg_sink_text(sink, "\"thread_name\",\"args\":{\"name\":");
        put_string(sink, names[track]);
        fg_sink_text(sink, "}}");
    }
}

/* The whole run carries the facts, and holds its sections. */
static void put_sections(struct fg_sink *sink, const struct fg_run *run)
{
    begin_event(sink, "X", SECTIONS, microseconds(run->whole.start_s), microseconds(run->whole.end_s));
    put_string(sink, basename(run->path));
    fg_sink_text(sink, ",\"args\":{\"format\":");
    put_string(sink, fg_log_format_name(run->format));
    for (enum fg_fact fact = 0; fact < FG_FACT_COUNT; fact++)
        put_text_member(sink, fg_fact_words[fact].name, run->facts[fact]);
    fg_sink_text(sink, ",\"notes\":[");
    for (size_t i = 0; i < run->note_count; i++) {
        fg_sink_text(sink, i ? "," : "");
        put_string(sink, run->notes[i]);
    }
    fg_sink_text(sink, "]}}");

    double free_s = run->whole.start_s;
    for (const struct fg_run_section *part = run->sections; part != run->sections + run->section_count; part++) {
        const double start_s = FG_CLAMP(part->start_s, free_s, run->whole.end_s);
        free_s = FG_CLAMP(part->end_s, start_s, run->whole.end_s);
        if (!part->name)
            continue;
        begin_event(sink, "X", SECTIONS, microseconds(start_s), microseconds(free_s));
        put_string(sink, part->name);
        fg_sink_text(sink, "}");
    }
    for (size_t i = 0; i < run->marker_count; i++)
        put_instant(sink, MARKERS, run->markers[i].time_s, run->markers[i].name);
}

/* Perfetto names a counter's track by the event and the member. A track has no gaps, so an instant marks each. */
static void put_series(struct fg_sink *sink, const struct fg_run *run, const struct fg_run_series *series)
{
    for (const struct fg_run_point *point = series->points; point != series->points + series->count; point++) {
        const double time_s = FG_MAX(point->time_s, run->whole.start_s);
        if (isfinite(point->value)) {
            begin_event(sink, "C", FRAMES, microseconds(time_s), NAN);
            fg_sink_text(sink, "\"sampled\",\"args\":{");
            put_string(sink, series->name);
            fg_sink_text(sink, ":");
            fg_sink_number(sink, point->value, 6);
            fg_sink_text(sink, "}}");
        } else if (point != series->points) {
            put_instant(sink, MISSING, time_s, series->name);
        }
    }
}

struct span {
    double start_us, end_us;
    bool follows; /* the frame before it, with no gap */
};

/* A frame ends at its present. It starts no earlier than the one before it ends, whatever the log's clocks say. */
static struct span span_of(const struct fg_run *run, size_t frame)
{
    const double end_us = microseconds(run->time_s[frame]);
    const double start_us = end_us - microseconds(run->frame_ms[frame] / 1000.0);
    const double free_us = frame ? microseconds(run->time_s[frame - 1]) : 0;
    const bool follows = start_us <= free_us + ROUNDING_US;

    return (struct span){follows ? free_us : start_us, end_us, follows && frame};
}

static double column_value(const struct fg_run *run, enum fg_metric_id metric, size_t frame)
{
    const float *values = metric == FG_FRAME_MS ? run->frame_ms : run->columns[FG_COLUMN(metric)];

    return values ? values[frame] : NAN;
}

/* In our own logs a frame is the previous present and then its cpu_ms, with the limiter's wait before or after that. */
static void put_parts(struct fg_sink *sink, const struct fg_run *run, size_t frame, struct span span)
{
    if (run->format != FG_FORMAT_FRAMEGLASS || !span.follows)
        return;
    const double present_ms = column_value(run, FG_PRESENT_MS, frame - 1);
    if (!(present_ms >= 0))
        return;
    const double return_us = FG_MIN(span.start_us + microseconds(present_ms / 1000), span.end_us);
    if (return_us > span.start_us) {
        begin_event(sink, "X", FRAMES, span.start_us, return_us);
        fg_sink_text(sink, "\"previous present\"}");
    }
    if (return_us < span.end_us) {
        begin_event(sink, "X", FRAMES, return_us, span.end_us);
        fg_sink_text(sink, column_value(run, FG_LIMITER_MS, frame) > 0 ? "\"cpu and limiter\"}" : "\"cpu\"}");
    }
}

/* `shown` has the value that each metric's track stands at. */
static void put_counters(struct fg_sink *sink, const struct fg_run *run, size_t frame, double time_us, double *shown)
{
    bool any = false;

    for (enum fg_metric_id id = FG_FRAME_MS; id <= FG_BUILDS_PER_FRAME; id = id == FG_FRAME_MS ? FG_CPU_MS : id + 1) {
        const double value = rint(column_value(run, id, frame) * 1000) / 1000;
        if (!isfinite(value) || value == shown[id])
            continue;
        if (!any)
            begin_event(sink, "C", FRAMES, time_us, NAN);
        fg_sink_text(sink, any ? ",\"" : "\"frame\",\"args\":{\"");
        fg_sink_text(sink, fg_metrics[id].name);
        fg_sink_text(sink, "\":");
        fg_sink_number(sink, shown[id] = value, 3);
        any = true;
    }
    if (any)
        fg_sink_text(sink, "}}");
}

static void put_frames(struct fg_sink *sink, const struct fg_run *run)
{
    double shown[FG_BUILDS_PER_FRAME + 1];

    for (size_t i = 0; i < FG_COUNT(shown); i++)
        shown[i] = NAN;
    for (size_t frame = 0; frame < run->frame_count && !sink->error; frame++) {
        const struct span span = span_of(run, frame);
        begin_event(sink, "X", FRAMES, span.start_us, span.end_us);
        fg_sink_text(sink, "\"frame\",\"args\":{\"frame_ms\":");
        fg_sink_number(sink, run->frame_ms[frame], 3);
        for (enum fg_metric_id id = FG_CPU_MS; id <= FG_BUILDS_PER_FRAME; id++)
            put_member(sink, fg_metrics[id].name, column_value(run, id, frame));
        if (run->bound && run->bound[frame]) {
            fg_sink_text(sink, ",\"bound\":\"");
            fg_sink_text(sink, fg_bound_words[run->bound[frame]].name);
            fg_sink_text(sink, "\"");
        }
        fg_sink_text(sink, "}}");
        put_parts(sink, run, frame, span);
        put_counters(sink, run, frame, span.start_us, shown);
    }
}

static void put_hitch(struct fg_sink *sink, const struct fg_run *run, const struct fg_run_hitch *hitch)
{
    const struct fg_blame *blame = &hitch->blame;
    const struct span span = span_of(run, hitch->frame);

    begin_event(sink, "X", HITCHES, span.start_us, span.end_us);
    put_string(sink, run->has_causes ? fg_cause_words[blame->cause].label : "hitch");
    fg_sink_text(sink, ",\"args\":{\"frame_ms\":");
    fg_sink_number(sink, hitch->frame_ms, 3);
    put_member(sink, "usual_ms", hitch->usual_ms);
    put_text_member(sink, "cause", fg_cause_words[blame->cause].name);
    put_text_member(sink, "culprit", blame->culprit);
    put_member(sink, "running_ms", blame->running_ms < 0 ? NAN : blame->running_ms);
    put_member(sink, "waiting_ms", blame->waiting_ms < 0 ? NAN : blame->waiting_ms);
    put_member(sink, "blocked_ms", blame->blocked_ms < 0 ? NAN : blame->blocked_ms);
    fg_sink_text(sink, "}}");
}

void fg_write_trace(struct fg_sink *sink, const struct fg_run *run)
{
    put_header(sink, run);
    put_sections(sink, run);
    for (size_t i = 0; i < run->hitch_count; i++)
        put_hitch(sink, run, &run->hitches[i]);
    for (size_t i = 0; i < run->series_count; i++)
        put_series(sink, run, &run->series[i]);
    put_frames(sink, run);
    fg_sink_text(sink, "\n]}\n");
    if (!sink->error && sink->written >> 20 >= LARGE_MIB)
        fg_tell("the trace has %.1f GiB, which may be more than a browser can open; --from and --to choose a part",
                (double)sink->written / (1 << 30));
}
