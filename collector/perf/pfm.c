#include "collector/perf/pfm.h"

#include "collector/loading.h"
#include "collector/text.h"

#include <dlfcn.h>
#include <perfmon/pfmlib_perf_event.h>
#include <pthread.h>

#define FUNCTIONS(F)                                                                                                   \
    F(initialize) F(get_os_event_encoding) F(get_pmu_info) F(get_event_next) F(get_event_info) F(get_event_attr_info)

static struct {
#define DECLARE(name) typeof(pfm_##name) *(name);
    FUNCTIONS(DECLARE)
} pfm;

static bool is_ready;

/* The library has none. A visitor may look a name up. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void load(void)
{
    fg_loading_begin();
    void *library = dlopen("libpfm.so.4", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
#define FIND(name) &&(pfm.name = dlsym(library, "pfm_" #name))
    is_ready = library FUNCTIONS(FIND);
    fg_loading_end();
    is_ready = is_ready && pfm.initialize() == PFM_SUCCESS;
}

/* Takes the lock if it returns true. */
static bool enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    return is_ready && !pthread_mutex_lock(&lock);
}

/* `modes` holds unless the name has its own. */
static int encode(const char *name, int modes, struct fg_perf_event *event)
{
    struct perf_event_attr attr = {.size = sizeof attr}; /* without it, all from config2 on is left out */
    pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof argument};
    const int result = pfm.get_os_event_encoding(name, modes, PFM_OS_PERF_EVENT, &argument);

    *event = (struct fg_perf_event){attr.type,
                                    (attr.exclude_user ? 0 : FG_PERF_USER) | (attr.exclude_kernel ? 0 : FG_PERF_KERNEL),
                                    attr.config, attr.config1, attr.config2};
    return result;
}

static const char *explain(int result)
{
    switch (result) {
    case PFM_ERR_NOTFOUND:
        return "is no event of this CPU";
    case PFM_ERR_UMASK:
        return "needs a unit mask";
    case PFM_ERR_ATTR:
        return "has an unknown unit mask or modifier";
    case PFM_ERR_ATTR_VAL:
    case PFM_ERR_ATTR_SET:
        return "has a modifier with a wrong value";
    case PFM_ERR_FEATCOMB:
        return "has unit masks or modifiers that do not go together";
    default:
        return "cannot be encoded by libpfm4";
    }
}

bool fg_pfm_find(const char *name, struct fg_perf_event *event, const char **why)
{
    struct fg_perf_event of_user;

    *why = "is no generic event, and libpfm4 is not installed";
    if (!enter())
        return false;
    const int result = encode(name, PFM_PLM0 | PFM_PLM3, event);
    if (result == PFM_SUCCESS && encode(name, PFM_PLM3, &of_user) == PFM_SUCCESS && of_user.modes != event->modes)
        event->modes = FG_PERF_PERMITTED;
    pthread_mutex_unlock(&lock);
    *why = explain(result);
    return result == PFM_SUCCESS;
}

struct visit {
    fg_events_visitor *visit;
    void *context;
    const pfm_pmu_info_t *pmu;
};

/* Leaves out what is no event by itself, and of the kernel's own all but the tracepoints. */
static void visit_name(const struct visit *visit, const pfm_event_info_t *info, const pfm_event_attr_info_t *mask)
{
    const bool is_kernels = visit->pmu->type == PFM_PMU_TYPE_OS_GENERIC;
    const bool is_plain = visit->pmu->is_dfl || is_kernels;
    char name[FG_NAMED_SIZE];
    char description[512];
    struct fg_perf_event event;

    fg_format(description, sizeof description, "%s%s%s", info->desc, mask ? ": " : "", mask ? mask->desc : "");
    if (fg_format(name, sizeof name, "%s%s%s%s%s", is_plain ? "" : visit->pmu->name, is_plain ? "" : "::", info->name,
                  mask ? ":" : "", mask ? mask->name : "") &&
        encode(name, PFM_PLM3, &event) == PFM_SUCCESS && (!is_kernels || event.type == PERF_TYPE_TRACEPOINT))
        visit->visit(name, description, visit->context);
}

static void visit_event(const struct visit *visit, int index)
{
    pfm_event_info_t info = {.size = sizeof info};

    if (pfm.get_event_info(index, PFM_OS_NONE, &info) != PFM_SUCCESS)
        return;
    visit_name(visit, &info, nullptr);
    for (int i = 0; i < info.nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        if (pfm.get_event_attr_info(index, i, PFM_OS_NONE, &mask) == PFM_SUCCESS && mask.type == PFM_ATTR_UMASK)
            visit_name(visit, &info, &mask);
    }
}

bool fg_pfm_visit(fg_events_visitor *visit, void *context)
{
    enum { PMU_LIMIT = 4096 }; /* a newer library has more than its header's PFM_PMU_MAX */

    if (!enter())
        return false;
    for (int id = 0; id < PMU_LIMIT; id++) {
        pfm_pmu_info_t pmu = {.size = sizeof pmu};
        if (pfm.get_pmu_info((pfm_pmu_t)id, &pmu) != PFM_SUCCESS || !pmu.is_present)
            continue;
        for (int index = pmu.first_event; index != -1; index = pfm.get_event_next(index))
            visit_event(&(struct visit){visit, context, &pmu}, index);
    }
    pthread_mutex_unlock(&lock);
    return true;
}
