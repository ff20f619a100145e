/* The game is a child, since a process that closes a feed of its own loses its lock on it. */
#include "collector/feed/commands.h"
#include "collector/feed/file.h"
#include "collector/feed/inbox.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_NS (20 * FG_SECOND)

enum { NEVER_ANSWERED = 1000 };

static struct fg_feed_writer feed;
static struct fg_inbox inbox;
static pid_t game;

/* Answers with the request's number and how many it has obeyed. */
static void obey(void *context, const struct fg_order *order)
{
    const struct fg_request request = order->request;
    static uint64_t obeyed;
    struct fg_answer answer = {FG_ANSWER_SAVED, (float)request.seconds, ++obeyed, "a\033b", "c\033\nd\r"};

    if (request.seconds != NEVER_ANSWERED)
        fg_inbox_answer(&inbox, &feed, order->asker, &answer);
}

static void play(int told_fd)
{
    static const struct fg_snapshot snapshot;
    struct fg_event never = {};

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (fg_feed_writer_init(&feed) || write(told_fd, feed.name, sizeof feed.name) < 0)
        _exit(1);
    for (;;) {
        fg_feed_publish(&feed, &(struct fg_game){}, &snapshot);
        fg_inbox_take(&inbox, &feed, obey, nullptr);
        fg_inbox_wait(&inbox, &feed, &never, 0, fg_now() + 50 * FG_MS);
    }
}

static int start_game(void **state)
{
    int ends[2];

    if (pipe(ends))
        return 1;
    game = fork();
    if (!game)
        play(ends[1]);
    close(ends[1]);
    const bool is_told = read(ends[0], feed.name, sizeof feed.name) == sizeof feed.name;
    close(ends[0]);
    return !is_told;
}

static int end_game(void **state)
{
    if (game) {
        kill(game, SIGKILL);
        waitpid(game, nullptr, 0);
    }
    game = 0;
    shm_unlink(feed.name);
    return 0;
}

static void stop_game(void)
{
    kill(game, SIGSTOP);
    waitpid(game, nullptr, WUNTRACED);
}

static int send_number(struct fg_command *command, uint32_t number)
{
    return fg_command_send(command, feed.name, (struct fg_request){FG_SAVE_RECORDER, 0, number, 0});
}

/* Returns how many the game had obeyed by then. */
static uint64_t await_number(struct fg_command *command, uint32_t number)
{
    struct fg_answer answer;

    assert_int_equal(fg_command_wait(command, &answer, fg_now() + PATIENCE_NS), 0);
    fg_command_finish(command);
    assert_float_equal(answer.seconds, number, 0);
    assert_string_equal(answer.text, "a?b");
    assert_string_equal(answer.words, "c?\nd?");
    return answer.lost_rows;
}

static uint64_t ask_anew(void)
{
    const int64_t deadline_ns = fg_now() + PATIENCE_NS;
    struct fg_command command;

    while (send_number(&command, 7) && fg_now() < deadline_ns)
        usleep(1000);
    return await_number(&command, 7);
}

static void each_of_many_senders_gets_its_own_answer(void **state)
{
    struct fg_command commands[FG_FEED_SLOTS + 1];
    struct fg_answer answer;

    stop_game();
    for (uint32_t i = 0; i < FG_FEED_SLOTS; i++)
        assert_int_equal(send_number(&commands[i], i), 0);
    assert_int_equal(send_number(&commands[FG_FEED_SLOTS], 0), -EBUSY);
    assert_int_equal(fg_command_poll(commands, &answer), -EAGAIN);
    kill(game, SIGCONT);
    for (uint32_t i = 0; i < FG_FEED_SLOTS; i++)
        await_number(&commands[i], i);
    assert_int_equal(ask_anew(), FG_FEED_SLOTS + 1);
}

static void a_sender_that_leaves_is_obeyed_once(void **state)
{
    struct fg_command command;

    stop_game();
    for (int i = 0; i < 3; i++) {
        assert_int_equal(send_number(&command, 1), 0);
        fg_command_finish(&command);
    }
    assert_int_equal(send_number(&command, 2), 0);
    kill(game, SIGCONT);
    assert_int_equal(await_number(&command, 2), 4);
    assert_int_equal(ask_anew(), 5);
}

static void senders_that_die_free_their_slots(void **state)
{
    for (int i = 0; i < 2 * FG_FEED_SLOTS; i++) {
        struct fg_command command;
        const pid_t sender = fork();
        if (!sender) {
            send_number(&command, NEVER_ANSWERED);
            raise(SIGKILL);
        }
        waitpid(sender, nullptr, 0);
    }
    assert_true(ask_anew() > FG_FEED_SLOTS);
}

static void a_torn_or_expired_command_is_not_obeyed(void **state)
{
    struct fg_feed_request torn = {1, 2, FG_NEVER, {FG_SAVE_RECORDER, 0, 0, 0}};
    struct fg_feed_request expired = {0, 3, fg_now() - 1, torn.request};
    const int fd = fg_feed_open(feed.name, O_RDWR);

    assert_true(fg_feed_put(fd, FG_FEED_AT(requests[4]), &torn, sizeof torn));
    assert_true(fg_feed_put_sealed(fd, FG_FEED_AT(requests[5]), &expired, sizeof expired));
    for (unsigned slot = 4; slot < 6; slot++) {
        struct fg_feed_details details = {.ticket = slot == 4 ? torn.ticket : expired.ticket};
        assert_true(
            fg_feed_put_sealed(fd, FG_FEED_AT(details) + (off_t)(slot * sizeof details), &details, sizeof details));
    }
    close(fd);
    assert_int_equal(ask_anew(), 1);
    assert_int_equal(ask_anew(), 2);
}

static void a_game_that_is_stopped_or_ends_is_told_of(void **state)
{
    struct fg_command command;
    struct fg_answer answer;

    stop_game();
    assert_int_equal(send_number(&command, 1), 0);
    command.expires_ns -= 3 * FG_SECOND;
    assert_int_equal(fg_command_poll(&command, &answer), -ETIMEDOUT);
    end_game(state);
    assert_int_equal(fg_command_poll(&command, &answer), -ESRCH);
    fg_command_finish(&command);
    assert_int_equal(send_number(&command, 1), -ESRCH);
}

static void the_game_outlives_a_file_that_is_cut_and_scribbled_on(void **state)
{
    const int fd = fg_feed_open(feed.name, O_RDWR);
    uint8_t noise[FG_FEED_AT(game)];

    for (int round = 0; round < 60; round++) {
        for (size_t i = 0; i < sizeof noise; i++)
            noise[i] = (uint8_t)random_below(256);
        assert_true(round % 3 ? !ftruncate(fd, round % 3 == 1 ? 0 : random_below(sizeof noise))
                              : fg_feed_put(fd, 0, noise, sizeof noise));
        usleep(2000);
    }
    close(fd);
    assert_int_equal(ask_anew(), 1);
}

#define game_test(function) cmocka_unit_test_setup_teardown(function, start_game, end_game)

int main(void)
{
    const struct CMUnitTest tests[] = {
        game_test(each_of_many_senders_gets_its_own_answer),
        game_test(a_sender_that_leaves_is_obeyed_once),
        game_test(senders_that_die_free_their_slots),
        game_test(a_torn_or_expired_command_is_not_obeyed),
        game_test(a_game_that_is_stopped_or_ends_is_told_of),
        game_test(the_game_outlives_a_file_that_is_cut_and_scribbled_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
