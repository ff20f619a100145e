/* `record` of a game: a row for each frame, as its own log would have it, from the feed. */
#include "collector/feed/frames.h"
#include "collector/feed/commands.h"
#include "collector/feed/file.h"
#include "collector/feed/reader.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/record/output.h"
#include "monitor/view.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define READ_EVERY_NS (100 * FG_MS)
#define RENEW_EVERY_NS FG_SECOND
#define LAST_ROWS_NS (250 * FG_MS) /* rows wait for their GPU times */
#define PATIENCE_NS (3 * FG_SECOND)

enum { LEASE_S = 5 };

struct recording {
    const char *feed_name;
    int fd;
    struct fg_request lease;
    struct fg_feed_cursor cursor;
    struct fg_record_output output;
    int64_t duration_ns;
    int64_t end_ns; /* by the game's clock; 0 before the first frame */
    bool is_over;
};

static bool choose_columns(const struct fg_record_options *options, const struct fg_seen_game *seen,
                           struct fg_columns *columns)
{
    const struct fg_named_list *counted = &seen->snapshot.named[FG_NAMED_CPU];
    struct fg_named_list asked = {};
    char error[FG_NAMED_ERROR_SIZE];

    if (!options->metrics) {
        fg_columns_add_sources(columns, FG_LOG_SOURCES);
        fg_columns_add_named(columns);
    } else if (!fg_record_choose(options, columns)) {
        return false;
    }
    if (columns->work != fg_columns_of_frames(seen->game.gpu_counters).work)
        return !fg_misuse("the game counts its frames' work only under frameglass run --set gpu_counters=yes");
    fg_named_parse(&asked, options->events, error);
    for (const struct fg_named *event = asked.items; event < asked.items + asked.count; event++) {
        const struct fg_named *found = fg_named_find(counted, event->name);
        if (!found)
            return !fg_misuse("a game counts its events itself; start it with frameglass run --events %s", event->name);
        for (enum fg_named_part part = 0; part < FG_NAMED_PARTS; part++)
            fg_columns_add(columns, fg_named_reading(FG_NAMED_CPU, (unsigned)(found - counted->items), part));
    }
    return true;
}

/* Once the game has answered, the feed has all of its frames until then. */
static int renew(const struct recording *recording, int64_t patience_ns)
{
    struct fg_command command;
    struct fg_answer answer = {.outcome = FG_ANSWER_LEASED};

    int error = fg_command_send(&command, recording->feed_name, recording->lease);
    if (!error && patience_ns)
        error = fg_command_wait(&command, &answer, fg_now() + patience_ns);
    fg_command_finish(&command);
    return error || answer.outcome == FG_ANSWER_LEASED ? error : -ENOMEM;
}

static void take_sample(void *context, const struct fg_readings *readings)
{
    const struct recording *recording = context;
    fg_log_set_sample(recording->output.log, readings);
}

static void take_frame(void *context, const struct fg_frame *frame)
{
    struct recording *recording = context;

    if (!recording->end_ns)
        recording->end_ns = recording->duration_ns ? frame->time_ns + recording->duration_ns : FG_NEVER;
    recording->is_over |= frame->time_ns >= recording->end_ns;
    if (!recording->is_over)
        fg_log_add(recording->output.log, frame);
}

static void read_frames(struct recording *recording)
{
    const uint64_t missed = fg_feed_cursor_read(&recording->cursor, recording->fd,
                                                &(struct fg_block_visitor){take_sample, take_frame, recording});

    fg_log_lose(recording->output.log, missed, FG_LOSS_TOO_FAST);
}

static void describe(const struct recording *recording, struct fg_seen_game *seen)
{
    const struct fg_game *game = &seen->game;

    if (!fg_feed_read(recording->fd, &seen->game, &seen->snapshot) && game->graphics.family != FG_API_UNKNOWN)
        fg_log_describe(recording->output.log,
                        (struct fg_log_output){game->graphics, game->stream, game->width, game->height, 0});
}

static void record(struct recording *recording, struct fg_seen_game *seen)
{
    const int64_t until_ns = recording->duration_ns ? fg_now() + recording->duration_ns + LAST_ROWS_NS : FG_NEVER;

    for (int64_t renew_at = 0; !recording->is_over;) {
        const bool goes_on = fg_record_wait(&recording->output, -1, fg_now() + READ_EVERY_NS) && fg_now() < until_ns &&
                             fg_feed_is_alive(recording->fd);
        if (!goes_on || fg_now() >= renew_at) {
            renew(recording, goes_on ? 0 : LAST_ROWS_NS);
            describe(recording, seen);
            renew_at = fg_now() + RENEW_EVERY_NS;
        }
        read_frames(recording);
        recording->is_over |= !goes_on;
    }
}

int fg_record_frames(const struct fg_record_options *options, struct fg_seen_game *seen)
{
    struct fg_columns columns = fg_columns_of_frames(seen->game.gpu_counters);
    char names[FG_NAMED_KINDS][FG_NAMED_LIST_SIZE];
    char program[sizeof seen->game.program];

    for (int kind = 0; kind < FG_NAMED_KINDS; kind++) {
        fg_named_format(&seen->snapshot.named[kind], names[kind]);
        columns.names[kind] = names[kind];
    }
    if (!choose_columns(options, seen, &columns))
        return FG_EXIT_USAGE;
    if (options->interval_ns)
        fg_tell("%s is a game, so there is a row for each frame and --interval is not used", seen->game.program);

    struct recording recording = {.feed_name = seen->feed_name,
                                  .fd = fg_feed_open(seen->feed_name, O_RDONLY),
                                  .lease = {FG_LEASE_FRAMES, fg_columns_sources(&columns), LEASE_S, 0},
                                  .duration_ns = options->duration_ns};
    int error = recording.fd < 0 ? recording.fd : renew(&recording, PATIENCE_NS);
    if (!error)
        error = fg_feed_cursor_init(&recording.cursor, recording.fd);
    fg_format(program, sizeof program, "%s", seen->game.program);
    int status = error ? fg_fail("%s", fg_command_error(error)) : FG_EXIT_FAILURE;
    if (!error && fg_record_open(&recording.output, options, &columns,
                                 (struct fg_log_subject){program, seen->pid ? seen->pid : -1, nullptr})) {
        record(&recording, seen);
        status = fg_record_close(&recording.output);
    }
    if (recording.fd >= 0)
        close(recording.fd);
    return status;
}
