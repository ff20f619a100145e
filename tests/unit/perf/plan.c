#include "collector/perf/plan.h"
#include "collector/util.h"
#include "tests/unit/support.h"

enum { POOL_LIMIT = 4 };

/* A made-up hardware, and what is asked of it. */
struct problem {
    struct fg_plan_input input;
    unsigned capacities[POOL_LIMIT];
    struct fg_plan_counter counters[FG_PLAN_COUNTER_LIMIT];
    uint64_t wishes[FG_PLAN_WISH_LIMIT];
    uint64_t clash; /* the driver takes no two of these together */
    unsigned questions;
};

static bool accepts(uint64_t set, void *context)
{
    struct problem *problem = context;

    problem->questions++;
    return __builtin_popcountll(set & problem->clash) < 2;
}

static int random_pool(const struct problem *problem)
{
    return (int)random_below(problem->input.pool_count + 1 + !random_below(50)) - 1;
}

static void invent(struct problem *problem)
{
    *problem = (struct problem){
        .input = {problem->capacities, random_below(POOL_LIMIT + 1), problem->counters,
                  random_below(FG_PLAN_COUNTER_LIMIT + 1), problem->wishes, random_below(FG_PLAN_WISH_LIMIT + 1),
                  accepts, problem},
        .clash = random_below(2) ? random_below(UINT32_MAX) : 0,
    };
    for (unsigned i = 0; i < POOL_LIMIT; i++)
        problem->capacities[i] = random_below(20) ? random_below(7) : UINT32_MAX;
    for (unsigned i = 0; i < FG_PLAN_COUNTER_LIMIT; i++)
        problem->counters[i] =
            (struct fg_plan_counter){random_pool(problem), random_below(3) ? FG_PLAN_NO_POOL : random_pool(problem)};
    for (unsigned i = 0; i < FG_PLAN_WISH_LIMIT; i++)
        for (unsigned size = random_below(5); size; size--)
            problem->wishes[i] |= UINT64_C(1) << random_below(FG_MIN(problem->input.counter_count + 1, 64));
}

/* Hall's condition: no set of pools has more counters that can go nowhere else than it has registers. */
static bool can_fit(const struct problem *problem, uint64_t set)
{
    for (unsigned pools = 0; pools < 1U << problem->input.pool_count; pools++) {
        int64_t room = 0;
        for (unsigned pool = 0; pool < POOL_LIMIT; pool++)
            room += pools >> pool & 1 ? problem->capacities[pool] : 0;
        for (uint64_t rest = set; rest; rest &= rest - 1) {
            const struct fg_plan_counter counter = problem->counters[__builtin_ctzll(rest)];
            room -= counter.pool >= 0 && pools >> counter.pool & 1 &&
                    (counter.fallback < 0 || pools >> counter.fallback & 1);
        }
        if (room < 0)
            return false;
    }
    return true;
}

static void check_wish(struct problem *problem, const struct fg_plan *plan, unsigned index)
{
    const uint64_t wish = problem->wishes[index];
    const enum fg_plan_outcome outcome = plan->wishes[index].outcome;

    assert_true((outcome == FG_PLAN_PLACED) == !*fg_plan_reason(outcome));
    if (outcome == FG_PLAN_PLACED) {
        assert_true(wish && plan->wishes[index].group < plan->group_count);
        assert_int_equal(plan->groups[plan->wishes[index].group] & wish, wish);
    } else if (outcome == FG_PLAN_REFUSED) {
        assert_false(accepts(wish, problem));
    } else if (outcome != FG_PLAN_INVALID) {
        assert_false(can_fit(problem, wish));
    }
}

static void any_wish_is_placed_whole_or_rightly_rejected(void **state)
{
    unsigned outcomes[FG_PLAN_INVALID + 1] = {};

    for (int round = 0; round < 1500; round++) {
        struct problem problem;
        struct fg_plan plan;
        uint64_t wanted[FG_PLAN_WISH_LIMIT] = {};
        invent(&problem);
        fg_plan_make(&plan, &problem.input);
        assert_true(plan.group_count <= problem.input.wish_count);
        assert_true(problem.questions <= problem.input.wish_count * (plan.group_count + 1));
        for (unsigned i = 0; i < problem.input.wish_count; i++) {
            check_wish(&problem, &plan, i);
            outcomes[plan.wishes[i].outcome]++;
            wanted[plan.wishes[i].group] |= plan.wishes[i].outcome == FG_PLAN_PLACED ? problem.wishes[i] : 0;
        }
        for (unsigned group = 0; group < plan.group_count; group++) {
            assert_true(plan.groups[group] && plan.groups[group] == wanted[group]);
            assert_true(can_fit(&problem, plan.groups[group]) && accepts(plan.groups[group], &problem));
        }
    }
    for (size_t i = 0; i < FG_COUNT(outcomes); i++)
        assert_true(outcomes[i] > 100);
}

static void ratios_share_a_group_while_it_has_room(void **state)
{
    static const struct fg_plan_counter counters[] = {{0, -1}, {0, -1}, {0, -1}, {0, -1}};
    static const uint64_t wishes[] = {0x3, 0x1, 0x6, 0xa};
    static const unsigned groups_by_capacity[] = {0, 1, 3, 2, 1};

    for (unsigned capacity = 0; capacity < FG_COUNT(groups_by_capacity); capacity++) {
        struct fg_plan plan;
        fg_plan_make(&plan, &(struct fg_plan_input){&capacity, 1, counters, 4, wishes, 4, nullptr, nullptr});
        assert_int_equal(plan.group_count, groups_by_capacity[capacity]);
        assert_true((plan.wishes[0].outcome == FG_PLAN_NO_REGISTER) == (capacity == 0));
        assert_true((plan.wishes[0].outcome == FG_PLAN_TOO_MANY) == (capacity == 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_wish_is_placed_whole_or_rightly_rejected),
        cmocka_unit_test(ratios_share_a_group_while_it_has_room),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
