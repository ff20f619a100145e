#include "monitor/logs/lines.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/logs/words.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 2 * FG_CSV_LINE_LIMIT, BAR_WIDTH = 20, MESSAGE_SIZE = 2048 };

static void hide_progress(struct fg_csv_lines *lines)
{
    if (lines->shows_progress)
        fputs("\r\033[K", stderr);
    lines->shows_progress = false;
}

static void show_progress(struct fg_csv_lines *lines)
{
    const int64_t now_ns = fg_now();

    if (now_ns < lines->next_progress_ns)
        return;
    lines->next_progress_ns = now_ns + 100 * FG_MS;
    lines->shows_progress = true;
    if (lines->done > lines->size) {
        fprintf(stderr, "\rReading: %" PRIu64 " MiB\033[K", lines->done >> 20);
        return;
    }
    const int percent = (int)(100 * lines->done / FG_MAX(lines->size, 1));
    fprintf(stderr, "\rReading [%-*.*s] %d %%\033[K", BAR_WIDTH, percent * BAR_WIDTH / 100, "####################",
            percent);
}

FG_PRINTF(3, 0) static void refuse(struct fg_csv_lines *lines, bool names_line, const char *format, va_list arguments)
{
    char message[MESSAGE_SIZE];

    if (lines->has_failed)
        return;
    lines->has_failed = true;
    hide_progress(lines);
    vsnprintf(message, sizeof message, format, arguments);
    if (names_line)
        fg_tell("%s: line %" PRIu64 ": %s", lines->name, lines->number, message);
    else
        fg_tell("%s: %s", lines->name, message);
}

bool fg_csv_refuse(struct fg_csv_lines *lines, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    refuse(lines, false, format, arguments);
    va_end(arguments);
    return false;
}

bool fg_csv_refuse_line(struct fg_csv_lines *lines, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    refuse(lines, true, format, arguments);
    va_end(arguments);
    return false;
}

static const char *find(const char *start, const char *end, char wanted)
{
    const char *found = memchr(start, wanted, (size_t)(end - start));

    return found ? found : end;
}

static void replace_crs(char *start, const char *end)
{
    for (; (start = memchr(start, '\r', (size_t)(end - start))); start++)
        *start = '\n';
}

/* Keeps what is unread, and adds all that fits. */
static bool fill(struct fg_csv_lines *lines)
{
    const size_t kept = (size_t)(lines->end - lines->at);
    size_t length = kept;

    memmove(lines->buffer, lines->at, kept);
    while (length < BUFFER_SIZE && !lines->has_ended) {
        const ssize_t got = read(lines->fd, lines->buffer + length, BUFFER_SIZE - length);
        if (got < 0 && errno != EINTR)
            return fg_csv_refuse(lines, "cannot be read: %s", strerror(errno));
        lines->has_ended = !got;
        length += (size_t)FG_MAX(got, 0);
    }
    lines->done += length - kept;
    lines->at = lines->buffer;
    lines->end = lines->buffer + length;
    lines->buffer[length] = 0;
    lines->quote = find(lines->at, lines->end, '"');
    if (lines->ends_in_cr)
        replace_crs(lines->buffer + kept, lines->end);
    if (lines->has_ended && lines->done < lines->size)
        return fg_csv_refuse(lines, "shrank while it was read");
    show_progress(lines);
    return true;
}

static const char *describe_other_kind(const char *start, const char *end)
{
    static const struct {
        char magic[8], words[88];
    } kinds[] = {
        {"\xff\xfe", "is UTF-16 text; save it as CSV in UTF-8"},
        {"\xfe\xff", "is UTF-16 text; save it as CSV in UTF-8"},
        {"PK\3\4", "is a zip archive or a workbook (xlsx, ods); unpack it, or save it as CSV"},
        {"\xd0\xcf\x11\xe0", "is an Excel workbook (xls); save it as CSV"},
        {"\x1f\x8b", "is compressed with gzip; unpack it, or pipe it in with zcat and -"},
        {"\x28\xb5\x2f\xfd", "is compressed with zstd; unpack it, or pipe it in with zstdcat and -"},
        {"\3757zXZ", "is compressed with xz; unpack it, or pipe it in with xzcat and -"},
        {"BZh9", "is compressed with bzip2; unpack it, or pipe it in with bzcat and -"},
        {"[log]", "is the file beside a log; give the log, whose name lacks the .frameglass.ini"},
    };
    const size_t length = FG_MIN((size_t)(end - start), 256);

    for (size_t i = 0; i < FG_COUNT(kinds); i++)
        if (fg_starts_with(start, kinds[i].magic))
            return kinds[i].words;
    if (length >= 4 && !start[0] != !start[1] && !start[0] == !start[2] && !start[1] == !start[3])
        return kinds[0].words;
    if (*start == '{' || (*start == '[' && start[1 + strspn(start + 1, " \r\n")] == '{'))
        return "is JSON, but not CapFrameX's";
    if (memchr(start, 0, FG_MIN(length, 16)))
        return "is not a log: it is not text";
    return length ? nullptr : "is empty";
}

bool fg_csv_open(struct fg_csv_lines *lines, const char *path)
{
    const bool is_stdin = !strcmp(path, "-");
    struct stat status;

    *lines = (struct fg_csv_lines){
        .name = is_stdin ? "stdin" : path,
        .next_progress_ns = isatty(STDERR_FILENO) ? fg_now() + FG_SECOND : FG_NEVER,
    };
    lines->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (lines->fd < 0 || fstat(lines->fd, &status))
        return fg_csv_refuse(lines, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fg_csv_refuse(lines, "is a folder; give the logs in it, as in %s/*.csv", path);
    if (is_stdin && isatty(lines->fd))
        return fg_csv_refuse(lines, "is a terminal; pipe a log in, or name a file");
    if (S_ISREG(status.st_mode))
        lines->size = (uint64_t)FG_MAX(status.st_size - lseek(lines->fd, 0, SEEK_CUR), 0);
    lines->memory = fg_run_allocate(BUFFER_SIZE + 2 * FG_CSV_SLACK + 1);
    lines->at = lines->end = lines->buffer = lines->memory + FG_CSV_SLACK;
    if (!fill(lines))
        return false;

    while (fg_starts_with(lines->at, "\xef\xbb\xbf"))
        lines->at += 3;
    lines->is_capframex_json = *lines->at == '{' && strstr(lines->at, "\"Runs\"");
    if (lines->is_capframex_json)
        return true;
    const char *words = describe_other_kind(lines->at, lines->end);
    if (words)
        return fg_csv_refuse(lines, "%s", words);
    const char *first_end = lines->at + strcspn(lines->at, "\r\n");
    lines->ends_in_cr = *first_end == '\r' && first_end[strspn(first_end, "\r")] != '\n';
    if (lines->ends_in_cr)
        replace_crs(lines->buffer, lines->end);
    return true;
}

size_t fg_csv_take(struct fg_csv_lines *lines, void *out, size_t size)
{
    if (lines->at == lines->end && !fill(lines))
        return 0;
    size = FG_MIN(size, (size_t)(lines->end - lines->at));
    memcpy(out, lines->at, size);
    lines->at += size;
    return size;
}

bool fg_csv_read_instead(struct fg_csv_lines *lines, int fd)
{
    if (lseek(fd, 0, SEEK_SET) || dup3(fd, lines->fd, O_CLOEXEC) < 0)
        return fg_csv_refuse(lines, "cannot be read: %s", strerror(errno));
    lines->at = lines->end;
    lines->has_ended = false;
    lines->size = lines->done = 0;
    return fill(lines);
}

void fg_csv_close(struct fg_csv_lines *lines)
{
    hide_progress(lines);
    if (lines->fd >= 0)
        close(lines->fd);
    free(lines->memory);
}

/* The end of a line in which a quoted cell may have line ends. A quote within a cell, as in 27", opens nothing. */
static const char *find_quoted_end(const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        if (*at == '\n')
            return at;
        if (*at == '"' && (at == start || strchr(",;\t|", at[-1]))) {
            do
                at = find(at + 1, end, '"') + 1;
            while (at < end && *at == '"');
            at--;
        }
    }
    return end;
}

static struct fg_csv_text without_cr(const char *start, const char *end)
{
    while (end > start && end[-1] == '\r')
        end--;
    return (struct fg_csv_text){start, end};
}

bool fg_csv_peek(const struct fg_csv_lines *lines, const char **cursor, struct fg_csv_text *line)
{
    const char *end = find_quoted_end(*cursor, lines->end);

    if (end == lines->end || end - *cursor > FG_CSV_LINE_LIMIT)
        return false;
    *line = without_cr(*cursor, end);
    *cursor = end + 1;
    return true;
}

/* For a line that has a quote, or that the buffer does not hold whole. */
static bool next_with_care(struct fg_csv_lines *lines, struct fg_csv_text *line)
{
    const char *end = find_quoted_end(lines->at, lines->end);

    if (end == lines->end && !lines->has_ended) {
        if (!fill(lines))
            return false;
        end = find_quoted_end(lines->at, lines->end);
    }
    if (lines->at == lines->end)
        return false;
    lines->number++;
    lines->is_open = end == lines->end;
    const char *first_end = find(lines->at, end, '\n');
    if (lines->is_open && first_end + 1 < end)
        return fg_csv_refuse_line(lines, "a quote is never closed");
    if (end - lines->at > FG_CSV_LINE_LIMIT)
        return fg_csv_refuse_line(lines, "it is longer than the limit of %d KiB", FG_CSV_LINE_LIMIT / 1024);

    /* A crash can leave zeros where the last rows were to go. */
    *line = without_cr(lines->at, lines->is_open ? find(lines->at, end, 0) : end);
    lines->has_quote = lines->quote < end;
    lines->at = end + !lines->is_open;
    if (lines->has_quote)
        lines->quote = find(lines->at, lines->end, '"');
    return true;
}

bool fg_csv_next(struct fg_csv_lines *lines, struct fg_csv_text *line)
{
    const char *end = memchr(lines->at, '\n', FG_MIN((size_t)(lines->quote - lines->at), FG_CSV_LINE_LIMIT));

    if (!end)
        return next_with_care(lines, line);
    *line = without_cr(lines->at, end);
    lines->at = end + 1;
    lines->number++;
    lines->has_quote = false;
    return true;
}
