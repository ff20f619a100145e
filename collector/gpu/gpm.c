#include "collector/gpu/gpm.h"

#include "collector/clock.h"
#include "collector/gpu/nvml.h"
#include "collector/source.h"

#include <stdlib.h>

#define FIRST_APART_NS (110 * FG_MS) /* samples within 100 ms give figures that are likely and wrong */
#define LATER_APART_NS (750 * FG_MS) /* working the figures out takes NVML milliseconds */

enum {
    VERSION = 1,
    ROOM = 1024, /* NVML's own array has grown from 98 entries to 333 with no new version */
};

struct metric {
    unsigned id;
    int result;
    double value;
    char *short_name, *long_name, *unit;
};

struct request {
    unsigned version, count;
    void *older, *newer;
    struct metric metrics[ROOM];
};

static_assert(sizeof(struct metric) == (sizeof(void *) == 8 ? 40 : 28) &&
                  offsetof(struct request, metrics) == 8 + 2 * sizeof(void *),
              "nvml.h has these layouts");

/* In the order of our metrics. A share is a ratio of counters that are not read at one instant, so it can pass 100. */
static const struct {
    unsigned id;
    double full, most;
} metrics[FG_GPM_COUNT] = {{2, 100, 105}, {3, 100, 105}, {10, 100, 105}, {20, 1e6, 1e6}, {21, 1e6, 1e6}};

static void miss_all(struct fg_gpm *gpm, struct fg_value missing)
{
    for (size_t i = 0; i < FG_GPM_COUNT; i++)
        gpm->values[i] = missing;
}

static int start(struct fg_gpm *gpm, void *device)
{
    int (*query)(void *, void *) = fg_nvml_function(FG_NVML_GPM_SUPPORT);
    int (*allocate)(void **) = fg_nvml_function(FG_NVML_GPM_ALLOCATE);
    struct {
        unsigned version, is_supported;
    } support = {VERSION, 0};

    for (enum fg_nvml_function id = FG_NVML_GPM_SUPPORT; id <= FG_NVML_GPM_FREE; id++)
        if (!fg_nvml_function(id))
            return FG_NVML_NO_FUNCTION;
    int result = query(device, &support);
    if (!result && !support.is_supported)
        return FG_NVML_UNSUPPORTED;
    for (size_t i = 0; i < 2 && !result; i++) {
        void *sample = gpm->samples[i];
        result = sample ? 0 : allocate(&sample);
        gpm->samples[i] = result ? nullptr : sample;
    }
    return result;
}

static int work_out(struct fg_gpm *gpm)
{
    int (*get)(void *) = fg_nvml_function(FG_NVML_GPM_METRICS);
    struct request *request = calloc(1, sizeof *request);

    if (!request)
        return FG_NVML_NO_MEMORY;
    request->version = VERSION;
    request->count = FG_GPM_COUNT;
    request->older = gpm->samples[0];
    request->newer = gpm->samples[1];
    for (size_t i = 0; i < FG_GPM_COUNT; i++)
        request->metrics[i] = (struct metric){.id = metrics[i].id, .result = FG_NVML_NO_DATA};
    const int result = get(request);
    for (size_t i = 0; i < FG_GPM_COUNT && !result; i++) {
        struct fg_value *value = &gpm->values[i];
        fg_value_set_within(value, request->metrics[i].value, 0, metrics[i].most, "NVML");
        value->number = FG_MIN(value->number, metrics[i].full);
        if (request->metrics[i].result)
            fg_nvml_fail(value, request->metrics[i].result);
    }
    free(request);
    return result;
}

static int take_sample(struct fg_gpm *gpm, void *device)
{
    int (*get)(void *, void *) = fg_nvml_function(FG_NVML_GPM_SAMPLE);
    void *newer = gpm->samples[1];
    const bool has_older = gpm->sampled_ns != 0;

    int result = get(device, newer);
    if (result)
        return result;
    gpm->sampled_ns = fg_now();
    if (has_older)
        result = work_out(gpm);
    else if (!gpm->has_tried)
        miss_all(gpm, (struct fg_value){0, FG_STALE, FG_REASON_FIRST_SAMPLE});
    gpm->has_tried |= has_older;
    gpm->samples[1] = gpm->samples[0];
    gpm->samples[0] = newer;
    return result;
}

void fg_gpm_read(struct fg_gpm *gpm, void *device)
{
    struct fg_value missing = {0, FG_UNSUPPORTED, "this GPU has no GPM, which came with NVIDIA's Hopper"};

    if (gpm->is_refused ||
        (gpm->sampled_ns && fg_now() - gpm->sampled_ns < (gpm->has_tried ? LATER_APART_NS : FIRST_APART_NS)))
        return;
    const int start_result = gpm->samples[0] && gpm->samples[1] ? 0 : start(gpm, device);
    const int result = start_result ? start_result : take_sample(gpm, device);
    gpm->awaits_second = !result && !gpm->has_tried;
    if (!result)
        return;
    if (start_result != FG_NVML_UNSUPPORTED)
        fg_nvml_fail(&missing, result);
    miss_all(gpm, missing);
    gpm->is_refused = fg_nvml_is_refusal(result);
    gpm->has_tried = true;
    gpm->sampled_ns = 0; /* the GPU may have been reset, and its counters with it */
}

void fg_gpm_finish(struct fg_gpm *gpm)
{
    int (*release)(void *) = fg_nvml_function(FG_NVML_GPM_FREE);

    for (size_t i = 0; i < 2; i++)
        if (gpm->samples[i])
            release(gpm->samples[i]);
    *gpm = (struct fg_gpm){};
}
