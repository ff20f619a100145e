/* NVIDIA's own driver, through NVML. Its calls take locks that rendering needs too, so as few are made as will do. */
#include "collector/clock.h"
#include "collector/gpu/census.h"
#include "collector/gpu/driver.h"
#include "collector/gpu/gpm.h"
#include "collector/gpu/nvml.h"
#include "collector/gpu/nvml_users.h"
#include "collector/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RETRY_AFTER_NS (30 * FG_SECOND)
#define LONGEST_TURN_NS (600 * FG_MS) /* with reads further apart than a game's, queries wait fewer of them */

enum { FIRST_VERSION = 1 << 24, SECOND_VERSION = 2 << 24, USERS_EVERY = 4 };
enum { POWER_REASONS = 0x4 | 0x80, HEAT_REASONS = 0x20 | 0x40, HARDWARE_SLOWDOWN = 0x8 };

struct session {
    void *handle; /* nullptr while NVML is not open */
    int open_result;
    int64_t retry_ns;
    unsigned reads;
    struct fg_nvml_users *processes; /* nullptr until they are wanted */
    struct fg_gpm gpm;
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
    enum fg_nvml_function function;
    struct fg_scale scale;
};

static void *handle_of(const struct fg_gpu_reader *reader)
{
    return ((const struct session *)reader->own)->handle;
}

/* One call gives the time in which the GPU was busy, and that in which its memory was. */
static int get_utilization(struct fg_gpu_reader *reader, const struct query *, struct fg_value *load)
{
    int (*get)(void *, unsigned *) = fg_nvml_function(FG_NVML_UTILIZATION);
    struct fg_value *memory = load + (FG_GPU_DRAM_PCT - FG_GPU_LOAD_PCT);
    unsigned rates[2] = {};

    const int result = get ? get(handle_of(reader), rates) : FG_NVML_NO_FUNCTION;
    fg_value_set_within(load, rates[0], 0, 100, "NVML");
    fg_value_set_within(memory, rates[1], 0, 100, "NVML");
    if (result)
        fg_nvml_fail(memory, result);
    return result;
}

static int get_number(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *value)
{
    void *function = fg_nvml_function(query->function);
    unsigned number = 0;

    if (!function)
        return FG_NVML_NO_FUNCTION;
    const int result = query->argument < 0
                           ? ((int (*)(void *, unsigned *))function)(handle_of(reader), &number)
                           : ((int (*)(void *, int, unsigned *))function)(handle_of(reader), query->argument, &number);
    fg_value_set_within(value, number / query->scale.per_unit, query->scale.least, query->scale.most, "NVML");
    return result;
}

/* The query's own function is for drivers before 565. NVIDIA removes it with CUDA 14. */
static int get_temperature(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *value)
{
    int (*get)(void *, void *) = fg_nvml_function(FG_NVML_TEMPERATURE);
    struct {
        unsigned version;
        int sensor, degrees;
    } reading = {sizeof reading | FIRST_VERSION, query->argument, 0};

    if (!get)
        return get_number(reader, query, value);
    const int result = get(handle_of(reader), &reading);
    fg_value_set_within(value, reading.degrees, query->scale.least, query->scale.most, "NVML");
    return result;
}

/* The first version counts what the driver has reserved as used, which nvidia-smi does not. */
static int get_memory(struct fg_gpu_reader *reader, const struct query *, struct fg_value *values)
{
    int (*second)(void *, void *) = fg_nvml_function(FG_NVML_MEMORY);
    int (*first)(void *, void *) = fg_nvml_function(FG_NVML_OLD_MEMORY);
    struct {
        unsigned version;
        uint64_t total, reserved, free, used;
    } memory = {sizeof memory | SECOND_VERSION, 0, 0, 0, 0};
    uint64_t old[3] = {}; /* total, free, used */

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
static int get_reasons(struct fg_gpu_reader *reader, const struct query *, struct fg_value *values)
{
    int (*get)(void *, uint64_t *) = fg_nvml_function(FG_NVML_REASONS);
    uint64_t reasons = 0;

    if (!get)
        get = fg_nvml_function(FG_NVML_OLD_REASONS);
    const int result = get ? get(handle_of(reader), &reasons) : FG_NVML_NO_FUNCTION;
    fg_value_set(&values[0], (reasons & POWER_REASONS) != 0);
    fg_value_set(&values[1], (reasons & HEAT_REASONS) != 0);
    fg_value_set(&values[2], reasons & HARDWARE_SLOWDOWN && !(reasons & (0x40 | 0x80)));
    return result;
}

/* nullptr if out of memory. */
static struct fg_nvml_users *processes_of(const struct fg_gpu_reader *reader)
{
    struct session *session = reader->own;

    if (!session->processes && (session->processes = calloc(1, sizeof *session->processes)))
        session->processes->only = reader->scope->inside_game ? getpid() : reader->scope->pid;
    return session->processes;
}

/* The game's memory or its load, and with no game those of every process. */
static int get_process(struct fg_gpu_reader *reader, const struct query *query, struct fg_value *value)
{
    const struct session *session = reader->own;
    const struct fg_value *memory = &session->values[FG_GAME_VRAM_MIB - FG_FIRST_GPU_METRIC];
    const bool is_memory = query->metric == FG_GAME_VRAM_MIB;
    struct fg_nvml_users *known = processes_of(reader);

    if (!known)
        return FG_NVML_NO_MEMORY;
    const int result = (is_memory ? fg_nvml_users_read_memory : fg_nvml_users_read_loads)(known, session->handle);
    const struct fg_gpu_user *user = fg_gpu_users_find(&known->users, known->only);
    if (user && isnan(is_memory ? user->vram_mib : user->load_pct))
        fg_nvml_fail(value, FG_NVML_NO_DATA);
    else if (user)
        fg_value_set(value, is_memory ? user->vram_mib : user->load_pct);
    else if (is_memory)
        fg_value_miss(value, FG_UNSUPPORTED, "NVML does not list the process on this GPU");
    else
        *value = *memory;
    return result;
}

static const struct query queries[] = {
    {get_utilization, FG_GPU_LOAD_PCT, 1, 1, 0, 0, {0, 0, 0}},
    {get_number, FG_GPU_CLOCK_MHZ, 1, 1, 0, FG_NVML_CLOCK, FG_MEGAHERTZ},
    {get_number, FG_GPU_POWER_W, 1, 2, -1, FG_NVML_POWER, {1000, 0, 3000}},
    {get_temperature, FG_GPU_TEMP_C, 1, 2, 0, FG_NVML_OLD_TEMPERATURE, {1, 1, 150}},
    {get_memory, FG_VRAM_USED_MIB, 2, 2, 0, 0, {0, 0, 0}},
    {get_reasons, FG_GPU_POWER_THROTTLED, 3, 2, 0, 0, {0, 0, 0}},
    {get_number, FG_GPU_MEM_CLOCK_MHZ, 1, 4, 2, FG_NVML_CLOCK, FG_MEGAHERTZ},
    {get_number, FG_GPU_FAN_PCT, 1, 4, -1, FG_NVML_FAN, {1, 0, 200}},
    {get_number, FG_GPU_POWER_LIMIT_W, 1, 8, -1, FG_NVML_POWER_LIMIT, {1000, 0.5, 3000}},
    {get_process, FG_GAME_VRAM_MIB, 1, 8, 0, 0, {0, 0, 0}},
    {get_process, FG_GAME_GPU_LOAD_PCT, 1, 2, 0, 0, {0, 0, 0}},
};

static int open_session(struct fg_gpu_reader *reader, struct session *session)
{
    int (*get_handle)(const char *, void **) = fg_nvml_function(FG_NVML_HANDLE_BY_ADDRESS);
    int (*get_name)(void *, char *, unsigned) = fg_nvml_function(FG_NVML_NAME);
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
    const bool for_users =
        fg_metric_is_of_game(query->metric) && fg_gpu_users_are_wanted(reader->scope, reader->may_disturb);
    const unsigned every = for_users ? FG_MIN(query->every, USERS_EVERY) : query->every;
    const bool is_refused = fg_nvml_is_refusal(session->results[index]);
    const bool is_due = !session->asked_ns[index] || (session->reads + index) % every == 0 ||
                        fg_now() - session->asked_ns[index] > every * LONGEST_TURN_NS;

    if (fg_metric_is_of_game(query->metric) && !reader->may_disturb) {
        session->asked_ns[index] = session->results[index] = 0;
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

/* NVML may have the machine's pids, so in a namespace a process that it does not list may be a user all the same. */
static void tell_users(struct fg_gpu_reader *reader, const struct session *session)
{
    if (!session->processes || !fg_gpu_users_are_wanted(reader->scope, reader->may_disturb))
        return;
    fg_gpu_users_copy(&reader->gpu.users, &session->processes->users);
    reader->gpu.users.is_partial |= !fg_sees_whole_machine(reader->scope);
}

/* gpu_dram_pct is a share of bandwidth just while gpu_sm_active_pct is known, so that the two kinds can be told. */
static void read_counters(struct fg_gpu_reader *reader, struct session *session)
{
    struct fg_gpm *gpm = &session->gpm;
    struct fg_value *values = fg_gpu_value(&reader->gpu, FG_GPU_SM_ACTIVE_PCT);

    if (reader->wants_counters)
        fg_gpm_read(gpm, session->handle);
    else
        fg_gpm_finish(gpm);
    reader->awaits_counters = gpm->awaits_second;
    memcpy(values, gpm->values, sizeof gpm->values);
    for (size_t i = 0; i < FG_GPM_COUNT && !reader->wants_counters; i++)
        values[i] = (struct fg_value){0, FG_UNSUPPORTED, "GPM takes long to read; see the setting gpu_counters"};
    if (!fg_value_ok(values) && !gpm->awaits_second)
        *fg_gpu_value(&reader->gpu, FG_GPU_DRAM_PCT) = session->values[FG_GPU_DRAM_PCT - FG_FIRST_GPU_METRIC];
}

static void forget(struct session *session)
{
    fg_gpm_finish(&session->gpm);
    free(session->processes);
    *session = (struct session){};
}

static void ask(void *opaque)
{
    struct fg_gpu_reader *reader = opaque;
    struct session *session = reader->own;
    struct fg_value missing;

    reader->awaits_counters = false;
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
    read_counters(reader, session);
    tell_users(reader, session);
    session->reads++;
    for (size_t i = 0; i < FG_COUNT(queries); i++)
        if (session->results[i] == FG_NVML_NOT_OPEN) /* our count is gone, so there is nothing to close */
            forget(session);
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

static void close_session(void *session)
{
    forget(session);
    fg_nvml_close();
}

static void leave_nvidia(struct fg_gpu_reader *reader)
{
    if (reader->own && handle_of(reader))
        fg_nvml_run(reader->scope, close_session, reader->own);
    free(reader->own);
    reader->own = nullptr;
}

const struct fg_gpu_driver fg_nvidia = {"nvidia", nullptr, read_nvidia, leave_nvidia};
