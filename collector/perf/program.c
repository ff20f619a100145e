#include "collector/perf/program.h"

#include "collector/perf/bits.h"
#include "collector/perf/plan.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <string.h>

enum { STARVED_AFTER_US = 250000 };

/* The events that every program starts with. */
enum { CYCLES, INSTRUCTIONS, CACHE_MISSES, BRANCH_MISSES, FRONTEND_STALLS, BACKEND_STALLS };

static const uint8_t default_events[FG_DEFAULT_FIGURES] = {
    [CYCLES] = PERF_COUNT_HW_CPU_CYCLES,
    [INSTRUCTIONS] = PERF_COUNT_HW_INSTRUCTIONS,
    [CACHE_MISSES] = PERF_COUNT_HW_CACHE_MISSES,
    [BRANCH_MISSES] = PERF_COUNT_HW_BRANCH_MISSES,
    [FRONTEND_STALLS] = PERF_COUNT_HW_STALLED_CYCLES_FRONTEND,
    [BACKEND_STALLS] = PERF_COUNT_HW_STALLED_CYCLES_BACKEND,
};

static const struct {
    int top, bottom;
} defaults[FG_DEFAULT_FIGURES] = {
    [FG_FIGURE_IPC] = {INSTRUCTIONS, CYCLES},         [FG_FIGURE_CLOCK] = {CYCLES, FG_PERF_NONE},
    [FG_FIGURE_CACHE] = {CACHE_MISSES, INSTRUCTIONS}, [FG_FIGURE_BRANCH] = {BRANCH_MISSES, INSTRUCTIONS},
    [FG_FIGURE_FRONTEND] = {FRONTEND_STALLS, CYCLES}, [FG_FIGURE_BACKEND] = {BACKEND_STALLS, CYCLES},
};

static bool is_generic(const struct fg_perf_event *event)
{
    return event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;
}

static bool is_stall(const struct fg_perf_event *event)
{
    return event->type == PERF_TYPE_HARDWARE &&
           (event->config == default_events[FRONTEND_STALLS] || event->config == default_events[BACKEND_STALLS]);
}

static bool is_software(const struct fg_perf_event *event)
{
    return event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT;
}

/* A raw code is for the PMU of that type, which on a hybrid x86 is the P-cores'. Arm has none, and its cores agree. */
static bool belongs(const struct fg_pmus *pmus, unsigned index, const struct fg_perf_event *event)
{
    const struct fg_pmu *pmu = &pmus->items[index];
    bool is_of_any_core = is_generic(event) || event->type == PERF_TYPE_RAW;

    for (unsigned i = 0; i < pmus->count; i++)
        is_of_any_core &= pmus->items[i].type != event->type;
    if (pmu->kind == FG_PMU_SOFTWARE)
        return is_software(event);
    return pmu->type == event->type || (pmu->kind == FG_PMU_CORE && is_of_any_core);
}

static int open_on(const struct fg_perf_program *program, unsigned index, struct fg_perf_event event,
                   struct fg_perf_target target, int leader)
{
    const struct fg_pmu *pmu = &program->pmus.items[index];

    if (program->pmus.core_count > 1 && is_generic(&event))
        event.config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
    else if (event.type == PERF_TYPE_RAW)
        event.type = pmu->type;
    return fg_perf_open(&program->access, &event, target, leader);
}

static void close_all(const struct fg_perf_program *program, const int *fds, unsigned count)
{
    while (count--)
        program->access.kernel->close(fds[count]);
}

int fg_perf_program_open(const struct fg_perf_program *program, const struct fg_perf_group *group,
                         struct fg_perf_target target, int *fds)
{
    unsigned count = 0;

    EACH_BIT (event, group->events) {
        const int fd = open_on(program, group->pmu, program->events[event], target, count ? fds[0] : -1);
        if (fd < 0) {
            close_all(program, fds, count);
            return fd;
        }
        fds[count++] = fd;
    }
    return 0;
}

/* Where a PMU's events are tried. */
static struct fg_perf_target trial_target(const struct fg_perf_program *program, const struct fg_scope *scope,
                                          unsigned pmu)
{
    struct fg_cpu_set cpus;

    if (program->cpu < 0)
        return FG_PERF_SELF;
    const bool is_listed = fg_pmu_read_cpus(&program->pmus.items[pmu], scope, &cpus);
    return (struct fg_perf_target){-1, is_listed ? (int)fg_cpu_set_next(&cpus, 0) : program->cpu, false};
}

/* Returns a bit for each PMU on which it opens. If there is none, says why. */
static uint16_t try_event(struct fg_perf_program *program, const struct fg_scope *scope,
                          const struct fg_perf_event *event, struct fg_value *why)
{
    const bool is_of_cores = is_generic(event) || event->type == PERF_TYPE_RAW;
    uint16_t found = 0;

    if (is_of_cores && !program->pmus.core_count) {
        fg_value_miss(why, FG_UNSUPPORTED, FG_REASON_NO_PMU);
        return 0;
    }
    if (program->pmus.has_false_stalls && is_stall(event)) {
        fg_value_miss(why, FG_UNSUPPORTED, "the kernel has the wrong event for this CPU's stalls");
        return 0;
    }
    if (!fg_perf_access_allows(&program->access, scope, event, why))
        return 0;
    if (!is_of_cores && !is_software(event))
        fg_pmus_add(&program->pmus, scope, event->type);
    fg_perf_explain(why, -ENOENT);
    for (unsigned pmu = 0; pmu < program->pmus.count; pmu++) {
        if (!belongs(&program->pmus, pmu, event))
            continue;
        if (program->pmus.items[pmu].kind == FG_PMU_OTHER && program->cpu < 0) {
            fg_value_miss(why, FG_UNSUPPORTED, FG_REASON_OF_MACHINE);
            continue;
        }
        const int fd = open_on(program, pmu, *event, trial_target(program, scope, pmu), -1);
        if (fd == -EACCES)
            fg_value_fail(why, "perf_event_open", fd);
        else if (fd < 0)
            fg_perf_explain(why, fd);
        close_all(program, &fd, fd >= 0);
        found |= (uint16_t)((fd >= 0) << pmu);
    }
    return found;
}

static bool find_event(const char *name, struct fg_perf_event *event, struct fg_value *why)
{
    const char *fault;
    const bool found = fg_perf_event_find(name, event, &fault);

    if (!found)
        fg_value_miss(why, FG_UNSUPPORTED, "it %s", fault);
    return found;
}

/* Closing a tracepoint waits for every CPU, and a machine has thousands. */
bool fg_perf_program_can_count(struct fg_perf_program *program, const struct fg_scope *scope, const char *name,
                               struct fg_value *why)
{
    struct fg_perf_event event;

    program->pmus.count = 1 + program->pmus.core_count;
    if (!find_event(name, &event, why))
        return false;
    return event.type == PERF_TYPE_TRACEPOINT ? fg_perf_access_allows(&program->access, scope, &event, why)
                                              : try_event(program, scope, &event, why) != 0;
}

/* The planning of one PMU. */
struct trial {
    const struct fg_perf_program *program;
    unsigned pmu;
    struct fg_perf_target target;
    uint64_t wishes[FG_PERF_FIGURE_LIMIT];
    unsigned wish_count;
};

/* The kernel judges a group as if the PMU were empty, so a leader that counts cycles stands in for the watchdog. */
static bool accepts(uint64_t set, void *context)
{
    const struct trial *trial = context;
    const struct fg_perf_program *program = trial->program;
    const unsigned largest = program->largest[trial->pmu];
    bool is_too_large = largest && (unsigned)__builtin_popcountll(set) > largest;
    int fds[FG_PERF_FIGURE_LIMIT + 1];
    unsigned events[FG_PERF_FIGURE_LIMIT + 1];
    unsigned event_count = 0;
    unsigned count = 0;

    for (unsigned i = 0; i < trial->wish_count; i++)
        is_too_large &= trial->wishes[i] != set;
    if (is_too_large || program->pmus.items[trial->pmu].kind == FG_PMU_SOFTWARE)
        return !is_too_large;
    if (program->pmus.has_watchdog && program->pmus.items[trial->pmu].kind == FG_PMU_CORE)
        events[event_count++] = CYCLES;
    EACH_BIT (event, set)
        events[event_count++] = event;
    for (; count < event_count; count++) {
        fds[count] = open_on(program, trial->pmu, program->events[events[count]], trial->target, count ? fds[0] : -1);
        if (fds[count] < 0)
            break;
        if (!count)
            program->access.kernel->enable(fds[0]); /* Arm's driver overlooks a leader that is disabled */
    }
    close_all(program, fds, count);
    return count == event_count;
}

/* Empty if the PMU lacks a part of it. */
static uint64_t wish_of(const struct fg_perf_program *program, const struct fg_perf_figure *figure, unsigned pmu)
{
    if (figure->top == FG_PERF_NONE)
        return 0;
    const int bottom = figure->bottom == FG_PERF_NONE ? figure->top : figure->bottom;
    return (program->pmus_of[figure->top] & program->pmus_of[bottom]) >> pmu & 1 ? FG_BIT(figure->top) | FG_BIT(bottom)
                                                                                 : 0;
}

static void add_group(struct fg_perf_program *program, unsigned pmu, uint64_t events)
{
    program->groups[program->group_count++] =
        (struct fg_perf_group){events, (uint16_t)pmu, (uint16_t)program->descriptor_count, 0};
    program->descriptor_count += (unsigned)__builtin_popcountll(events);
}

/* Returns whether it gave the PMU a group. */
static bool plan_pmu(struct fg_perf_program *program, const struct fg_scope *scope, unsigned pmu)
{
    struct trial trial = {program, pmu, trial_target(program, scope, pmu), {}, program->figure_count};
    struct fg_plan_counter counters[FG_PERF_FIGURE_LIMIT];
    struct fg_plan plan;

    for (unsigned i = 0; i < program->event_count; i++)
        counters[i] = (struct fg_plan_counter){FG_PLAN_NO_POOL, FG_PLAN_NO_POOL};
    for (unsigned i = 0; i < program->figure_count; i++)
        trial.wishes[i] = wish_of(program, &program->figures[i], pmu);
    fg_plan_make(&plan, &(struct fg_plan_input){nullptr, 0, counters, program->event_count, trial.wishes,
                                                trial.wish_count, accepts, &trial});
    for (unsigned i = 0; i < program->figure_count; i++) {
        struct fg_perf_figure *figure = &program->figures[i];
        const bool is_placed = plan.wishes[i].outcome == FG_PLAN_PLACED;
        figure->groups[pmu] = (int16_t)(is_placed ? (int)(program->group_count + plan.wishes[i].group) : FG_PERF_NONE);
        if (is_placed)
            fg_value_set(&figure->why, 0);
        else if (trial.wishes[i] && !fg_value_ok(&figure->why))
            fg_value_miss(&figure->why, FG_UNSUPPORTED, "%s",
                          fg_plan_reason(figure->bottom == FG_PERF_NONE ? FG_PLAN_NO_REGISTER : FG_PLAN_TOO_MANY));
    }
    for (unsigned i = 0; i < plan.group_count; i++)
        add_group(program, pmu, plan.groups[i]);
    return plan.group_count;
}

/* A thread's time on one kind of core looks like multiplexing to the others, so each kind needs a group to tell it. */
static void plan(struct fg_perf_program *program, const struct fg_scope *scope)
{
    const uint64_t cores = FG_BIT(program->pmus.core_count + 1) - 2;
    uint64_t used = 0;

    program->group_count = program->descriptor_count = 0;
    for (unsigned i = 0; i < program->figure_count; i++)
        if (program->figures[i].top != FG_PERF_NONE)
            fg_perf_explain(&program->figures[i].why, -ENOENT);
    for (unsigned pmu = 0; pmu < program->pmus.count; pmu++)
        used |= (uint64_t)plan_pmu(program, scope, pmu) << pmu;
    if (program->cpu >= 0 || !(used & cores) || !(cores & ~used))
        return;
    const uint64_t timed = try_event(program, scope, &program->events[CYCLES], &(struct fg_value){});
    EACH_BIT (pmu, timed & ~used)
        add_group(program, pmu, FG_BIT(CYCLES));
}

bool fg_perf_program_init(struct fg_perf_program *program, const struct fg_scope *scope, bool of_cpus,
                          struct fg_value *why)
{
    program->cpu = of_cpus ? FG_MAX(sched_getcpu(), 0) : -1;
    fg_pmus_read(&program->pmus, scope);
    return fg_perf_access_find(&program->access, scope, program->cpu, why);
}

/* One that is there already is shared. */
static int add_event(struct fg_perf_program *program, const struct fg_perf_event *event)
{
    unsigned index = 0;

    while (index < program->event_count && memcmp(&program->events[index], event, sizeof *event) != 0)
        index++;
    program->events[index] = *event;
    program->event_count += index == program->event_count;
    return (int)index;
}

static void add_figure(struct fg_perf_program *program, const struct fg_scope *scope, int top, int bottom)
{
    struct fg_perf_figure *figure = &program->figures[program->figure_count++];
    const int parts[] = {bottom, top};

    figure->top = top;
    figure->bottom = bottom;
    for (size_t i = 0; i < FG_COUNT(parts) && figure->top != FG_PERF_NONE; i++) {
        if (parts[i] == FG_PERF_NONE || program->pmus_of[parts[i]])
            continue;
        program->pmus_of[parts[i]] = try_event(program, scope, &program->events[parts[i]], &figure->why);
        if (!program->pmus_of[parts[i]])
            figure->top = FG_PERF_NONE;
    }
}

void fg_perf_program_make(struct fg_perf_program *program, const struct fg_scope *scope, const struct fg_value *excuse,
                          const struct fg_named_list *names)
{
    for (unsigned i = 0; i < FG_DEFAULT_FIGURES; i++)
        add_event(program, &(struct fg_perf_event){.type = PERF_TYPE_HARDWARE, .config = default_events[i]});
    for (unsigned i = 0; i < FG_DEFAULT_FIGURES; i++) {
        if (excuse)
            program->figures[i].why = *excuse;
        add_figure(program, scope, excuse ? FG_PERF_NONE : defaults[i].top, defaults[i].bottom);
    }
    for (unsigned i = 0; i < names->count; i++) {
        struct fg_perf_event event;
        const bool found = find_event(names->items[i].name, &event, &program->figures[program->figure_count].why);
        add_figure(program, scope, found ? add_event(program, &event) : FG_PERF_NONE, FG_PERF_NONE);
    }
    plan(program, scope);
}

bool fg_perf_program_split(struct fg_perf_program *program, const struct fg_scope *scope)
{
    bool is_changed = false;

    for (const struct fg_perf_group *group = program->groups; group < program->groups + program->group_count; group++) {
        const unsigned smaller = (unsigned)__builtin_popcountll(group->events) - 1;
        unsigned *largest = &program->largest[group->pmu];
        if (group->waited_us >= STARVED_AFTER_US && smaller && (!*largest || smaller < *largest)) {
            *largest = smaller;
            is_changed = true;
        }
    }
    if (is_changed)
        plan(program, scope);
    return is_changed;
}
