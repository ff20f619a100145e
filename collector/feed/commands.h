/*
 * The sender's end of the commands that go back to a game; format.h has the verbs and the answers. Only
 * fg_command_wait blocks. One thread owns a command; any number of commands and of processes may be at it at once.
 *
 * The game takes a command within a few ms (before Linux 5.16, within half a second), or never if it is stopped for
 * 2 s. A sender that wants no answer, as for a lease, calls fg_command_finish at once.
 */
#pragma once

#include "collector/feed/format.h"

/* Zeroed storage is a command that is not under way. */
struct fg_command {
    bool is_sent;
    int fd;
    unsigned slot;
    uint64_t ticket;
    int64_t expires_ns;
};

/*
 * Sends a command to the feed of that name. Returns 0, -ESRCH if the game has ended, -EBUSY if every slot is in use,
 * -EPROTONOSUPPORT for another version, or another negative errno.
 */
int fg_command_send(struct fg_command *command, const char *feed_name, struct fg_request request);

/* The same, for a verb that needs details. */
int fg_command_send_with(struct fg_command *command, const char *feed_name, struct fg_request request,
                         const struct fg_details *details);

/*
 * Returns 0 with the final answer, whose lines are printable, or -EAGAIN while there is none. -ETIMEDOUT if the game
 * has not taken the command and never will, and -ESRCH if it has ended.
 */
int fg_command_poll(const struct fg_command *command, struct fg_answer *answer);

/* The same, but returns -EAGAIN only at the deadline. */
int fg_command_wait(const struct fg_command *command, struct fg_answer *answer, int64_t deadline_ns);

/* Lets go of the answer. The game still carries the command out. Accepts one that is not under way. */
void fg_command_finish(struct fg_command *command);

/* Those errors in words. */
const char *fg_command_error(int error);
