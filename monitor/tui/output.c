/* Curses' own screens cannot hold true colours on most terminals, and cost several times as much to compare. */
#include "monitor/tui/output.h"

#include "collector/text.h"
#include "monitor/tui/paint.h"

#include <curses.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termcap.h>
#include <unistd.h>
#include <wchar.h>

enum { NEAR_LIMIT = 64, NO_STYLE = -1 };

static struct {
    const char *place, *forward, *clear, *reset, *bold, *dim, *reverse, *colour, *behind;
    bool last_cell_scrolls, takes_xterm_commands;
    int colours;
    enum fg_background background;
} terminal;

/* Sequences that have been needed before. */
static char *styles[FG_BACKDROPS * (int)FG_INKS], *hops[NEAR_LIMIT];

static struct fg_canvas shown;

static struct {
    int x, y, style; /* `y` is negative if the place is not known */
} pen;

static struct {
    char bytes[1 << 15];
    size_t length;
    bool failed;
} out;

static void flush(void)
{
    for (size_t sent = 0; sent < out.length && !out.failed;) {
        const ssize_t count = write(STDOUT_FILENO, out.bytes + sent, out.length - sent);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else
            out.failed = errno != EINTR;
    }
    out.length = 0;
}

static int send_byte(int byte)
{
    if (out.length == sizeof out.bytes)
        flush();
    out.bytes[out.length++] = (char)byte;
    return byte;
}

static void send_text(const char *text)
{
    while (*text)
        send_byte(*text++);
}

static void send_capability(const char *capability)
{
    if (capability)
        tputs(capability, 1, send_byte);
}

/* Sends what `make` does, and from then on its copy. */
static void send_cached(char **cached, void (*make)(int), int argument)
{
    if (*cached) {
        send_text(*cached);
        return;
    }
    if (out.length > sizeof out.bytes / 2)
        flush();
    const size_t start = out.length;
    make(argument);
    *cached = strndup(out.bytes + start, out.length - start);
}

static void send_colour(const char *capability, int layer, int32_t colour)
{
    char text[32];

    if (colour == FG_DEFAULT_COLOUR)
        return;
    if (terminal.colours < FG_TRUE_COLOURS)
        send_capability(tiparm(capability, colour));
    else if (fg_format(text, sizeof text, "\033[%d;2;%d;%d;%dm", layer, colour >> 16, colour >> 8 & 255, colour & 255))
        send_text(text);
}

static void make_style(int style)
{
    const struct fg_look look = fg_ink_look((enum fg_ink)(style % FG_INKS), (enum fg_backdrop)(style / FG_INKS),
                                            terminal.colours, terminal.background);

    send_capability(terminal.reset);
    send_capability(look.bold ? terminal.bold : nullptr);
    send_capability(look.dim ? terminal.dim : nullptr);
    send_capability(look.reverse ? terminal.reverse : nullptr);
    send_colour(terminal.colour, 38, look.colour);
    send_colour(terminal.behind, 48, look.behind);
}

static void make_hop(int cells)
{
    send_capability(tiparm(terminal.forward, cells));
}

static void send_cell(int x, int y, const struct fg_cell *cell)
{
    const int style = cell->backdrop * FG_INKS + cell->ink;
    const bool any_ink_will_do = cell->character == ' ' && !cell->backdrop && pen.style >= 0 && pen.style < FG_INKS;
    char bytes[MB_LEN_MAX];

    if (y != pen.y || x - pen.x >= NEAR_LIMIT || (x != pen.x && !terminal.forward))
        send_capability(tiparm(terminal.place, y, x));
    else if (x != pen.x)
        send_cached(&hops[x - pen.x], make_hop, x - pen.x);
    if (style != pen.style && !any_ink_will_do)
        send_cached(&styles[pen.style = style], make_style, style);
    *bytes = (char)cell->character;
    const size_t size = cell->character < 0x80 ? 1 : wcrtomb(bytes, (wchar_t)cell->character, &(mbstate_t){0});
    for (size_t i = 0; i < size && size <= sizeof bytes; i++)
        send_byte(bytes[i]);
    pen.x = x + 1;
    pen.y = x + 1 < shown.width && cell[1].character ? y : -1; /* terminals differ on what is wide */
}

static void send_line(int y)
{
    const size_t start = (size_t)y * (size_t)shown.width;
    const struct fg_cell *cells = fg_canvas.cells + start;
    struct fg_cell *old = shown.cells + start;
    const int width = shown.width - (y == shown.height - 1 && terminal.last_cell_scrolls);

    if (!memcmp(cells, old, (size_t)shown.width * sizeof *old))
        return;
    for (int x = 0; x < width; x++)
        if (memcmp(&cells[x], &old[x], sizeof *old) != 0 && cells[x].character)
            send_cell(x, y, &cells[x]);
    memcpy(old, cells, (size_t)shown.width * sizeof *old);
}

static void send_clear(void)
{
    send_capability(terminal.reset);
    send_capability(terminal.clear);
    pen.style = NO_STYLE;
}

void fg_output_enter(void)
{
    send_text(terminal.takes_xterm_commands ? "\033[?2004h" : "");
}

void fg_output_leave(void)
{
    send_text(terminal.takes_xterm_commands ? "\033[?2004l" : "");
    send_clear();
    flush();
    fg_output_forget();
}

bool fg_output_show(void)
{
    if (shown.width != fg_canvas.width || shown.height != fg_canvas.height) {
        fg_canvas_blank(&shown, fg_canvas.width, fg_canvas.height);
        send_clear();
    }
    pen.y = -1;
    for (int y = 0; y < shown.height; y++)
        send_line(y);
    flush();
    return !out.failed;
}

void fg_output_forget(void)
{
    fg_canvas_blank(&shown, 0, 0);
}

static void drop(char **cached, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(cached[i]);
        cached[i] = nullptr;
    }
}

void fg_output_set_background(enum fg_background background)
{
    if (background == terminal.background)
        return;
    terminal.background = background;
    drop(styles, FG_COUNT(styles));
    fg_output_forget();
}

void fg_output_ask_background(void)
{
    if (terminal.colours > 0 && terminal.takes_xterm_commands)
        send_text("\033]11;?\033\\");
}

static int count_colours(void)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *depth = getenv("COLORTERM");

    if ((no_colour && *no_colour) || !terminal.colour || !terminal.behind)
        return 0;
    if (depth && (!strcmp(depth, "truecolor") || !strcmp(depth, "24bit")))
        return FG_TRUE_COLOURS;
    return tigetnum("colors");
}

/* COLORFGBG ends with the number of the background's colour. */
static enum fg_background told_background(void)
{
    const char *pair = getenv("COLORFGBG");
    const char *last = pair ? strrchr(pair, ';') : nullptr;
    uint64_t number;

    if (!last++ || !fg_scan_u64(&last, &number))
        return FG_BACKGROUND_UNKNOWN;
    return number == 7 || number == 15 ? FG_BACKGROUND_LIGHT : FG_BACKGROUND_DARK;
}

bool fg_output_init(void)
{
    terminal.place = tigetstr("cup");
    terminal.forward = tigetstr("cuf");
    terminal.clear = tigetstr("clear");
    terminal.reset = tigetstr("sgr0");
    terminal.bold = tigetstr("bold");
    terminal.dim = tigetstr("dim");
    terminal.reverse = tigetstr("rev");
    terminal.colour = tigetstr("setaf");
    terminal.behind = tigetstr("setab");
    terminal.last_cell_scrolls = tigetflag("am") > 0 && tigetflag("xenl") <= 0;
    terminal.colours = count_colours();
    terminal.takes_xterm_commands = FG_MAX(terminal.colours, tigetnum("colors")) >= 256 || tigetflag("XT") > 0;
    terminal.background = told_background();
    return terminal.place && terminal.clear;
}

void fg_output_finish(void)
{
    drop(styles, FG_COUNT(styles));
    drop(hops, FG_COUNT(hops));
    fg_output_forget();
}
