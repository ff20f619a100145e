/* The units that count, from the files under the root. Plain data; reading may block. */
#pragma once

#include "collector/cpu/set.h"
#include "collector/root.h"

#define FG_PMU_FOLDER "/sys/bus/event_source/devices"

#define FG_REASON_NO_PMU "the kernel finds no PMU in this CPU"
#define FG_REASON_VIRTUAL "in a virtual machine they would slow each switch of threads"

enum { FG_PMU_LIMIT = 12 };

enum fg_pmu_kind {
    FG_PMU_SOFTWARE, /* the kernel's own events and tracepoints */
    FG_PMU_CORE,     /* a hybrid CPU has one for each kind of core */
    FG_PMU_OTHER,    /* such as a memory controller's, which counts for no thread */
};

struct fg_pmu {
    enum fg_pmu_kind kind;
    uint32_t type;
    char name[FG_NAME_SIZE];
};

/* The software one comes first, and then the cores'. */
struct fg_pmus {
    unsigned count, core_count;
    bool has_watchdog;     /* which holds a counter of cycles on each CPU */
    bool has_false_stalls; /* the generic events for stalls open, and count something else or nothing */
    struct fg_pmu items[FG_PMU_LIMIT];
};

void fg_pmus_read(struct fg_pmus *pmus, const struct fg_scope *scope);

/* Adds the one of that type unless it is there. False if the kernel has none, or the list is full. */
bool fg_pmus_add(struct fg_pmus *pmus, const struct fg_scope *scope, uint32_t type);

/* The CPUs on which to open its events. False if that is all of them. */
bool fg_pmu_read_cpus(const struct fg_pmu *pmu, const struct fg_scope *scope, struct fg_cpu_set *cpus);

/* Whether the CPU says that it is under a hypervisor, as only x86 does. */
bool fg_machine_is_virtual(const struct fg_scope *scope);
