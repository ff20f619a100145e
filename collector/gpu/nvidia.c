/* NVIDIA's own driver, through NVML. Its calls take locks that rendering needs too, so as few are made as will do. */
#include "collector/clock.h"
#include "collector/gpu/driver.h"
#include "collector/gpu/nvml.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RETRY_AFTER_NS (30 * FG_SECOND)
#define LONGEST_TURN_NS (600 * FG_MS)   /* with reads further apart than a game's, queries wait fewer of them */
#define SAMPLES_APART_NS (1200 * FG_MS) /* NVML samples the processes once a second or more often */

enum { SECOND_VERSION = 2 << 24, PROCESS_LIMIT = 4096 };
enum { POWER_REASONS = 0x4 | 0x80, HEAT_REASONS = 0x20 | 0x40, HARDWARE_SLOWDOWN = 0x8 };

struct session {
    void *handle; /* NULL while NVML is not open */
    int open_result;
    int64_t retry_ns;
    unsigned reads;
    uint64_t last_sample_us;
    int64_t sampled_ns; /* when NVML last had new samples */
    int64_t asked_ns[16];
    int results[16];                             /* of each query's latest call */
    struct fg_value values[FG_GPU_METRIC_COUNT]; /* they stand until their query is made again */
};

struct query {
    int (*make)(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *values);
    enum fg_metric_id metric; /* the first that it sets */
    unsigned count;           /* of those */
    unsigned every;           /* reads */
    int argument;             /* between the handle and the result; negative if there is none */
    const char *function;
    struct fg_scale scale;
};

static void *handle_of(const struct fg_gpu_reader *reader)
{
    return ((const struct session *)reader->own)->handle;
}

/* The utilisation's structure is two numbers, of which the first is the GPU's. */
static int get_number(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *value)
{
    void *function = fg_nvml_function(query->function);
    unsigned numbers[2] = {0};

    if (!function)
        return FG_NVML_NO_FUNCTION;
    const int result = query->argument < 0
                           ? ((int (*)(void *, unsigned *))function)(handle_of(reader), numbers)
                           : ((int (*)(void *, int, unsigned *))function)(handle_of(reader), query->argument, numbers);
    fg_value_set_within(value, numbers[0] / query->scale.per_unit, query->scale.least, query->scale.most, "NVML");
    return result;
}

/* The first version counts what the driver has reserved as used, which nvidia-smi does not. */
static int get_memory(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *values)
{
    int (*second)(void *, void *) = fg_nvml_function("nvmlDeviceGetMemoryInfo_v2");
    int (*first)(void *, void *) = fg_nvml_function("nvmlDeviceGetMemoryInfo");
    struct {
        unsigned version;
        uint64_t total, reserved, free, used;
    } memory = {sizeof memory | SECOND_VERSION, 0, 0, 0, 0};
    uint64_t old[3] = {0}; /* total, free, used */

    (void)query;
    int result = second ? second(handle_of(reader), &memory) : FG_NVML_NO_FUNCTION;
    if (first && (result == FG_NVML_NO_FUNCTION || result == FG_NVML_WRONG_VERSION)) {
        result = first(handle_of(reader), old);
        memory.total = old[0];
        memory.used = old[2];
    }
    fg_value_set_within(&values[0], (double)memory.used / (1 << 20), 0, 1e8, "NVML");
    fg_value_set_within(&values[1], (double)memory.total / (1 << 20), 1, 1e8, "NVML");
    return result;
}

/* Idling, application clocks and the like hold the clock down too, but are no throttling. */
static int get_reasons(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *values)
{
    int (*get)(void *, uint64_t *) = fg_nvml_function("nvmlDeviceGetCurrentClocksEventReasons");
    uint64_t reasons = 0;

    (void)query;
    if (!get)
        get = fg_nvml_function("nvmlDeviceGetCurrentClocksThrottleReasons");
    const int result = get ? get(handle_of(reader), &reasons) : FG_NVML_NO_FUNCTION;
    fg_value_set(&values[0], (reasons & POWER_REASONS) != 0);
    fg_value_set(&values[1], (reasons & HEAT_REASONS) != 0);
    fg_value_set(&values[2], reasons & HARDWARE_SLOWDOWN && !(reasons & (0x40 | 0x80)));
    return result;
}

static unsigned pid_of(const struct fg_gpu_reader *reader)
{
    return (unsigned)(reader->scope->pid ? reader->scope->pid : getpid());
}

/* A process is in both lists with the same memory if it draws and computes. */
static int get_process_memory(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *value)
{
    static const char *const lists[] = {"nvmlDeviceGetGraphicsRunningProcesses_v3",
                                        "nvmlDeviceGetComputeRunningProcesses_v3"};
    struct {
        unsigned pid;
        uint64_t bytes;
        unsigned instances[2];
    } *processes = calloc(PROCESS_LIMIT, sizeof *processes);
    int result = processes ? 0 : FG_NVML_TOO_SMALL;

    (void)query;
    fg_value_miss(value, FG_UNSUPPORTED, "NVML does not list the process on this GPU");
    for (size_t list = 0; list < FG_COUNT(lists) && !result && !fg_value_ok(value); list++) {
        int (*get)(void *, unsigned *, void *) = fg_nvml_function(lists[list]);
        unsigned count = PROCESS_LIMIT;
        result = get ? get(handle_of(reader), &count, processes) : FG_NVML_NO_FUNCTION;
        for (unsigned i = 0; !result && i < FG_MIN(count, PROCESS_LIMIT); i++)
            if (processes[i].pid == pid_of(reader))
                fg_value_set_within(value, (double)processes[i].bytes / (1 << 20), 0, 1e8, "NVML");
    }
    free(processes);
    return result;
}

/* Idle processes are left out of the samples. That is 0 only for a process that NVML knows by our id for it. */
static int get_process_load(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *value)
{
    int (*get)(void *, void *, unsigned *, uint64_t) = fg_nvml_function("nvmlDeviceGetProcessUtilization");
    struct session *session = reader->own;
    const struct fg_value *memory = &session->values[FG_GAME_VRAM_MIB - FG_FIRST_GPU_METRIC];
    struct {
        unsigned pid;
        uint64_t us;
        unsigned cores, memory, encoder, decoder;
    } *samples = get ? calloc(PROCESS_LIMIT, sizeof *samples) : NULL;
    unsigned count = PROCESS_LIMIT;
    uint64_t newest_us = 0;

    (void)query;
    if (!samples)
        return FG_NVML_NO_FUNCTION;
    const int result = get(handle_of(reader), samples, &count, session->last_sample_us);
    if (result != FG_NVML_NOT_FOUND)
        session->sampled_ns = fg_now();
    if (result == FG_NVML_NOT_FOUND && fg_value_ok(value) && fg_now() - session->sampled_ns < SAMPLES_APART_NS) {
        free(samples);
        return 0; /* it is too soon to tell that the process has gone idle */
    }
    *value = *memory;
    value->number = 0;
    for (unsigned i = 0; !result && i < FG_MIN(count, PROCESS_LIMIT); i++) {
        session->last_sample_us = FG_MAX(session->last_sample_us, samples[i].us);
        if (samples[i].pid == pid_of(reader) && samples[i].us >= newest_us) {
            newest_us = samples[i].us;
            fg_value_set_within(value, samples[i].cores, 0, 100, "NVML");
        }
    }
    free(samples);
    return result == FG_NVML_NOT_FOUND ? 0 : result;
}

static const struct query queries[] = {
    {get_number, FG_GPU_LOAD_PCT, 1, 1, -1, "nvmlDeviceGetUtilizationRates", {1, 0, 100}},
    {get_number, FG_GPU_CLOCK_MHZ, 1, 1, 0, "nvmlDeviceGetClockInfo", FG_MEGAHERTZ},
    {get_number, FG_GPU_POWER_W, 1, 2, -1, "nvmlDeviceGetPowerUsage", {1000, 0, 3000}},
    {get_number, FG_GPU_TEMP_C, 1, 2, 0, "nvmlDeviceGetTemperature", {1, 1, 150}},
    {get_memory, FG_VRAM_USED_MIB, 2, 2, 0, NULL, {0, 0, 0}},
    {get_reasons, FG_GPU_POWER_THROTTLED, 3, 2, 0, NULL, {0, 0, 0}},
    {get_number, FG_GPU_MEM_CLOCK_MHZ, 1, 4, 2, "nvmlDeviceGetClockInfo", FG_MEGAHERTZ},
    {get_number, FG_GPU_FAN_PCT, 1, 4, -1, "nvmlDeviceGetFanSpeed", {1, 0, 200}},
    {get_number, FG_GPU_POWER_LIMIT_W, 1, 8, -1, "nvmlDeviceGetEnforcedPowerLimit", {1000, 0.5, 3000}},
    {get_process_memory, FG_GAME_VRAM_MIB, 1, 8, 0, NULL, {0, 0, 0}},
    {get_process_load, FG_GAME_GPU_LOAD_PCT, 1, 2, 0, NULL, {0, 0, 0}},
};

static int open_session(struct fg_gpu_reader *reader, struct session *session)
{
    int (*get_handle)(const char *, void **) = fg_nvml_function("nvmlDeviceGetHandleByPciBusId_v2");
    int (*get_name)(void *, char *, unsigned) = fg_nvml_function("nvmlDeviceGetName");
    char name[sizeof reader->gpu.told_name] = "";
    void *handle;

    int result = fg_nvml_open();
    if (result)
        return result;
    result = get_handle ? get_handle(reader->gpu.identity.address, &handle) : FG_NVML_NO_FUNCTION;
    if (result) {
        fg_nvml_close();
        return result;
    }
    if (get_name && !get_name(handle, name, sizeof name - 1))
        fg_find_text(name, "", reader->gpu.told_name, sizeof reader->gpu.told_name);
    session->handle = handle;
    return 0;
}

static void make_query(struct fg_gpu_reader *reader, struct session *session, size_t index)
{
    const struct query *query = &queries[index];
    struct fg_value *values = &session->values[(int)query->metric - FG_FIRST_GPU_METRIC];
    const int last = session->results[index];
    const bool is_refused = last == FG_NVML_UNSUPPORTED || last == FG_NVML_DENIED || last == FG_NVML_NO_FUNCTION;
    const bool is_due = !session->reads || (session->reads + index) % query->every == 0 ||
                        fg_now() - session->asked_ns[index] > query->every * LONGEST_TURN_NS;

    if (fg_metric_is_of_game(query->metric) &&
        !(reader->may_disturb && (reader->scope->pid || reader->scope->inside_game))) {
        fg_value_miss(values, FG_UNSUPPORTED,
                      "asking NVML can make a game stutter; see the setting nvidia_per_process");
    } else if (!is_refused && is_due) {
        session->asked_ns[index] = fg_now();
        session->results[index] = query->make(reader, query, values);
        for (unsigned i = 0; i < query->count && session->results[index]; i++)
            fg_nvml_fail(&values[i], session->results[index]);
    }
    memcpy(fg_gpu_value(&reader->gpu, query->metric), values, query->count * sizeof *values);
}

static void ask(void *opaque)
{
    struct fg_gpu_reader *reader = opaque;
    struct session *session = reader->own;
    struct fg_value missing;

    if (!session->handle && fg_now() >= session->retry_ns) {
        session->open_result = open_session(reader, session);
        session->retry_ns = fg_now() + RETRY_AFTER_NS;
    }
    if (!session->handle) {
        fg_nvml_fail(&missing, session->open_result);
        fg_gpu_miss(&reader->gpu, missing.status, missing.reason);
        return;
    }
    for (size_t i = 0; i < FG_COUNT(queries); i++)
        make_query(reader, session, i);
    session->reads++;
    for (size_t i = 0; i < FG_COUNT(queries); i++)
        if (session->results[i] == FG_NVML_NOT_OPEN) /* our count is gone, so there is nothing to close */
            *session = (struct session){0};
}

static void read_nvidia(struct fg_gpu_reader *reader)
{
    if (reader->scope->root) {
        fg_gpu_miss(&reader->gpu, FG_UNSUPPORTED,
                    "NVIDIA's figures come from NVML, which a captured tree does not have");
        return;
    }
    if (!reader->own)
        reader->own = calloc(1, sizeof(struct session));
    if (!reader->own || !fg_nvml_run(reader->scope, ask, reader))
        fg_gpu_miss(&reader->gpu, FG_STALE, "there is no memory or no thread for NVML");
}

static void close_session(void *unused)
{
    (void)unused;
    fg_nvml_close();
}

static void leave_nvidia(struct fg_gpu_reader *reader)
{
    if (reader->own && handle_of(reader))
        fg_nvml_run(reader->scope, close_session, NULL);
    free(reader->own);
    reader->own = NULL;
}

const struct fg_gpu_driver fg_nvidia = {"nvidia", NULL, read_nvidia, leave_nvidia};
