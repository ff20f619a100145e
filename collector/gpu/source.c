/* The GPU source, with a job for each GPU. It wakes none, and leaves an idle one alone so that it can sleep. */
#include "collector/source.h"

#include "collector/clock.h"
#include "collector/gpu/choose.h"
#include "collector/gpu/driver.h"
#include "collector/gpu/power.h"
#include "collector/text.h"

#include <string.h>

#define FRESH_FOR_NS (1500 * FG_MS)

static const struct fg_gpu_driver *const drivers[] = {&fg_amdgpu, &fg_radeon, &fg_i915, &fg_xe, &fg_nvidia};

struct state {
    /* Set before each read. */
    unsigned index;
    struct fg_gpu_identity wanted;
    bool in_use;         /* by the game, or by a client that has been seen */
    bool naps;           /* it is the game's, and on an SoC, where it sleeps between frames */
    bool awaits_clients; /* what they do is not known yet */
    bool may_disturb, wants_counters, must_let_go;

    const struct fg_gpu_driver *driver;
    int64_t survey_due_ns, read_ns, rest_until_ns;
    unsigned reads; /* since it last rested: rates need two */
    struct fg_gpu_reader reader;
};

static void close_gauges(struct fg_gpu_reader *reader)
{
    for (size_t i = 0; i < FG_GPU_GAUGE_LIMIT; i++)
        fg_gauge_close(&reader->gauges[i]);
}

static void let_go(struct state *state)
{
    close_gauges(&state->reader);
    if (state->driver && state->driver->leave)
        state->driver->leave(&state->reader);
    state->reads = 0;
    state->reader.awaits_counters = false;
}

static void take_up(struct state *state)
{
    let_go(state);
    memset(&state->reader, 0, offsetof(struct fg_gpu_reader, gpu));
    fg_gpu_init(&state->reader.gpu, &state->wanted);
    state->survey_due_ns = state->rest_until_ns = 0;
    state->driver = &fg_plain_gpu;
    for (size_t i = 0; i < FG_COUNT(drivers); i++)
        if (!strcmp(drivers[i]->name, state->wanted.driver))
            state->driver = drivers[i];
}

/* i915 has further chips named i915_gtN, with a part of its energy each. */
static void find_folder(struct fg_gpu_reader *reader, enum fg_gpu_folder kind, const char *parent)
{
    char *folder = reader->folders[kind];
    struct fg_names entries = {};
    char name[32];

    *folder = 0;
    fg_names_read(&entries, reader->scope, "*", "%s/%s", reader->folders[FG_IN_DEVICE], parent);
    for (size_t i = 0; i < entries.count && !*folder; i++) {
        fg_read_line(nullptr, reader->scope, name, sizeof name, "%s/%s/%s/name", reader->folders[FG_IN_DEVICE], parent,
                     entries.names[i]);
        if (!fg_starts_with(name, "i915_gt") && !fg_format(folder, sizeof reader->folders[kind], "%s/%s/%s",
                                                           reader->folders[FG_IN_DEVICE], parent, entries.names[i]))
            *folder = 0;
    }
    fg_names_finish(&entries);
}

static void survey(struct fg_gpu_reader *reader)
{
    close_gauges(reader);
    fg_gpu_device_folder(&reader->gpu.identity, reader->folders[FG_IN_DEVICE], sizeof *reader->folders);
    fg_format(reader->folders[FG_IN_CARD], sizeof *reader->folders, "/sys/class/drm/card%d",
              (int)reader->gpu.identity.card);
    find_folder(reader, FG_IN_HWMON, "hwmon");
    find_folder(reader, FG_IN_DEVFREQ, "devfreq");
}

/* Reading its sensors can itself raise a GPU's load to a percent or two. */
static bool is_idle(const struct fg_gpu *gpu)
{
    const struct fg_value *load = fg_gpu_reading(gpu, FG_GPU_LOAD_PCT);
    return !fg_value_ok(load) || load->number < 3;
}

static void read_sensors(struct state *state)
{
    struct fg_gpu_reader *reader = &state->reader;
    struct fg_value *used = fg_gpu_value(&reader->gpu, FG_VRAM_USED_MIB);
    const struct fg_value *total = fg_gpu_reading(&reader->gpu, FG_VRAM_TOTAL_MIB);

    if (fg_survey_is_due(reader->scope, &state->survey_due_ns))
        survey(reader);
    reader->gauges_used = 0;
    reader->may_disturb = state->may_disturb;
    reader->wants_counters = state->wants_counters;
    fg_gpu_miss(&reader->gpu, FG_UNSUPPORTED, "this GPU's driver does not show it");
    fg_gpu_apply_rules(reader, state->driver->rules);
    if (state->driver->read)
        state->driver->read(reader);
    if (fg_value_ok(used) && fg_value_ok(total))
        fg_value_set_within(used, used->number, 0, total->number, "the VRAM in use");
}

static void read_gpu(void *opaque, const struct fg_scope *scope, struct fg_value *values)
{
    struct state *state = opaque;
    struct fg_gpu *gpu = &state->reader.gpu;
    const int64_t now = fg_now();

    (void)values; /* fg_derive takes them from the chosen GPU */
    if (!state->driver || !fg_gpu_is_same(&gpu->identity, &state->wanted))
        take_up(state);
    state->reader.scope = scope;
    gpu->is_resting = true;
    if (state->must_let_go) {
        let_go(state);
        fg_gpu_miss(gpu, FG_UNSUPPORTED, FG_REASON_UNWANTED);
    } else if (!state->naps && fg_gpu_is_asleep(scope, &gpu->identity)) {
        let_go(state);
        state->rest_until_ns = 0;
        fg_gpu_miss(gpu, FG_ASLEEP, "the GPU is asleep");
        if (fg_gpu_users_are_wanted(scope, state->may_disturb))
            fg_gpu_users_reset(&gpu->users, nullptr);
    } else if (!state->in_use && now < state->rest_until_ns) {
        if (now - state->read_ns > FRESH_FOR_NS)
            fg_gpu_miss(gpu, FG_ASLEEP, "the GPU is idle, and is left alone so that it can sleep");
    } else {
        read_sensors(state);
        /* xe's clients are read only from the next sample on, twice, and what they tell is seen one later still. */
        const bool may_rest = ++state->reads > (state->awaits_clients ? 3 : 1) && !state->reader.awaits_counters &&
                              !state->in_use && is_idle(gpu);
        const int64_t rest_ns = may_rest ? fg_gpu_time_to_sleep(scope, &gpu->identity) : 0;
        state->read_ns = now;
        state->rest_until_ns = now + rest_ns;
        gpu->is_resting = rest_ns > 0;
        if (gpu->is_resting)
            let_go(state);
    }
}

/*
 * Beside a game, only its own GPU is read, or until that is known those that it may be, and those that are asked for.
 * Being asked for does not count as use, so such a GPU rests and sleeps like any other.
 */
static bool prepare_gpu(void *opaque, unsigned job, const struct fg_snapshot *snapshot, const struct fg_wish *wish)
{
    struct state *state = opaque;
    const struct fg_gpu *gpu = &snapshot->gpus[job];
    struct fg_value missing;
    const struct fg_gpu *games = wish->graphics ? fg_gpu_choose(snapshot, wish->graphics, &missing) : nullptr;
    const bool is_games = games == gpu;

    state->index = job;
    state->wanted = gpu->identity;
    state->may_disturb = wish->may_disturb;
    state->wants_counters = wish->gpu_counters;
    state->awaits_clients = !fg_gpu_counts_load(&gpu->identity) &&
                            (gpu->use.seen_load.status == FG_STALE || gpu->use.seen_load.status == FG_ASLEEP);
    state->naps = is_games && wish->presenting && !*gpu->identity.address;
    state->in_use =
        (is_games && wish->presenting) || (fg_value_ok(&gpu->use.seen_load) && gpu->use.seen_load.number >= 1);
    const bool may_be_games = is_games || (wish->graphics && !games && fg_gpu_may_be(&gpu->identity, wish->graphics));
    state->must_let_go =
        wish->ending || (wish->graphics && !may_be_games && !fg_gpu_is_asked_for(wish, &gpu->identity, job));
    return !state->must_let_go || state->reads; /* one that was read before is held open, and so awake */
}

static void report_gpu(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;
    const struct fg_gpu *read = &state->reader.gpu;
    struct fg_gpu *gpu = &snapshot->gpus[state->index];

    if (!fg_gpu_is_same(&gpu->identity, &read->identity))
        return;
    gpu->has_been_read |= !state->reader.awaits_counters;
    gpu->is_resting = read->is_resting;
    memcpy(gpu->told_name, read->told_name, sizeof gpu->told_name);
    memcpy(gpu->values, read->values, sizeof gpu->values);
    if (fg_gpu_has_nvml(&gpu->identity))
        fg_gpu_users_copy(&gpu->users, &read->users);
}

static void finish_gpu(void *state)
{
    let_go(state);
}

const struct fg_source fg_gpu_source = {sizeof(struct state), 100 * FG_MS, prepare_gpu, read_gpu,
                                        report_gpu,           finish_gpu};
