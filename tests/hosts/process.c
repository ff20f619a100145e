/* process SCENARIO: what a game may do with its process. Those that print a number print their count of frames. */
#include "tests/hosts/stage.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct stage stage;
static int frames;

static void start(void)
{
    stage = stage_open((struct stage_options){});
    frames = stage_await_hud(&stage);
}

static void play_for(double ms)
{
    for (const double end = seconds() + ms / 1000; seconds() < end; frames++, sleep_ms(2))
        stage_frame(&stage);
}

static void play_and_count(double ms)
{
    play_for(ms);
    CHECK(is_panel(read_hud(STAGE_WIDTH, STAGE_HEIGHT)));
    printf("%d\n", frames);
}

static void forks(void)
{
    stage = stage_open((struct stage_options){});
    for (int round = 0; round < 40; round++, frames++) {
        int status;
        stage_frame(&stage);
        const pid_t child = fork();
        if (!child)
            exit(7); /* runs the overlay's exit handlers, as a careless child does */
        CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 7);
    }
    frames += stage_await_hud(&stage);
    play_and_count(200);
}

/* From right after the first frame, while the overlay is still opening its files. */
static void reuse_descriptors(void)
{
    int files[32];
    struct stat status;

    stage = stage_open((struct stage_options){});
    stage_frame(&stage);
    closefrom(3);
    for (size_t i = 0; i < COUNT(files); i++) {
        files[i] = open(".", O_TMPFILE | O_RDWR, 0600);
        CHECK(files[i] == 3 + (int)i);
    }
    frames = 1 + stage_await_hud(&stage);
    play_and_count(700);
    for (size_t i = 0; i < COUNT(files); i++)
        CHECK(!fstat(files[i], &status) && status.st_size == 0 && status.st_nlink == 0);
    CHECK(dup(0) == 3 + (int)COUNT(files));
}

static void no_descriptors_left(void)
{
    stage = stage_open((struct stage_options){});
    CHECK(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32}));
    while (dup(1) >= 0)
        continue;
    frames = stage_await_hud(&stage);
    play_and_count(300);
}

static void pipes_close(void)
{
    int ends[2];

    CHECK(!pipe(ends));
    start();
    close(ends[1]);
    struct pollfd reader = {.fd = ends[0], .events = POLLIN};
    CHECK(poll(&reader, 1, 5000) == 1 && reader.revents & POLLHUP);
    play_and_count(0);
}

static void *play_on_thread(void *unused)
{
    start();
    play_and_count(700);
    return unused;
}

static void small_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)128 << 10);
    CHECK(!pthread_create(&thread, &attributes, play_on_thread, nullptr));
    pthread_join(thread, nullptr);
}

static void *play_and_leave(void *unused)
{
    play_on_thread(unused);
    eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(stage.display); /* ends the driver's threads */
    return unused;
}

/* The process ends with its last thread, and only then is stdout flushed. */
static void main_thread_exits(void)
{
    pthread_t thread;

    CHECK(!pthread_create(&thread, nullptr, play_and_leave, nullptr));
    pthread_exit(nullptr);
}

static void for_each_overlay_thread(void (*check)(pid_t thread))
{
    DIR *tasks = opendir("/proc/self/task");
    int found = 0;

    CHECK(tasks);
    for (const struct dirent *task; (task = readdir(tasks));) {
        char text[300];
        snprintf(text, sizeof text, "/proc/self/task/%s/comm", task->d_name);
        FILE *name = fopen(text, "re");
        if (name && fgets(text, sizeof text, name) && !strncmp(text, "fg-", 3)) {
            check((pid_t)strtol(task->d_name, nullptr, 10));
            found++;
        }
        if (name)
            fclose(name);
    }
    closedir(tasks);
    CHECK(found >= 3);
}

static cpu_set_t first_cpus;

static void is_ordinary(pid_t thread)
{
    cpu_set_t cpus;

    CHECK(!sched_getaffinity(thread, sizeof cpus, &cpus) && CPU_EQUAL(&cpus, &first_cpus));
    CHECK(sched_getscheduler(thread) == SCHED_OTHER);
}

static void pinned_real_time(void)
{
    cpu_set_t one;

    stage = stage_open((struct stage_options){});
    sched_getaffinity(0, sizeof first_cpus, &first_cpus);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    CHECK(!sched_setaffinity(0, sizeof one, &one));
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1})) /* needs a privilege */
        CHECK(!sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){}));
    frames = stage_await_hud(&stage);
    play_and_count(200);
    for_each_overlay_thread(is_ordinary);
}

static void send_fatal_signal(pid_t thread)
{
    CHECK(!tgkill(getpid(), thread, SIGTERM));
}

static void changes_nothing(void)
{
    struct sigaction actions[2][NSIG] = {};
    sigset_t masks[2] = {};
    char **environment = environ;

    stage = stage_open((struct stage_options){});
    for (int round = 0; round < 2; round++) {
        for (int number = 1; number < NSIG; number++)
            sigaction(number, nullptr, &actions[round][number]);
        pthread_sigmask(SIG_BLOCK, nullptr, &masks[round]);
        for (int frame = 0; frame < 100 && !round; frame++, frames++, sleep_ms(2)) {
            draw_scene();
            errno = EDOM;
            eglSwapBuffers(stage.display, stage.surface);
            CHECK(errno == EDOM);
        }
    }
    for (int number = 1; number < NSIG; number++)
        CHECK(actions[0][number].sa_handler == actions[1][number].sa_handler &&
              sigismember(&masks[0], number) == sigismember(&masks[1], number));
    CHECK(environ == environment && !strcmp(setlocale(LC_ALL, nullptr), "C"));
    CHECK(wait(nullptr) < 0 && errno == ECHILD);
    frames += stage_await_hud(&stage);
    for_each_overlay_thread(send_fatal_signal);
    play_and_count(100);
}

static void foreign_locale(void)
{
    CHECK(setlocale(LC_ALL, "") && *localeconv()->decimal_point == ',');
    start();
    play_and_count(300);
}

static void leaves_folder_and_environment(void)
{
    CHECK(!chdir("/") && !clearenv());
    start();
    play_and_count(200);
}

static void play_last_frames(void)
{
    for (int i = 0; i < 5; i++, frames++)
        stage_frame(&stage);
    printf("%d\n", frames);
}

static void frames_in_exit_handler(void)
{
    stage = stage_open((struct stage_options){});
    atexit(play_last_frames);
    frames = stage_await_hud(&stage);
}

/* A game that closed stderr may get descriptor 2 for a file of its own. */
static void stderr_reused(void)
{
    struct stat status;

    stage = stage_open((struct stage_options){});
    close(STDERR_FILENO);
    CHECK(open(".", O_TMPFILE | O_RDWR, 0600) == STDERR_FILENO);
    play_for(400);
    CHECK(!fstat(STDERR_FILENO, &status) && status.st_size == 0);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"forks", forks},
        {"reuse-descriptors", reuse_descriptors},
        {"no-descriptors-left", no_descriptors_left},
        {"pipes-close", pipes_close},
        {"small-stack", small_stack},
        {"main-thread-exits", main_thread_exits},
        {"pinned-real-time", pinned_real_time},
        {"changes-nothing", changes_nothing},
        {"foreign-locale", foreign_locale},
        {"leaves-folder-and-environment", leaves_folder_and_environment},
        {"frames-in-exit-handler", frames_in_exit_handler},
        {"stderr-reused", stderr_reused},
    };
    return play_named(scenarios, COUNT(scenarios), argc, argv);
}
