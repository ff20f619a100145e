/* The limiter's wait, on the real clock. */
#include "overlay/core/limiter.h"

#include "collector/thread.h"
#include "overlay/core/frame.h"
#include "overlay/core/tracker.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static struct fg_link shared;
static struct fg_tracker tracker;
static struct fg_frame latest;
static atomic_bool is_waiting, has_returned;

static void limit_to(double fps)
{
    fg_pacing_configure(&shared, &(struct fg_pace){.limit_count = 2, .limits_fps = {7, fps}}, 3);
}

static int begin(void **state)
{
    shared.state = FG_RUNNING;
    is_waiting = has_returned = false;
    return 0;
}

static int end(void **state)
{
    for (size_t i = 0; i < FG_STREAM_LIMIT; i++)
        fg_ring_finish(&shared.streams.places[i].ring);
    fg_tracker_finish(&tracker);
    shared.streams = (struct fg_streams){};
    return 0;
}

/* Returns how long it was held. */
static int64_t present(void)
{
    const int64_t now_ns = fg_now();
    struct fg_counted counted;
    struct fg_hold hold;

    fg_pulse_beat(&shared, 1, now_ns);
    fg_frame_count(&shared, FG_API_GL, 1, (struct fg_stamp){.ns = now_ns}, &(struct fg_gpu_times){}, 1, &counted);
    if (!fg_hold_begin(&hold, &shared, true, now_ns))
        return 0;
    fg_hold_join(&hold, 1);
    is_waiting = true;
    fg_hold_sleep(&hold);
    return fg_hold_end(&hold) - now_ns;
}

static void *present_on_thread(void *held_ns)
{
    errno = EDOM;
    *(int64_t *)held_ns = present();
    has_returned = errno == EDOM;
    return nullptr;
}

static pthread_t start_waiting(double fps, int64_t *held_ns)
{
    pthread_t thread;

    limit_to(fps);
    assert_int_equal(pthread_create(&thread, nullptr, present_on_thread, held_ns), 0);
    while (!is_waiting)
        usleep(100);
    return thread;
}

static void keep(void *context, const struct fg_frame *frame)
{
    latest = *frame;
}

static void drain(void)
{
    assert_true(fg_tracker_drain(&tracker, &shared.streams, &(struct fg_frame_sink){keep, nullptr, nullptr}));
}

static void a_wait_follows_a_new_limit_and_holds_no_lock(void **state)
{
    const double fps = *(const double *)*state;
    int64_t held_ns;
    const pthread_t thread = start_waiting(0.01, &held_ns);

    usleep(5000);
    fg_flag_unlock(&fg_stream_lock_existing(&shared.streams, 1)->busy);
    limit_to(fps);
    pthread_join(thread, nullptr);
    assert_in_range(held_ns, fps > 0 ? 20 * FG_MS : 1, 50 * FG_SECOND);
    present();
    drain();
    assert_int_equal(latest.limiter_ns, held_ns);
    assert_int_equal(latest.cpu_ns, latest.frame_ns - held_ns);
    assert_int_equal(latest.period_ns, 100 * FG_SECOND);
}

static void ignore(int signal)
{
}

static void neither_signals_nor_cancellation_cut_it_short(void **state)
{
    int64_t held_ns;

    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, nullptr);
    const pthread_t thread = start_waiting(25, &held_ns);
    pthread_cancel(thread);
    for (int i = 0; i < 10; i++, usleep(1000))
        pthread_kill(thread, SIGUSR1);
    pthread_join(thread, nullptr);
    assert_true(has_returned && held_ns >= 40 * FG_MS);
}

static void its_cpu_time_is_ours_and_a_lower_limit_raises_no_alarm(void **state)
{
    const int64_t before_ns = fg_thread_cpu_ns(gettid());
    const struct fg_pulse *pulse = &shared.streams.places[0].pulse;

    limit_to(1000);
    for (int i = 0; i < 20; i++)
        present();
    limit_to(5);
    present();
    const uint32_t raised = pulse->raised;
    limit_to(0);
    present();
    assert_int_equal(pulse->raised, raised);
    assert_in_range(fg_borrowed_ns(gettid()), 1, fg_thread_cpu_ns(gettid()) - before_ns);
    assert_int_equal(fg_own_cpu_ns(), fg_borrowed_ns(gettid()));
}

static void a_reset_forgets_the_recent_frames(void **state)
{
    limit_to(0);
    for (int i = 0; i < 10; i++)
        present();
    drain();
    fg_tracker_reset_statistics(&tracker);
    present();
    drain();
    assert_int_equal(tracker.tracks[0]->stats.count, 1);
    assert_int_equal(latest.limiter_ns, -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(a_wait_follows_a_new_limit_and_holds_no_lock, begin, end, &(double){}),
        cmocka_unit_test_prestate_setup_teardown(a_wait_follows_a_new_limit_and_holds_no_lock, begin, end,
                                                 &(double){50}),
        cmocka_unit_test_setup_teardown(neither_signals_nor_cancellation_cut_it_short, begin, end),
        cmocka_unit_test_setup_teardown(its_cpu_time_is_ours_and_a_lower_limit_raises_no_alarm, begin, end),
        cmocka_unit_test_setup_teardown(a_reset_forgets_the_recent_frames, begin, end),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
