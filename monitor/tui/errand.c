#include "monitor/tui/errand.h"

#include "collector/clock.h"
#include "collector/feed/commands.h"
#include "monitor/tui/dialog.h"

#include <errno.h>
#include <inttypes.h>

#define LOOK_EVERY_NS (50 * FG_MS)

static struct fg_command command;

void fg_errand_send(const struct fg_seen_game *game, enum fg_verb verb)
{
    fg_command_finish(&command);
    const int error = fg_command_send(&command, game->feed_name, (struct fg_request){.verb = verb});
    if (error)
        fg_dialog_tell(FG_INK_BAD, "%s", fg_command_error(error));
    else
        fg_dialog_tell(FG_INK_DIM, "Asking %s", game->game.program);
}

void fg_errand_lease(const struct fg_seen_game *game, uint32_t sources, int64_t interval_ns)
{
    const uint32_t seconds = (uint32_t)FG_MIN(interval_ns / FG_SECOND + 3, FG_LONGEST_LEASE_S);
    struct fg_command lease = {};

    if (!game || !game->answering || !sources)
        return;
    fg_command_send(&lease, game->feed_name, (struct fg_request){FG_LEASE_SOURCES, sources, seconds, 0});
    fg_command_finish(&lease);
}

bool fg_errand_follow(void)
{
    struct fg_answer answer;
    const int error = command.is_sent ? fg_command_poll(&command, &answer) : -EAGAIN;

    if (error == -EAGAIN)
        return false;
    fg_command_finish(&command);
    if (error || answer.outcome == FG_ANSWER_FAILED)
        fg_dialog_tell(FG_INK_BAD, "%s", error ? fg_command_error(error) : answer.text);
    else if (answer.lost_rows)
        fg_dialog_tell(FG_INK_BAD, "%" PRIu64 " rows were lost from %s", answer.lost_rows, answer.text);
    else if (answer.outcome == FG_ANSWER_SAVED)
        fg_dialog_tell(FG_INK_GOOD, "Saved the last %.0f s to %s", (double)answer.seconds, answer.text);
    else
        fg_dialog_tell(FG_INK_GOOD, "%s %s", answer.outcome == FG_ANSWER_LOGGING ? "Logging to" : "Wrote", answer.text);
    return true;
}

int64_t fg_errand_due_ns(void)
{
    return command.is_sent ? fg_now() + LOOK_EVERY_NS : FG_NEVER;
}
