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
#include <termios.h>
#include <unistd.h>

enum { CONTROL_L = 12 };

static volatile sig_atomic_t ending_signal, suspending;
static sigset_t first_mask, held;
static SCREEN *screen;
static FILE *input;

static void note_signal(int number)
{
    if (number == SIGTSTP)
        suspending = 1;
    else
        ending_signal = number;
}

static void set_handlers(void (*handler)(int))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};

    for (size_t i = 0; i < FG_COUNT(numbers); i++) {
        struct sigaction old;
        sigaddset(&held, numbers[i]);
        if (!sigaction(numbers[i], NULL, &old) && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

/* Signals arrive only inside ppoll, so none is missed and none interrupts ncurses. */
static void take_signals(void)
{
    set_handlers(note_signal);
    sigaddset(&held, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &held, &first_mask);
}

/* While the terminal is not ours, signals act as usual, so that `kill %1` ends a stopped monitor. */
static void suspend(void)
{
    suspending = 0;
    endwin();
    set_handlers(SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &first_mask, NULL);
    raise(SIGTSTP);
    tcdrain(fileno(input)); /* in the background, this stops us again */
    take_signals();
    refresh();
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
    if (suspending) {
        suspend();
        return true;
    }
    for (int key; (key = getch()) != ERR; any_key = true) {
        if (key == 'q' || key == 'Q')
            return false;
        if (key == CONTROL_L)
            clearok(stdscr, TRUE);
    }
    return any_key || !(keys.revents & POLLIN); /* readable with nothing to read is the end of input */
}
