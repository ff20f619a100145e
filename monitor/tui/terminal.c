#include "monitor/tui/terminal.h"

#include "collector/clock.h"
#include "monitor/cli.h"
#include "monitor/tui/paint.h"

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CONTROL_L = 12 };

static volatile sig_atomic_t ending_signal;
static sigset_t first_mask;
static SCREEN *screen;
static FILE *input;

static void note_signal(int number)
{
    ending_signal = number;
}

/* Signals arrive only inside ppoll, so that ncurses' own handlers for resizing and Ctrl-Z interrupt none of its work.
 */
static void take_signals(void)
{
    static const int ending[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t held;

    sigemptyset(&held);
    sigaddset(&held, SIGWINCH);
    sigaddset(&held, SIGTSTP);
    for (size_t i = 0; i < FG_COUNT(ending); i++) {
        struct sigaction old;
        sigaddset(&held, ending[i]);
        if (!sigaction(ending[i], NULL, &old) && old.sa_handler != SIG_IGN)
            sigaction(ending[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
    pthread_sigmask(SIG_BLOCK, &held, &first_mask);
}

bool fg_terminal_open(void)
{
    const char *type = getenv("TERM");

    input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!input) {
        fg_fail("no terminal to read keys from: %s", strerror(errno));
        return false;
    }
    setlocale(LC_CTYPE, "");
    take_signals();
    screen = newterm(NULL, stdout, input);
    if (screen && !tigetstr("cup"))
        endwin();
    if (!screen || isendwin()) {
        fg_fail("cannot draw on a terminal of type '%s'; set TERM, or use frameglass snapshot", type ? type : "");
        return false;
    }
    cbreak();
    noecho();
    nodelay(stdscr, TRUE);
    keypad(stdscr, TRUE);
    set_escdelay(25);
    curs_set(0);
    fg_paint_init();
    return true;
}

void fg_terminal_close(void)
{
    endwin();
    delscreen(screen);
    if (input != stdin)
        fclose(input);
    if (ending_signal) {
        signal(ending_signal, SIG_DFL);
        raise(ending_signal);
    }
    pthread_sigmask(SIG_SETMASK, &first_mask, NULL);
}

bool fg_terminal_wait(int64_t deadline_ns)
{
    const int64_t wait_ns = deadline_ns - fg_now();
    const struct timespec timeout = fg_timespec(FG_MAX(wait_ns, 0));
    struct pollfd keys = {.fd = fileno(input), .events = POLLIN};
    bool any_key = false;

    ppoll(&keys, 1, &timeout, &first_mask);
    if (ending_signal || keys.revents & (POLLHUP | POLLERR | POLLNVAL))
        return false;
    for (int key; (key = getch()) != ERR; any_key = true) {
        if (key == 'q' || key == 'Q')
            return false;
        if (key == CONTROL_L)
            clearok(stdscr, TRUE);
    }
    return any_key || !(keys.revents & POLLIN); /* readable with nothing to read is the end of input */
}
