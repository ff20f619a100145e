#include "tests/unit/engines/tree.h"

#include "collector/derive.h"
#include "collector/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { JOBS = 4 };

struct fg_snapshot snapshot;
struct fg_wish wish;
struct fg_scope scope;
static void *states[JOBS];
int64_t now_ns = FG_SECOND;
unsigned sensor_opens;

static const struct fg_source *const sources[JOBS] = {&fg_gpu_list_source, &fg_gpu_clients_source, &fg_gpu_source,
                                                      &fg_gpu_source};

int clock_gettime(clockid_t clock, struct timespec *time)
{
    *time = fg_timespec(now_ns);
    return 0;
}

double number_in(const struct fg_value *value)
{
    assert_true(fg_value_ok(value) || *value->reason);
    return fg_value_ok(value) ? value->number : MISSING;
}

static void count_open(const char *path, const char *content, size_t size, bool is_link)
{
    sensor_opens += strstr(path, "busy") || strstr(path, "hwmon") || strstr(path, "tile0") || strstr(path, "fdinfo");
}

void restart(void)
{
    for (size_t i = 0; i < JOBS; i++) {
        if (states[i] && sources[i]->finish)
            sources[i]->finish(states[i]);
        free(states[i]);
        states[i] = nullptr;
    }
    snapshot.gpu_count = 0;
    snapshot.main_gpu = nullptr;
}

int set_up(void **state)
{
    scope = (struct fg_scope){.root = scratch, .pid = GAME, .witness = count_open};
    wish = (struct fg_wish){.sources = FG_ALL_SOURCES};
    return scratch_create(state);
}

int tear_down(void **state)
{
    restart();
    return scratch_destroy(state);
}

/* As the sampler does, it prepares jobs together, so that each sees only what the others told a sample ago. */
static void run_jobs(size_t first, size_t end)
{
    bool is_wanted[JOBS];

    for (size_t i = first; i < end; i++) {
        states[i] = states[i] ? states[i] : calloc(1, sources[i]->state_size);
        is_wanted[i] = sources[i]->prepare(states[i], i < 2 ? 0 : (unsigned)i - 2, &snapshot, &wish);
    }
    for (size_t i = first; i < end; i++) {
        if (is_wanted[i]) {
            sources[i]->read(states[i], &scope, snapshot.values);
            sources[i]->report(states[i], &snapshot);
        }
    }
}

void sample(void)
{
    now_ns += FG_SECOND;
    sensor_opens = 0;
    run_jobs(0, 1);
    run_jobs(1, FG_MIN(2 + snapshot.gpu_count, JOBS));
    fg_derive(&snapshot, &scope, &wish);
}

void write_client(int pid, int fd, int node, int id, const char *format, ...)
{
    char path[64];
    char lines[448];
    char text[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(lines, sizeof lines, format, arguments);
    va_end(arguments);
    fg_format(text, sizeof text, "pos:\t0\ndrm-driver:\tany\ndrm-client-id:\t%d\n%s", id, lines);
    fg_format(path, sizeof path, "/proc/%d/fdinfo/%d", pid, fd);
    scratch_write(path, text);
    fg_format(path, sizeof path, "/proc/%d/fd/%d", pid, fd);
    remove(scratch_path(path));
    scratch_write(path, "");
    remove(scratch_path(path));
    fg_format(text, sizeof text, "/dev/dri/%s%d", node < 128 ? "card" : "renderD", node);
    assert_int_equal(symlink(text, scratch_path(path)), 0);
}
