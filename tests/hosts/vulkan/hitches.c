/*
 * hitches API SHAPE TIMES CAUSE...
 *
 * Plays steady frames at 100 FPS, and plants each CAUSE so many TIMES, in turns, making a frame of 30 to 100 ms. For
 * each it prints the frame's number, the cause and the thread or process to blame. API is as in player.h. SHAPE is
 * `single`, or `pool` for threads that share each frame's work, and every other hitch's, beside one that is always
 * busy.
 */
#include "tests/hosts/vulkan/plants.h"

#include <pthread.h>
#include <semaphore.h>

static constexpr int POOL = 3;
static constexpr int FRAME_MS = 10;
static constexpr int WARM_UP_FRAMES = 120;
static constexpr int STEADY_FRAMES = 15;

static struct player player;
static bool has_pool;
static long frame;

static struct worker {
    sem_t asked, done;
    void (*job)(double ms);
    double ms;
    char name[16];
} workers[POOL];

static void *serve(void *argument)
{
    struct worker *worker = argument;

    pthread_setname_np(pthread_self(), worker->name);
    player.enter();
    for (;;) {
        sem_post(&worker->done);
        sem_wait(&worker->asked);
        worker->job(worker->ms);
    }
    return nullptr;
}

static void *stay_busy(void *unused)
{
    pthread_setname_np(pthread_self(), "decoy");
    work_ms(1e9);
    return unused;
}

static void start_pool(void)
{
    pthread_t thread;

    for (int i = 0; i < POOL; i++) {
        snprintf(workers[i].name, sizeof workers[i].name, "job-%d", i);
        CHECK(!sem_init(&workers[i].asked, 0, 0) && !sem_init(&workers[i].done, 0, 0));
        CHECK(!pthread_create(&thread, nullptr, serve, &workers[i]));
        sem_wait(&workers[i].done);
    }
    CHECK(!pthread_create(&thread, nullptr, stay_busy, nullptr));
}

static void share_out(struct worker *first, int count, void (*job)(double ms), double ms)
{
    for (struct worker *worker = first; worker < first + count; worker++) {
        worker->job = job;
        worker->ms = ms;
        sem_post(&worker->asked);
    }
    for (struct worker *worker = first; worker < first + count; worker++)
        sem_wait(&worker->done);
}

static void *load(void *ms)
{
    pthread_setname_np(pthread_self(), "loader");
    plant_work(*(double *)ms);
    return nullptr;
}

static void plant_builds(double ms)
{
    for (const double end = seconds() + ms / 1000; seconds() < end;)
        player.build();
}

/* Returns the name of the thread that did it, or "-" for this one. */
static const char *plant_anywhere(void (*job)(double ms), double ms, int round, bool always)
{
    if (!has_pool || !(always || round % 4 >= 2)) {
        job(ms);
        return "-";
    }
    share_out(&workers[round % POOL], 1, job, ms);
    return workers[round % POOL].name;
}

static double ms_per_turn;

static const char *plant(const char *cause, double ms, int round)
{
    pthread_t thread;

    if (!strcmp(cause, "worker") && !has_pool) {
        CHECK(!pthread_create(&thread, nullptr, load, &ms) && !pthread_join(thread, nullptr));
        return "loader";
    }
    if (!strcmp(cause, "worker"))
        return plant_anywhere(plant_work, ms, round, true);
    if (!strcmp(cause, "faults") || !strcmp(cause, "io") || !strcmp(cause, "shader"))
        return plant_anywhere(*cause == 'f'   ? plant_faults
                              : *cause == 'i' ? plant_storage
                                              : plant_builds,
                              ms, round, false);
    if (!strcmp(cause, "preempted")) {
        plant_rivals(ms);
        return "hog";
    }
    if (!strcmp(cause, "gpu"))
        turns = (int)(ms / ms_per_turn) + 1;
    else
        (!strcmp(cause, "cpu") ? plant_work : !strcmp(cause, "throttled") ? plant_quota : plant_sleep)(ms);
    return "-";
}

static void play_frame(void)
{
    static double last;

    if (has_pool)
        share_out(workers, POOL, work_ms, 0.4);
    work_ms(0.5);
    player.draw();
    turns = 0;
    sleep_ms((last - seconds()) * 1000 + FRAME_MS);
    last = seconds();
    player.draw_and_present();
    frame++;
}

/* The fastest of a few, so that no planted frame is too short. These are the log's first frames. */
static void time_the_shader(void)
{
    constexpr int TURNS = 30;

    ms_per_turn = 1e9;
    for (int i = 0; i < 5; i++) {
        const double start = seconds();
        turns = TURNS;
        player.draw();
        player.finish();
        const double ms = (seconds() - start) * 1000 / TURNS;
        ms_per_turn = ms < ms_per_turn ? ms : ms_per_turn;
        turns = 0;
        player.draw_and_present();
        frame++;
    }
}

int main(int argc, char **argv)
{
    CHECK(argc > 3);
    plants_prepare();
    player = player_open(argv[1]);
    wait_at = "after";
    has_pool = !strcmp(argv[2], "pool");
    time_the_shader();
    if (has_pool)
        start_pool();
    for (int i = 0; i < WARM_UP_FRAMES; i++)
        play_frame();
    for (int round = 0; round < strtol(argv[3], nullptr, 10); round++) {
        for (int i = 4; i < argc; i++) {
            const double ms = 30 + (round * 37 + i * 11) % 71;
            printf("%ld %s %s\n", frame, argv[i], plant(argv[i], ms, round + i));
            for (int steady = 0; steady <= STEADY_FRAMES; steady++)
                play_frame();
        }
    }
    player.finish();
    return 0;
}
