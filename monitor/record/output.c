#include "monitor/record/output.h"

#include "collector/clock.h"
#include "collector/log/claim.h"
#include "collector/text.h"
#include "monitor/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define LOOK_EVERY_NS (250 * FG_MS) /* at whether a write has failed */

static bool choose_one(const struct fg_record_options *options, struct fg_columns *columns, const char *name)
{
    const int reading = fg_reading_find(name, columns->names);
    char unknown[512];

    if (reading < 0) {
        fg_reading_describe_unknown(name, columns->names, unknown, sizeof unknown);
        return !fg_misuse("%s", unknown);
    }
    if (reading < FG_METRIC_COUNT) {
        const enum fg_metric_id id = (enum fg_metric_id)reading;
        if (fg_metrics[id].source == FG_SOURCE_FRAMES && !columns->of_frames)
            return !fg_misuse("%s needs the --pid of a game under frameglass run", name);
        if (fg_metric_is_of_game(id) && !options->pid)
            return !fg_misuse("%s needs a --pid", name);
        if (columns->of_frames && fg_sources_of(id) & ~FG_LOG_SOURCES)
            return !fg_misuse("a game does not read %s; record it without --pid", name);
    }
    fg_columns_add(columns, (unsigned)reading);
    return true;
}

bool fg_record_choose(const struct fg_record_options *options, struct fg_columns *columns)
{
    char name[FG_NAMED_METRIC_SIZE + 1];

    for (const char *at = options->metrics; *(at += strspn(at, " ,")); at = strchrnul(at, ',')) {
        size_t length = strcspn(at, ",");
        while (at[length - 1] == ' ')
            length--;
        fg_format(name, sizeof name, "%.*s", (int)FG_MIN(length, sizeof name), at);
        if (!choose_one(options, columns, name))
            return false;
    }
    return true;
}

/* nohup has a hang-up ignored, which a blocked signal would not be. */
static sigset_t ending_signals(void)
{
    struct sigaction hang_up;
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (!sigaction(SIGHUP, nullptr, &hang_up) && hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    return signals;
}

bool fg_record_open(struct fg_record_output *output, const struct fg_record_options *options,
                    const struct fg_columns *columns, struct fg_log_subject subject)
{
    const sigset_t signals = ending_signals();
    struct fg_log_plan plan = {.place = options->output ? FG_LOG_IN_FILE : FG_LOG_TO_STDOUT,
                               .path = options->output ? options->output : "stdout",
                               .subject = subject,
                               .columns = *columns,
                               .notify = fg_tell};

    *output = (struct fg_record_output){nullptr, plan.path, signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK),
                                        options->output ? -1 : STDOUT_FILENO, false};
    if (output->signal_fd < 0)
        return !fg_fail("cannot wait for signals: %s", strerror(errno));
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    plan.fd = options->output ? fg_log_create_file(options->output) : 0;
    if (plan.fd < 0)
        return !fg_fail("cannot write %s: %s", options->output, strerror(-plan.fd));
    output->log = fg_log_create(&plan);
    return output->log != nullptr;
}

bool fg_record_wait(struct fg_record_output *output, int pid_fd, int64_t deadline_ns)
{
    /* With no event asked for, a pipe still tells when its reader has gone. */
    struct pollfd endings[] = {{output->signal_fd, POLLIN, 0}, {pid_fd, POLLIN, 0}, {output->pipe_fd, 0, 0}};

    do {
        fg_log_flush(output->log);
        const int64_t left_ns = deadline_ns - fg_now();
        const struct timespec rest = fg_timespec(FG_CLAMP(left_ns, 0, LOOK_EVERY_NS));
        const bool is_told = ppoll(endings, FG_COUNT(endings), &rest, nullptr) > 0;
        output->is_unread = endings[2].revents;
        if (is_told || fg_log_status(output->log).error)
            return false;
    } while (fg_now() < deadline_ns);
    return true;
}

int fg_record_close(struct fg_record_output *output)
{
    const sigset_t signals = ending_signals();
    struct signalfd_siginfo taken[3];

    /* The rest may wait for a reader that has stalled, and then another signal is to end us at once. */
    fg_log_end(output->log);
    fg_log_sync(output->log, fg_now() + FG_SECOND);
    while (read(output->signal_fd, taken, sizeof taken) > 0)
        continue;
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    fg_log_sync(output->log, FG_NEVER);

    const struct fg_log_status status = fg_log_status(output->log);
    const int error = !status.error && output->is_unread ? -EPIPE : status.error;
    fg_log_destroy(output->log);
    close(output->signal_fd);
    if (error == -EPIPE) /* as any other command in a pipeline ends */
        raise(SIGPIPE);
    if (error)
        return fg_fail("cannot write %s: %s", output->name, strerror(-error));
    if (status.lost_rows)
        fg_tell("rows missing in all: %" PRIu64, status.lost_rows);
    return 0;
}
