#include "overlay/core/logging.h"

#include "collector/text.h"

#include <string.h>

void fg_logging_init(struct fg_logging *logging, const struct fg_outlet *outlet)
{
    struct fg_log_plan plan;

    if (!*outlet->link->log_path)
        return;
    fg_outlet_plan(outlet, FG_LOG_SOURCES, &plan);
    plan.place = FG_LOG_AT_PATH;
    plan.path = outlet->link->log_path;
    logging->log = fg_log_create(&plan);
    logging->has_failed = !logging->log;
}

void fg_logging_start(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_asker asker)
{
    struct fg_log_plan plan;

    if (!logging->log) {
        fg_outlet_plan(outlet, FG_LOG_SOURCES, &plan);
        logging->log = fg_log_create(&plan);
        logging->is_by_command = true;
        logging->has_failed = false;
    }
    if (!logging->log) {
        fg_outlet_answer(outlet, asker, FG_REPLY_NO_MEMORY);
        return;
    }
    fg_log_set_sample(logging->log, &outlet->readings);
    fg_askers_add(&logging->starters, asker);
}

static void end_log(struct fg_logging *logging)
{
    fg_log_end(logging->log);
    logging->ending = logging->log;
    logging->log = NULL;
}

void fg_logging_stop(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_asker asker)
{
    if (!logging->log == !logging->ending) {
        const char *why = logging->log ? "the log before it is still being written" : "the game is not logging";
        fg_outlet_answer(outlet, asker, (struct fg_reply){.outcome = FG_ANSWER_FAILED, .text = why});
        return;
    }
    if (logging->log)
        end_log(logging);
    fg_askers_add(&logging->stoppers, asker);
}

static struct fg_reply reply_of(const struct fg_log_status *status, enum fg_outcome outcome)
{
    if (status->failure)
        return (struct fg_reply){.outcome = FG_ANSWER_FAILED, .text = status->failure};
    return (struct fg_reply){outcome, status->path, status->lost_rows, 0};
}

static void show_path(struct fg_game *game, const char *path)
{
    const char *end = path + strlen(path) - FG_MIN(strlen(path), sizeof game->log_path - 1);

    while ((*end & 0xc0) == 0x80) /* the rest of a character */
        end++;
    if (*end)
        fg_format(game->log_path, sizeof game->log_path, "%s", end);
}

static void tend_ending(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_game *game)
{
    const struct fg_log_status status = fg_log_status(logging->ending);

    if (status.phase != FG_LOG_ENDED)
        return;
    if (!logging->log) { /* it was stopped before they were answered */
        fg_outlet_answer_all(outlet, &logging->starters, reply_of(&status, FG_ANSWER_STOPPED));
        show_path(game, status.path);
    }
    fg_outlet_answer_all(outlet, &logging->stoppers, reply_of(&status, FG_ANSWER_STOPPED));
    fg_log_destroy(logging->ending);
    logging->ending = NULL;
}

static void tend_running(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_game *game)
{
    const struct fg_log_status status = fg_log_status(logging->log);

    if (outlet->output.graphics.family != FG_API_UNKNOWN)
        fg_log_describe(logging->log, outlet->output);
    fg_log_flush(logging->log);
    show_path(game, status.path);
    game->log_state = status.lost_rows ? FG_LOG_DAMAGED : FG_LOG_WHOLE;
    if (status.phase != FG_LOG_OPENING)
        fg_outlet_answer_all(outlet, &logging->starters, reply_of(&status, FG_ANSWER_LOGGING));
    if (status.failure && !logging->ending) {
        logging->has_failed = !logging->is_by_command;
        end_log(logging);
    }
}

void fg_logging_tend(struct fg_logging *logging, const struct fg_outlet *outlet, struct fg_game *game)
{
    if (logging->ending)
        tend_ending(logging, outlet, game);
    if (logging->log)
        tend_running(logging, outlet, game);
    if (!logging->log)
        game->log_state = logging->has_failed ? FG_LOG_DAMAGED : FG_LOG_NONE;
}

bool fg_logging_sync(struct fg_logging *logging, int64_t deadline_ns)
{
    return (!logging->log || fg_log_sync(logging->log, deadline_ns)) &&
           (!logging->ending || fg_log_sync(logging->ending, deadline_ns));
}

void fg_logging_finish(struct fg_logging *logging)
{
    fg_log_destroy(logging->log);
    fg_log_destroy(logging->ending);
}
