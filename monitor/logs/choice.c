/* What can be told only at a log's end: which stream or program is meant, what kind of log it is, and what is amiss. */
#include "collector/text.h"
#include "monitor/logs/reader.h"
#include "monitor/logs/words.h"

#include <inttypes.h>
#include <strings.h>

enum { LIST_LIMIT = 12 };

struct list {
    unsigned count;
    char text[1200];
};

/* Adds a name, with its frames unless they are 0. */
static void list_add(struct list *list, const char *name, uint64_t frames)
{
    char *end = list->text + strlen(list->text);
    const size_t room = sizeof list->text - (size_t)(end - list->text);
    const char *joint = list->count ? ", " : "";

    if (list->count++ >= LIST_LIMIT)
        fg_format(end, room, "%s", list->count == LIST_LIMIT + 1 ? " and more" : "");
    else if (frames)
        fg_format(end, room, "%s%.64s (%" PRIu64 " frame%s)", joint, name, frames, FG_PLURAL(frames));
    else
        fg_format(end, room, "%s%.64s", joint, name);
}

static size_t stem_length(const char *name)
{
    const size_t length = strlen(name);

    return length > 4 && !strcasecmp(name + length - 4, ".exe") ? length - 4 : length;
}

static bool is_app(const char *program, const char *app)
{
    return !app || (stem_length(program) == stem_length(app) && !strncasecmp(program, app, stem_length(app)));
}

/* Addresses are equal whatever their leading zeros. */
static bool is_stream(const char *name, const char *stream)
{
    char *name_end;
    char *end;

    if (!stream || !strcasecmp(*name ? name : "0", stream))
        return true;
    return !strncasecmp(name, "0x", 2) && strtoull(name, &name_end, 16) == strtoull(stream, &end, 16) && !*name_end &&
           !*end;
}

static bool has_app(const struct fg_log_reader *reader, const struct fg_log_track *track)
{
    return !fg_log_has(&reader->header, FG_ROLE_PROGRAM) || is_app(track->program, reader->options->app);
}

bool fg_log_is_wanted(const struct fg_log_reader *reader, const struct fg_log_track *track)
{
    return has_app(reader, track) && is_stream(track->stream, reader->options->stream);
}

static uint64_t count_frames(const struct fg_log_reader *reader, size_t choice)
{
    uint64_t frames = 0;

    for (size_t i = 0; i < reader->track_count; i++)
        frames += reader->tracks[i]->choice == choice ? reader->tracks[i]->frames : 0;
    return frames;
}

static struct list list_choices(const struct fg_log_reader *reader, size_t except)
{
    struct list list = {};

    for (size_t i = 0; i < reader->choice_count; i++)
        if (i != except)
            list_add(&list, reader->choices[i].name, count_frames(reader, i));
    return list;
}

static bool refuse_choice(struct fg_log_reader *reader)
{
    const struct fg_run_options *options = reader->options;
    struct list streams = {};
    bool is_any_wanted = !reader->track_count;

    for (size_t i = 0; i < reader->track_count; i++) {
        const struct fg_log_track *track = reader->tracks[i];
        is_any_wanted |= track->is_wanted;
        if (has_app(reader, track))
            list_add(&streams, *track->stream ? track->stream : "0", track->frames);
    }
    if (is_any_wanted)
        return fg_csv_refuse(&reader->lines, "has no %s%s",
                             fg_log_frame_column(&reader->header) == FG_NO_COLUMN ? "samples" : "frames",
                             reader->cut_line ? ": it is cut off before the first is whole" : "");
    if (streams.count)
        return fg_csv_refuse(&reader->lines, "has no stream '%s'; it has %s", options->stream, streams.text);
    return fg_csv_refuse(&reader->lines, "has no program '%s'; it has %s", options->app,
                         list_choices(reader, SIZE_MAX).text);
}

static bool check_edge(struct fg_log_reader *reader, const struct fg_log_edge *edge)
{
    struct list list = {};

    if (!edge->marker || edge->time_s < 0)
        return true;
    for (size_t i = 0; i < reader->mark_count; i++)
        list_add(&list, reader->marks[i], 0);
    const bool is_second = edge == &reader->to && reader->from.marker;
    return fg_csv_refuse(&reader->lines, "has no marker '%s'%s, and that is no time such as 10s; %s%s", edge->marker,
                         is_second ? " after that of --from" : "",
                         list.count ? "its markers are " : "it has no markers", list.text);
}

/* The share of a track's time that its rows' frames take. NaN if no column tells. */
static double coverage(const struct fg_log_reader *reader, const struct fg_log_track *track)
{
    if (!fg_log_has(&reader->header, FG_ROLE_TIME) || track->frames < 3)
        return (double)NAN;
    /* A script may give each frame the time of its start, and not that of its end. */
    const double by_ends = (track->sum_ms - track->first_ms) / 1000 / (track->end_s - track->first_s);
    const double by_starts = (track->sum_ms - track->last_ms) / 1000 / (track->end_s - track->first_s);
    return fabs(by_starts - 1) < 0.01 ? by_starts : by_ends;
}

static bool check_track(struct fg_log_reader *reader, const struct fg_log_track *track)
{
    const struct fg_log_header *header = &reader->header;
    /* MangoHud repeats a frame if its interval is shorter. */
    const double most = header->format == FG_FORMAT_MANGOHUD ? 200 : 1.5;

    if (track->late > track->rows / 50)
        return fg_csv_refuse(&reader->lines, "line %" PRIu64 ": time goes back, as in %" PRIu64 " row%s in all; %s",
                             track->first_late_line, track->late, FG_PLURAL(track->late),
                             fg_log_explain_disorder(header));
    if (coverage(reader, track) > most && track->sum_ms > 1000)
        return fg_csv_refuse(&reader->lines,
                             "%s adds up to %.6g s, but %s spans %.6g s; rows were repeated, or a spreadsheet misread "
                             "the decimal marks",
                             header->names[fg_log_frame_column(header)], track->sum_ms / 1000,
                             header->names[header->columns[FG_ROLE_TIME]], track->end_s - track->first_s);
    return true;
}

static enum fg_run_kind find_kind(const struct fg_log_reader *reader, const struct fg_log_track *track)
{
    if (fg_log_frame_column(&reader->header) == FG_NO_COLUMN)
        return FG_NO_FRAMES;
    if (fg_log_has(&reader->header, FG_ROLE_FRAME))
        return track->gaps && (reader->beside.interval_s > 0 || (track->gaps > 2 && track->gaps > track->rows / 4))
                   ? FG_SAMPLED
                   : FG_PER_FRAME;
    return track->adjoining < track->frames / 2 && fabs(coverage(reader, track) - 1) > 0.05 ? FG_SAMPLED : FG_PER_FRAME;
}

static void forget_hitches(struct fg_run *run)
{
    run->hitch_count = run->whole.hitch_count = 0;
    for (size_t i = 0; i < run->section_count; i++)
        run->sections[i].first_hitch = run->sections[i].hitch_count = 0;
}

static void describe_kind(const struct fg_log_reader *reader, const struct fg_log_track *track, struct fg_run *run)
{
    const uint64_t rows = track->frames ? track->frames : track->rows;

    run->kind = find_kind(reader, track);
    run->has_causes = run->kind != FG_NO_FRAMES && fg_log_has(&reader->header, FG_ROLE_CAUSE);
    run->has_numbers = fg_log_has(&reader->header, FG_ROLE_FRAME);
    run->has_hitches = run->has_causes || run->kind == FG_PER_FRAME;
    if (!run->has_hitches)
        forget_hitches(run);
    run->interval_s = (double)NAN;
    if (run->kind != FG_PER_FRAME && rows > 1)
        run->interval_s = reader->beside.interval_s > 0 ? reader->beside.interval_s
                                                        : (track->end_s - track->first_s) / (double)(rows - 1);
    if (run->kind == FG_SAMPLED)
        fg_run_note(run, "The log is sampled: it has a row every %.4g ms, and not every frame.",
                    run->interval_s * 1000);
}

static void note_choice(const struct fg_log_reader *reader, size_t chosen, struct fg_run *run)
{
    const struct fg_log_choice *choice = &reader->choices[chosen];
    const bool is_ours = run->format == FG_FORMAT_FRAMEGLASS;
    struct list chains = {};

    if (reader->choice_count > 1 && !reader->options->stream && (is_ours || !reader->options->app))
        fg_run_note(run, "This is %s%s, which has the most frames; %s picks another: %s.", is_ours ? "stream " : "",
                    choice->name, is_ours ? "--stream" : "--app", list_choices(reader, chosen).text);
    for (size_t i = 0; i < reader->track_count && !is_ours; i++)
        if (reader->tracks[i]->choice == chosen && reader->tracks[i]->is_wanted)
            list_add(&chains, reader->tracks[i]->stream, reader->tracks[i]->frames);
    if (chains.count > 1)
        fg_run_note(run, "The frames of %u %s are taken together; --stream picks one: %s.", chains.count,
                    reader->lines.is_capframex_json ? "runs" : "swap chains", chains.text);
    if (reader->options->app && !run->program)
        fg_run_note(run, "The log does not name its program, so --app is not used.");
}

static void note_damage(const struct fg_log_reader *reader, const struct fg_log_track *track, struct fg_run *run)
{
    const uint64_t unlogged = run->whole.unlogged_frames;
    const double uncovered_s = (1 - coverage(reader, track)) * (track->end_s - track->first_s);

    if (reader->cut_line)
        fg_run_note(run, "The log is cut off: line %" PRIu64 " is not a whole row, and is left out.", reader->cut_line);
    if (reader->untimed)
        fg_run_note(run, "Left out for having no frame time: %" PRIu64 " row%s, from line %" PRIu64 ".",
                    reader->untimed, FG_PLURAL(reader->untimed), reader->first_untimed_line);
    if (reader->beside.lost_rows > 0)
        fg_run_note(run, "Rows lost while the log was written: %.0f.", reader->beside.lost_rows);
    if (run->kind != FG_PER_FRAME)
        return;
    if (unlogged)
        fg_run_note(run, "The column frame has gaps: the figures lack %" PRIu64 " frame%s.", unlogged,
                    FG_PLURAL(unlogged));
    else if (!track->gaps && uncovered_s > 0.1 && coverage(reader, track) < 0.99)
        fg_run_note(run, "No frame accounts for %.1f s of the log: rows are missing, or two logs were joined.",
                    uncovered_s);
    if (isnan(track->frame) && isnan(track->order))
        fg_run_note(run, "No column tells the time, so the rows are taken to be every frame, in order.");
}

/* Moves the facts, the notes and the program's name. */
static void take_about(struct fg_run *run, struct fg_run *about)
{
    for (size_t i = 0; i < FG_FACT_COUNT; i++) {
        if (!run->facts[i]) {
            run->facts[i] = about->facts[i];
            about->facts[i] = nullptr;
        }
    }
    for (size_t i = 0; i < about->note_count; i++)
        fg_run_note(run, "%s", about->notes[i]);
    if (about->program && !run->program)
        run->program = fg_run_string(about->program);
}

static bool check_content(struct fg_log_reader *reader, const struct fg_log_choice *choice, const struct fg_run *run)
{
    const char *app = reader->options->app;
    size_t first = 0;

    if (run->program && !is_app(run->program, app))
        return fg_csv_refuse(&reader->lines, "has no program '%s'; it has %s", app, run->program);
    while (first < run->frame_count && run->frame_ms[first] == 0)
        first++;
    if (first < run->frame_count || run->series_count > (run->kind == FG_NO_FRAMES ? 0 : SIZE_MAX))
        return true;
    if (run->is_trimmed && !run->frame_count)
        return fg_csv_refuse(&reader->lines, "has nothing between --from and --to; it is %.1f s long", choice->end_s);
    return fg_csv_refuse(&reader->lines, run->frame_count ? "has only frames that took no time" : "has no values");
}

struct fg_run *fg_log_choose(struct fg_log_reader *reader)
{
    const struct fg_log_track *track = nullptr;
    size_t chosen = 0;

    for (size_t i = 0; i < reader->choice_count; i++)
        chosen = reader->choices[i].frames > reader->choices[chosen].frames ? i : chosen;
    for (size_t i = 0; i < reader->track_count; i++) {
        const struct fg_log_track *other = reader->tracks[i];
        if (other->choice != chosen || !other->is_wanted)
            continue;
        if (!check_track(reader, other))
            return nullptr;
        track = !track || other->frames > track->frames ? other : track;
    }
    if (!track || !reader->choices[chosen].frames) {
        refuse_choice(reader);
        return nullptr;
    }
    if (!check_edge(reader, &reader->from) || !check_edge(reader, &reader->to))
        return nullptr;

    struct fg_run *run = fg_strand_finish(&reader->choices[chosen].strand, &reader->header);
    run->path = fg_run_string(reader->lines.name);
    run->format = reader->header.format;
    run->program = *track->program ? fg_run_string(track->program) : nullptr;
    run->origin_s = reader->origin_s;
    run->is_trimmed = reader->is_trimmed;
    fg_log_use_beside(reader, track);
    take_about(run, reader->about);
    take_about(run, track->facts);
    note_choice(reader, chosen, run);
    describe_kind(reader, track, run);
    run->summary = fg_log_find_summary(&reader->beside, track, run);
    note_damage(reader, track, run);
    if (check_content(reader, &reader->choices[chosen], run))
        return run;
    fg_run_free(run);
    return nullptr;
}
