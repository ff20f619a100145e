#include "tests/unit/sources/tree.h"

#include "collector/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCE_LIMIT = 8 };

struct fg_snapshot snapshot;
struct fg_scope scope = {.root = scratch};
time_t seconds = 1;

static const struct fg_source *sources[SOURCE_LIMIT];
static void *states[SOURCE_LIMIT];
static size_t count;

int clock_gettime(clockid_t clock, struct timespec *time)
{
    *time = (struct timespec){seconds, 0};
    return 0;
}

void use(const struct fg_source *const *chosen)
{
    forget();
    for (count = 0; chosen[count]; count++) {
        assert_true(count < SOURCE_LIMIT);
        sources[count] = chosen[count];
    }
}

void forget(void)
{
    for (size_t i = 0; i < count; i++) {
        if (states[i] && sources[i]->finish)
            sources[i]->finish(states[i]);
        free(states[i]);
        states[i] = nullptr;
    }
    memset(&snapshot, 0, sizeof snapshot);
}

void sample(void)
{
    seconds++;
    for (size_t i = 0; i < count; i++) {
        if (!states[i])
            states[i] = calloc(1, sources[i]->state_size);
        if (sources[i]->prepare)
            sources[i]->prepare(states[i], 0, &snapshot, nullptr);
        sources[i]->read(states[i], &scope, snapshot.values);
        if (sources[i]->report)
            sources[i]->report(states[i], &snapshot);
    }
}

void sample_afresh(void)
{
    forget();
    sample();
}

void start(const struct fg_source *source)
{
    USE(source);
    sample();
}

int tear_down(void **state)
{
    forget();
    return scratch_destroy(state);
}

void put(const char *format, ...)
{
    char line[1024];
    va_list arguments;

    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    assert_in_range(length, 1, sizeof line - 2);
    memcpy(line + length, "\n", 2);
    char *text = line;
    const char *path = strsep(&text, "=");
    scratch_write(path, text);
}

void drop(const char *path)
{
    assert_int_equal(scratch_remove(path), 0);
}

void assert_value(enum fg_metric_id id, double number)
{
    if (!fg_value_ok(&values[id]) || *values[id].reason || !(fabs(values[id].number - number) < 1e-4))
        fail_msg("%s is %g (%s), not %g", fg_metrics[id].name, values[id].number, values[id].reason, number);
}

void assert_missing(enum fg_metric_id id, const char *words)
{
    if (fg_value_ok(&values[id]) || !*values[id].reason || !strstr(values[id].reason, words))
        fail_msg("%s is %g (%s), not: %s", fg_metrics[id].name, values[id].number, values[id].reason, words);
}
