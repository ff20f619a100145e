#include "collector/clock.h"
#include "collector/frames/causes/blame.h"
#include "collector/frames/causes/look.h"
#include "collector/process/schedstat.h"
#include "collector/text.h"
#include "tests/unit/support.h"

#include <math.h>
#include <string.h>
#include <sys/syscall.h>

/* How many of the frames are hitches. Each pair is a time in ms and how often it comes; they end with a 0. */
static int hitches_in(const float *runs)
{
    float earlier_ms[FG_HITCH_NEIGHBOURS];
    unsigned frames = 0;
    int hitches = 0;

    for (size_t i = 0; i < FG_COUNT(earlier_ms); i++)
        earlier_ms[i] = -1;
    for (; runs[0] > 0; runs += 2) {
        for (int i = 0; i < (int)runs[1]; i++) {
            hitches += fg_hitch_usual_ms(runs[0], earlier_ms) >= 0;
            earlier_ms[frames++ % FG_HITCH_NEIGHBOURS] = runs[0];
        }
    }
    return hitches;
}

#define HITCHES_IN(...) hitches_in((const float[]){__VA_ARGS__, 0})

static void a_hitch_is_long_and_far_longer_than_its_neighbours(void **state)
{
    assert_int_equal(HITCHES_IN(16.7F, 50, 33.3F, 1, 16.7F, 50), 1); /* one missed refresh */
    assert_int_equal(HITCHES_IN(16.7F, 50, 29, 1, 16.7F, 50), 0);
    assert_int_equal(HITCHES_IN(1, 50, 19, 1, 1, 50, 20, 1), 1);
    assert_int_equal(HITCHES_IN(100, 200), 0);
    assert_int_equal(HITCHES_IN(5, 7, 500, 1), 0);
    assert_int_equal(HITCHES_IN(5, 8, 500, 1), 1);
    assert_int_equal(HITCHES_IN(5, 50, 60, 3, 5, 50), 3);
    assert_int_equal(HITCHES_IN(10, 50, 40, 200), 5);                       /* a heavier scene soon becomes usual */
    assert_int_equal(HITCHES_IN(33.3F, 50, 300, 1, 0.5F, 8, 33.3F, 50), 1); /* a limiter that catches up */
}

#define OWN(part) .own.of[FG_STRAIN_##part]
#define OTHERS(part) .others.of[FG_STRAIN_##part]
#define SEEN(doing) .sightings.presenter[FG_DOING_##doing]
#define WORKED(part, ms) .workers.share = (part), .workers.run_ms = (ms), .workers.name = "job"

/* Of a frame of 60 ms among frames of 10, in which the presenter runs for 2 unless more is said. */
static const struct {
    const char *story, *cause, *culprit;
    struct fg_symptoms symptoms;
} cases[] = {
    {"a busy loop", "cpu", "", {.run_ms = 58}},
    {"system calls with a few faults", "cpu", "", {.run_ms = 58, OWN(KERNEL_MS) = 50, OWN(MINOR_FAULTS) = 20}},
    {"a busy loop beside a build", "cpu", "", {.run_ms = 58, .other_build_ms = 60, WORKED(1, 50)}},
    {"a busy loop that makes GL's span long", "cpu", "", {.run_ms = 58, .gpu_most_ms = 50}},
    {"a sleep", "blocked", "", {SEEN(SLEEP) = 5}},
    {"a sleep that no look saw", "blocked", "", {.frame_ms = 0}},
    {"a sleep while a thread happens to work", "blocked", "", {SEEN(SLEEP) = 5, WORKED(1, 50)}},
    {"a sleep after writing a line", "blocked", "", {SEEN(SLEEP) = 5, OWN(STORAGE_KIB) = 4, OWN(SLEEPS) = 1}},
    {"a wait that makes GL's span long", "blocked", "", {SEEN(WAIT) = 5, .gpu_most_ms = 50}},
    {"a small write, unseen", "unknown", "", {OWN(STORAGE_KIB) = 4, OWN(SLEEPS) = 1}},
    {"a small write, seen", "io", "", {SEEN(STORAGE) = 5, OWN(STORAGE_KIB) = 4, OWN(SLEEPS) = 1}},
    {"many reads, unseen", "io", "", {OWN(STORAGE_KIB) = 4000, OWN(SLEEPS) = 60}},
    {"a large buffered write", "io", "", {.run_ms = 58, OWN(KERNEL_MS) = 55, OWN(STORAGE_KIB) = 80000}},
    {"a large read into new memory",
     "io",
     "",
     {.run_ms = 58, OWN(KERNEL_MS) = 55, OWN(STORAGE_KIB) = 40000, OWN(MINOR_FAULTS) = 10000}},
    {"unpacking a file into far more memory",
     "faults",
     "",
     {.run_ms = 58, OWN(KERNEL_MS) = 40, OWN(STORAGE_KIB) = 4000, OWN(MINOR_FAULTS) = 18000}},
    {"a worker's reads",
     "io",
     "loader",
     {SEEN(WAIT) = 5, .sightings.others[FG_DOING_STORAGE] = 4, .sightings.other = "loader"}},
    {"a worker's quick reads", "io", "", {SEEN(WAIT) = 5, OTHERS(STORAGE_KIB) = 35000, OTHERS(SLEEPS) = 900}},
    {"a worker", "worker", "job", {SEEN(WAIT) = 5, WORKED(1, 48)}},
    {"a worker that is polled for", "worker", "job", {SEEN(SLEEP) = 5, OWN(SLEEPS) = 50, WORKED(1, 48)}},
    {"a worker with no CPU", "preempted", "", {WORKED(1, 8)}},
    {"a worker's faults", "faults", "job", {WORKED(1, 50), OTHERS(KERNEL_MS) = 40, OTHERS(MINOR_FAULTS) = 20000}},
    {"small pages", "faults", "", {.run_ms = 58, OWN(KERNEL_MS) = 26, OWN(MINOR_FAULTS) = 20000}},
    {"huge pages", "faults", "", {.run_ms = 58, OWN(KERNEL_MS) = 50, OWN(MINOR_FAULTS) = 300}},
    {"a mapped file", "faults", "", {OWN(MAJOR_FAULTS) = 30, OWN(STORAGE_KIB) = 4000, OWN(SLEEPS) = 30}},
    {"reclaim", "faults", "", {SEEN(WAIT) = 5, .memory_stall_ms = 45, OTHERS(MINOR_FAULTS) = 400}},
    {"a wait while another program is short of memory",
     "blocked",
     "",
     {SEEN(WAIT) = 5, .memory_stall_ms = 45, OWN(MINOR_FAULTS) = 3}},
    {"system calls meanwhile", "cpu", "", {.run_ms = 58, OWN(KERNEL_MS) = 50, .memory_stall_ms = 45}},
    {"a read while a thread happens to work", "io", "", {SEEN(STORAGE) = 5, WORKED(1, 50)}},
    {"the same with a mapped file, unseen", "faults", "", {OWN(MAJOR_FAULTS) = 30, WORKED(1, 50)}},
    {"a wait beside a thread that works in bursts", "unknown", "", {SEEN(WAIT) = 5, .workers.in_doubt = true}},
    {"a sleep beside it", "blocked", "", {SEEN(SLEEP) = 5, .workers.in_doubt = true}},
    {"another process", "preempted", "cc1", {.wait_ms = 50, .sightings.rival = "cc1"}},
    {"a hypervisor", "preempted", "", {.run_ms = 9, .never_slept = true}},
    {"a quota", "throttled", "", {.wait_ms = 50, .throttled_ms = 100}},
    {"a quota that holds others", "blocked", "", {SEEN(SLEEP) = 5, .throttled_ms = 100}},
    {"a compile", "shader", "", {.run_ms = 58, .own_build_ms = 25, OWN(MINOR_FAULTS) = 900, OWN(KERNEL_MS) = 3}},
    {"a compile on a worker", "shader", "job", {.other_build_ms = 50, WORKED(1, 50)}},
    {"a link that waits for the driver's thread", "shader", "job", {.own_build_ms = 50, WORKED(1, 50)}},
    {"showing the HUD", "shader", "Frameglass", {.run_ms = 58, .setup_ms = 49}},
    {"a compile as the HUD is set up", "shader", "", {.run_ms = 58, .own_build_ms = 45, .setup_ms = 4}},
    {"a hot GPU", "gpu", "too hot", {.gpu_least_ms = 48, .gpu_most_ms = 50, .gpu_throttle = "too hot"}},
    {"a GPU that a driver's thread spins for", "gpu", "", {.gpu_least_ms = 48, WORKED(1, 50)}},
    {"glFinish", "gpu", "", {SEEN(GPU) = 5, .gpu_most_ms = 50}},
    {"a software renderer", "gpu", "", {WORKED(1, 90), .workers.is_rasteriser = true}},
    {"a software renderer that is always busy", "gpu", "", {SEEN(WAIT) = 5, .sightings.rasterising = 5}},
    {"a wait while it ends the last frame", "blocked", "", {SEEN(WAIT) = 5, .sightings.rasterising = 1}},
    {"a little of everything", "unknown", "", {.run_ms = 15, .wait_ms = 13, WORKED(0.26F, 13)}},
};

static struct fg_hitch judge(struct fg_symptoms symptoms)
{
    struct fg_hitch hitch = {.frame_ms = 60};

    symptoms.frame_ms = 60;
    symptoms.usual_ms = 10;
    symptoms.has_run = symptoms.has_wait = symptoms.workers.known = true;
    symptoms.usual_run_ms = 2;
    symptoms.run_ms = FG_MAX(symptoms.run_ms, 2);
    fg_blame_judge(&symptoms, &hitch);
    return hitch;
}

static void each_story_gets_its_cause(void **state)
{
    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        const struct fg_hitch hitch = judge(cases[i].symptoms);
        const char *cause = fg_cause_words[hitch.blame.cause].name;
        if (strcmp(cause, cases[i].cause) != 0 || strcmp(hitch.blame.culprit, cases[i].culprit) != 0)
            fail_msg("%s: %s '%s'", cases[i].story, cause, hitch.blame.culprit);
    }
}

static void what_was_not_measured_is_not_guessed(void **state)
{
    struct fg_symptoms symptoms = {.frame_ms = 60, .usual_ms = 10};
    struct fg_hitch hitch;

    fg_blame_judge(&symptoms, &hitch);
    assert_int_equal(hitch.blame.cause, FG_CAUSE_UNKNOWN);
    assert_true(hitch.blame.running_ms < 0 && hitch.blame.blocked_ms < 0);

    symptoms.has_run = symptoms.workers.known = true; /* but with no schedstat, it may have waited for a CPU */
    fg_blame_judge(&symptoms, &hitch);
    assert_int_equal(hitch.blame.cause, FG_CAUSE_UNKNOWN);
    assert_true(hitch.blame.running_ms >= 0 && hitch.blame.waiting_ms < 0);

    symptoms.has_wait = true;
    symptoms.workers.known = false;
    fg_blame_judge(&symptoms, &hitch);
    assert_int_equal(hitch.blame.cause, FG_CAUSE_UNKNOWN);
}

static float any_ms(void)
{
    return random_below(2) ? (float)random_below(12000) / 100 : 0;
}

static void the_split_adds_up_to_the_frame(void **state)
{
    for (int round = 0; round < 5000; round++) {
        struct fg_symptoms symptoms = {.run_ms = any_ms(),
                                       .wait_ms = any_ms(),
                                       .never_slept = !random_below(4),
                                       .throttled_ms = any_ms(),
                                       .own_build_ms = any_ms(),
                                       .gpu_least_ms = any_ms(),
                                       WORKED(any_ms() / 120, any_ms())};
        for (int part = 0; part < FG_STRAIN_PARTS; part++)
            symptoms.own.of[part] = any_ms();
        symptoms.sightings.presenter[random_below(FG_DOINGS)] = random_below(9);
        const struct fg_hitch hitch = judge(symptoms);
        const struct fg_blame *blame = &hitch.blame;
        assert_in_range(blame->cause, FG_CAUSE_UNKNOWN, FG_CAUSE_COUNT - 1);
        assert_true(blame->running_ms >= 0 && blame->waiting_ms >= 0 && blame->blocked_ms >= 0);
        assert_true(fabsf(blame->running_ms + blame->waiting_ms + blame->blocked_ms - 60) < 0.001F);
        assert_true(*hitch.evidence && strlen(hitch.evidence) < sizeof hitch.evidence - 1);
    }
}

static void a_hitch_is_told_in_plain_words(void **state)
{
    char text[64];

    fg_hitch_describe(&(struct fg_hitch){.frame_ms = 61.2F, .blame.cause = FG_CAUSE_SHADER}, text, sizeof text);
    assert_string_equal(text, "61 ms: shader compile");
    fg_hitch_describe(&(struct fg_hitch){.frame_ms = 2500, .blame = {FG_CAUSE_WORKER, 0, 0, 0, "job"}}, text,
                      sizeof text);
    assert_string_equal(text, "2.5 s: waited for job");
}

static enum fg_doing doing_with(char state, long call, const char *arguments, int *fd)
{
    char text[80];

    fg_format(text, sizeof text, "%ld %s 0x0\n", call, arguments);
    return fg_look_classify(state, text, fd);
}

static enum fg_doing doing_in(char state, long call)
{
    int fd;
    const enum fg_doing doing = doing_with(state, call, "0x1b 0x7ffc", &fd);

    assert_int_equal(fd, call == SYS_ioctl ? 27 : -1);
    return doing;
}

static void a_threads_state_and_call_tell_what_it_does(void **state)
{
    int fd;

    assert_int_equal(doing_in('S', SYS_clock_nanosleep), FG_DOING_SLEEP);
    assert_int_equal(doing_in('S', SYS_pselect6), FG_DOING_WAIT);
    assert_int_equal(doing_in('S', SYS_ppoll), FG_DOING_WAIT);
    assert_int_equal(doing_with('S', SYS_pselect6, "0x0 0x7ffc", &fd), FG_DOING_SLEEP);
    assert_int_equal(doing_with('S', SYS_ppoll, "0x7ffc 0x0", &fd), FG_DOING_SLEEP);
    assert_int_equal(doing_in('S', SYS_futex), FG_DOING_WAIT);
    assert_int_equal(doing_in('S', SYS_read), FG_DOING_WAIT); /* a pipe or a socket */
    assert_int_equal(doing_in('D', SYS_read), FG_DOING_STORAGE);
    assert_int_equal(doing_in('D', SYS_fsync), FG_DOING_STORAGE);
    assert_int_equal(doing_in('D', SYS_ioctl), FG_DOING_WAIT);
    assert_int_equal(doing_in('D', SYS_munmap), FG_DOING_WAIT);
    assert_int_equal(doing_in('D', -1), FG_DOING_FAULT);
    assert_int_equal(doing_in('T', -1), FG_DOING_UNSEEN);
    assert_int_equal(fg_look_classify('D', "running\n", &fd), FG_DOING_RUNNING);
    assert_int_equal(fg_look_classify('D', "", &fd), FG_DOING_UNSEEN);
}

static void spoilt_kernel_text_gives_nothing_impossible(void **state)
{
    for (int round = 0; round < 5000; round++) {
        char call[] = "16 0x1b 0xc0206440 0x7ffc\n";
        char account_text[] = "9223372036854775807 9223372036854775807 3\n";
        struct fg_schedstat account = {};
        int fd;
        mutate(call);
        mutate(account_text);
        assert_in_range(fg_look_classify("RSD"[round % 3], call, &fd), 0, FG_DOINGS - 1);
        fg_schedstat_parse(account_text, &account);
        assert_true(account.run_ns >= 0 && account.wait_ns >= 0);
    }
}

/* A thread that usually wants `usual` of the time, and wanted `ms` in 150 ms that end with the hitch. */
static struct fg_roster_thread thread_that(pid_t id, float usual, int64_t ms)
{
    return (struct fg_roster_thread){
        .id = id, .at[FG_ROSTER_NOW].run_ns = ms * FG_MS, .usual_ms = 1000, .usual_run_ms = 1000 * usual};
}

static struct fg_workers workers_among(struct fg_roster_thread one, struct fg_roster_thread other)
{
    struct fg_roster_thread threads[] = {one, other};
    struct fg_roster roster = {.threads = threads, .count = 2, .ns = {FG_SECOND, FG_SECOND, FG_SECOND + 150 * FG_MS}};
    struct fg_symptoms symptoms = {.frame_ms = 60, .usual_ms = 10};

    roster.usual.of[FG_STRAIN_WALL_MS] = 1000;
    assert_int_equal(fg_roster_examine(&roster, 1, FG_SECOND + 90 * FG_MS, &symptoms), FG_ROSTER_NEWER);
    return symptoms.workers;
}

static void a_thread_that_does_as_usual_explains_nothing(void **state)
{
    enum { DECOY = 1 << 29, OTHER };
    const struct fg_roster_thread decoy = thread_that(DECOY, 0.97F, 150);

    assert_true(workers_among(decoy, thread_that(OTHER, 0.5F, 76)).share <= 0); /* paced by the clock */
    assert_true(workers_among(decoy, thread_that(OTHER, 0.4F, 40)).share <= 0); /* by the frame */
    const struct fg_workers workers = workers_among(decoy, thread_that(OTHER, 0.4F, 40 + 50));
    assert_int_equal(workers.id, OTHER);
    assert_true(workers.share > 0.99F && fabsf(workers.run_ms - 50) < 0.1F);
}

static void a_thread_that_works_in_bursts_is_not_blamed_for_one(void **state)
{
    enum { BURSTY = 1 << 29, IDLE };
    struct fg_roster_thread thread = {.id = BURSTY};
    struct fg_roster roster = {.threads = &thread, .count = 1};

    for (int round = 1; round <= 40; round++) {
        roster.ns[FG_ROSTER_NOW] += 150 * FG_MS;
        thread.at[FG_ROSTER_NOW].run_ns += 50 * FG_MS * (round % 2);
        fg_roster_advance(&roster);
    }
    struct fg_roster_thread again = thread_that(BURSTY, fg_roster_usual_share(&roster, BURSTY), 60);
    assert_true(workers_among(again, thread_that(IDLE, 0, 0)).share > 0.5F);
    again.swing_ms = thread.swing_ms;
    const struct fg_workers workers = workers_among(again, thread_that(IDLE, 0, 0));
    assert_true(workers.share <= 0 && workers.in_doubt);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hitch_is_long_and_far_longer_than_its_neighbours),
        cmocka_unit_test(each_story_gets_its_cause),
        cmocka_unit_test(what_was_not_measured_is_not_guessed),
        cmocka_unit_test(the_split_adds_up_to_the_frame),
        cmocka_unit_test(a_hitch_is_told_in_plain_words),
        cmocka_unit_test(a_threads_state_and_call_tell_what_it_does),
        cmocka_unit_test(spoilt_kernel_text_gives_nothing_impossible),
        cmocka_unit_test(a_thread_that_does_as_usual_explains_nothing),
        cmocka_unit_test(a_thread_that_works_in_bursts_is_not_blamed_for_one),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
