#include "collector/feed/commands.h"

#include "collector/feed/file.h"
#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#define GRACE_NS (250 * FG_MS) /* between the game's look at its clock and its first answer */

enum { POLL_US = 2000 };

static off_t request_at(unsigned slot)
{
    return FG_FEED_AT(requests) + (off_t)(slot * sizeof(struct fg_feed_request));
}

static bool is_answered(int fd, unsigned slot, uint64_t ticket, struct fg_feed_answer *answer)
{
    return fg_feed_get_sealed(fd, FG_FEED_AT(answers) + (off_t)(slot * sizeof *answer), answer, sizeof *answer) &&
           answer->ticket == ticket;
}

/* Whether a sender that has left still has a command there for the game to take. */
static bool is_awaiting_the_game(int fd, unsigned slot)
{
    struct fg_feed_request request;
    struct fg_feed_answer answer;
    const bool is_whole = fg_feed_get_sealed(fd, request_at(slot), &request, sizeof request);
    const int64_t now = fg_now();

    return is_whole && request.expires_ns > now && request.expires_ns <= now + FG_COMMAND_LIFE_NS &&
           !is_answered(fd, slot, request.ticket, &answer);
}

/* The kernel frees the slot of a sender that dies. */
static int take_slot(struct fg_command *command)
{
    for (command->slot = 0; command->slot < FG_FEED_SLOTS; command->slot++) {
        struct flock lock = {.l_type = F_WRLCK, .l_start = request_at(command->slot), .l_len = 1};
        if (fcntl(command->fd, F_OFD_SETLK, &lock))
            continue;
        if (!is_awaiting_the_game(command->fd, command->slot))
            return 0;
        lock.l_type = F_UNLCK;
        fcntl(command->fd, F_OFD_SETLK, &lock);
    }
    return -EBUSY;
}

static int ring(int fd, uint32_t tone)
{
    void *bell = fg_feed_put(fd, FG_FEED_AT(bell), &tone, sizeof tone) ? fg_feed_map_bell(fd) : nullptr;

    if (!bell)
        return -errno;
    syscall(SYS_futex, bell, FUTEX_WAKE, 1);
    fg_feed_unmap_bell(bell);
    return 0;
}

static int deliver(struct fg_command *command, struct fg_request request, const struct fg_details *details)
{
    struct fg_feed_head head;

    if (!fg_feed_is_alive(command->fd))
        return -ESRCH;
    if (!fg_feed_get(command->fd, 0, &head, offsetof(struct fg_feed_head, sequence)) || head.magic != FG_FEED_MAGIC)
        return -EBADMSG;
    if (head.version != FG_FEED_VERSION)
        return -EPROTONOSUPPORT;
    const int error = take_slot(command);
    if (error)
        return error;
    if (getrandom(&command->ticket, sizeof command->ticket, GRND_NONBLOCK) != sizeof command->ticket)
        return -errno;
    command->expires_ns = fg_now() + FG_COMMAND_LIFE_NS;
    struct fg_feed_request record = {0, command->ticket, command->expires_ns, request};
    struct fg_feed_details more = {0, command->ticket, *details};
    if (!fg_feed_put_sealed(command->fd, FG_FEED_AT(details) + (off_t)(command->slot * sizeof more), &more,
                            sizeof more) ||
        !fg_feed_put_sealed(command->fd, request_at(command->slot), &record, sizeof record))
        return -errno;
    return ring(command->fd, (uint32_t)command->ticket);
}

int fg_command_send(struct fg_command *command, const char *feed_name, struct fg_request request)
{
    return fg_command_send_with(command, feed_name, request, &(struct fg_details){});
}

int fg_command_send_with(struct fg_command *command, const char *feed_name, struct fg_request request,
                         const struct fg_details *details)
{
    const int fd = fg_feed_open(feed_name, O_RDWR);

    *command = (struct fg_command){.is_sent = fd >= 0, .fd = fd};
    const int error = fd < 0 ? fd : deliver(command, request, details);
    if (error)
        fg_command_finish(command);
    return error;
}

static void make_lines_printable(char *text)
{
    for (char *end; (end = strchr(text, '\n')); text = end + 1) {
        *end = 0;
        fg_make_printable(text);
        *end = '\n';
    }
    fg_make_printable(text);
}

int fg_command_poll(const struct fg_command *command, struct fg_answer *answer)
{
    /* Both come before the reading, so that a last answer is not missed. */
    const bool is_alive = fg_feed_is_alive(command->fd);
    const bool has_expired = fg_now() > command->expires_ns + GRACE_NS;
    struct fg_feed_answer record;

    /* An answer that is being written over a pending one is torn for a moment. */
    bool is_taken = false;
    for (int attempt = 0; attempt < (has_expired ? 4 : 1) && !is_taken; attempt++)
        is_taken = is_answered(command->fd, command->slot, command->ticket, &record);
    if (!is_taken || record.answer.outcome == FG_ANSWER_PENDING) {
        if (!is_alive)
            return -ESRCH;
        return !is_taken && has_expired ? -ETIMEDOUT : -EAGAIN;
    }
    if (record.answer.outcome >= FG_OUTCOME_COUNT || !(record.answer.seconds >= 0 && record.answer.seconds < 1e9F))
        return -EBADMSG;
    *answer = record.answer;
    answer->text[sizeof answer->text - 1] = 0;
    answer->words[sizeof answer->words - 1] = 0;
    fg_make_printable(answer->text);
    make_lines_printable(answer->words);
    return 0;
}

int fg_command_wait(const struct fg_command *command, struct fg_answer *answer, int64_t deadline_ns)
{
    int error;

    while ((error = fg_command_poll(command, answer)) == -EAGAIN && fg_now() < deadline_ns)
        usleep(POLL_US);
    return error;
}

void fg_command_finish(struct fg_command *command)
{
    if (command->is_sent)
        close(command->fd);
    command->is_sent = false;
}

const char *fg_command_error(int error)
{
    switch (-error) {
    case ESRCH:
        return "the game has ended";
    case EBUSY:
        return "the game has too many commands waiting";
    case EPROTONOSUPPORT:
        return "the game runs another version of Frameglass";
    case EBADMSG:
        return "the game's feed cannot be read";
    case ETIMEDOUT:
        return "the game does not answer; it may be stopped";
    case EAGAIN:
        return "the game has not finished; its disk may be stalled";
    default:
        return strerror(-error);
    }
}
