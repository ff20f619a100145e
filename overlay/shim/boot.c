#include "overlay/shim/boot.h"

#include "collector/clock.h"
#include "collector/text.h"
#include "collector/thread.h"
#include "overlay/core/notices.h"
#include "overlay/shim/admit.h"
#include "overlay/shim/present.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXIT_PATIENCE_NS (3 * FG_SECOND)
#define DRAW_PATIENCE_NS FG_SECOND
#define NOTICE_PATIENCE_NS (100 * FG_MS)
#define FORK_PATIENCE_NS (500 * FG_MS)

struct fg_link fg_link;

static struct fg_event released;
static pid_t booted_pid;

static void boot(void);

static void copy_text(char *out, size_t size, const char *text)
{
    if (text)
        memcpy(out, text, strnlen(text, size - 1));
}

/* All that happens in a process that never presents. Later, the game may have changed any of these. */
__attribute__((constructor)) void fg_boot_prepare(void)
{
    static char environment[FG_SURROUNDINGS_SIZE];
    const int saved_errno = errno;

    if (fg_link.notify)
        return;
    fg_link.notify = fg_notify;
    fg_link.call_with_descriptors = fg_notices_call;
    fg_link.admit = fg_admit;
    fg_link.boot = boot;
    fg_link.claim_swap = fg_claim_swap;
    copy_text(fg_link.program, sizeof fg_link.program, program_invocation_short_name);
    copy_text(fg_link.log_path, sizeof fg_link.log_path, secure_getenv(FG_LOG_VARIABLE));
    fg_surroundings_take(&fg_link.surroundings, environment);
    sched_getaffinity(getpid(), sizeof fg_link.first_affinity.words, (cpu_set_t *)fg_link.first_affinity.words);
    fg_notices_init();
    errno = saved_errno;
}

/*
 * Gives this thread and those it starts an empty descriptor table. The game can then neither close nor exhaust our
 * descriptors, its children inherit none, and we hold none of its pipes open.
 */
static int take_own_descriptors(void)
{
    if (close_range(0, ~0U, CLOSE_RANGE_UNSHARE))
        return -errno;
    /* Nothing that a library writes to stderr may land in a log. */
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (open("/", O_PATH | O_CLOEXEC) < 0)
            return -errno;
    return 0;
}

/* Steam's container reaches the shim through a link of its own, beside which the other libraries are not. */
static void find_folder(void)
{
    struct stat status;
    Dl_info shim;
    const char *file = dladdr(&fg_link, &shim) ? shim.dli_fname : "";

    if (lstat(file, &status) || !S_ISLNK(status.st_mode) || !realpath(file, fg_link.folder))
        fg_format(fg_link.folder, sizeof fg_link.folder, "%s", file);
    char *slash = strrchr(fg_link.folder, '/');
    *(slash ? slash : fg_link.folder) = 0;
}

static void run_core(void)
{
    char path[PATH_MAX];

    int error = take_own_descriptors();
    if (error) {
        fg_notify("off: cannot take a descriptor table of its own, which needs Linux 5.9: %s", strerror(-error));
        return;
    }
    find_folder();
    fg_format(path, sizeof path, "%s/" FG_CORE_FILE, fg_link.folder);
    void *core = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void (*entry)(struct fg_link *) = core ? dlsym(core, FG_QUOTE(FG_CORE_ENTRY)) : nullptr;
    if (entry)
        entry(&fg_link);
    else
        fg_notify("off: %s", dlerror());
}

static void turn_off(void)
{
    fg_link.state = FG_OFF;
    fg_link.renderer = nullptr;
    fg_link.shows_hud = false;
}

static void *collector_thread(void *unused)
{
    fg_thread_enter("fg-collector");
    run_core();
    turn_off();
    fg_event_signal(&fg_link.loaded);
    fg_event_signal(&fg_link.loaded);
    fg_event_signal(&fg_link.flush_done);
    fg_notices_end();
    return unused;
}

/* Ends last of ours, so that if it is the last of the process, exit runs with the game's descriptors. */
static void *notice_thread(void *unused)
{
    pthread_t collector;

    fg_event_wait(&released, 0, FG_NEVER);
    fg_thread_enter("fg-notices");
    fg_link.notice_thread = gettid();
    if (getpriority(PRIO_PROCESS, 0) < 0)
        setpriority(PRIO_PROCESS, 0, 0);
    int error = fg_thread_start(&collector, collector_thread, nullptr);
    if (error) {
        fg_notify("off: cannot start a thread: %s", strerror(-error));
        turn_off();
        fg_event_signal(&fg_link.flush_done);
        fg_notices_end();
    }
    fg_notices_serve();
    if (!error)
        pthread_join(collector, nullptr);
    return unused;
}

/* A child forked in the middle of our dlopen could not use the dynamic loader. */
static void before_fork(void)
{
    const int saved_errno = errno;

    if (fg_link.state == FG_RUNNING)
        fg_event_reach(&fg_link.loaded, fg_link.gl_wanted ? 2 : 1, fg_now() + FORK_PATIENCE_NS);
    errno = saved_errno;
}

/* Another thread may be compiling our shader, with a compiler that the exit is about to tear down. */
static void await_draws(int64_t deadline_ns)
{
    for (size_t place = 0; place < FG_STREAM_LIMIT; place++)
        while (fg_link.streams.places[place].drawing && fg_now() < deadline_ns)
            nanosleep(&(struct timespec){0, FG_MS / 10}, nullptr);
}

/*
 * Runs twice: as an exit handler, so that we have left the dynamic loader before any library is torn down, and as a
 * destructor, for frames that the game's own handlers presented. It frees nothing, since other threads may still swap.
 */
__attribute__((destructor)) static void finish(void)
{
    static int64_t patience_ns = EXIT_PATIENCE_NS;

    if (fg_link.state == FG_INERT || getpid() != booted_pid)
        return;
    if (!atomic_exchange(&fg_link.exiting, true))
        await_draws(fg_now() + DRAW_PATIENCE_NS);
    const uint32_t asked = atomic_fetch_add(&fg_link.flush_asked, 1) + 1;
    if (fg_link.state == FG_RUNNING) {
        fg_event_signal(&fg_link.wake);
        if (!fg_event_reach(&fg_link.flush_done, asked, fg_now() + patience_ns)) {
            if (patience_ns && *fg_link.log_path)
                fg_notify("the end of the log for %s is missing: it took too long to write", fg_link.log_path);
            patience_ns = 0;
        }
    }
    fg_notices_await(fg_now() + NOTICE_PATIENCE_NS);
}

static void start(void)
{
    pthread_t thread;

    if (!fg_admit())
        return;
    booted_pid = getpid();
    int error = pthread_atfork(before_fork, nullptr, turn_off) || atexit(finish) ? -ENOMEM : 0;
    if (!error)
        error = fg_thread_start(&thread, notice_thread, nullptr);
    if (error) {
        fg_notify("off: cannot start a thread: %s", strerror(-error));
        fg_notices_write_now();
        turn_off();
        return;
    }
    /* From here, since a thread that inherited a real-time pin might never get to run. */
    pthread_setschedparam(thread, SCHED_OTHER, &(struct sched_param){});
    pthread_setaffinity_np(thread, sizeof fg_link.first_affinity.words,
                           (const cpu_set_t *)fg_link.first_affinity.words);
    pthread_detach(thread);
    fg_link.state = FG_RUNNING;
    fg_event_signal(&released);
}

static void boot(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

struct fg_link *FG_SHIM_ENTRY(void)
{
    fg_boot_prepare();
    return &fg_link;
}
