/*
 * A stand-in for libnvidia-ml.so.1, with two GPUs. With OLD it has the older functions. It appends each call to the
 * file nvml.calls. Like the real one, it holds a descriptor that every calling thread must have.
 *
 *   NVML_FAIL   "FUNCTION=RESULT ...", and for GPM's metric N "metricN=RESULT" or "nanN=1"
 *   NVML_GPM    1 if the first GPU has GPM
 *   NVML_BLOCK  "FUNCTION=MS ...", for each call after the first NVML_SPARE of those
 *   NVML_PID    the process that uses the first GPU; the caller by default
 */
#include "tests/hosts/gpu/nvml.h"

#include "tests/hosts/check.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIB (1ULL << 20)
#define ENTER(device) enter(__func__, device)

static const struct device {
    const char *name, *address;
    unsigned bus, ids, load, degrees;
} devices[] = {{"NVIDIA Stand-in One", "0000:01:00.0", 1, 0x270410de, 87, 66},
               {"NVIDIA Stand-in Two", "0000:c2:00.0", 0xc2, 0x220610de, 0, 41}};

static atomic_int opens, blocked, spared;
static struct stat held_status;
static int held;

static void note(const char *words, const struct device *device)
{
    const int fd = open("nvml.calls", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);

    dprintf(fd, "%s %s\n", words, device ? device->address : "-");
    close(fd);
}

static int setting(const char *variable, const char *key)
{
    const char *text = getenv(variable);
    const char *found = text ? strstr(text, key) : nullptr;

    if (!found || (*key && found[strlen(key)] != '='))
        return 0;
    return (int)strtol(*key ? found + strlen(key) + 1 : found, nullptr, 10);
}

static void tear_down(void)
{
    if (blocked)
        note("torn-down-in-a-call", nullptr);
}

__attribute__((constructor)) static void set_up(void)
{
    note("loaded", nullptr);
    CHECK(!atexit(tear_down));
}

static int obey(const char *function, const struct device *device)
{
    note(function, device);
    if (setting("NVML_BLOCK", function) && spared++ >= setting("NVML_SPARE", "")) {
        blocked++;
        note("blocking", device);
        sleep_ms(setting("NVML_BLOCK", function));
        blocked--;
    }
    return setting("NVML_FAIL", function);
}

static int enter(const char *function, const struct device *device)
{
    const int result = obey(function, device);
    struct stat status;

    if (!opens)
        return UNINITIALIZED;
    if (fstat(held, &status) || status.st_ino != held_status.st_ino)
        abort();
    return result;
}

static int give(int result, unsigned *out, unsigned number)
{
    if (!result)
        *out = number;
    return result;
}

/* A library may keep a thread for as long as it is open. */
static pthread_t own_thread;

static void *rest(void *unused)
{
    while (pause())
        continue;
    return unused;
}

int nvmlInit_v2(void)
{
    const int result = obey(__func__, nullptr);

    if (!result && !opens) {
        held = memfd_create("nvidiactl", MFD_CLOEXEC);
        CHECK(!fstat(held, &held_status) && !pthread_create(&own_thread, nullptr, rest, nullptr));
    }
    opens += !result;
    return result;
}

int nvmlShutdown(void)
{
    const int result = ENTER(nullptr);

    if (!result && !--opens) {
        close(held);
        CHECK(!pthread_cancel(own_thread) && !pthread_join(own_thread, nullptr));
    }
    return result;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    return give(ENTER(nullptr), count, COUNT(devices));
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const struct device **device)
{
    if (index >= COUNT(devices))
        return INVALID_ARGUMENT;
    *device = &devices[index];
    return ENTER(*device);
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, const struct device **device)
{
    for (*device = devices; *device < devices + COUNT(devices); ++*device)
        if (!strcmp((*device)->address, address))
            return ENTER(*device);
    return NOT_FOUND;
}

int nvmlDeviceGetPciInfo_v3(const struct device *device, struct pci_info *pci)
{
    *pci = (struct pci_info){.bus = device->bus, .ids = device->ids};
    return ENTER(device);
}

int nvmlDeviceGetName(const struct device *device, char *name, unsigned size)
{
    snprintf(name, size, "%s", device->name);
    return ENTER(device);
}

int nvmlDeviceGetUtilizationRates(const struct device *device, struct utilization *rates)
{
    rates->memory = 13;
    return give(ENTER(device), &rates->gpu, device->load);
}

int nvmlDeviceGetClockInfo(const struct device *device, int kind, unsigned *mhz)
{
    static const unsigned clocks[] = {2505, 2490, 11201, 1950};
    return kind < 0 || kind > 3 ? INVALID_ARGUMENT : give(ENTER(device), mhz, clocks[kind]);
}

int nvmlDeviceGetPowerUsage(const struct device *device, unsigned *milliwatts)
{
    return give(ENTER(device), milliwatts, 251500);
}

int nvmlDeviceGetEnforcedPowerLimit(const struct device *device, unsigned *milliwatts)
{
    return give(ENTER(device), milliwatts, 320000);
}

int nvmlDeviceGetFanSpeed(const struct device *device, unsigned *percent)
{
    return give(ENTER(device), percent, 45);
}

int nvmlDeviceGetMemoryInfo(const struct device *device, struct memory *memory)
{
    *memory = (struct memory){16376 * MIB, 11076 * MIB, 5300 * MIB};
    return ENTER(device);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const struct device *device, unsigned long long *reasons)
{
    *reasons = 0x8 | 0x40; /* the hardware slows down for heat */
    return ENTER(device);
}

#ifdef OLD
int nvmlDeviceGetTemperature(const struct device *device, int sensor, unsigned *degrees)
{
    return sensor ? INVALID_ARGUMENT : give(ENTER(device), degrees, device->degrees);
}
#else
int nvmlDeviceGetTemperatureV(const struct device *device, struct temperature *reading)
{
    if (reading->version != (1U << 24 | sizeof *reading))
        return VERSION_MISMATCH;
    reading->degrees = (int)device->degrees;
    return reading->sensor ? INVALID_ARGUMENT : ENTER(device);
}

static unsigned user(void)
{
    return (unsigned)(setting("NVML_PID", "") ? setting("NVML_PID", "") : getpid());
}

int nvmlDeviceGetMemoryInfo_v2(const struct device *device, struct memory_v2 *memory)
{
    if (memory->version != (2U << 24 | sizeof *memory))
        return VERSION_MISMATCH;
    *memory = (struct memory_v2){memory->version, 16376 * MIB, 300 * MIB, 11076 * MIB, 5000 * MIB};
    return ENTER(device);
}

int nvmlDeviceGetCurrentClocksEventReasons(const struct device *device, unsigned long long *reasons)
{
    *reasons = 0x2 | 0x4; /* application clocks, and the cap on power */
    return ENTER(device);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(const struct device *device, unsigned *count, struct process *list)
{
    if (*count < 2)
        return INSUFFICIENT_SIZE;
    list[0] = (struct process){user() + 1, 700 * MIB, ~0U, ~0U};
    list[1] = (struct process){user(), 4200 * MIB, ~0U, ~0U};
    return give(ENTER(device), count, device == devices ? 2 : 1);
}

int nvmlDeviceGetComputeRunningProcesses_v3(const struct device *device, unsigned *count, struct process *list)
{
    if (*count < 1)
        return INSUFFICIENT_SIZE;
    list[0] = (struct process){user(), 4200 * MIB, ~0U, ~0U};
    return give(ENTER(device), count, device == devices);
}

/* It takes one set of samples, and never another. */
int nvmlDeviceGetProcessUtilization(const struct device *device, struct process_sample *list, unsigned *count,
                                    unsigned long long last_seen_us)
{
    const int result = ENTER(device);

    if (result || device != devices || last_seen_us >= 2000)
        return result ? result : NOT_FOUND;
    if (*count < 3)
        return INSUFFICIENT_SIZE;
    list[0] = (struct process_sample){user(), 2000, 80, 11, 0, 0};
    list[1] = (struct process_sample){user(), 1000, 30, 11, 0, 0};
    list[2] = (struct process_sample){user() + 1, 2000, 7, 2, 0, 0};
    return give(result, count, 3);
}

struct gpm_sample {
    double seconds; /* 0 until it is taken */
};

int nvmlGpmQueryDeviceSupport(const struct device *device, struct gpm_support *support)
{
    if (support->version != 1)
        return VERSION_MISMATCH;
    return give(ENTER(device), &support->is_supported, device == devices && setting("NVML_GPM", ""));
}

int nvmlGpmSampleAlloc(struct gpm_sample **sample)
{
    const int result = ENTER(nullptr);

    if (!result)
        *sample = calloc(1, sizeof **sample);
    return result;
}

int nvmlGpmSampleFree(struct gpm_sample *sample)
{
    free(sample);
    return ENTER(nullptr);
}

int nvmlGpmSampleGet(const struct device *device, struct gpm_sample *sample)
{
    sample->seconds = seconds();
    return ENTER(device);
}

static void work_out(struct gpm_metric *metric)
{
    static const double values[] = {[1] = 99, [2] = 100.4, [3] = 41.5, [10] = 78.2, [20] = 120.5, [21] = 9000};
    char key[24];

    CHECK(metric->id < COUNT(values));
    snprintf(key, sizeof key, "metric%u", metric->id);
    metric->result = setting("NVML_FAIL", key);
    snprintf(key, sizeof key, "nan%u", metric->id);
    metric->value = setting("NVML_FAIL", key) ? NAN : values[metric->id];
}

/* It writes to the whole of its array. Samples that are too close give figures all the same. */
int nvmlGpmMetricsGet(struct gpm_request *request)
{
    const bool is_too_close = request->newer->seconds - request->older->seconds <= 0.1;

    if (request->version != 1)
        return VERSION_MISMATCH;
    CHECK(request->older->seconds > 0 && request->count <= COUNT(request->metrics));
    if (is_too_close)
        note("too-close", nullptr);
    for (size_t i = 0; i < COUNT(request->metrics); i++) {
        struct gpm_metric *metric = &request->metrics[i];
        metric->short_name = metric->long_name = metric->unit = "text";
        if (i < request->count)
            work_out(metric);
        metric->value /= is_too_close ? 2 : 1;
    }
    return ENTER(nullptr);
}
#endif
