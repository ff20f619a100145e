#include "monitor/html/page.h"

#include "collector/planted.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/html/data.h"
#include "monitor/html/dygraphs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ccache overlooks changes to embedded files, unless the source names __TIME__, as this line does. */

/* The page, with a GAP for each of: the style, the data, the library's licence, the library and our scripts. */
static const unsigned char frame[] = {
#embed "page.html" suffix(, 0)
};
static const unsigned char style[] = {
#embed "page.css" suffix(, 0)
};
static const unsigned char licence[] = {
#embed FG_DYGRAPHS_LICENCE_FILE suffix(, 0)
};
static const unsigned char library[] = {
#embed FG_DYGRAPHS_FILE suffix(, 0)
};
static const unsigned char scripts[] = {
#embed "tracks.js" suffix(, )
#embed "model.js" suffix(, )
#embed "elements.js" suffix(, )
#embed "plot.js" suffix(, )
#embed "gestures.js" suffix(, )
#embed "timeline.js" suffix(, )
#embed "percentiles.js" suffix(, )
#embed "tables.js" suffix(, )
#embed "main.js" suffix(, 0)
};

static constexpr char GAP[] = "@@";

/* How page.html begins, by which a page of ours is known. */
static constexpr char SIGNATURE[] = "<!doctype html>\n<!-- A Frameglass report -->\n";

/* Writes up to `end`, or all if there is none, and returns what follows. */
static const char *put_until(FILE *out, const char *text, const char *end)
{
    const char *found = strstr(text, end);
    const size_t length = found ? (size_t)(found - text) : strlen(text);

    fwrite(text, 1, length, out);
    return text + length + (found ? strlen(end) : 0);
}

/* Returns 0 or an errno. */
static int put_page(FILE *out, const struct fg_run *const *runs, size_t count)
{
    const char *rest = put_until(out, (const char *)frame, GAP);

    fputs((const char *)style, out);
    rest = put_until(out, rest, GAP);
    if (!fg_html_put_data(out, runs, count))
        return ENOMEM;
    rest = put_until(out, rest, GAP);
    fputs((const char *)licence, out);
    rest = put_until(out, rest, GAP);
    put_until(out, (const char *)library, "//# sourceMappingURL="); /* which a browser's tools would ask for */
    rest = put_until(out, rest, GAP);
    fputs((const char *)scripts, out);
    fputs(rest, out);
    return fflush(out) || ferror(out) ? errno : 0;
}

static bool is_our_page(const char *path)
{
    char start[sizeof SIGNATURE] = {};
    FILE *file = fopen(path, "re");

    if (!file)
        return false;
    const size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return length && !strcmp(start, SIGNATURE);
}

/* Where a page goes. It is written as a draft in the same folder, which takes the name when it is whole. */
struct place {
    char path[PATH_MAX]; /* behind any link */
    char draft[PATH_MAX];
    mode_t mode;
};

static int cannot_write(const char *path, int error)
{
    return fg_fail("cannot write %s: %s", path, fg_file_trouble(error));
}

/* Returns the exit status. */
static int find_place(const char *path, struct place *place)
{
    struct stat status;

    if (!lstat(path, &status)) {
        const int error = fg_planted_check(path);
        if (error)
            return cannot_write(path, -error);
        if (stat(path, &status) || !S_ISREG(status.st_mode) || !is_our_page(path))
            return fg_fail("%s exists and is not a page that `report` wrote; choose another name", path);
        if (!realpath(path, place->path) || access(path, W_OK))
            return cannot_write(path, errno);
        place->mode = status.st_mode & 0777;
    } else if (errno == ENOENT && *path) {
        const mode_t mask = umask(0);
        umask(mask);
        place->mode = 0666 & ~mask;
        fg_format(place->path, sizeof place->path, "%s", path);
    } else {
        return cannot_write(path, errno);
    }

    const char *slash = strrchr(place->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - place->path) : 0;
    fg_format(place->draft, sizeof place->draft, "%.*s.", folder_length, place->path);
    if (access(place->draft, W_OK))
        return cannot_write(path, errno);
    if (!fg_format(place->draft, sizeof place->draft, "%.*s.frameglass-XXXXXX", folder_length, place->path))
        return cannot_write(path, ENAMETOOLONG);
    return 0;
}

bool fg_html_may_write(const char *path)
{
    return !find_place(path, &(struct place){});
}

/* Closes `fd`. Returns 0 or an errno. */
static int write_draft(int fd, const struct fg_run *const *runs, size_t count)
{
    FILE *out = fdopen(fd, "w");
    int error = out ? put_page(out, runs, count) : errno;

    if ((out ? fclose(out) : close(fd)) && !error)
        error = errno;
    return error;
}

static int write_page(const char *path, const struct fg_run *const *runs, size_t count)
{
    struct place place = {};

    if (find_place(path, &place))
        return FG_EXIT_FAILURE;
    const int fd = mkostemp(place.draft, O_CLOEXEC);
    if (fd < 0)
        return cannot_write(path, errno);
    fchmod(fd, place.mode); /* a file system with no modes refuses, and that is no loss */

    const int error = write_draft(fd, runs, count);
    int status = error ? cannot_write(path, error) : 0;
    if (!status && !fg_html_may_write(path)) /* the name may have been taken meanwhile */
        status = FG_EXIT_FAILURE;
    if (!status && rename(place.draft, place.path))
        status = cannot_write(path, errno);
    if (status)
        unlink(place.draft);
    return status;
}

/* Signals wait, so that none leaves the draft behind; a limit on file sizes is then an error like any other. */
int fg_html_write(const char *path, const struct fg_run *const *runs, size_t count)
{
    sigset_t held;
    sigset_t before;

    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    sigprocmask(SIG_BLOCK, &held, &before);
    const sighandler_t on_size_limit = signal(SIGXFSZ, SIG_IGN);

    const int status = write_page(path, runs, count);
    signal(SIGXFSZ, on_size_limit);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return status;
}
