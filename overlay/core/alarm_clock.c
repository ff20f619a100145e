#include "overlay/core/alarm_clock.h"

#include "collector/clock.h"
#include "collector/util.h"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FIRST_MARGIN_NS = 50000,
    LEAST_MARGIN_NS = 1000,
    MOST_MARGIN_NS = 2000000,
    TIME_PER_SPIN = 80, /* the budget */
};

#define SAVINGS_NS (100 * FG_MS) /* the budget of so long can be saved up */

static int32_t margin_of(const struct fg_alarm_clock *clock)
{
    const int32_t margin_ns = clock->margin_ns;
    return margin_ns ? margin_ns : FIRST_MARGIN_NS;
}

/* The steps up and down balance where one wake in a hundred is late. */
void fg_alarm_clock_learn(struct fg_alarm_clock *clock, int64_t woke_ns, int64_t deadline_ns)
{
    const int64_t spin_ns = FG_MAX(deadline_ns - woke_ns, 0);
    const int64_t earlier_ns = clock->paid_ns;
    const int64_t paid_ns = FG_MAX(earlier_ns, woke_ns - SAVINGS_NS) + spin_ns * TIME_PER_SPIN;
    int64_t margin_ns = margin_of(clock);

    if (paid_ns > woke_ns)
        margin_ns -= spin_ns / 8;
    else if (woke_ns > deadline_ns)
        margin_ns += margin_ns / 4;
    else
        margin_ns -= margin_ns / 400;
    clock->paid_ns = paid_ns;
    clock->margin_ns = (int32_t)FG_CLAMP(margin_ns, LEAST_MARGIN_NS, MOST_MARGIN_NS);
}

/* The kernel may end a sleep late by the thread's timer slack, which is 50 µs or what the game chose. */
static bool sleep_until(struct fg_event *event, uint32_t seen, int64_t until_ns)
{
    const long slack_ns = syscall(SYS_prctl, PR_GET_TIMERSLACK, 0L, 0L, 0L, 0L);

    if (slack_ns > 1)
        prctl(PR_SET_TIMERSLACK, 1L, 0L, 0L, 0L);
    const bool was_woken = fg_event_wait(event, seen, until_ns);
    if (slack_ns > 1)
        prctl(PR_SET_TIMERSLACK, slack_ns, 0L, 0L, 0L);
    return !was_woken;
}

bool fg_alarm_clock_sleep(const struct fg_alarm_clock *clock, struct fg_event *event, uint32_t seen,
                          int64_t deadline_ns, int64_t *cpu_ns)
{
    const int64_t before_ns = fg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    const int64_t wake_ns = deadline_ns - margin_of(clock);
    const bool slept = wake_ns > fg_now() ? sleep_until(event, seen, wake_ns) : fg_event_count(event) == seen;

    *cpu_ns += fg_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
    return slept;
}

int64_t fg_alarm_clock_spin(struct fg_alarm_clock *clock, int64_t deadline_ns)
{
    int64_t now_ns = fg_now();

    fg_alarm_clock_learn(clock, now_ns, deadline_ns);
    while (now_ns < deadline_ns)
        now_ns = fg_now();
    return now_ns;
}
