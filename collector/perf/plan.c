#include "collector/perf/plan.h"

#include "collector/perf/bits.h"
#include "collector/util.h"

static bool is_pool(const struct fg_plan_input *input, int pool)
{
    return pool == FG_PLAN_NO_POOL || (pool >= 0 && (unsigned)pool < input->pool_count);
}

static unsigned capacity_of(const struct fg_plan_input *input, int pool)
{
    return pool == FG_PLAN_NO_POOL ? 0 : input->capacities[pool];
}

/* The counters that have a register, and the pool that each has it of. */
struct seating {
    uint64_t seated;
    int pools[FG_PLAN_COUNTER_LIMIT];
};

static uint64_t seated_in(const struct seating *seating, int pool)
{
    uint64_t set = 0;

    EACH_BIT (i, seating->seated)
        set |= (uint64_t)(seating->pools[i] == pool) << i;
    return set;
}

/* Finds a register for a counter, if need be by a chain of others that each move to their other pool. */
static bool seat(const struct fg_plan_input *input, struct seating *seating, unsigned counter)
{
    unsigned pushed_by[FG_PLAN_COUNTER_LIMIT] = {};
    uint64_t reached = FG_BIT(counter);

    for (uint64_t untried = reached; untried;) {
        unsigned mover = (unsigned)__builtin_ctzll(untried);
        const int choices[] = {input->counters[mover].pool, input->counters[mover].fallback};
        untried &= untried - 1;
        for (unsigned choice = 0; choice < FG_COUNT(choices); choice++) {
            int pool = choices[choice];
            const uint64_t holders = seated_in(seating, pool);
            if ((unsigned)__builtin_popcountll(holders) < capacity_of(input, pool)) {
                for (; mover != counter; mover = pushed_by[mover]) {
                    const int left = seating->pools[mover];
                    seating->pools[mover] = pool;
                    pool = left;
                }
                seating->pools[counter] = pool;
                seating->seated |= FG_BIT(counter);
                return true;
            }
            EACH_BIT (i, holders & ~reached)
                pushed_by[i] = mover;
            untried |= holders & ~reached;
            reached |= holders;
        }
    }
    return false;
}

static bool fits(const struct fg_plan_input *input, uint64_t set)
{
    struct seating seating = {};

    EACH_BIT (i, set)
        if (input->counters[i].pool != FG_PLAN_NO_POOL && !seat(input, &seating, i))
            return false;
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
        if (!fits(input, FG_BIT(i)))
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
    *plan = (struct fg_plan){};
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
