/* Gives each row its place: its track, its time, and whether it is within --from and --to. */
#include "collector/log/markers.h"
#include "collector/text.h"
#include "monitor/logs/reader.h"
#include "monitor/logs/words.h"

#include <inttypes.h>

#define ROUNDING_S 1e-7
#define BOGUS_S 1.0        /* by which a first frame must reach back before the log's start */
#define BOGUS_ALONE_S 30.0 /* its length, where no column tells of that start */

static struct fg_csv_text key_cell(const struct fg_log_reader *reader, unsigned index)
{
    return fg_csv_cell(&reader->cells, reader->header.columns[FG_ROLE_PROGRAM + index]);
}

static inline bool is_track(const struct fg_log_reader *reader, const struct fg_log_track *track)
{
    for (unsigned i = FG_LOG_KEY_CELLS; i--;) {
        const struct fg_csv_text cell = key_cell(reader, i);
        const size_t length = fg_csv_length(cell);
        if (length != track->key_lengths[i] || (length && memcmp(cell.start, track->key[i], length) != 0))
            return false;
    }
    return true;
}

static size_t find_choice(struct fg_log_reader *reader, const char *name)
{
    for (size_t i = 0; i < reader->choice_count; i++)
        if (!strcasecmp(reader->choices[i].name, name))
            return i;
    struct fg_log_choice *choice = FG_RUN_APPEND(reader->choices, reader->choice_count);
    *choice = (struct fg_log_choice){.name = name};
    fg_strand_start(&choice->strand, &reader->header, reader->options->keep);
    return reader->choice_count - 1;
}

/* A spreadsheet may have given a stream's number decimals. */
static char *name_stream(const struct fg_log_reader *reader)
{
    const struct fg_csv_text cell = fg_csv_trim(key_cell(reader, FG_ROLE_STREAM - FG_ROLE_PROGRAM));
    char text[32];
    double number;

    if (fg_csv_number(cell, reader->header.mark, &number) && !isnan(number) &&
        fg_format(text, sizeof text, "%.17g", number))
        return fg_run_string(text);
    return fg_run_text(cell);
}

FG_COLD static struct fg_log_track *add_track(struct fg_log_reader *reader)
{
    const bool is_ours = reader->header.format == FG_FORMAT_FRAMEGLASS;

    if (reader->track_count == FG_LOG_TRACK_LIMIT) {
        fg_csv_refuse_line(&reader->lines, "there are more programs and streams than the limit of %d",
                           FG_LOG_TRACK_LIMIT);
        return nullptr;
    }
    for (unsigned i = 0; i < FG_LOG_KEY_CELLS; i++) {
        if (fg_csv_length(key_cell(reader, i)) > FG_LOG_NAME_LIMIT) {
            fg_csv_refuse_line(&reader->lines, "a name is longer than the limit of %d bytes", FG_LOG_NAME_LIMIT);
            return nullptr;
        }
    }
    struct fg_log_track *track = *FG_RUN_APPEND(reader->tracks, reader->track_count) = fg_run_allocate(sizeof *track);
    for (unsigned i = 0; i < FG_LOG_KEY_CELLS; i++) {
        const size_t length = track->key_lengths[i] = fg_csv_length(key_cell(reader, i));
        track->key[i] = memcpy(fg_run_allocate(length), key_cell(reader, i).start, length);
    }
    track->program = fg_run_text(fg_csv_trim(key_cell(reader, 0)));
    track->stream = name_stream(reader);
    track->choice = find_choice(reader, is_ours ? track->stream : track->program);
    track->is_wanted = fg_log_is_wanted(reader, track);
    track->frame = track->order = track->first_s = track->end_s = (double)NAN;
    for (size_t i = 0; i < FG_HITCH_NEIGHBOURS; i++)
        track->earlier_ms[i] = -1;

    /* OCAT has the machine in the log's first row alone. */
    track->facts = fg_run_allocate(sizeof *track->facts);
    for (enum fg_fact fact = 0; fact < FG_FACT_COUNT; fact++)
        fg_run_set_fact(fact == FG_FACT_API || fact == FG_FACT_PRESENT_MODE ? track->facts : reader->about, fact,
                        fg_csv_trim(fg_csv_cell(&reader->cells, reader->header.columns[FG_FACT_ROLE(fact)])));
    return track;
}

bool fg_log_find_track(struct fg_log_reader *reader)
{
    struct fg_log_track *earlier = reader->track;
    struct fg_log_track *track = earlier ? earlier->next : nullptr;

    if (!track || !is_track(reader, track)) {
        size_t left = reader->track_count;
        while (left && !is_track(reader, reader->tracks[left - 1]))
            left--;
        track = left ? reader->tracks[left - 1] : add_track(reader);
        if (earlier)
            earlier->next = track;
    }
    return (reader->track = track);
}

bool fg_log_add_marks(struct fg_log_reader *reader, struct fg_csv_text cell)
{
    cell = fg_csv_trim(cell);
    if (!fg_csv_length(cell) || !*cell.start) /* a power cut leaves zeros, at which text ends */
        return true;
    if (fg_csv_length(cell) > (size_t)2 * FG_MARKERS_SIZE)
        return fg_csv_refuse_line(&reader->lines, "its markers are longer than the limit of %d bytes",
                                  2 * FG_MARKERS_SIZE);
    char *names = *FG_RUN_APPEND(reader->marks, reader->mark_count) = fg_run_text(cell);
    fg_run_unguard(names);
    for (const char *at = names; at; at = strchr(at + 1, FG_MARKER_SEPARATOR))
        reader->marker_count++;
    if (reader->marker_count > FG_LOG_MARKER_LIMIT)
        return fg_csv_refuse_line(&reader->lines, "there are more markers than the limit of %d", FG_LOG_MARKER_LIMIT);

    /* The frame that has a marker is the first that follows it. */
    if (reader->from.marker && reader->from.time_s > 0 &&
        fg_has_word(names, FG_MARKER_SEPARATOR, reader->from.marker)) {
        reader->from.time_s = -(double)INFINITY;
        reader->first_mark = reader->mark_count - 1;
    } else if (reader->to.marker && (!reader->from.marker || reader->from.time_s < 0) &&
               fg_has_word(names, FG_MARKER_SEPARATOR, reader->to.marker)) {
        reader->to.time_s = -(double)INFINITY;
    }
    return true;
}

const char *fg_log_explain_disorder(const struct fg_log_header *header)
{
    if (header->format == FG_FORMAT_MANGOHUD || fg_log_has(header, FG_ROLE_STREAM))
        return "the rows were sorted or repeated, or two logs joined";
    return "the rows were sorted or repeated, two logs joined, or the column that tells streams apart removed";
}

FG_COLD static bool refuse_order(struct fg_log_reader *reader, enum fg_role role, const char *why)
{
    const unsigned column = reader->header.columns[role];

    return fg_csv_refuse_line(&reader->lines, "%s is '%.*s', %s; %s", reader->header.names[column],
                              FG_CSV_QUOTE(fg_csv_cell(&reader->cells, column)), why,
                              fg_log_explain_disorder(&reader->header));
}

/* PresentMon writes a frame when its fate is known, so a few of its rows may be late. */
static bool follow(struct fg_log_reader *reader, struct fg_log_track *track, struct fg_log_row *row)
{
    row->strand.unlogged = 0;
    if (row->frame <= track->frame)
        return refuse_order(reader, FG_ROLE_FRAME, "which does not follow the rows before");
    if (row->frame >= track->frame + 2) {
        row->strand.unlogged = (uint64_t)(row->frame - track->frame) - 1;
        track->unlogged += row->strand.unlogged;
        track->gaps++;
    }
    track->frame = row->frame;
    if (row->order < track->order) {
        if (reader->header.format < FG_FORMAT_PRESENTMON)
            return refuse_order(reader, FG_ROLE_TIME, "which is earlier than the row before");
        if (!track->late++)
            track->first_late_line = reader->lines.number;
    } else if (!isnan(row->order)) {
        track->order = row->order;
    }
    return true;
}

/* Old MangoHud timed its first frame from the machine's start. */
FG_COLD static bool is_bogus(struct fg_log_reader *reader, const struct fg_log_row *row)
{
    const double length_s = row->frame_ms / 1000;

    if (reader->header.format != FG_FORMAT_MANGOHUD ||
        !(length_s > (isnan(row->time_s) ? BOGUS_ALONE_S : row->time_s + BOGUS_S)))
        return false;
    fg_run_note(reader->about, "The first frame is left out: MangoHud gives it %.0f s, from before the log began.",
                length_s);
    return true;
}

/* Saves the definition's sorting for frames that may meet it. */
static float find_usual_ms(const struct fg_log_track *track, float frame_ms)
{
    int similar = 0;

    if (frame_ms < FG_SHORTEST_HITCH_MS)
        return -1;
    for (size_t i = 0; i < FG_HITCH_NEIGHBOURS; i++)
        similar += FG_HITCH_FACTOR * track->earlier_ms[i] > frame_ms;
    return similar > FG_HITCH_NEIGHBOURS / 2 ? -1 : fg_hitch_usual_ms(frame_ms, track->earlier_ms);
}

FG_COLD static bool pass_marks(struct fg_log_reader *reader, struct fg_log_choice *choice, double time_s)
{
    const size_t earlier = choice->strand.run->marker_count;

    for (size_t i = FG_MAX(choice->marks_seen, reader->first_mark); i < reader->mark_count; i++)
        fg_strand_mark(&choice->strand, reader->marks[i], time_s);
    choice->marks_seen = reader->mark_count;
    reader->marker_uses += choice->strand.run->marker_count - earlier;
    return reader->marker_uses <= FG_LOG_MARKER_USE_LIMIT ||
           fg_csv_refuse_line(&reader->lines, "the markers times the streams are over the limit of %d; give --stream",
                              FG_LOG_MARKER_USE_LIMIT);
}

/* For a wanted row that ends at `end_s`. Its frame began at `start_s`, unless the one before ended later. */
static inline bool is_kept(struct fg_log_reader *reader, struct fg_log_choice *choice, struct fg_strand_row *row,
                           double start_s, double end_s)
{
    row->start_s = FG_MAX(start_s - reader->origin_s, choice->end_s);
    row->end_s = choice->end_s = FG_MAX(end_s - reader->origin_s, choice->end_s);
    choice->frames++;
    if (row->end_s > reader->from.time_s + ROUNDING_S && row->end_s <= reader->to.time_s + ROUNDING_S)
        return true;
    choice->marks_seen = reader->mark_count;
    reader->is_trimmed = true;
    return false;
}

static bool add_readings(struct fg_log_reader *reader, struct fg_log_track *track, struct fg_log_row *row)
{
    struct fg_log_choice *choice = &reader->choices[track->choice];

    if (isnan(row->time_s))
        return true;
    reader->origin_s = 0;
    track->first_s = track->rows == 1 ? row->time_s : track->first_s;
    track->end_s = row->time_s;
    if (is_kept(reader, choice, &row->strand, 0, row->time_s))
        fg_strand_add_readings(&choice->strand, reader->values, &row->strand);
    return true;
}

FG_COLD static bool add_untimed(struct fg_log_reader *reader, struct fg_log_track *track, const struct fg_log_row *row)
{
    if (fg_log_frame_column(&reader->header) == FG_NO_COLUMN)
        return false;
    /* A first frame has no length, which our logs leave empty and scripts and PresentMon may give as 0. */
    const bool is_first = track->rows == 1 &&
                          (row->frame_ms == 0 || (reader->header.format == FG_FORMAT_FRAMEGLASS && !(row->frame > 0)));
    if (is_first)
        track->end_s = row->time_s;
    if (!is_first && track->is_wanted && !reader->untimed++)
        reader->first_untimed_line = reader->lines.number;
    if (isnan(reader->origin_s))
        reader->origin_s = row->time_s;
    return true;
}

/* An empty cause is believed where the game knew more than the rows tell: a limit, or neighbours that the log lacks. */
static bool may_lack_cause(const struct fg_log_reader *reader, const struct fg_log_track *track,
                           const struct fg_log_row *row)
{
    return !fg_log_has(&reader->header, FG_ROLE_CAUSE) ||
           (fg_log_has(&reader->header, FG_ROLE_FRAME) && !track->gaps && track->frames >= FG_HITCH_NEIGHBOURS &&
            !(row->strand.has >> FG_COLUMN(FG_LIMITER_MS) & 1));
}

static bool add_frame(struct fg_log_reader *reader, struct fg_log_choice *choice, const struct fg_log_track *track,
                      struct fg_log_row *row)
{
    struct fg_strand *strand = &choice->strand;

    if (choice->marks_seen != reader->mark_count && !pass_marks(reader, choice, row->strand.start_s))
        return false;
    if (!strand->run->frame_count)
        row->strand.unlogged = 0;
    if (choice->sample_seen != reader->sample_count)
        fg_strand_sample(strand, reader->values, strand->run->frame_count ? strand->end_s : row->strand.start_s);
    choice->sample_seen = reader->sample_count;

    const float usual_ms =
        row->blame.cause || may_lack_cause(reader, track, row) ? find_usual_ms(track, row->strand.frame_ms) : -1;
    if (row->blame.cause || usual_ms >= 0)
        fg_strand_add_hitch(strand, &row->strand, usual_ms,
                            row->blame.cause ? &row->blame : &(struct fg_blame){FG_CAUSE_UNKNOWN, -1, -1, -1, ""});
    fg_strand_add(strand, &row->strand);
    return true;
}

bool fg_log_add_row(struct fg_log_reader *reader, struct fg_log_row *row)
{
    struct fg_log_track *track = reader->track;
    struct fg_log_choice *choice = &reader->choices[track->choice];
    const double length_s = row->frame_ms * 1e-3;
    double end_s = row->time_s;

    if (!follow(reader, track, row))
        return false;
    if (!track->rows++ && is_bogus(reader, row))
        return true;
    if (isnan(length_s) || (track->rows == 1 && length_s == 0))
        return add_untimed(reader, track, row) || add_readings(reader, track, row);

    if (isnan(end_s))
        end_s = (track->frames ? track->end_s : choice->end_s) + length_s;
    if (!track->frames) {
        reader->origin_s = isnan(reader->origin_s) ? end_s - length_s : reader->origin_s;
        track->first_s = end_s;
        track->first_ms = row->frame_ms;
    }
    track->adjoining += fabs(end_s - track->end_s - length_s) < 0.05 * length_s;
    track->end_s = end_s;
    track->last_ms = row->frame_ms;
    track->sum_ms += row->frame_ms;
    track->hitches += row->blame.cause != FG_NO_HITCH;
    track->slow += row->frame_ms > 1.01 * reader->beside.p99_frame_ms + 0.01;

    row->strand.frame_ms = (float)row->frame_ms;
    if (track->is_wanted && is_kept(reader, choice, &row->strand, end_s - length_s, end_s) &&
        !add_frame(reader, choice, track, row))
        return false;
    track->earlier_ms[track->frames++ % FG_HITCH_NEIGHBOURS] = row->strand.frame_ms;
    return true;
}

void fg_log_finish_tracks(struct fg_log_reader *reader)
{
    for (size_t i = 0; i < reader->track_count; i++) {
        struct fg_log_track *track = reader->tracks[i];
        for (size_t cell = 0; cell < FG_LOG_KEY_CELLS; cell++)
            free(track->key[cell]);
        free(track->program);
        free(track->stream);
        fg_run_free(track->facts);
        free(track);
    }
    for (size_t i = 0; i < reader->choice_count; i++)
        fg_strand_destroy(&reader->choices[i].strand);
    for (size_t i = 0; i < reader->mark_count; i++)
        free(reader->marks[i]);
    free(reader->tracks);
    free(reader->choices);
    free(reader->marks);
}
