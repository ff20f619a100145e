#include "overlay/core/notices.h"

#include "collector/clock.h"
#include "collector/event.h"
#include "collector/text.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "frameglass: "

enum { LINE_LIMIT = 16, LINE_SIZE = 1024 };

/* A ring. */
static struct line {
    atomic_bool whole;
    char text[LINE_SIZE];
} lines[LINE_LIMIT];

static _Atomic uint32_t queued;
static struct fg_event changed, written;
static atomic_bool ended;
static void (*_Atomic asked)(void);
static struct stat first_stderr;

void fg_notices_init(void)
{
    fstat(STDERR_FILENO, &first_stderr);
}

void fg_notify(const char *format, ...)
{
    uint32_t index = queued;
    va_list arguments;

    do {
        if ((int32_t)(index - fg_event_count(&written)) >= LINE_LIMIT)
            return;
    } while (!atomic_compare_exchange_weak(&queued, &index, index + 1));

    struct line *line = &lines[index % LINE_LIMIT];
    char *text = stpcpy(line->text, PREFIX);
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): clang-tidy 14 errs on a file that is built twice */
    vsnprintf(text, LINE_SIZE - sizeof PREFIX, format, arguments);
    va_end(arguments);
    fg_make_printable(text);
    memcpy(text + strlen(text), "\n", sizeof "\n");
    line->whole = true;
    fg_event_signal(&changed);
}

static bool stderr_is_unchanged(void)
{
    struct stat now;
    return !fstat(STDERR_FILENO, &now) && now.st_dev == first_stderr.st_dev && now.st_ino == first_stderr.st_ino;
}

static void write_queued(void)
{
    for (struct line *line; (line = &lines[fg_event_count(&written) % LINE_LIMIT])->whole;) {
        if (stderr_is_unchanged()) {
            ssize_t ignored = write(STDERR_FILENO, line->text, strlen(line->text));
            (void)ignored; /* there is nowhere else to say so */
        }
        line->whole = false;
        fg_event_signal(&written);
    }
}

void fg_notices_serve(void)
{
    for (;;) {
        const uint32_t seen = fg_event_count(&changed);
        const bool last = ended;
        void (*function)(void) = atomic_exchange(&asked, nullptr);
        if (function)
            function();
        write_queued();
        if (last)
            return;
        fg_event_wait(&changed, seen, FG_NEVER);
    }
}

void fg_notices_call(void (*function)(void))
{
    asked = function;
    fg_event_signal(&changed);
}

void fg_notices_end(void)
{
    ended = true;
    fg_event_signal(&changed);
}

void fg_notices_await(int64_t deadline_ns)
{
    fg_event_reach(&written, queued, deadline_ns);
}

void fg_notices_write_now(void)
{
    struct pollfd out = {.fd = STDERR_FILENO, .events = POLLOUT};

    if (poll(&out, 1, 0) == 1 && out.revents == POLLOUT)
        write_queued();
}
