#include "collector/counter.h"

#include "collector/clock.h"
#include "collector/source.h"

#include <errno.h>

void fg_counter_rate(struct fg_counter *counter, const struct fg_counter_kind *kind, const struct fg_scope *scope,
                     struct fg_count reading, struct fg_value *rate)
{
    const struct fg_counter old = *counter;
    const int64_t now = fg_now();
    const bool back = reading.count < old.count;
    const uint64_t step = reading.count - old.count + (back ? reading.range : 0);
    const double per_s = (double)step * kind->unit * FG_SECOND / (double)FG_MAX(now - old.ns, 1);

    *counter = (struct fg_counter){reading.count, reading.error ? 0 : now};
    if (reading.error)
        fg_value_fail(rate, kind->what, reading.error);
    else if (!old.ns || (kind->longest_ns && now - old.ns > kind->longest_ns))
        fg_value_miss(rate, FG_STALE, FG_REASON_FIRST_SAMPLE);
    else if ((back && old.count > reading.range) || per_s > kind->most)
        fg_value_miss(rate, FG_STALE, "%s was reset, or jumped", kind->what);
    else if (!step && (kind->always_moves || scope->root)) /* no time passes in a captured tree */
        fg_value_miss(rate, FG_STALE, "%s did not advance between two samples", kind->what);
    else
        fg_value_set(rate, per_s);
}

struct fg_count fg_count_of(int error, int64_t number)
{
    if (!error && number < 0)
        error = -EBADMSG;
    return (struct fg_count){error, error ? 0 : (uint64_t)number, 0};
}

void fg_value_add(struct fg_value *sum, const struct fg_value *part)
{
    if (fg_value_ok(sum) && fg_value_ok(part))
        sum->number += part->number;
    else if (fg_value_ok(sum))
        *sum = *part;
}
