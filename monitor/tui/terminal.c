#include "monitor/tui/terminal.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/tui/output.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

/* What a terminal's answer about its background, and pasted text, start and end with, as keys. */
enum { KEY_BACKGROUND = KEY_MAX + 0x1000, KEY_ANSWER_END, KEY_PASTE, KEY_PASTE_END, SIZE_LIMIT = 4096 };

#define PASTE_GAP_NS FG_SECOND /* in case its end is lost */

static volatile sig_atomic_t ending_signal, suspending, continued, resized;
static sigset_t first_mask, held;
static SCREEN *screen;
static TERMINAL *entry; /* the output's; the screen's own loses its cursor movements to the filter */
static FILE *input;

static void note_signal(int number)
{
    if (number == SIGTSTP)
        suspending = 1;
    else if (number == SIGCONT)
        continued = 1;
    else if (number == SIGWINCH)
        resized = 1;
    else
        ending_signal = number;
}

static void set_handlers(void (*handler)(int))
{
    /* Faults cannot wait for the loop, and the rest end nothing. */
    static const int others[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGCHLD, SIGURG, SIGTTIN, SIGTTOU};
    struct sigaction old;

    sigfillset(&held);
    for (size_t i = 0; i < FG_COUNT(others); i++)
        sigdelset(&held, others[i]);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&held, number) > 0 && !sigaction(number, nullptr, &old) &&
            (old.sa_handler == SIG_DFL || old.sa_handler == note_signal))
            sigaction(number, &(struct sigaction){.sa_handler = handler}, nullptr);
}

/* Signals arrive only inside ppoll, so none is missed and none interrupts ncurses. */
static void take_signals(void)
{
    tcdrain(fileno(input)); /* in the background, this stops us while signals still act as usual */
    set_handlers(note_signal);
    pthread_sigmask(SIG_BLOCK, &held, &first_mask);
}

/*
 * Gives the terminal back and takes it again, which also undoes what a shell did to it after a SIGSTOP. In between,
 * signals act as usual, so that `kill %1` ends a stopped monitor.
 */
static void step_aside(void)
{
    fg_output_leave();
    endwin();
    set_handlers(SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &first_mask, nullptr);
    if (suspending)
        raise(SIGTSTP);
    take_signals();
    refresh();
    fg_output_enter();
}

static void choose_glyphs(const char *type, enum fg_glyphs wanted)
{
    fg_canvas.plain_lines = fg_starts_with(type, "linux");
    fg_canvas.glyphs = fg_canvas.plain_lines ? FG_GLYPHS_BLOCKS : FG_GLYPHS_BRAILLE;
    if (wanted < FG_GLYPHS_COUNT)
        fg_canvas.glyphs = wanted;
    if (!fg_terminal_has_unicode())
        fg_canvas.glyphs = FG_GLYPHS_ASCII;
}

bool fg_terminal_has_unicode(void)
{
    return !strcmp(nl_langinfo(CODESET), "UTF-8");
}

bool fg_terminal_open(enum fg_glyphs glyphs)
{
    const char *type = getenv("TERM");
    int error;

    input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!input) {
        fg_fail("no terminal to read keys from: %s", strerror(errno));
        return false;
    }
    setlocale(LC_CTYPE, "");
    take_signals();
    filter(); /* curses sets the modes and reads the keys, but needs no screen of its own */
    if (type && setupterm(type, STDOUT_FILENO, &error) == OK && fg_output_init()) {
        entry = set_curterm(nullptr);
        screen = newterm(type, stdout, input);
    }
    if (!screen) {
        fg_fail("cannot draw on a terminal of type '%s'; set TERM, or use frameglass snapshot", type ? type : "");
        return false;
    }
    cbreak();
    noecho();
    nodelay(stdscr, TRUE);
    keypad(stdscr, TRUE);
    set_escdelay(25);
    curs_set(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, nullptr);
    mouseinterval(0);
    define_key("\033]11;", KEY_BACKGROUND);
    define_key("\033\\", KEY_ANSWER_END);
    define_key("\033[200~", KEY_PASTE);
    define_key("\033[201~", KEY_PASTE_END);
    refresh();
    fg_output_enter();
    choose_glyphs(type, glyphs);
    fg_output_ask_background();
    return true;
}

void fg_terminal_close(void)
{
    fg_output_leave();
    fg_output_finish();
    fg_canvas_blank(&fg_canvas, 0, 0);
    endwin();
    delscreen(screen);
    del_curterm(entry);
    if (input != stdin)
        fclose(input);
    if (ending_signal) {
        signal(ending_signal, SIG_DFL);
        raise(ending_signal);
    }
    pthread_sigmask(SIG_SETMASK, &first_mask, nullptr);
}

void fg_terminal_begin(void)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_col || !size.ws_row)
        size = (struct winsize){.ws_row = 24, .ws_col = 80};
    fg_canvas_blank(&fg_canvas, FG_MIN(size.ws_col, SIZE_LIMIT), FG_MIN(size.ws_row, SIZE_LIMIT));
}

unsigned fg_terminal_wait(int64_t deadline_ns, int other)
{
    const int64_t wait_ns = deadline_ns - fg_now();
    const struct timespec timeout = fg_timespec(FG_MAX(wait_ns, 0));
    struct pollfd files[] = {{.fd = fileno(input), .events = POLLIN}, {.fd = other, .events = POLLIN}};
    int waiting = 0;

    ppoll(files, FG_COUNT(files), deadline_ns == FG_NEVER ? nullptr : &timeout, &first_mask);
    /* Readable with nothing to read is the end of input. */
    if (ending_signal || (files->revents && (ioctl(files->fd, FIONREAD, &waiting) || !waiting)))
        return FG_WOKEN_TO_END;
    const bool redraws = suspending || continued || resized;
    if (suspending || continued)
        step_aside();
    if (redraws)
        fg_output_forget();
    suspending = continued = resized = 0;
    return (waiting ? FG_WOKEN_BY_KEYS : 0) | (files[1].revents ? FG_WOKEN_BY_OTHER : 0) |
           (redraws ? FG_WOKEN_TO_DRAW : 0);
}

/* Whether the key is part of an answer such as "rgb:ffff/ffff/dddd", which may come in pieces. */
static bool take_answer(int key)
{
    static char text[32];
    static size_t length = sizeof text; /* that while none is under way */

    if (key == KEY_BACKGROUND) {
        length = 0;
    } else if (length >= sizeof text - 1) {
        return false;
    } else if (key > ' ' && key < 0x7f) {
        text[length++] = (char)key;
    } else {
        text[length] = 0;
        length = sizeof text;
        const char *green = strchr(text, '/'); /* which is most of the brightness */
        if (green)
            fg_output_set_background(green[1] >= '8' ? FG_BACKGROUND_LIGHT : FG_BACKGROUND_DARK);
    }
    return true;
}

static int mouse_key(struct fg_input *event)
{
    MEVENT mouse;

    if (getmouse(&mouse) != OK)
        return 0;
    event->x = mouse.x;
    event->y = mouse.y;
    if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        return mouse.bstate & BUTTON4_PRESSED ? FG_KEY_WHEEL_UP : FG_KEY_WHEEL_DOWN;
    return mouse.bstate & BUTTON1_PRESSED ? FG_KEY_CLICK : 0;
}

/* 0 if it means nothing, or is not yet a whole character. */
static int our_key(int key)
{
    static const int keys[][2] = {{KEY_UP, FG_KEY_UP},
                                  {KEY_DOWN, FG_KEY_DOWN},
                                  {KEY_LEFT, FG_KEY_LEFT},
                                  {KEY_RIGHT, FG_KEY_RIGHT},
                                  {KEY_PPAGE, FG_KEY_PAGE_UP},
                                  {KEY_NPAGE, FG_KEY_PAGE_DOWN},
                                  {KEY_HOME, FG_KEY_HOME},
                                  {KEY_END, FG_KEY_END},
                                  {KEY_BTAB, FG_KEY_BACK_TAB},
                                  {KEY_DC, FG_KEY_DELETE},
                                  {KEY_ENTER, FG_KEY_ENTER},
                                  {'\r', FG_KEY_ENTER},
                                  {KEY_BACKSPACE, FG_KEY_BACKSPACE},
                                  {'\b', FG_KEY_BACKSPACE},
                                  {KEY_F(1), '?'}};
    static mbstate_t state;
    const char byte = (char)key;
    wchar_t character = 0;

    for (size_t i = 0; i < FG_COUNT(keys); i++)
        if (keys[i][0] == key)
            return keys[i][1];
    if (key < KEY_MIN && mbrtowc(&character, &byte, 1, &state) == (size_t)-1)
        state = (mbstate_t){0};
    return (int)character;
}

bool fg_terminal_read(struct fg_input *event)
{
    static int64_t pasting_until_ns;

    for (int key; (key = getch()) != ERR;) {
        *event = (struct fg_input){.is_pasted = key == KEY_PASTE || fg_now() < pasting_until_ns};
        pasting_until_ns = event->is_pasted && key != KEY_PASTE_END ? fg_now() + PASTE_GAP_NS : 0;
        if (key == FG_KEY_CONTROL('L'))
            fg_output_forget();
        else if (!take_answer(key))
            event->key = key == KEY_MOUSE ? mouse_key(event) : our_key(key);
        if (event->key)
            return true;
    }
    return false;
}
