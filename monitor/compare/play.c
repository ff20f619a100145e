#include "monitor/compare/play.h"

#include "collector/clock.h"
#include "collector/feed/commands.h"
#include "collector/log/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int64_t TICK_NS = 50 * FG_MS;
constexpr int64_t LOOK_NS = 500 * FG_MS;    /* a feed changes no faster */
constexpr int64_t CLOSE_NS = 4 * FG_SECOND; /* a game that has stopped presenting closes its log after 2.5 s */
constexpr int64_t GRACE_NS = 3 * FG_SECOND;
constexpr int64_t HANDOVER_NS = FG_SECOND; /* in which a game may start another, as a launcher does */

static sigset_t heard, inherited;

struct game {
    const struct fg_play *play;
    struct fg_view *view; /* its games are our descendants, in whatever process group */
    pid_t leader;
    bool leader_lives, has_children;
    int status; /* the leader's, or else that of a game which it left behind */
    unsigned interruptions;
};

void fg_play_prepare(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action;

    sigemptyset(&heard);
    for (size_t i = 0; i < FG_COUNT(stops); i++)
        if (!sigaction(stops[i], nullptr, &action) && action.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&heard, stops[i]);
    sigaddset(&heard, SIGCHLD);
    sigaddset(&heard, SIGTSTP); /* stopping us would let the game run past its time */
    sigaddset(&heard, SIGPIPE);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &heard, &inherited);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

[[noreturn]] static void become_game(const struct fg_play *play, int output, int report)
{
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC); /* reading the terminal would stop it */

    if (!setpgid(0, 0) && !prctl(PR_SET_PDEATHSIG, SIGKILL) && dup2(nothing, STDIN_FILENO) >= 0 &&
        dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
        !sigprocmask(SIG_SETMASK, &inherited, nullptr))
        execvp(play->command[0], play->command);
    const int cause = errno;
    _exit(write(report, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Returns 0 or an errno. */
static int start(struct game *game)
{
    int report[2];
    int error = 0;

    const int output = fg_log_create_file(game->play->output);
    if (output < 0)
        return -output;
    if (pipe2(report, O_CLOEXEC)) {
        error = errno;
    } else {
        game->leader = fork();
        if (!game->leader)
            become_game(game->play, output, report[1]);
        error = game->leader < 0 ? errno : 0;
        close(report[1]);
        if (read(report[0], &error, sizeof error) > 0)
            waitpid(game->leader, nullptr, 0);
        close(report[0]);
    }
    close(output);
    if (error)
        unlink(game->play->output);
    game->leader_lives = game->has_children = !error;
    return error;
}

static bool is_game(const struct game *game, pid_t pid)
{
    for (const struct fg_seen_game *seen = game->view->games; seen; seen = seen->next)
        if (seen->pid == pid)
            return true;
    return false;
}

/* Sleeps until something happens, for a tick at most. */
static void attend(struct game *game)
{
    const struct timespec tick = fg_timespec(TICK_NS);
    const int number = sigtimedwait(&heard, nullptr, &tick);
    int status;
    pid_t pid;

    game->interruptions += number > 0 && number != SIGCHLD && number != SIGTSTP && number != SIGPIPE;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (!game->status && (pid == game->leader || is_game(game, pid)))
            game->status = status;
        game->leader_lives &= pid != game->leader;
    }
    game->has_children = !pid;
}

/* Returns the highest frame rate among the games, or NaN. */
static double look(struct game *game)
{
    double fps = NAN;

    fg_view_update(game->view, &(struct fg_wish){}, 0);
    for (const struct fg_seen_game *seen = game->view->games; seen; seen = seen->next)
        if (fg_value_ok(&seen->snapshot.values[FG_FPS]))
            fps = fmax(fps, seen->snapshot.values[FG_FPS].number);
    return fps;
}

static struct fg_played by_status(int status)
{
    if (WIFSIGNALED(status))
        return (struct fg_played){FG_PLAY_CRASHED, .code = WTERMSIG(status)};
    return (struct fg_played){status ? FG_PLAY_FAILED : FG_PLAY_EXITED, .code = WEXITSTATUS(status)};
}

/* A script may exit and leave the game running, and a game may leave a server that never exits. */
static struct fg_played follow(struct game *game)
{
    const struct fg_play *play = game->play;
    const int64_t start_ns = fg_now();
    int64_t first_frame_ns = FG_NEVER;
    int64_t alive_ns = start_ns;

    for (int64_t look_ns = start_ns;;) {
        attend(game);
        const int64_t now = fg_now();
        if (first_frame_ns == FG_NEVER && !access(play->log, F_OK))
            first_frame_ns = look_ns = now;
        const int64_t played_ns = now - first_frame_ns;
        if (game->interruptions)
            return (struct fg_played){.end = FG_PLAY_INTERRUPTED};
        if (now >= look_ns) {
            play->watch(play->context, played_ns, look(game));
            look_ns = now + LOOK_NS;
        }
        if (game->leader_lives || game->view->games || played_ns < 0)
            alive_ns = now;
        if (!game->has_children || now - alive_ns > HANDOVER_NS || (game->status && !game->leader_lives))
            return by_status(game->status);
        if (played_ns < 0 && now - start_ns >= play->wait_ns)
            return (struct fg_played){.end = FG_PLAY_NO_FRAMES};
        if (play->duration_ns && played_ns >= play->duration_ns)
            return (struct fg_played){.end = FG_PLAY_TIME_UP};
    }
}

/* A signal would lose the last rows and the summary. */
static void close_logs(const struct game *game)
{
    const int64_t deadline_ns = fg_now() + CLOSE_NS;
    struct fg_answer answer;

    for (const struct fg_seen_game *seen = game->view->games; seen; seen = seen->next) {
        struct fg_command command = {};
        if (!fg_command_send(&command, seen->feed_name, (struct fg_request){.verb = FG_STOP_LOG}))
            fg_command_wait(&command, &answer, deadline_ns);
        fg_command_finish(&command);
    }
}

static bool remains(const struct game *game)
{
    return game->has_children && (game->view->games || !kill(-game->leader, 0));
}

/* A game may have left the process group, as under setsid or timeout. */
static void signal_all(const struct game *game, int number)
{
    kill(-game->leader, number);
    for (const struct fg_seen_game *seen = game->view->games; seen; seen = seen->next) {
        const pid_t group = seen->pid > 0 ? getpgid(seen->pid) : -1;
        if (group > 1 && group != game->leader)
            kill(group == getpgrp() ? seen->pid : -group, number);
    }
}

/* Returns whether all of it has gone. Another Ctrl-C cuts the grace short. */
static bool end_with(struct game *game, int number)
{
    const int64_t deadline_ns = fg_now() + GRACE_NS;
    const unsigned interruptions = game->interruptions;

    if (remains(game)) {
        signal_all(game, number);
        signal_all(game, SIGCONT);
    }
    while (remains(game) && fg_now() < deadline_ns && game->interruptions == interruptions) {
        attend(game);
        look(game);
    }
    return !remains(game);
}

struct fg_played fg_play(const struct fg_play *play)
{
    struct game game = {play, .view = fg_view_create(&(struct fg_scope){.pid = getpid()})};
    struct fg_played played = {FG_PLAY_NOT_STARTED, .code = game.view ? start(&game) : ENOMEM};

    if (game.view && !played.code) {
        played = follow(&game);
        look(&game);
        close_logs(&game);
        played.was_forced = !end_with(&game, SIGTERM);
        end_with(&game, SIGKILL);
        played.is_last_wanted = game.interruptions;
    }
    fg_view_destroy(game.view);
    return played;
}
