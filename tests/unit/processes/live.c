/* The table and the grip, on children of the test's own. */
#include "tests/unit/support.h"

#include "collector/clock.h"
#include "collector/cpu/usable.h"
#include "collector/process/births.h"
#include "collector/process/control.h"
#include "collector/text.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct fg_process_table *table;
static struct fg_process_list list;
static struct fg_process_wish wish;
static pid_t child;
static char child_folder[32];
static atomic_uint child_reads;

static void count_read(const char *path, const char *content, size_t size, bool is_link)
{
    child_reads += fg_starts_with(path, child_folder);
}

static const struct fg_process *update(pid_t id)
{
    fg_process_table_update(table, &wish);
    fg_process_table_publish(table, &list);
    return fg_process_list_find(&list, id);
}

static void stop(pid_t id)
{
    assert_int_equal(kill(id, SIGSTOP), 0);
    assert_int_equal(waitpid(id, nullptr, WUNTRACED), id);
}

/* It spins when it is not stopped, and is stopped now. */
static void start_child(void)
{
    child = fork();
    assert_true(child >= 0);
    if (!child) {
        alarm(60);
        prctl(PR_SET_NAME, "spinner");
        raise(SIGSTOP);
        while (fg_now())
            continue;
    }
    assert_int_equal(waitpid(child, nullptr, WUNTRACED), child);
    fg_format(child_folder, sizeof child_folder, "/proc/%d/", child);
}

static void end_child(void)
{
    if (child) {
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
    }
    child = 0;
}

static int set_up(void **state)
{
    wish = (struct fg_process_wish){.of_all = FG_DETAIL_IO | FG_DETAIL_WAIT | FG_DETAIL_MEMORY | FG_DETAIL_OWNER};
    table = fg_process_table_create(&(struct fg_scope){.witness = count_read});
    return !table || !update(getpid());
}

static int tear_down(void **state)
{
    end_child();
    fg_process_table_destroy(table);
    fg_process_list_finish(&list);
    return 0;
}

static void an_idle_process_is_not_read_until_it_runs(void **state)
{
    enum { ROUNDS = 10 };

    update(0);
    start_child();
    assert_non_null(update(child));
    child_reads = 0;
    for (int round = 0; round < ROUNDS; round++)
        update(child);
    assert_true(child_reads < ROUNDS); /* its turn may have come, and it may have been leaving its CPU */
    const struct fg_process *seen = update(child);
    assert_true(seen->cpu_pct == 0 && seen->state == 'T' && seen->owner == geteuid() && seen->parent == getpid());
    assert_string_equal(seen->name, "spinner");

    const int64_t before_ns = fg_process_cpu_ns(child);
    kill(child, SIGCONT);
    while (fg_process_cpu_ns(child) == before_ns)
        usleep(1000);
    assert_true(update(child)->cpu_pct > 0);
}

static void one_long_idle_out_of_view_shows_within_two_updates(void **state)
{
    start_child();
    for (unsigned round = 0; round < 8; round++) {
        wish = (struct fg_process_wish){.watched = {child}, .watched_count = round / 4};
        for (unsigned rests = 0; rests < 6 + round / 2 % 2 + round % 2;)
            rests = update(child)->cpu_pct == 0 ? rests + 1 : 0;
        const int64_t before_ns = fg_process_cpu_ns(child);
        kill(child, SIGCONT);
        while (fg_process_cpu_ns(child) == before_ns)
            usleep(1000);
        stop(child);
        assert_true(update(child)->cpu_pct > 0 || (!wish.watched_count && update(child)->cpu_pct > 0));
    }
}

static void a_zombie_shows_until_it_is_reaped(void **state)
{
    start_child();
    const pid_t id = child;
    update(id);
    kill(id, SIGKILL);
    assert_int_equal(waitid(P_PID, (id_t)id, &(siginfo_t){0}, WEXITED | WNOWAIT), 0);
    for (int tries = 0; update(id)->state != 'Z'; tries++)
        assert_true(tries < 1000 && !usleep(1000));
    end_child();
    assert_null(update(id));
}

static void a_change_from_outside_shows_when_it_comes_into_view(void **state)
{
    start_child();
    update(child);
    update(child);
    assert_int_equal(setpriority(PRIO_PROCESS, (id_t)child, 19), 0);
    wish.watched[wish.watched_count++] = child;
    assert_int_equal(update(child)->nice, 19);
}

static void an_idle_orphan_gets_its_new_parent(void **state)
{
    int ends[2];
    pid_t orphan = 0;

    if (prctl(PR_SET_CHILD_SUBREAPER, 1)) /* qemu-user refuses it */
        skip();
    assert_false(pipe(ends));
    if (!(child = fork())) {
        alarm(60);
        orphan = fork();
        if (orphan && write(ends[1], &orphan, sizeof orphan) < 0)
            _exit(1);
        sleep(60);
        _exit(0);
    }
    assert_int_equal(read(ends[0], &orphan, sizeof orphan), sizeof orphan);
    while (update(orphan)->cpu_pct != 0)
        continue;
    assert_int_equal(update(orphan)->parent, child);
    end_child();
    child = orphan;
    assert_int_equal(update(orphan)->parent, getpid());
    close(ends[0]);
    close(ends[1]);
}

static void a_grip_holds_only_what_was_chosen(void **state)
{
    const struct fg_scope scope = {};
    struct fg_grip grip = {};
    struct fg_file file = {};
    struct fg_cpu_set one = {};
    struct fg_cpu_set now;
    struct fg_pinning result;
    int status;

    start_child();
    struct fg_process chosen = *update(child);
    chosen.start_ticks--; /* an earlier process of that id */
    assert_int_equal(fg_grip_take(&grip, &scope, &chosen), -ESRCH);
    chosen.start_ticks++;
    assert_int_equal(fg_grip_take(&grip, &scope, &chosen), 0);

    assert_int_equal(fg_affinity_read(&scope, &file, child, &now), 0);
    fg_cpu_set_add(&one, FG_CPU_LIMIT - 1);
    assert_int_equal(fg_grip_set_affinity(&grip, &one, &result), -EINVAL);
    fg_cpu_set_add(&one, fg_cpu_set_next(&now, 0));
    assert_int_equal(fg_grip_set_affinity(&grip, &one, &result), 0);
    assert_int_equal(fg_affinity_read(&scope, &file, child, &now), 0);
    assert_true(result.changed && fg_cpu_set_count(&now) == 1 && !memcmp(&now, &result.granted, sizeof now));

    assert_int_equal(fg_grip_signal(&grip, SIGCONT), 0);
    stop(child);
    assert_int_equal(fg_grip_signal(&grip, SIGKILL), 0);
    assert_true(waitpid(child, &status, 0) == child && WTERMSIG(status) == SIGKILL);
    child = 0;
    assert_int_equal(fg_grip_signal(&grip, SIGKILL), -ESRCH);
    assert_int_equal(fg_grip_set_affinity(&grip, &one, &result), -ESRCH);
    fg_grip_release(&grip);
}

#define live_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        live_test(an_idle_process_is_not_read_until_it_runs),
        live_test(one_long_idle_out_of_view_shows_within_two_updates),
        live_test(a_zombie_shows_until_it_is_reaped),
        live_test(a_change_from_outside_shows_when_it_comes_into_view),
        live_test(an_idle_orphan_gets_its_new_parent),
        live_test(a_grip_holds_only_what_was_chosen),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
