/*
 * endings API ENDING MS
 *
 * Plays, and ends in that way MS after it began its first frame, with status 42 where it has a say. An ending that
 * comes between two frames first prints their number. The others come from a second thread, whatever the first is
 * doing.
 */
#include "tests/hosts/reliability/actor.h"
#include "tests/hosts/stage.h"
#include "tests/hosts/vulkan/player.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS = 42, CHILDREN = 9 };

static struct actor actor;
static double due_s;
static long frames;
static _Atomic bool stopping;
static sem_t stopped;

static void play_frame(void)
{
    actor.frame();
    if (++frames % 16 == 0)
        actor.change();
    sleep_ms(4);
}

static void play_and_count(void)
{
    while (seconds() < due_s)
        play_frame();
    printf("%ld\n", frames);
    fflush(stdout);
}

static void closes(void)
{
    play_and_count();
    actor.close();
    exit(STATUS);
}

static void exits(void)
{
    play_and_count();
    exit(STATUS);
}

static void last_thread_ends(void)
{
    play_and_count();
    actor.close();
    pthread_exit(nullptr);
}

static void exit_through_a_shell(void)
{
    execl("/bin/sh", "sh", "-c", "exit 42", nullptr);
    abort();
}

static void be_a_child(int number)
{
    if (number % 3 == 0)
        exit_through_a_shell();
    if (number % 3 == 1)
        _exit(dlopen("libresolv.so.2", RTLD_NOW) ? STATUS : 1);
    exit(STATUS);
}

static void forks(void)
{
    int status;

    while (seconds() < due_s)
        play_frame();
    for (int number = 0; number < CHILDREN; number++) {
        const pid_t child = fork();
        if (!child)
            be_a_child(number);
        play_frame();
        CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == STATUS);
    }
    exits();
}

static void leaves_a_child(void)
{
    play_and_count();
    if (!fork())
        sleep_ms(50);
    exit(STATUS);
}

static void *end_when_due(void *end)
{
    sleep_ms((due_s - seconds()) * 1000);
    ((void (*)(void))end)();
    return nullptr;
}

static void play_until_ended_by(void (*end)(void))
{
    pthread_t thread;

    CHECK(!sem_init(&stopped, 0, 0) && !pthread_create(&thread, nullptr, end_when_due, (void *)end));
    while (!stopping)
        play_frame();
    sem_post(&stopped);
    for (;;)
        pause();
}

/* Runs after the overlay's handler. A driver crashes by itself if it is torn down under a frame. */
static void stop_playing(void)
{
    stopping = true;
    sem_wait(&stopped);
}

/* As a game has by its first frame. LLVM registers exit handlers in its first compile, which then run before ours. */
static void compile_a_shader(void)
{
    CHECK(!setenv("MESA_SHADER_CACHE_DISABLE", "true", 1));
    const struct player player = player_open("pbuffer");

    player.draw();
    player.finish();
    CHECK(eglReleaseThread());
}

static void exit_now(void)
{
    exit(STATUS);
}

static void exit_at_once(void)
{
    _exit(STATUS);
}

static void terminate(void)
{
    kill(getpid(), SIGTERM);
}

static void kill_outright(void)
{
    kill(getpid(), SIGKILL);
}

int main(int argc, char **argv)
{
    static const struct scenario between_frames[] = {
        {"closes", closes},
        {"exits", exits},
        {"forks", forks},
        {"last-thread-ends", last_thread_ends},
        {"leaves-a-child", leaves_a_child},
    };
    static const struct scenario sudden[] = {
        {"abort", abort},        {"exec", exit_through_a_shell}, {"exit", exit_now},
        {"_exit", exit_at_once}, {"sigkill", kill_outright},     {"sigterm", terminate},
    };

    CHECK(argc == 4 && !setrlimit(RLIMIT_CORE, &(struct rlimit){}));
    if (!strcmp(argv[2], "exit"))
        compile_a_shader();
    actor = actor_open(argv[1]);
    due_s = seconds() + strtod(argv[3], nullptr) / 1000;
    for (size_t i = 0; i < COUNT(sudden); i++) {
        if (!strcmp(sudden[i].name, argv[2])) {
            atexit(stop_playing);
            play_until_ended_by(sudden[i].play);
        }
    }
    return play_named(between_frames, COUNT(between_frames), argc - 1, argv + 1);
}
