#include "overlay/core/logging.h"

#include "collector/text.h"

#include <string.h>

/* A frame is stamped only when its present returns. So a log that no later frame ends waits this long after its end,
 * and this long after the game's last sign of life. */
#define LAST_PRESENT_NS (250 * FG_MS)
#define LAST_ROWS_NS (2500 * FG_MS)

static bool open_in_folder(struct fg_logging *logging, const struct fg_outlet *outlet, int64_t begin_ns,
                           int64_t duration_ns)
{
    struct fg_log_plan plan;

    fg_outlet_plan(outlet, FG_LOG_SOURCES, &plan);
    plan.interval_ns = outlet->timing.interval_ns;
    struct fg_log *log = fg_log_create(&plan);
    if (!log)
        return false;
    fg_log_set_sample(log, &outlet->readings);
    logging->has_failed = false;
    logging->running =
        (struct fg_timed_log){log, begin_ns, duration_ns ? begin_ns + duration_ns : FG_NEVER, .is_in_folder = true};
    return true;
}

void fg_logging_init(struct fg_logging *logging, struct fg_outlet *outlet)
{
    struct fg_log_plan plan;

    if (*outlet->link->log_path) {
        fg_outlet_plan(outlet, FG_LOG_SOURCES, &plan);
        plan.place = FG_LOG_AT_PATH;
        plan.path = outlet->link->log_path;
        logging->running = (struct fg_timed_log){.log = fg_log_create(&plan), .end_ns = FG_NEVER, .is_announced = true};
        logging->has_failed = !logging->running.log;
    } else if (outlet->timing.autostart) {
        open_in_folder(logging, outlet, outlet->timing.delay_ns, outlet->timing.duration_ns);
    }
}

/* Makes room for the next log, if the one before has. */
static void retire_if_due(struct fg_logging *logging, int64_t time_ns)
{
    if (!logging->running.log || logging->ending.log || time_ns < logging->running.end_ns)
        return;
    logging->ending = logging->running;
    logging->running = (struct fg_timed_log){};
}

static int64_t chosen_time(const struct fg_details *details, uint32_t flag, int64_t asked_ns, int64_t usual_ns)
{
    return details->flags & flag ? FG_CLAMP(asked_ns, 0, FG_LONGEST_LOG_TIME_NS) : usual_ns;
}

void fg_logging_start(struct fg_logging *logging, struct fg_outlet *outlet, const struct fg_order *order)
{
    const struct fg_details *details = &order->details;
    const int64_t time_ns = fg_outlet_time(outlet, fg_now());
    const int64_t delay_ns = chosen_time(details, FG_HAS_DELAY, details->delay_ns, outlet->timing.delay_ns);
    const int64_t duration_ns = chosen_time(details, FG_HAS_DURATION, details->duration_ns, outlet->timing.duration_ns);

    retire_if_due(logging, time_ns);
    if (logging->running.log && time_ns >= logging->running.end_ns) {
        fg_outlet_report(outlet, order->asker, FG_REPLY_FAILED("the logs before it are still being written"));
    } else if (logging->running.log && details->flags) {
        fg_outlet_report(outlet, order->asker,
                         FG_REPLY_FAILED("a log is running already, and keeps its own delay and duration"));
    } else if (logging->running.log || open_in_folder(logging, outlet, time_ns + delay_ns, duration_ns)) {
        fg_askers_add(&logging->running.starters, order->asker);
        logging->running.is_announced = false;
    } else {
        fg_outlet_report(outlet, order->asker, FG_REPLY_NO_MEMORY);
    }
}

static void close_log(struct fg_timed_log *timed)
{
    if (timed->is_cancelled && !timed->is_closed)
        fg_log_cancel(timed->log);
    fg_log_end(timed->log);
    timed->is_closed = true;
}

static void end_at(struct fg_timed_log *timed, int64_t time_ns)
{
    timed->end_ns = FG_MIN(timed->end_ns, time_ns);
    timed->is_cancelled |= time_ns < timed->begin_ns;
    if (timed->is_cancelled)
        close_log(timed);
}

static struct fg_timed_log *latest(struct fg_logging *logging)
{
    return logging->running.log ? &logging->running : logging->ending.log ? &logging->ending : nullptr;
}

void fg_logging_stop(struct fg_logging *logging, struct fg_outlet *outlet, struct fg_asker asker)
{
    const int64_t time_ns = fg_outlet_time(outlet, fg_now());
    struct fg_timed_log *timed = latest(logging);

    if (!timed) {
        fg_outlet_report(outlet, asker, FG_REPLY_FAILED("the game is not logging"));
        return;
    }
    fg_askers_add(&timed->stoppers, asker);
    end_at(timed, time_ns);
    retire_if_due(logging, time_ns);
}

static struct fg_reply ended(const char *path, uint64_t lost_rows, const struct fg_summary *summary,
                             char words[FG_WORDS_SIZE])
{
    char figures[FG_SUMMARY_TEXT_SIZE];

    fg_summary_describe(summary, figures);
    fg_format(words, FG_WORDS_SIZE, "the log has ended\n%s", figures);
    return (struct fg_reply){FG_ANSWER_STOPPED, path, lost_rows, summary->duration_s, words};
}

void fg_logging_await(struct fg_logging *logging, struct fg_outlet *outlet, struct fg_asker asker)
{
    char words[FG_WORDS_SIZE];

    if (latest(logging))
        fg_askers_add(&latest(logging)->stoppers, asker);
    else if (logging->last_path)
        fg_outlet_answer(outlet, asker,
                         ended(logging->last_path, logging->last_lost_rows, &logging->last_summary, words));
    else
        fg_outlet_answer(outlet, asker, FG_REPLY_FAILED("the game is not logging"));
}

static bool covers(const struct fg_timed_log *timed, int64_t time_ns)
{
    return timed->log && !timed->is_closed && time_ns >= timed->begin_ns && time_ns < timed->end_ns;
}

bool fg_logging_covers(const struct fg_logging *logging, int64_t time_ns)
{
    return covers(&logging->running, time_ns);
}

/* A marker from just before the end brings the one frame after it along. */
static void add_to(struct fg_timed_log *timed, const struct fg_frame *frame, int64_t marked_ns)
{
    if (covers(timed, frame->time_ns) || covers(timed, marked_ns))
        fg_log_add(timed->log, frame);
    timed->is_over |= timed->log && frame->time_ns >= timed->end_ns;
}

void fg_logging_add(struct fg_logging *logging, const struct fg_frame *frame, int64_t marked_ns)
{
    add_to(&logging->running, frame, marked_ns);
    add_to(&logging->ending, frame, marked_ns);
}

void fg_logging_lose(struct fg_logging *logging, const struct fg_outlet *outlet, uint64_t frames)
{
    const int64_t time_ns = fg_outlet_time(outlet, fg_now());

    for (int i = 0; i < 2; i++) {
        const struct fg_timed_log *timed = i ? &logging->running : &logging->ending;
        if (timed->log && !timed->is_closed && !timed->is_over && time_ns >= timed->begin_ns)
            fg_log_lose(timed->log, frames, FG_LOSS_TOO_FAST);
    }
}

void fg_logging_sample(struct fg_logging *logging, const struct fg_outlet *outlet)
{
    if (logging->running.log && !logging->running.is_closed)
        fg_log_set_sample(logging->running.log, &outlet->readings);
}

static void show_path(struct fg_game *game, const char *path)
{
    const char *end = path + strlen(path) - FG_MIN(strlen(path), sizeof game->log_path - 1);

    while ((*end & 0xc0) == 0x80) /* the rest of a character */
        end++;
    fg_format(game->log_path, sizeof game->log_path, "%s", end);
}

/* Where nobody has asked and the HUD is hidden, only stderr can name the file. */
static void tell_of_end(struct fg_timed_log *timed, struct fg_outlet *outlet, const struct fg_log_status *status)
{
    char words[FG_WORDS_SIZE];
    struct fg_reply reply = ended(status->path, status->lost_rows, &status->summary, words);

    if (status->failure)
        reply = FG_REPLY_FAILED(status->failure);
    else if (timed->is_cancelled)
        reply = FG_REPLY_DONE("the log was cancelled before it began");
    else if (timed->is_in_folder && !timed->is_told && !fg_askers_any(&timed->stoppers))
        outlet->link->notify("logged %.1f s to %s", status->summary.duration_s, status->path);
    timed->is_told = true;
    fg_outlet_answer_all(outlet, &timed->starters, reply);
    fg_outlet_report_all(outlet, &timed->stoppers, reply);
}

static void announce(struct fg_timed_log *timed, struct fg_outlet *outlet, const struct fg_log_status *status)
{
    const double wait_s = (double)(timed->begin_ns - fg_outlet_time(outlet, fg_now())) / FG_SECOND;
    char words[128] = "the log is running";

    if (wait_s > 0)
        fg_format(words, sizeof words, "the log begins in %.1f s", wait_s);
    if (timed->end_ns != FG_NEVER)
        fg_format(words + strlen(words), sizeof words - strlen(words), ", for %.4g s",
                  (double)(timed->end_ns - timed->begin_ns) / FG_SECOND);
    timed->is_announced = true;
    fg_outlet_report_all(outlet, &timed->starters,
                         (struct fg_reply){FG_ANSWER_LOGGING, status->path, status->lost_rows, 0, words});
}

static void tend(struct fg_timed_log *timed, struct fg_outlet *outlet, int64_t active_ns)
{
    const struct fg_log_status status = fg_log_status(timed->log);
    const int64_t time_ns = fg_outlet_time(outlet, fg_now());

    if (timed->is_closed)
        return;
    if (outlet->output.graphics.family != FG_API_UNKNOWN)
        fg_log_describe(timed->log, outlet->output);
    fg_log_flush(timed->log);
    if (status.failure)
        timed->end_ns = 0;
    else if (status.phase != FG_LOG_OPENING && !timed->is_announced)
        announce(timed, outlet, &status);
    if (status.failure || timed->is_over ||
        (time_ns - LAST_PRESENT_NS > timed->end_ns && time_ns - LAST_ROWS_NS > active_ns))
        close_log(timed);
}

static void collect(struct fg_logging *logging, struct fg_outlet *outlet, struct fg_game *game)
{
    struct fg_timed_log *timed = &logging->ending;
    const struct fg_log_status status = fg_log_status(timed->log);

    if (status.phase != FG_LOG_ENDED)
        return;
    tell_of_end(timed, outlet, &status);
    logging->has_failed = status.failure && !timed->is_in_folder;
    if (!status.failure && !timed->is_cancelled) {
        free(logging->last_path);
        logging->last_path = strdup(status.path);
        logging->last_lost_rows = status.lost_rows;
        logging->last_summary = status.summary;
    }
    show_path(game, logging->last_path ? logging->last_path : status.failure ? status.path : "");
    fg_log_destroy(timed->log);
    *timed = (struct fg_timed_log){};
}

void fg_logging_tend(struct fg_logging *logging, struct fg_outlet *outlet, int64_t active_ns, struct fg_game *game)
{
    if (logging->ending.log) {
        tend(&logging->ending, outlet, active_ns);
        collect(logging, outlet, game);
    }
    if (logging->running.log)
        tend(&logging->running, outlet, active_ns);
    retire_if_due(logging, fg_outlet_time(outlet, fg_now()));
    game->log_state = logging->has_failed ? FG_LOG_DAMAGED : FG_LOG_NONE;
    if (!logging->running.log)
        return;
    const struct fg_log_status status = fg_log_status(logging->running.log);
    if (*status.path)
        show_path(game, status.path);
    game->log_state = status.lost_rows ? FG_LOG_DAMAGED : FG_LOG_WHOLE;
}

void fg_logging_take_leave(struct fg_logging *logging, struct fg_outlet *outlet)
{
    for (int i = 0; i < 2; i++) {
        struct fg_timed_log *timed = i ? &logging->running : &logging->ending;
        if (!timed->log)
            continue;
        const struct fg_log_status status = fg_log_status(timed->log);
        tell_of_end(timed, outlet, &status);
    }
}

bool fg_logging_sync(struct fg_logging *logging, const struct fg_outlet *outlet, int64_t deadline_ns)
{
    struct fg_timed_log *running = &logging->running;
    const int64_t time_ns = fg_outlet_time(outlet, fg_now());

    if (running->log && time_ns < running->begin_ns)
        end_at(running, time_ns);
    if (running->log && !running->is_closed) /* it stays open for frames that the exit's handlers present */
        fg_log_sum_up(running->log);
    if (logging->ending.log)
        close_log(&logging->ending);
    return (!running->log || fg_log_sync(running->log, deadline_ns)) &&
           (!logging->ending.log || fg_log_sync(logging->ending.log, deadline_ns));
}

void fg_logging_finish(struct fg_logging *logging)
{
    fg_log_destroy(logging->running.log);
    fg_log_destroy(logging->ending.log);
    free(logging->last_path);
}
