#include "collector/perf/plan.h"

#include "collector/util.h"

#define EACH_BIT(bit, set)                                                                                             \
    for (unsigned bit = 0; bit < FG_PLAN_COUNTER_LIMIT; bit++)                                                         \
        if ((set) >> bit & 1)

static bool is_pool(const struct fg_plan_input *input, int pool)
{
    return pool == FG_PLAN_NO_POOL || (pool >= 0 && (unsigned)pool < input->pool_count);
}

static unsigned capacity_of(const struct fg_plan_input *input, int pool)
{
    return pool == FG_PLAN_NO_POOL ? 0 : input->capacities[pool];
}

static bool take_register(const struct fg_plan_input *input, int pool, int *taken, unsigned *count)
{
    unsigned used = 0;

    for (unsigned i = 0; i < *count; i++)
        used += taken[i] == pool;
    if (used >= capacity_of(input, pool))
        return false;
    taken[(*count)++] = pool;
    return true;
}

/* Those with no choice take their registers first. */
static bool fits(const struct fg_plan_input *input, uint64_t set)
{
    int taken[FG_PLAN_COUNTER_LIMIT];
    unsigned count = 0;

    for (int has_choice = 0; has_choice <= 1; has_choice++) {
        EACH_BIT (i, set) {
            const struct fg_plan_counter counter = input->counters[i];
            if (counter.pool != FG_PLAN_NO_POOL && (counter.fallback != FG_PLAN_NO_POOL) == has_choice &&
                !take_register(input, counter.pool, taken, &count) &&
                !take_register(input, counter.fallback, taken, &count))
                return false;
        }
    }
    return true;
}

static bool is_accepted(const struct fg_plan_input *input, uint64_t set)
{
    return !input->accepts || input->accepts(set, input->context);
}

static enum fg_plan_outcome judge_alone(const struct fg_plan_input *input, uint64_t wish)
{
    EACH_BIT (i, wish)
        if (i >= input->counter_count || !is_pool(input, input->counters[i].pool) ||
            !is_pool(input, input->counters[i].fallback))
            return FG_PLAN_INVALID;
    if (!wish)
        return FG_PLAN_INVALID;
    EACH_BIT (i, wish)
        if (!fits(input, UINT64_C(1) << i))
            return FG_PLAN_NO_REGISTER;
    if (!fits(input, wish))
        return FG_PLAN_TOO_MANY;
    return is_accepted(input, wish) ? FG_PLAN_PLACED : FG_PLAN_REFUSED;
}

/* The group that has most of the wish already and room for the rest, or else a new one. */
static unsigned group_for(const struct fg_plan *plan, const struct fg_plan_input *input, uint64_t wish)
{
    unsigned best = plan->group_count;
    int least_added = FG_PLAN_COUNTER_LIMIT + 1;

    for (unsigned group = 0; group < plan->group_count; group++) {
        const uint64_t joined = plan->groups[group] | wish;
        const int added = __builtin_popcountll(wish & ~plan->groups[group]);
        if (added < least_added && (!added || (fits(input, joined) && is_accepted(input, joined)))) {
            best = group;
            least_added = added;
        }
    }
    return best;
}

void fg_plan_make(struct fg_plan *plan, const struct fg_plan_input *input)
{
    *plan = (struct fg_plan){0};
    for (unsigned i = 0; i < FG_MIN(input->wish_count, FG_PLAN_WISH_LIMIT); i++) {
        plan->wishes[i].outcome = judge_alone(input, input->wishes[i]);
        if (plan->wishes[i].outcome != FG_PLAN_PLACED)
            continue;
        const unsigned group = group_for(plan, input, input->wishes[i]);
        plan->wishes[i].group = group;
        plan->groups[group] |= input->wishes[i];
        plan->group_count += group == plan->group_count;
    }
}

const char *fg_plan_reason(enum fg_plan_outcome outcome)
{
    static const char *const reasons[] = {
        [FG_PLAN_PLACED] = "",
        [FG_PLAN_NO_REGISTER] = "the hardware has no register free to count it",
        [FG_PLAN_TOO_MANY] = "the hardware has too few registers to count its parts at once",
        [FG_PLAN_REFUSED] = "the driver refuses to count it",
        [FG_PLAN_INVALID] = "it is not a counter of this hardware",
    };
    return reasons[outcome];
}
