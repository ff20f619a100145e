/* Plants hitches and has the collector profile them, beside run.csv. usage: hitches SCENARIO [ARGUMENT]... */
#include "collector/profile/profile.h"
#include "collector/thread.h"
#include "tests/hosts/check.h"
#include "tests/hosts/profile/burn.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HITCH_MS = 40, PAGE = 4096 };

static struct fg_profile *profile;
static char **arguments;
static void (*job)(void);
static sem_t go, done;

FG_PRINTF(1, 2) static void notify(const char *format, ...)
{
    va_list list;

    va_start(list, format);
    fputs("frameglass: ", stderr);
    vfprintf(stderr, format, list);
    fputc('\n', stderr);
    va_end(list);
}

static void settle(void)
{
    CHECK(fg_profile_sync(profile, fg_now() + 60 * FG_SECOND));
}

static void start(void)
{
    profile = fg_profile_create(notify);
    settle();
}

PLANTED static void usual_work(void)
{
    burn(2);
}

static void steady_frames(int count)
{
    while (count--) {
        usual_work();
        CHECK(!nanosleep(&(struct timespec){0, 2 * FG_MS}, nullptr));
    }
}

static void hitch(enum fg_cause cause, void (*work)(void))
{
    static uint64_t frame;
    const int64_t from = fg_now();

    work();
    const int64_t to = fg_now();
    const struct fg_hitch found = {
        .frame = frame++, .frame_ms = (float)(to - from) / FG_MS, .usual_ms = 4, .blame.cause = cause};
    steady_frames(2);
    fg_profile_keep(profile, &found, from, to, gettid());
}

PLANTED static void planted(void)
{
    burn(HITCH_MS);
}

PLANTED static void planted_caller(void)
{
    volatile char locals[600];

    locals[0] = 0;
    planted();
    locals[1] = locals[0];
}

PLANTED void build_mesh(int ms) __asm__("_ZN6engine10build_meshEi");
PLANTED void build_mesh(int ms)
{
    burn(ms);
}

static pthread_t spawn(void *(*run)(void *), void *argument)
{
    pthread_t thread;

    CHECK(!pthread_create(&thread, nullptr, run, argument));
    return thread;
}

PLANTED static void *decoy(void *unused)
{
    prctl(PR_SET_NAME, "decoy");
    for (;;)
        burn(1000);
    return unused;
}

static void *brief_worker(void *name)
{
    prctl(PR_SET_NAME, name);
    build_mesh(HITCH_MS);
    return nullptr;
}

static void wait_for_new_worker(void)
{
    pthread_join(spawn(brief_worker, arguments[0] ? arguments[0] : (char[]){"loader"}), nullptr);
}

/* Hitches with two causes. */
static void presenter(void)
{
    start();
    steady_frames(30);
    hitch(FG_CAUSE_CPU, planted_caller);
    hitch(FG_CAUSE_WORKER, wait_for_new_worker);
    hitch(FG_CAUSE_CPU, planted_caller);
}

static void worker(void)
{
    start();
    steady_frames(30);
    hitch(FG_CAUSE_WORKER, wait_for_new_worker);
}

/* The decoys run in one function, and for longer than the hitch's own. */
static void decoys(void)
{
    spawn(decoy, nullptr);
    start();
    spawn(decoy, nullptr);
    for (int i = 0; i < 4; i++) {
        steady_frames(40);
        hitch(FG_CAUSE_CPU, planted_caller);
    }
}

static void libraries(void)
{
    start();
    for (char **path = arguments; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);
        CHECK(library);
        hitch(FG_CAUSE_CPU, dlsym(library, "load_level"));
        dlclose(library);
    }
}

static void deleted_library(void)
{
    void *library = dlopen(arguments[0], RTLD_NOW);

    CHECK(library && !rename(arguments[1], arguments[0]));
    start();
    hitch(FG_CAUSE_CPU, dlsym(library, "load_level"));
}

PLANTED static void touch_pages(void)
{
    const size_t size = 64 << 20;
    volatile char *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(memory != MAP_FAILED);
    madvise((void *)memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += PAGE)
        memory[at] = 1;
}

static void faults(void)
{
    start();
    hitch(FG_CAUSE_FAULTS, touch_pages);
}

PLANTED static void watch_clock(void)
{
    for (int i = 0; i < 1500000; i++)
        fg_now();
}

static void on_signal(int)
{
    planted();
    NO_TAIL_CALL();
}

PLANTED static void take_signal(void)
{
    CHECK(signal(SIGUSR1, on_signal) != SIG_ERR && !raise(SIGUSR1));
}

static void kernel_frames(void)
{
    start();
    hitch(FG_CAUSE_CPU, watch_clock);
    hitch(FG_CAUSE_BLOCKED, take_signal);
}

/* push rbp; mov rbp, rsp; mov ecx, 1 << 26; dec ecx; jnz back; pop rbp; ret */
static void run_made_code(unsigned char *page, enum fg_cause cause)
{
    static const unsigned char code[] = {0x55, 0x48, 0x89, 0xe5, 0xb9, 0, 0, 0, 4, 0xff, 0xc9, 0x75, 0xfc, 0x5d, 0xc3};

    memcpy(page, code, sizeof code);
    CHECK(!mprotect(page, PAGE, PROT_READ | PROT_EXEC));
    hitch(cause, (void (*)(void))page);
}

/* Code from a compiler, and code laid out as Wine does it, after the header in the file that the argument names. */
static void made_code(void)
{
    unsigned char *memory = mmap(nullptr, (size_t)8 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    start();
    CHECK(mmap(memory, PAGE, PROT_READ, MAP_PRIVATE | MAP_FIXED, open(arguments[0], O_RDONLY), 0) == memory);
    run_made_code(memory + (size_t)2 * PAGE, FG_CAUSE_CPU);
    run_made_code(memory + (size_t)6 * PAGE, FG_CAUSE_WORKER);
}

static void *pooled(void *unused)
{
    prctl(PR_SET_NAME, "pool");
    for (sem_post(&done); !sem_wait(&go); sem_post(&done))
        job();
    return unused;
}

static void wait_for_pool(void)
{
    sem_post(&go);
    sem_wait(&done);
}

static long locked_kib(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    long sum = 0;

    CHECK(maps);
    for (char line[512], *rest; fgets(line, sizeof line, maps);) {
        const unsigned long start = strtoul(line, &rest, 16);
        sum += strstr(line, "[perf_event]") ? (long)(strtoul(rest + 1, nullptr, 16) - start) / 1024 : 0;
    }
    fclose(maps);
    return sum;
}

/* More threads than can hand their events down. Prints the KiB that the rings lock. */
static void crowd(void)
{
    for (int i = 0; i < 500; i++) {
        spawn(pooled, nullptr);
        sem_wait(&done);
    }
    start();
    job = planted_caller;
    hitch(FG_CAUSE_CPU, wait_for_pool);
    job = wait_for_new_worker;
    for (int i = 0; i < 3; i++)
        hitch(FG_CAUSE_WORKER, wait_for_pool);
    printf("%ld\n", locked_kib());
}

static void *our_own(void *unused)
{
    fg_thread_enter("fg-source");
    sem_wait(&go);
    build_mesh(HITCH_MS);
    sem_post(&done);
    pause();
    return unused;
}

static void work_with_others(void)
{
    int status;
    const pid_t child = fork();

    if (!child) {
        build_mesh(HITCH_MS);
        _exit(locked_kib() != 0);
    }
    wait_for_pool();
    planted();
    CHECK(waitpid(child, &status, 0) == child && !status);
}

/* Neither a child nor a thread of ours is the game. Ends by listing what an exec has left. */
static void others(void)
{
    const int lowest = dup(0);

    close(lowest);
    start();
    CHECK(dup(0) == lowest && !close(lowest));
    spawn(our_own, nullptr);
    hitch(FG_CAUSE_CPU, work_with_others);
    fg_profile_place(profile, "run.csv");
    settle();
    execl("/bin/sh", "sh", "-c", "ls -l /proc/self/fd/; cat /proc/self/maps", nullptr);
}

static void *brief(void *unused)
{
    return unused;
}

static void churn_once(void)
{
    for (int i = 0; i < 300; i++) {
        pthread_join(spawn(brief, nullptr), nullptr);
        dlclose(dlopen(arguments[0], RTLD_NOW));
    }
    planted();
}

/* Threads and libraries come and go. It is killed once the hitch is written. */
static void churn(void)
{
    profile = fg_profile_create(notify);
    fg_profile_place(profile, "run.csv");
    churn_once();
    settle();
    hitch(FG_CAUSE_CPU, churn_once);
    settle();
    raise(SIGKILL);
}

/* The calling thread's CPU time for fixed work, under a full stack. */
PLANTED static double time_work(void)
{
    volatile uintptr_t locals[1024];
    const int64_t before = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);

    for (size_t i = 0; i < COUNT(locals); i++)
        locals[i] = i % 16 ? i * 0x10001 : (uintptr_t)planted;
    for (uint64_t i = 0, value = locals[1]; i < 50000000; i++)
        __asm__ volatile("" : "=r"(value) : "0"(value * value + 1));
    return (double)(fg_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before);
}

static double time_threads_us(void)
{
    const int64_t before = fg_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - fg_threads_cpu_ns();

    for (int i = 0; i < 200; i++)
        pthread_join(spawn(brief, nullptr), nullptr);
    return (double)(fg_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - fg_threads_cpu_ns() - before) / 200e3;
}

/* For docs/profile.md. Rounds with and without a profile take turns. */
static void cost(void)
{
    constexpr int ROUNDS = 40;
    double work[2] = {};
    double threads[2] = {};
    double ours = 0;

    for (int round = 0; round < 2 * ROUNDS; round++) {
        if (round % 2)
            start();
        const int64_t before = fg_threads_cpu_ns();
        work[round % 2] += time_work();
        ours += round % 2 ? (double)(fg_threads_cpu_ns() - before) : 0;
        threads[round % 2] += time_threads_us() / ROUNDS;
        fg_profile_destroy(profile);
        profile = nullptr;
    }
    printf(
        "a busy thread: %+.1f %%\nfg-profile: %.1f %% of that thread's time\nstarting a thread: %.0f us, from %.0f\n",
        100 * (work[1] / work[0] - 1), 100 * ours / work[1], threads[1], threads[0]);
}

/* Prints whether a profile could be made. */
static void check(void)
{
    const char *wrong = fg_profile_check("run.csv");

    puts(wrong ? wrong : "ok");
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"presenter", presenter},
        {"worker", worker},
        {"decoys", decoys},
        {"libraries", libraries},
        {"deleted", deleted_library},
        {"faults", faults},
        {"kernel", kernel_frames},
        {"made", made_code},
        {"crowd", crowd},
        {"others", others},
        {"churn", churn},
        {"check", check},
        {"cost", cost},
    };

    arguments = argv + FG_MIN(argc, 2);
    sem_init(&go, 0, 0);
    sem_init(&done, 0, 0);
    const int status = play_named(scenarios, COUNT(scenarios), argc, argv);
    fg_profile_place(profile, "run.csv");
    fg_profile_destroy(profile);
    return status;
}
