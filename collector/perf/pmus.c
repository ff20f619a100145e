#include "collector/perf/pmus.h"

#include "collector/gauge.h"
#include "collector/text.h"

#include <linux/perf_event.h>
#include <string.h>

static bool read_pmu(struct fg_pmu *pmu, const struct fg_scope *scope, enum fg_pmu_kind kind, const char *name)
{
    int64_t type;

    if (fg_read_number(nullptr, scope, &type, FG_PMU_FOLDER "/%s/type", name) || type < 0 || type > UINT32_MAX)
        return false;
    *pmu = (struct fg_pmu){kind, (uint32_t)type, ""};
    return fg_format(pmu->name, sizeof pmu->name, "%s", name);
}

/* Before Linux 6.9 they are event 0x87 on every Zen. The first counts stalls of its fetches so, and the rest lack it.
 */
static bool has_false_stalls(const struct fg_scope *scope)
{
    char code[32];

    fg_read_bytes(nullptr, scope, code, sizeof code, FG_PMU_FOLDER "/cpu/events/stalled-cycles-backend");
    return fg_starts_with(code, "event=0x87,");
}

/* Hybrid x86 CPUs and Arm's have no "cpu", and list the cores of each PMU in its file `cpus`. */
void fg_pmus_read(struct fg_pmus *pmus, const struct fg_scope *scope)
{
    static const struct fg_pmu plain = {FG_PMU_CORE, PERF_TYPE_RAW, "cpu"};
    struct fg_names names = {};
    int64_t watchdog;

    *pmus = (struct fg_pmus){.count = 1, .items = {{FG_PMU_SOFTWARE, PERF_TYPE_SOFTWARE, "software"}}};
    bool is_plain = fg_names_read(&names, scope, "*", FG_PMU_FOLDER) != 0; /* with no /sys, the kernel will tell */
    for (size_t i = 0; i < names.count && !is_plain; i++)
        is_plain = fg_has_word("cpu cpum_cf", ' ', names.names[i]);
    if (is_plain)
        pmus->items[pmus->count++] = plain;
    for (size_t i = 0; i < names.count && !is_plain && pmus->count < FG_PMU_LIMIT; i++) {
        char cpus[8];
        if (fg_read_bytes(nullptr, scope, cpus, sizeof cpus, FG_PMU_FOLDER "/%s/cpus", names.names[i]) > 0)
            pmus->count += read_pmu(&pmus->items[pmus->count], scope, FG_PMU_CORE, names.names[i]);
    }
    fg_names_finish(&names);
    pmus->core_count = pmus->count - 1;
    pmus->has_false_stalls = is_plain && has_false_stalls(scope);
    pmus->has_watchdog =
        pmus->core_count && !fg_read_number(nullptr, scope, &watchdog, "/proc/sys/kernel/nmi_watchdog") && watchdog;
}

bool fg_pmus_add(struct fg_pmus *pmus, const struct fg_scope *scope, uint32_t type)
{
    struct fg_names names = {};
    bool found = false;

    for (unsigned i = 0; i < pmus->count; i++)
        if (pmus->items[i].type == type)
            return true;
    fg_names_read(&names, scope, "*", FG_PMU_FOLDER);
    for (size_t i = 0; i < names.count && !found && pmus->count < FG_PMU_LIMIT; i++)
        found = read_pmu(&pmus->items[pmus->count], scope, FG_PMU_OTHER, names.names[i]) &&
                pmus->items[pmus->count].type == type;
    fg_names_finish(&names);
    pmus->count += found;
    return found;
}

bool fg_pmu_read_cpus(const struct fg_pmu *pmu, const struct fg_scope *scope, struct fg_cpu_set *cpus)
{
    struct fg_file file = {};
    const bool has_list = pmu->kind != FG_PMU_SOFTWARE && !fg_file_read(&file, scope, FG_PMU_FOLDER "/%s/%s", pmu->name,
                                                                        pmu->kind == FG_PMU_CORE ? "cpus" : "cpumask");

    if (!has_list || fg_cpu_set_parse_list(cpus, file.text))
        *cpus = (struct fg_cpu_set){};
    fg_file_finish(&file);
    return has_list;
}

/* One read gives the first CPU, without the kernel's asking every other for its clock. */
bool fg_machine_is_virtual(const struct fg_scope *scope)
{
    char text[4096];
    char flags[sizeof text];

    fg_read_bytes(nullptr, scope, text, sizeof text, "/proc/cpuinfo");
    fg_find_text(text, "flags", flags, sizeof flags);
    return fg_has_word(flags, ' ', "hypervisor");
}
