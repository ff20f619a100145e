/* The part of NVML's interface that the stand-in has, with the layouts of NVIDIA's nvml.h for API 13. */
#pragma once

enum { SUCCESS, UNINITIALIZED, INVALID_ARGUMENT, NOT_FOUND = 6, INSUFFICIENT_SIZE, VERSION_MISMATCH = 25 };

struct device;

struct pci_info {
    char legacy_bus_id[16];
    unsigned domain, bus, device, ids, subsystem_ids;
    char bus_id[32];
};

struct utilization {
    unsigned gpu, memory;
};

struct temperature {
    unsigned version;
    int sensor, degrees;
};

struct memory {
    unsigned long long total, free, used;
};

struct memory_v2 {
    unsigned version;
    unsigned long long total, reserved, free, used;
};

struct process {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
};

struct process_sample {
    unsigned pid;
    unsigned long long us;
    unsigned cores, memory, encoder, decoder;
};

struct gpm_sample;

struct gpm_support {
    unsigned version, is_supported;
};

struct gpm_request {
    unsigned version, count;
    struct gpm_sample *older, *newer;
    struct gpm_metric {
        unsigned id;
        int result;
        double value;
        const char *short_name, *long_name, *unit;
    } metrics[333];
};

int nvmlInit_v2(void);
int nvmlShutdown(void);
int nvmlDeviceGetCount_v2(unsigned *count);
int nvmlDeviceGetHandleByIndex_v2(unsigned index, const struct device **device);
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, const struct device **device);
int nvmlDeviceGetPciInfo_v3(const struct device *device, struct pci_info *pci);
int nvmlDeviceGetName(const struct device *device, char *name, unsigned size);
int nvmlDeviceGetUtilizationRates(const struct device *device, struct utilization *rates);
int nvmlDeviceGetClockInfo(const struct device *device, int kind, unsigned *mhz);
int nvmlDeviceGetTemperature(const struct device *device, int sensor, unsigned *degrees);
int nvmlDeviceGetTemperatureV(const struct device *device, struct temperature *reading);
int nvmlDeviceGetPowerUsage(const struct device *device, unsigned *milliwatts);
int nvmlDeviceGetEnforcedPowerLimit(const struct device *device, unsigned *milliwatts);
int nvmlDeviceGetFanSpeed(const struct device *device, unsigned *percent);
int nvmlDeviceGetMemoryInfo(const struct device *device, struct memory *memory);
int nvmlDeviceGetMemoryInfo_v2(const struct device *device, struct memory_v2 *memory);
int nvmlDeviceGetCurrentClocksEventReasons(const struct device *device, unsigned long long *reasons);
int nvmlDeviceGetCurrentClocksThrottleReasons(const struct device *device, unsigned long long *reasons);
int nvmlDeviceGetGraphicsRunningProcesses_v3(const struct device *device, unsigned *count, struct process *list);
int nvmlDeviceGetComputeRunningProcesses_v3(const struct device *device, unsigned *count, struct process *list);
int nvmlDeviceGetProcessUtilization(const struct device *device, struct process_sample *list, unsigned *count,
                                    unsigned long long last_seen_us);
int nvmlGpmQueryDeviceSupport(const struct device *device, struct gpm_support *support);
int nvmlGpmSampleAlloc(struct gpm_sample **sample);
int nvmlGpmSampleFree(struct gpm_sample *sample);
int nvmlGpmSampleGet(const struct device *device, struct gpm_sample *sample);
int nvmlGpmMetricsGet(struct gpm_request *request);
