#include "collector/perf/names.h"

#include "collector/nearest.h"
#include "collector/perf/pfm.h"
#include "collector/text.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id
#define CACHE(id, operation, result)                                                                                   \
    PERF_TYPE_HW_CACHE,                                                                                                \
        PERF_COUNT_HW_CACHE_##id | PERF_COUNT_HW_CACHE_OP_##operation << 8 | PERF_COUNT_HW_CACHE_RESULT_##result << 16

/* Each cache has an event for accesses and one for misses. */
#define USES(name, id, use, uses, operation, place)                                                                    \
    {name "-" uses, "", CACHE(id, operation, ACCESS), "All " uses " that ask " place},                                 \
    {                                                                                                                  \
        name "-" use "-misses", "", CACHE(id, operation, MISS), "The " uses " that miss " place                        \
    }
#define LOADS(name, id, place) USES(name, id, "load", "loads", READ, place)
#define STORES(name, id, place) USES(name, id, "store", "stores", WRITE, place)
#define PREFETCHES(name, id, place) USES(name, id, "prefetch", "prefetches", PREFETCH, place)
#define ALL_USES(name, id, place) LOADS(name, id, place), STORES(name, id, place), PREFETCHES(name, id, place)

/* Named as by the perf tool. The text is held in place, since pointers would be relocated in every game's memory. */
static const struct known {
    char name[26], alias[22];
    uint32_t type, config;
    char description[64];
} known[] = {
    {"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "Cycles of a core that is not halted"},
    {"instructions", "", HARDWARE(INSTRUCTIONS), "Instructions that were completed"},
    {"cache-references", "", HARDWARE(CACHE_REFERENCES), "Accesses to a cache, mostly the last level"},
    {"cache-misses", "", HARDWARE(CACHE_MISSES), "Misses of a cache, mostly the last level"},
    {"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "Branches that were completed"},
    {"branch-misses", "", HARDWARE(BRANCH_MISSES), "Branches that were mispredicted"},
    {"bus-cycles", "", HARDWARE(BUS_CYCLES), "Cycles of the bus"},
    {"ref-cycles", "", HARDWARE(REF_CPU_CYCLES), "Cycles at a fixed rate, whatever the core's clock"},
    {"stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
     "Cycles with no instruction ready to be issued"},
    {"stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
     "Cycles in which instructions wait for data or for a unit"},
    {"task-clock", "", SOFTWARE(TASK_CLOCK), "Time on a CPU, in ns"},
    {"cpu-clock", "", SOFTWARE(CPU_CLOCK), "Time on a CPU by that CPU's timer, in ns"},
    {"page-faults", "faults", SOFTWARE(PAGE_FAULTS), "Page faults"},
    {"minor-faults", "", SOFTWARE(PAGE_FAULTS_MIN), "Page faults that needed no storage"},
    {"major-faults", "", SOFTWARE(PAGE_FAULTS_MAJ), "Page faults that waited for storage"},
    {"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "Times that a thread left its CPU"},
    {"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "Times that a thread moved to another CPU"},
    {"cgroup-switches", "", SOFTWARE(CGROUP_SWITCHES), "Switches to a thread of another cgroup"},
    {"alignment-faults", "", SOFTWARE(ALIGNMENT_FAULTS), "Unaligned accesses that the kernel had to mend"},
    {"emulation-faults", "", SOFTWARE(EMULATION_FAULTS), "Instructions that the kernel had to emulate"},
    ALL_USES("L1-dcache", L1D, "the first-level data cache"),
    LOADS("L1-icache", L1I, "the first-level instruction cache"),
    PREFETCHES("L1-icache", L1I, "the first-level instruction cache"),
    ALL_USES("LLC", LL, "the last-level cache"),
    ALL_USES("dTLB", DTLB, "the TLB for data"),
    LOADS("iTLB", ITLB, "the TLB for instructions"),
    LOADS("branch", BPU, "the branch predictor"),
    ALL_USES("node", NODE, "the local NUMA node"),
};

static bool is_named(const char *name, const char *text, size_t length)
{
    return length && !strncasecmp(name, text, length) && !name[length];
}

/* Nothing, ":u", ":k" or both letters. */
static bool parse_modes(const char *text, enum fg_perf_modes *modes)
{
    *modes = (strchr(text, 'u') ? FG_PERF_USER : 0) | (strchr(text, 'k') ? FG_PERF_KERNEL : 0);
    return !*text || (*modes && !text[strspn(text, ":uk")]);
}

static bool find_own(const char *name, struct fg_perf_event *event)
{
    enum { RAW_DIGIT_LIMIT = 16 };
    const size_t length = strcspn(name, ":");

    *event = (struct fg_perf_event){.type = PERF_TYPE_RAW};
    if (!parse_modes(name + length, &event->modes))
        return false;
    for (const struct known *row = known; row < known + FG_COUNT(known); row++) {
        if (is_named(row->name, name, length) || is_named(row->alias, name, length)) {
            event->type = row->type;
            event->config = row->config;
            return true;
        }
    }
    if (*name != 'r' || length < 2 || length - 1 > RAW_DIGIT_LIMIT ||
        strspn(name + 1, "0123456789abcdefABCDEF") != length - 1)
        return false;
    event->config = strtoull(name + 1, nullptr, 16);
    return true;
}

bool fg_perf_event_is_of_kernel(const struct fg_perf_event *event)
{
    return event->type == PERF_TYPE_TRACEPOINT ||
           (event->type == PERF_TYPE_SOFTWARE &&
            (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES || event->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
             event->config == PERF_COUNT_SW_CGROUP_SWITCHES));
}

bool fg_perf_event_find(const char *name, struct fg_perf_event *event, const char **why)
{
    if (!find_own(name, event) && !fg_pfm_find(name, event, why))
        return false;
    *why = "happens only in kernel mode";
    return event->modes != FG_PERF_USER || !fg_perf_event_is_of_kernel(event);
}

bool fg_events_visit(fg_events_visitor *visit, void *context)
{
    for (const struct known *row = known; row < known + FG_COUNT(known); row++)
        visit(row->name, row->description, context);
    return fg_pfm_visit(visit, context);
}

static void offer(const char *name, const char *, void *nearest)
{
    fg_nearest_offer(nearest, name);
}

bool fg_events_check(const struct fg_named_list *events, char error[FG_NAMED_ERROR_SIZE])
{
    for (const struct fg_named *named = events->items; named < events->items + events->count; named++) {
        struct fg_nearest nearest = {.typed = named->name};
        struct fg_perf_event event;
        const char *why;
        if (fg_perf_event_find(named->name, &event, &why))
            continue;
        fg_format(error, FG_NAMED_ERROR_SIZE, "'%s' %s", named->name, why);
        fg_events_visit(offer, &nearest);
        const size_t length = strlen(error);
        if (!fg_nearest_suggest(&nearest, error, FG_NAMED_ERROR_SIZE))
            fg_format(error + length, FG_NAMED_ERROR_SIZE - length, "; see frameglass metrics --events");
        return false;
    }
    return true;
}
