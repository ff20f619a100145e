#include "monitor/compare/progress.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/cli.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

constexpr int64_t LINE_EVERY_NS = 10 * FG_SECOND;
constexpr int BAR_CELLS = 20;

/* 0 if the line cannot be drawn over. */
static int terminal_width(void)
{
    const char *kind = getenv("TERM");
    struct winsize size;

    if ((kind && !strcmp(kind, "dumb")) || ioctl(STDERR_FILENO, TIOCGWINSZ, &size))
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

void fg_progress_begin(struct fg_progress *progress, const char *name)
{
    fg_format(progress->name, sizeof progress->name, "%s", name);
    progress->begun_ns = progress->told_ns = fg_now();
    if (!terminal_width())
        fg_tell("%s starts", name);
}

/* Seconds, or NaN until a run has shown how long one takes. */
static double time_left(const struct fg_progress *progress, int64_t played_ns)
{
    const int64_t spent_ns = fg_now() - progress->begun_ns;
    const int64_t loading_ns = spent_ns - FG_MAX(played_ns, 0);

    if (!progress->timed && !progress->duration_ns)
        return NAN;
    const double each_ns =
        (double)(progress->timed ? progress->timed_ns / progress->timed : loading_ns + progress->duration_ns);
    return (fmax(each_ns - (double)spent_ns, 0) + each_ns * (progress->total - progress->done - 1)) / FG_SECOND;
}

void fg_progress_show(void *context, int64_t played_ns, double fps)
{
    struct fg_progress *progress = context;
    const int width = terminal_width();
    const double spent_s = (double)(fg_now() - progress->begun_ns) / FG_SECOND;
    const double left_s = time_left(progress, played_ns);
    char rate[32];
    char time[48];
    char line[192];

    if (isnan(fps))
        fg_format(rate, sizeof rate, "%s", played_ns < 0 ? "no frame yet" : "- FPS");
    else
        fg_format(rate, sizeof rate, "%.1f FPS", fps);
    const long seconds = lround(isnan(left_s) ? spent_s : left_s);
    fg_format(time, sizeof time, "%ld:%02ld %s", seconds / 60, seconds % 60, isnan(left_s) ? "so far" : "left in all");

    if (width) {
        const double gone_s = (double)progress->timed_ns / FG_SECOND + spent_s;
        const int full = isnan(left_s) ? 0 : (int)(BAR_CELLS * gone_s / (gone_s + left_s));
        fg_format(line, sizeof line, "%s  [%-*.*s]  %s  %s", progress->name, BAR_CELLS, full, "####################",
                  rate, time);
        fprintf(stderr, "\r%.*s\033[K", width - 1, line);
    } else if (fg_now() - progress->told_ns >= LINE_EVERY_NS) {
        progress->told_ns = fg_now();
        fg_tell("%s: %s, %s", progress->name, rate, time);
    }
}

void fg_progress_end(struct fg_progress *progress, bool is_typical)
{
    progress->done++;
    progress->timed += is_typical;
    progress->timed_ns += is_typical ? fg_now() - progress->begun_ns : 0;
    if (terminal_width())
        fputs("\r\033[K", stderr);
}
