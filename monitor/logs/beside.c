/* The file beside one of our logs, which docs/log.md describes. */
#include "collector/log/claim.h"
#include "collector/log/rows.h"
#include "collector/planted.h"
#include "collector/root.h"
#include "collector/text.h"
#include "monitor/logs/reader.h"
#include "monitor/logs/words.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define BESIDE "The " FG_LOG_ABOUT_SUFFIX " beside the log"

enum { SIZE_LIMIT = 64 * 1024, CLOCK_SLACK_S = 600 /* between this clock and a file server's */ };

/* Empty if it is not there. */
static struct fg_csv_text find_value(const char *text, const char *heading, const char *key)
{
    const char *section = fg_find_line(text, heading);

    for (const char *line = section ? fg_next_line(section) : ""; *line && *line != '['; line = fg_next_line(line)) {
        const char *end = line + strcspn(line, "\r\n");
        const char *equals = memchr(line, '=', (size_t)(end - line));
        if (equals && fg_csv_is((struct fg_csv_text){line, equals}, key))
            return fg_csv_trim((struct fg_csv_text){equals + 1, end});
    }
    return (struct fg_csv_text){text, text};
}

static double find_number(const char *text, const char *heading, const char *key)
{
    double number;

    return fg_csv_number(find_value(text, heading, key), '.', &number) && isfinite(number) ? number : (double)NAN;
}

static void describe(struct fg_log_beside *beside, const char *text)
{
    beside->lost_rows = find_number(text, "[log]", "lost_rows");
    beside->interval_s = find_number(text, "[log]", "interval_s");
    beside->stream = find_number(text, "[summary]", "stream");
    beside->frames = find_number(text, "[summary]", "frames");
    beside->duration_s = find_number(text, "[summary]", "duration_s");
    beside->p99_frame_ms = find_number(text, "[summary]", "p99_frame_ms");
    beside->hitches = find_number(text, "[summary]", "hitches");
}

static void forget(struct fg_log_beside *beside)
{
    free(beside->text);
    beside->text = nullptr;
    describe(beside, "");
}

static double find_change_s(int fd)
{
    struct stat status;

    return fstat(fd, &status) ? (double)NAN : (double)status.st_mtime;
}

bool fg_log_read_beside(struct fg_log_reader *reader, const char *log_path)
{
    struct fg_log_beside *beside = &reader->beside;
    char name[PATH_MAX];

    forget(beside);
    if (reader->header.format != FG_FORMAT_FRAMEGLASS || !strcmp(log_path, "-") ||
        !fg_format(name, sizeof name, "%s" FG_LOG_ABOUT_SUFFIX, log_path))
        return true;
    const int doubt = fg_planted_check_beside(name, log_path);
    const int fd = doubt ? doubt : fg_open_file(&(struct fg_scope){}, name);
    if (fd < 0) {
        if (fd != -ENOENT && fd != -ENAMETOOLONG)
            fg_run_note(reader->about, BESIDE " cannot be read: %s.", fg_file_trouble(-fd));
        return true;
    }
    char *text = beside->text = fg_run_allocate(SIZE_LIMIT + 1);
    const ssize_t length = read(fd, text, SIZE_LIMIT);
    const double started_s = find_number(text, "[log]", "started_unix_s") - (double)CLOCK_SLACK_S;
    /* Its own date shows that no archive has shifted the dates by a time zone. */
    beside->is_later = find_change_s(reader->lines.fd) < started_s && find_change_s(fd) >= started_s;
    close(fd);
    if (fg_starts_with(text, "\xef\xbb\xbf"))
        memmove(text, text + 3, SIZE_LIMIT - 2);

    const double format = find_number(text, "[log]", "format");
    if (format > (double)FG_LOG_FORMAT)
        return fg_csv_refuse(&reader->lines,
                             "%s says that the log has format %g, and this Frameglass reads format %d; use a newer one",
                             name, format, FG_LOG_FORMAT);
    describe(beside, text);
    if (format != (double)FG_LOG_FORMAT || length == SIZE_LIMIT) {
        fg_run_note(reader->about, BESIDE " is damaged or not Frameglass's, and is not used.");
        forget(beside);
    }
    return true;
}

static bool is_stream(const struct fg_log_track *track, double stream)
{
    return !*track->stream || isnan(stream) || strtod(track->stream, nullptr) == stream;
}

/* Whether the summary can be of these frames, given that rows may be missing and numbers rounded. */
static bool may_be_of(const struct fg_log_beside *beside, const struct fg_log_track *track)
{
    const double frames = (double)track->frames;
    const double rest_s = beside->duration_s - track->sum_ms / 1000;
    const double rounding_s = 0.002 * beside->duration_s + 1e-5;

    if (frames + (double)track->unlogged > beside->frames + 1 || frames > beside->frames || rest_s < -rounding_s ||
        (double)track->hitches > beside->hitches || (double)track->slow > beside->frames / 100 + 1)
        return false;
    return frames < beside->frames || !(rest_s > rounding_s);
}

/* What shows another run even where there is no summary, or nullptr. */
static const char *find_contradiction(const struct fg_log_reader *reader, const struct fg_log_track *track)
{
    const struct fg_log_beside *beside = &reader->beside;
    const double intervals = (track->end_s - track->first_s) / beside->interval_s;

    if (beside->is_later)
        return "its run began after the log was last written to";
    if (!track->frames && fg_find_line(beside->text, "[graphics]"))
        return "it is of a game's frames, and the log has none";
    if (fg_log_has(&reader->header, FG_ROLE_CAUSE) && beside->interval_s > 0 &&
        (double)track->frames > 1.1 * intervals + (double)(track->hitches + reader->mark_count + 3))
        return "the log has more rows than its interval_s allows";
    return nullptr;
}

static bool is_of_this_run(struct fg_log_reader *reader, const struct fg_log_track *chosen)
{
    const struct fg_log_beside *beside = &reader->beside;
    const struct fg_log_track none = {};
    const struct fg_log_track *track = &none;

    const char *contradiction = find_contradiction(reader, chosen);
    if (contradiction)
        fg_run_note(reader->about, BESIDE " is of another run, and is not used: %s.", contradiction);
    if (contradiction || isnan(beside->frames))
        return !contradiction;
    for (size_t i = 0; i < reader->track_count; i++)
        if (is_stream(reader->tracks[i], beside->stream))
            track = reader->tracks[i];
    if (!track->frames || !may_be_of(beside, track)) {
        fg_run_note(reader->about,
                    BESIDE " is of another run, and is not used: it counts %.0f frames in %.3f s, and the log has "
                           "%" PRIu64 " in %.3f s.",
                    beside->frames, beside->duration_s, track->frames, track->sum_ms / 1000);
        return false;
    }
    const double left_s = beside->duration_s - (track->end_s - track->first_s) - track->first_ms / 1000;
    const bool is_short =
        beside->interval_s > 0
            ? left_s > 2 * beside->interval_s + 0.002 * beside->duration_s
            : (double)(track->frames + track->unlogged + reader->untimed) + fmax(beside->lost_rows, 0) < beside->frames;
    if (is_short)
        fg_run_note(reader->about, BESIDE " counts %.0f frames, and the log has %" PRIu64 "%s.", beside->frames,
                    track->frames + track->unlogged,
                    reader->cut_line ? "" : ": the log was cut short, or that file is of another run");
    return true;
}

void fg_log_use_beside(struct fg_log_reader *reader, const struct fg_log_track *chosen)
{
    static const struct {
        char heading[12], key[15];
        uint8_t fact;
    } facts[] = {
        {"[log]", "frameglass", FG_FACT_VERSION},
        {"[log]", "trigger", FG_FACT_TRIGGER},
        {"[game]", "command", FG_FACT_COMMAND},
        {"[game]", "build_id", FG_FACT_BUILD_ID},
        {"[game]", "bits", FG_FACT_BITS},
        {"[machine]", "kernel", FG_FACT_KERNEL},
        {"[machine]", "architecture", FG_FACT_ARCHITECTURE},
        {"[machine]", "cpu", FG_FACT_CPU},
        {"[graphics]", "api", FG_FACT_API},
        {"[graphics]", "engine", FG_FACT_ENGINE},
        {"[graphics]", "device", FG_FACT_GPU},
        {"[graphics]", "driver", FG_FACT_DRIVER},
        {"[graphics]", "resolution", FG_FACT_RESOLUTION},
        {"[graphics]", "present_mode", FG_FACT_PRESENT_MODE},
    };
    const char *text = reader->beside.text;
    char words[32];
    struct tm date;

    if (!text || !is_of_this_run(reader, chosen)) {
        forget(&reader->beside);
        return;
    }
    const bool is_main = is_stream(chosen, find_number(text, "[graphics]", "stream"));
    for (size_t i = 0; i < FG_COUNT(facts); i++)
        if (is_main || strcmp(facts[i].heading, "[graphics]") != 0)
            fg_run_set_fact(reader->about, facts[i].fact, find_value(text, facts[i].heading, facts[i].key));
    const struct fg_csv_text program = find_value(text, "[game]", "program");
    if (fg_csv_length(program))
        reader->about->program = fg_run_text(program);
    const double started_s = find_number(text, "[log]", "started_unix_s");
    if (started_s > 0 && started_s < 1e11 && gmtime_r(&(time_t){(time_t)started_s}, &date) &&
        strftime(words, sizeof words, "%F %T UTC", &date))
        fg_run_format_fact(reader->about, FG_FACT_STARTED, "%s", words);
}

/* A whole log ends within an interval of the last frame. One that was cut short ends earlier. */
struct fg_summary fg_log_find_summary(const struct fg_log_beside *beside, const struct fg_log_track *chosen,
                                      const struct fg_run *run)
{
    const struct fg_run_section *whole = &run->whole;

    if (!beside->text || run->kind != FG_SAMPLED || run->is_trimmed || !is_stream(chosen, beside->stream) ||
        !(beside->frames >= 1 && beside->frames < 1e15 && beside->hitches == (double)whole->hitch_count &&
          fabs(beside->duration_s - (whole->end_s - whole->start_s)) <= 2 * run->interval_s))
        return (struct fg_summary){};
    const struct fg_summary summary = {
        .frames = (uint64_t)beside->frames,
        .hitches = whole->hitch_count,
        .duration_s = beside->duration_s,
        .low_1pct_fps = find_number(beside->text, "[summary]", "low_1pct_fps"),
        .low_0_1pct_fps = find_number(beside->text, "[summary]", "low_0_1pct_fps"),
        .p99_frame_ms = beside->p99_frame_ms,
    };
    const bool is_whole = summary.low_1pct_fps > 0 && summary.low_0_1pct_fps > 0 && summary.p99_frame_ms > 0;
    return is_whole ? summary : (struct fg_summary){};
}
