#include "collector/process/control.h"

#include "collector/process/births.h"
#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PASS_LIMIT = 8 };

static pid_t process_of(const struct fg_grip *grip)
{
    return grip->of.is_thread ? grip->of.parent : grip->of.id;
}

static int last_error(void)
{
    return errno == ENOENT ? -ESRCH : -errno;
}

void fg_grip_release(struct fg_grip *grip)
{
    if (grip->is_held)
        close(grip->fd);
    grip->is_held = false;
}

/* The folder stays that of the process that it was opened for, so what is read through it is of that one. */
int fg_grip_check(const struct fg_grip *grip)
{
    char path[32] = "stat";
    char text[FG_STAT_SIZE];
    struct fg_stat stat;

    if (grip->of.is_thread)
        fg_format(path, sizeof path, "task/%d/stat", grip->of.id);
    if (!grip->is_held)
        return -ESRCH;
    const int fd = openat(grip->fd, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return last_error();
    const ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    text[FG_MAX(length, 0)] = 0;
    if (!fg_stat_parse(text, &stat) || stat.start_ticks != grip->of.start_ticks)
        return -ESRCH;
    return stat.state == 'Z' && (grip->of.is_thread || stat.thread_count < 2) ? -ESRCH : 0;
}

int fg_grip_take(struct fg_grip *grip, const struct fg_scope *scope, const struct fg_process *chosen)
{
    char folder[32];

    fg_grip_release(grip);
    grip->of = *chosen;
    grip->of.command = grip->of.user = nullptr;
    if (!fg_proc_is_live(scope))
        return -EROFS;
    fg_format(folder, sizeof folder, "/proc/%d", process_of(grip));
    grip->fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    grip->is_held = grip->fd >= 0;
    const int error = grip->is_held ? fg_grip_check(grip) : last_error();
    if (error)
        fg_grip_release(grip);
    return error;
}

int fg_grip_signal(const struct fg_grip *grip, int number)
{
    const int error = fg_grip_check(grip);

    if (error)
        return error;
    return syscall(SYS_pidfd_send_signal, grip->fd, number, nullptr, 0) ? -errno : 0;
}

/*
 * The call takes only an id. That is checked to be our process's just before, so that a stranger would have to be
 * given the id, after all others, between two system calls.
 */
static int pin(const struct fg_grip *grip, pid_t thread, const struct fg_cpu_set *set, struct fg_pinning *result)
{
    char path[32];

    fg_format(path, sizeof path, "task/%d", thread);
    if (faccessat(grip->fd, path, F_OK, 0) || sched_setaffinity(thread, sizeof set->words, (const void *)set->words))
        return last_error();
    result->changed++;
    sched_getaffinity(thread, sizeof set->words, (void *)result->granted.words);
    return 0;
}

/* A thread that starts meanwhile may inherit the old set, so the folder is listed until it has none that is new. */
static int pin_all(const struct fg_grip *grip, const struct fg_cpu_set *set, struct fg_pinning *result)
{
    struct fg_ids found = {};
    pid_t *done = nullptr;
    size_t done_count = 0;
    char folder[48];
    int error = 0;

    fg_format(folder, sizeof folder, "/proc/self/fd/%d/task", grip->fd);
    for (int pass = 0; pass < PASS_LIMIT && !error && (!pass || found.count); pass++) {
        error = fg_ids_read(&found, &(struct fg_scope){}, folder);
        done = fg_merge_ids(done, &done_count, sizeof *done, &found, &error);
        for (size_t i = 0; i < found.count; i++) {
            const int refusal = pin(grip, found.ids[i], set, result);
            if (refusal && refusal != -ESRCH) {
                result->refused++;
                error = refusal;
            }
        }
    }
    free(done);
    fg_ids_finish(&found);
    return error == -ENOENT || (!error && !result->changed) ? -ESRCH : error;
}

int fg_grip_set_affinity(const struct fg_grip *grip, const struct fg_cpu_set *set, struct fg_pinning *result)
{
    const int error = fg_grip_check(grip);

    *result = (struct fg_pinning){};
    if (error)
        return error;
    return grip->of.is_thread ? pin(grip, grip->of.id, set, result) : pin_all(grip, set, result);
}
