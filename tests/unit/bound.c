#include "collector/frames/split.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

/* A game's usual frame, in ms. */
struct game {
    const char *what;
    enum fg_api api;
    enum fg_vsync vsync;
    double frame, jitter; /* frames are longer by up to `jitter`, by a different amount in each period */
    double present, acquire;
    double gpu, gpu_least; /* negative if the GPU is not timed */
    double thread, threads, rasteriser;
    enum fg_bound expected;
};

#define VK FG_API_VULKAN
#define GL FG_API_GL
#define ON FG_VSYNC_ON
#define OFF FG_VSYNC_OFF

static const struct game games[] = {
    {"heavy shaders", VK, OFF, 20, 1, 0.1, 15, 20, 20, 4, 4, 0, FG_BOUND_GPU},
    {"spins on its fence", VK, OFF, 20, 1, 0.1, 0, 20, 20, 20, 20, 0, FG_BOUND_GPU},
    {"waits for the GPU to idle", VK, OFF, 20, 1, 0.1, 0, 15, 15, 4, 4, 0, FG_BOUND_GPU},
    {"heavy logic", VK, ON, 30, 1, 0.1, 0, 8, 8, 30, 60, 0, FG_BOUND_CPU},
    {"threads take turns", VK, OFF, 10, 20, 0.1, 0, 2, 2, 9, 20, 0, FG_BOUND_CPU},
    {"vsync in the acquire", VK, ON, 16.67, 0, 0.1, 10, 8, 8, 6, 6, 0, FG_BOUND_LIMIT},
    {"vsync in a fence, with much work", VK, ON, 16.67, 0, 0.1, 0, 12, 12, 9, 20, 0, FG_BOUND_LIMIT},
    {"two queues at once under vsync", VK, ON, 16.67, 0, 0.1, 0, 17, 9, 3, 3, 0, FG_BOUND_LIMIT},
    {"a driver that spins for vsync", GL, ON, 16.67, 0, 13, 0, 3, 2, 16.6, 17, 0, FG_BOUND_LIMIT},
    {"a limiter that sleeps", GL, OFF, 8, 1, 0.1, 0, 2, 2, 2, 2, 0, FG_BOUND_LIMIT},
    {"a slow copy to the display", VK, OFF, 5, 0, 4.5, 0, 0.3, 0.3, 1, 1, 0, FG_BOUND_DISPLAY},
    {"faster than any display", GL, FG_VSYNC_UNKNOWN, 0.5, 0, 0.45, 0, 0.1, 0.1, 0.1, 0.1, 0, FG_BOUND_DISPLAY},
    {"heavy shaders in GL", GL, ON, 25, 1, 21, 0, 25, 25, 25, 25, 0, FG_BOUND_GPU},
    {"work in mid-frame", GL, OFF, 25, 1, 0.2, 0, 25, 0.5, 24.5, 25, 0, FG_BOUND_CPU},
    {"a sleep in mid-frame", GL, OFF, 25, 0, 0.2, 0, 25, 0.5, 1, 1, 0, FG_BOUND_UNKNOWN},
    {"glFinish on a software renderer", GL, OFF, 25, 1, 0.2, 0, 25, 0, 1, 1, 24, FG_BOUND_GPU},
    {"a limiter on a software renderer", GL, OFF, 25, 0, 0.2, 0, 25, 1, 1, 1, 1, FG_BOUND_LIMIT},
    {"no timestamps, and a busy thread", GL, OFF, 25, 1, 0.2, 0, -1, -1, 25, 25, 0, FG_BOUND_CPU},
    {"no timestamps, and waiting", GL, ON, 16.67, 0, 12, 0, -1, -1, 4, 4, 0, FG_BOUND_UNKNOWN},
    {"steady threads that take turns", GL, OFF, 20, 1, 0.1, 0, 1, 1, 10.2, 20, 0, FG_BOUND_CPU},
    {"the same, as even as a limiter", GL, OFF, 20, 0, 0.1, 0, 1, 1, 10, 19.5, 0, FG_BOUND_UNKNOWN},
    {"a limiter and many threads", VK, OFF, 10, 0, 0.1, 0, 5, 5, 5, 25, 0, FG_BOUND_LIMIT},
    {"a limiter and a busy side thread", GL, OFF, 16.67, 0, 0.1, 0, 1, 1, 16.6, 18, 0, FG_BOUND_UNKNOWN},
    {"a side thread that the frame waits for", VK, OFF, 20, 1, 0.1, 0, 4, 4, 20.4, 25, 0, FG_BOUND_CPU},
    {"a driver that renders inside the present", GL, FG_VSYNC_UNKNOWN, 30, 0, 10, 0, 20, 0, 29.9, 30, 0, FG_BOUND_CPU},
    {"a sleep that is longer than the present", VK, OFF, 10, 0, 2, 0, 0.2, 0.2, 0.5, 1, 0, FG_BOUND_LIMIT},
    {"a side thread of lavapipe's", VK, OFF, 15, 1, 1, 0, 13, 13, 15, 15, 1, FG_BOUND_GPU},
    {"waits for a disk", VK, OFF, 10, 60, 0.1, 0, 2, 2, 3, 3, 0, FG_BOUND_UNKNOWN},
};

struct play {
    struct fg_frame_stats stats;
    struct fg_split split;
    struct fg_value values[FG_METRIC_COUNT];
    int64_t now_ns;
};

static int64_t ns_of(double ms)
{
    return (int64_t)(ms * FG_MS);
}

static void report(struct play *play, const struct game *game)
{
    const double frame = game->frame + game->jitter / 2;
    const struct fg_graphics graphics = {.family = game->api, .vsync = game->vsync};
    const struct fg_thread_load load = {true,
                                        game->rasteriser > 0,
                                        strstr(game->what, "side thread") ? 2 : 1,
                                        game->thread / frame,
                                        game->threads / frame,
                                        game->rasteriser / frame};
    const struct fg_split_context context = {
        play->now_ns, &play->stats, &graphics, &load, 1, game->gpu < 0 ? "no timestamps" : nullptr, 0};

    fg_frame_stats_report(&play->stats, play->now_ns, play->values);
    fg_split_report(&play->split, &context, play->values);
}

static struct play *play_periods(const struct game *game)
{
    struct play *play = calloc(1, sizeof *play);

    for (uint32_t period = 0; period < 4; period++) {
        for (int i = 0; i < 40; i++) {
            const int64_t frame_ns = ns_of(game->frame + game->jitter * (random_below(50) + period % 2 * 50) / 100);
            const int64_t present_ns = ns_of(game->present);
            play->now_ns += frame_ns;
            fg_frame_stats_add(&play->stats, play->now_ns, frame_ns);
            fg_split_add(&play->split, &(struct fg_frame){.cpu_ns = frame_ns - present_ns, .present_ns = present_ns},
                         ns_of(game->acquire));
            if (game->gpu >= 0)
                fg_split_add_gpu(&play->split, ns_of(game->gpu), ns_of(game->gpu_least));
        }
        report(play, game);
    }
    return play;
}

static void each_kind_of_game_gets_its_bound(void **state)
{
    for (const struct game *game = games; game < games + FG_COUNT(games); game++) {
        struct play *play = play_periods(game);
        if (play->split.bound != game->expected)
            fail_msg("%s: '%s'", game->what, fg_bound_words[play->split.bound].name);
        assert_true(game->expected || strlen(play->split.bound_reason) < FG_REASON_SIZE);
        free(play);
    }
}

static void each_api_has_its_own_gpu_time_and_the_other_is_missing(void **state)
{
    for (const struct game *game = games; game < games + FG_COUNT(games); game++) {
        struct play *play = play_periods(game);
        const struct fg_value *own = &play->values[game->api == VK ? FG_GPU_MS : FG_GPU_SPAN_MS];
        assert_int_equal(play->values[game->api == VK ? FG_GPU_SPAN_MS : FG_GPU_MS].status, FG_UNSUPPORTED);
        if (game->gpu < 0)
            assert_string_equal(own->reason, "no timestamps");
        else
            assert_float_equal(own->number, game->gpu, 1e-4);
        assert_float_equal((play->values[FG_CPU_MS].number + play->values[FG_PRESENT_MS].number),
                           play->values[FG_FRAME_MS].number, 1e-4);
        free(play);
    }
}

static void a_game_that_stops_has_no_times_and_no_bound(void **state)
{
    struct play *play = play_periods(games);

    play->now_ns += 3 * FG_SECOND;
    report(play, games);
    assert_int_equal(play->split.bound, FG_BOUND_UNKNOWN);
    assert_int_equal(play->values[FG_CPU_MS].status, FG_STALE);
    assert_int_equal(play->values[FG_GPU_MS].status, FG_STALE);
    free(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_game_gets_its_bound),
        cmocka_unit_test(each_api_has_its_own_gpu_time_and_the_other_is_missing),
        cmocka_unit_test(a_game_that_stops_has_no_times_and_no_bound),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
