/*
 * known_work SLEEPERS [game]
 *
 * Starts that many threads that sleep and one called "early", prints "ready", and obeys the letters on its input. As a
 * game it presents while it waits for them. A piece of work is 2,000 page faults and 20 ms of CPU time.
 *
 *   w   a piece each in the main thread, the early one, a late one that stays, and five short-lived ones, of which
 *       the last is started by the late one; and one more in a forked child. Then prints "done".
 *   n   no child is forked from now on
 *   s   the early thread spins from now on
 *   l   a new thread called "late" spins from now on
 *   c   the early thread starts short-lived threads from now on, which do a piece each
 */
#include "tests/hosts/stage.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAULTS = 2000, WORK_NS = 20000000, SHORT_LIVED = 4 };

static sem_t asked, done;
static _Atomic char order;
static bool forks = true;

static long long cpu_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *work(void *unused)
{
    const long long end_ns = cpu_ns() + WORK_NS;
    const size_t page = (size_t)getpagesize();
    volatile char *memory = mmap(nullptr, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(memory != MAP_FAILED);
    for (int i = 0; i < FAULTS; i++) {
        *memory = 1;
        madvise((void *)memory, page, MADV_DONTNEED);
    }
    munmap((void *)memory, page);
    while (cpu_ns() < end_ns)
        continue;
    return unused;
}

static pthread_t start(void *(*run)(void *))
{
    pthread_t thread;

    CHECK(!pthread_create(&thread, nullptr, run, nullptr));
    return thread;
}

static void *rest(void *unused)
{
    pause();
    return unused;
}

static void *spin(void *unused)
{
    while (seconds() > 0)
        continue;
    return unused;
}

static void *spin_late(void *unused)
{
    prctl(PR_SET_NAME, "late");
    return spin(unused);
}

static void *work_late(void *unused)
{
    work(nullptr);
    pthread_join(start(work), nullptr);
    sem_post(&done);
    return rest(unused);
}

static void *serve(void *unused)
{
    prctl(PR_SET_NAME, "early");
    for (sem_post(&done); !sem_wait(&asked); sem_post(&done)) {
        while (order == 'c')
            pthread_join(start(work), nullptr);
        (order == 's' ? spin : work)(nullptr);
    }
    return unused;
}

static void work_everywhere(void)
{
    sem_post(&asked);
    start(work_late);
    work(nullptr);
    for (int i = 0; i < SHORT_LIVED; i++)
        pthread_join(start(work), nullptr);
    CHECK(!sem_wait(&done) && !sem_wait(&done));
    const pid_t child = forks ? fork() : -1;
    if (!child)
        _exit(work(nullptr) != nullptr);
    CHECK(!forks || waitpid(child, nullptr, 0) == child);
    puts("done");
}

int main(int argc, char **argv)
{
    const bool is_game = argc > 2;
    const struct stage stage = is_game ? stage_open((struct stage_options){}) : (struct stage){};

    CHECK(argc > 1 && !sem_init(&asked, 0, 0) && !sem_init(&done, 0, 0));
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (long i = strtol(argv[1], nullptr, 10); i > 0; i--)
        start(rest);
    start(serve);
    sem_wait(&done);
    puts("ready");
    for (char letter;;) {
        while (is_game && !poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 50)) {
            CHECK(eglSwapBuffers(stage.display, stage.surface));
            glFinish();
        }
        if (read(STDIN_FILENO, &letter, 1) != 1)
            return 0;
        order = letter;
        if (letter == 'w')
            work_everywhere();
        else if (letter == 'n')
            forks = false;
        else if (letter == 'l')
            start(spin_late);
        else
            sem_post(&asked);
    }
}
