#include "monitor/doctor/advice.h"

#include "collector/perf/counting.h"
#include "collector/text.h"

#include <string.h>

#define BY_HOST "A virtual machine does not show it."
#define PARANOID "sudo sysctl kernel.perf_event_paranoid="
#define UNTIL_BOOT "It lasts until the next boot."
#define DETECT "sudo apt install lm-sensors && sudo sensors-detect"

/* The first rule whose source is the metric's and whose words are in its reason counts. */
static const struct rule {
    enum fg_source_id source;
    bool needs_hardware;
    const char *words;
    const char *command, *remark;
} rules[] = {
    {FG_SOURCE_CLOCKS, true, "no cpufreq driver", "sudo modprobe acpi-cpufreq",
     "The firmware's setup must allow frequency scaling."},
    {FG_SOURCE_CPU_POWER, false, "Permission denied", "sudo chmod o+r /sys/class/powercap/intel-rapl:*/energy_uj",
     "That lasts until the next boot. The kernel hides the counter because power can leak secrets to other users."},
    {FG_SOURCE_CPU_POWER, true, "no RAPL", "sudo modprobe intel_rapl_msr", "It serves Intel's CPUs and AMD's Zen."},
    {FG_SOURCE_FANS, true, "no fan sensor", DETECT,
     "It finds the board's sensor chip, if it has one that Linux knows."},
    {FG_SOURCE_PRESSURE, false, "(PSI)",
     "sudo sed -i 's/^GRUB_CMDLINE_LINUX=\"/&psi=1 /' /etc/default/grub && sudo update-grub",
     "That takes effect at the next boot, in a kernel that has CONFIG_PSI."},
    {FG_SOURCE_THREADS, false, "schedstat", nullptr, "It needs a kernel that has CONFIG_SCHED_INFO."},
    {FG_SOURCE_FRAMES, false, "presents no frames", "frameglass run GAME", "In Steam: frameglass run %command%"},
    {FG_SOURCE_GPU, false, "no GPU was found", "lspci -k | grep -A3 -E 'VGA|3D|Display'",
     "That names each GPU, and the module to load for one that has no driver in use."},
    {FG_SOURCE_GPU, false, "renders in software", "env | grep -E '^(LIBGL|GALLIUM|MESA|VK)_'",
     "One of those may force it. Otherwise the GPU's OpenGL or Vulkan driver is not installed."},
    {FG_SOURCE_GPU, false, "a captured tree does not have", "frameglass doctor", "Run it on the machine itself."},
    {FG_SOURCE_GPU, false, "cannot be loaded", "sudo apt install libnvidia-ml1",
     "A 32-bit game needs libnvidia-ml1:i386. Other distributions have it in the driver's utilities."},
    {FG_SOURCE_GPU, false, "kernel driver is not loaded", "sudo modprobe nvidia", nullptr},
    {FG_SOURCE_GPU, false, "different versions", "sudo reboot", "The driver has been updated since it was loaded."},
    {FG_SOURCE_GPU, false, "lost the GPU", "sudo dmesg | grep Xid",
     "That names the fault; only a reboot brings the GPU back."},
    {FG_SOURCE_GPU, false, "nvidia_per_process", "frameglass run --set nvidia_per_process=yes GAME", nullptr},
    {FG_SOURCE_GPU, false, "every process's fdinfo", "sudo frameglass snapshot", nullptr},
    /* These are for a process's counters too. */
    {FG_SOURCE_CPU_PERF, false, "needs 2 or less", PARANOID "2",
     "That lets users count their own programs. " UNTIL_BOOT},
    {FG_SOURCE_CPU_PERF, false, "needs 1 or less", PARANOID "1",
     "That lets users count their own programs in the kernel too. " UNTIL_BOOT},
    {FG_SOURCE_CPU_PERF, false, "needs 0 or less", PARANOID "0",
     "That lets every user count and profile the whole machine. " UNTIL_BOOT},
    {FG_SOURCE_CPU_PERF, false, FG_REASON_SECCOMP, nullptr,
     "A sandbox forbids it. Flatpak allows it with --allow=devel, and Docker with --cap-add PERFMON."},
    {FG_SOURCE_CPU_PERF, false, "security policy", "sudo dmesg | grep -i -E 'avc|lockdown'", "That names the rule."},
    {FG_SOURCE_CPU_PERF, false, FG_REASON_NO_PERF, nullptr, "It needs a kernel that has CONFIG_PERF_EVENTS."},
    {FG_SOURCE_CPU_PERF, true, FG_REASON_NO_PMU, "sudo dmesg | grep -i -E 'PMU|Performance Events'",
     "That says what the kernel found."},
    {FG_SOURCE_CPU_PERF, false, FG_REASON_VIRTUAL, "frameglass run --set cpu_counters=yes GAME", nullptr},
    {FG_SOURCE_CPU_PERF, false, FG_REASON_COUNTERS_OFF, "frameglass run --set cpu_counters=yes GAME", nullptr},
    {FG_SOURCE_CPU_PERF, false, FG_REASON_FEW_FILES, "ulimit -n $(ulimit -Hn)",
     "Run it in the shell that starts Frameglass."},
    {FG_SOURCE_CPU_PERF, false, "register", "sudo sysctl kernel.nmi_watchdog=0",
     "That frees the watchdog's. A profiler may hold others."},
    {FG_SOURCE_CPU_PERF, false, FG_REASON_CAPTURED, "frameglass doctor", "Run it on the machine itself."},
};

/* Words of the reasons that are no fault. */
static const char *const normal[] = {"no battery",   "the battery is not", "that can be seen sets",
                                     "in its place", "nothing ran",        "too little has run"};

struct fg_circumstances fg_circumstances_read(const struct fg_scope *scope)
{
    struct fg_circumstances circumstances = {.is_virtual = fg_machine_is_virtual(scope), .pid = scope->pid};
    struct fg_file file = {};
    char line[64];

    if (!fg_file_read(&file, scope, "/proc/cpuinfo")) {
        fg_find_text(file.text, "vendor_id", line, sizeof line);
        circumstances.is_amd = strstr(line, "AuthenticAMD");
        circumstances.is_intel = strstr(line, "GenuineIntel");
    }
    fg_file_finish(&file);
    return circumstances;
}

static struct fg_advice advice_of(const char *command, const char *remark)
{
    struct fg_advice advice = {.remark = remark};

    fg_format(advice.command, sizeof advice.command, "%s", command ? command : "");
    return advice;
}

static struct fg_advice advise_on_temperature(const struct fg_circumstances *circumstances)
{
    if (circumstances->is_virtual)
        return advice_of(nullptr, BY_HOST);
    if (circumstances->is_amd || circumstances->is_intel)
        return advice_of(circumstances->is_amd ? "sudo modprobe k10temp" : "sudo modprobe coretemp", nullptr);
    return advice_of(DETECT, nullptr);
}

struct fg_advice fg_advise(enum fg_metric_id id, const struct fg_value *missing,
                           const struct fg_circumstances *circumstances)
{
    const struct fg_gpu_identity *gpu = circumstances->gpu ? &circumstances->gpu->identity : nullptr;
    const enum fg_source_id source =
        fg_metrics[id].source == FG_SOURCE_GAME_PERF ? FG_SOURCE_CPU_PERF : fg_metrics[id].source;
    struct fg_advice advice = {};

    for (size_t i = 0; i < FG_COUNT(normal); i++)
        if (strstr(missing->reason, normal[i]))
            return (struct fg_advice){.is_normal = true};
    for (const struct rule *rule = rules; rule < rules + FG_COUNT(rules); rule++)
        if (rule->source == source && strstr(missing->reason, rule->words))
            return rule->needs_hardware && circumstances->is_virtual ? advice_of(nullptr, BY_HOST)
                                                                     : advice_of(rule->command, rule->remark);
    if (id == FG_CPU_TEMP_C && strstr(missing->reason, "no CPU temperature"))
        return advise_on_temperature(circumstances);
    if (gpu && fg_has_word("panfrost panthor", ' ', gpu->driver) && strstr(missing->reason, "no engine time"))
        fg_format(advice.command, sizeof advice.command, "echo %d | sudo tee /sys/class/drm/card%d/device/profiling",
                  strcmp(gpu->driver, "panthor") ? 1 : 3, (int)gpu->card);
    else if (missing->status == FG_DENIED && circumstances->pid)
        fg_format(advice.command, sizeof advice.command, "sudo frameglass snapshot --pid %d", (int)circumstances->pid);
    else if (missing->status == FG_DENIED)
        advice = advice_of("sudo frameglass snapshot", nullptr);
    else if (missing->status == FG_ASLEEP)
        advice.remark = "It shows as soon as something uses the GPU.";
    return advice;
}
