#include "collector/perf/access.h"

#include "collector/gauge.h"
#include "collector/text.h"

#include <errno.h>
#include <linux/perf_event.h>

/* The highest perf_event_paranoid that allows each. */
enum { FOR_CPUS = 0, FOR_KERNEL_MODE = 1, FOR_THREADS = 2 };

int fg_perf_paranoia(const struct fg_scope *scope)
{
    int64_t level;

    return fg_read_number(nullptr, scope, &level, "/proc/sys/kernel/perf_event_paranoid") ? INT32_MIN : (int)level;
}

int fg_perf_open(const struct fg_perf_access *access, const struct fg_perf_event *event, struct fg_perf_target target,
                 int leader)
{
    const enum fg_perf_modes permitted = access->of_kernel ? FG_PERF_BOTH : FG_PERF_USER;
    const enum fg_perf_modes modes = event->modes ? event->modes : permitted;
    struct perf_event_attr attr = {
        .type = event->type,
        .size = PERF_ATTR_SIZE_VER1,
        .config = event->config,
        .config1 = event->config1,
        .config2 = event->config2,
        .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = leader < 0,
        .inherit = target.inherit,
        .inherit_thread = target.inherit,
        .exclude_user = !(modes & FG_PERF_USER),
        .exclude_kernel = !(modes & FG_PERF_KERNEL),
        .exclude_hv = modes != FG_PERF_BOTH,
    };

    const int fd = access->kernel->open(&attr, target.thread, target.cpu, leader);
    if (fd != -EOPNOTSUPP)
        return fd;
    attr.exclude_guest = 1; /* Apple's PMUs insist on it, and those outside the cores refuse it */
    return access->kernel->open(&attr, target.thread, target.cpu, leader);
}

int fg_perf_open_clock(const struct fg_perf_access *access, struct fg_perf_target target)
{
    return fg_perf_open(access, &(struct fg_perf_event){.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY},
                        target, -1);
}

static int try_clock(const struct fg_perf_access *access, struct fg_perf_target target)
{
    const int fd = fg_perf_open_clock(access, target);

    if (fd >= 0)
        access->kernel->close(fd);
    return FG_MIN(fd, 0);
}

static bool is_filtered(const struct fg_scope *scope)
{
    struct fg_file status = {};
    uint64_t mode;
    const bool found =
        !fg_file_read(&status, scope, "/proc/self/status") && fg_find_number(status.text, "Seccomp:", &mode);

    fg_file_finish(&status);
    return found && mode;
}

static void explain_denial(const struct fg_scope *scope, int needed, const char *what, struct fg_value *why)
{
    const int level = fg_perf_paranoia(scope);

    if (level > needed)
        fg_value_miss(why, FG_DENIED, FG_REASON_PARANOID " %d, and counting %s needs %d or less", level, what, needed);
    else
        fg_value_miss(why, FG_DENIED, "the kernel's security policy forbids counting %s", what);
}

bool fg_perf_access_find(struct fg_perf_access *access, const struct fg_scope *scope, int cpu, struct fg_value *why)
{
    const struct fg_perf_target target = {cpu < 0 ? 0 : -1, cpu, false};

    *access = (struct fg_perf_access){fg_perf_kernel_for(scope), true, false};
    int error = try_clock(access, target);
    if (error == -EACCES && cpu < 0) {
        access->of_kernel = false;
        error = try_clock(access, target);
    }
    if (!error)
        access->inherits = cpu < 0 && !try_clock(access, (struct fg_perf_target){0, -1, true});
    else if ((error == -EPERM || error == -ENOSYS) && is_filtered(scope))
        fg_value_miss(why, FG_DENIED, FG_REASON_SECCOMP);
    else if (error == -ENOSYS)
        fg_value_miss(why, FG_UNSUPPORTED, FG_REASON_NO_PERF);
    else if (error == -EACCES || error == -EPERM)
        explain_denial(scope, cpu < 0 ? FOR_THREADS : FOR_CPUS, cpu < 0 ? "a process" : "the machine", why);
    else
        fg_perf_explain(why, error);
    return !error;
}

bool fg_perf_access_allows(const struct fg_perf_access *access, const struct fg_scope *scope,
                           const struct fg_perf_event *event, struct fg_value *why)
{
    if (access->of_kernel || !(event->modes & FG_PERF_KERNEL || fg_perf_event_is_of_kernel(event)))
        return true;
    explain_denial(scope, FOR_KERNEL_MODE, "kernel mode", why);
    return false;
}

void fg_perf_explain(struct fg_value *why, int error)
{
    if (error == -ENOENT || error == -EINVAL || error == -EOPNOTSUPP || error == -ENODEV)
        fg_value_miss(why, FG_UNSUPPORTED, "the CPU or its driver does not have this event");
    else if (error == -EMFILE || error == -ENFILE)
        fg_value_miss(why, FG_UNSUPPORTED, FG_REASON_FEW_FILES " for these counters");
    else if (error == -ESRCH)
        fg_value_miss(why, FG_STALE, "the process has ended");
    else if (error == -EACCES)
        fg_value_miss(why, FG_DENIED, "the process is another user's, or may not be traced");
    else
        fg_value_fail(why, "perf_event_open", error);
}
