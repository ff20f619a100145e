/* The list of GPUs: DRM's cards, then NVIDIA's that DRM does not have. It reads no file that wakes one. */
#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/gpu/choose.h"
#include "collector/gpu/names.h"
#include "collector/gpu/nvml.h"
#include "collector/source.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

#define DRM "/sys/class/drm"
#define PCI_DEVICES "/sys/bus/pci/devices"

struct state {
    bool may_ask_nvml, has_asked_nvml;
    char asked_address[16];
    uint32_t asked_numbers;
    unsigned count, nvml_count;
    struct fg_gpu_identity gpus[FG_GPU_LIMIT], from_nvml[FG_GPU_LIMIT];
};

/* False if it has no driver. */
static bool identify(const struct fg_scope *scope, const char *device, struct fg_gpu_identity *gpu)
{
    char uevent[2048];
    char ids[16];
    char *end;

    *gpu = (struct fg_gpu_identity){.card = -1, .render_node = -1};
    fg_read_bytes(nullptr, scope, uevent, sizeof uevent, "%s/uevent", device);
    fg_find_text(uevent, "DRIVER=", gpu->driver, sizeof gpu->driver);
    fg_find_text(uevent, "PCI_SLOT_NAME=", gpu->address, sizeof gpu->address);
    fg_find_text(uevent, "PCI_ID=", ids, sizeof ids);
    const unsigned long vendor = strtoul(ids, &end, 16);
    const unsigned long product = end == ids + 4 && *end == ':' ? strtoul(end + 1, &end, 16) : 0;
    if (end == ids + 9 && !*end && (vendor | product) <= UINT16_MAX) {
        gpu->vendor_id = (uint32_t)vendor;
        gpu->device_id = (uint32_t)product;
    }
    return *gpu->driver;
}

/* A card with no render node is a display's controller, or the firmware's screen. */
static bool can_render(const struct fg_scope *scope, const char *device, struct fg_gpu_identity *gpu)
{
    struct fg_names nodes = {};
    char numbers[16];
    uint64_t node;

    fg_names_read(&nodes, scope, "renderD*", "%s/drm", device);
    if (nodes.count && fg_find_number(nodes.names[0], "renderD", &node) && node <= INT32_MAX) {
        gpu->render_node = (int32_t)node;
        if (scope->witness) /* so that it hears of the folder */
            fg_read_line(nullptr, scope, numbers, sizeof numbers, "%s/drm/%s/dev", device, nodes.names[0]);
    }
    fg_names_finish(&nodes);
    return gpu->render_node >= 0 ||
           fg_has_word("amdgpu radeon i915 xe nvidia nouveau panfrost panthor lima msm v3d etnaviv", ' ', gpu->driver);
}

static void add_cards(const struct fg_scope *scope, struct fg_gpu_identity *gpus, unsigned *count)
{
    struct fg_names cards = {};
    char device[96];
    uint64_t card;

    fg_names_read(&cards, scope, "card*", DRM);
    for (size_t i = 0; i < cards.count && *count < FG_GPU_LIMIT; i++) {
        fg_format(device, sizeof device, DRM "/%s/device", cards.names[i]);
        if (fg_find_number(cards.names[i], "card", &card) && card <= INT32_MAX &&
            identify(scope, device, &gpus[*count]) && can_render(scope, device, &gpus[*count]))
            gpus[(*count)++].card = (int32_t)card;
    }
    fg_names_finish(&cards);
}

static bool has_nvidia(const struct fg_gpu_identity *gpus, unsigned count, const char *address)
{
    for (unsigned i = 0; i < count; i++)
        if (fg_has_word("nvidia nouveau", ' ', gpus[i].driver) && (!address || !strcmp(gpus[i].address, address)))
            return true;
    return false;
}

/* NVIDIA's driver works without its DRM module. */
static void add_nvidia_devices(const struct fg_scope *scope, struct fg_gpu_identity *gpus, unsigned *count)
{
    struct fg_names addresses = {};
    char device[128];

    fg_names_read(&addresses, scope, "*:*", "/sys/bus/pci/drivers/nvidia");
    for (size_t i = 0; i < addresses.count && *count < FG_GPU_LIMIT; i++) {
        fg_format(device, sizeof device, "/sys/bus/pci/drivers/nvidia/%s", addresses.names[i]);
        *count += !has_nvidia(gpus, *count, addresses.names[i]) && identify(scope, device, &gpus[*count]);
    }
    fg_names_finish(&addresses);
}

/* Starting NVML can load NVIDIA's kernel driver, which would wake a card that sleeps or is another driver's. */
static bool must_leave_nvml_alone(const struct fg_scope *scope)
{
    struct fg_names addresses = {};
    struct fg_gpu_identity card;
    char device[128];
    char text[16];
    bool must = false;

    fg_names_read(&addresses, scope, "*:*", PCI_DEVICES);
    for (size_t i = 0; i < addresses.count && !must; i++) {
        fg_format(device, sizeof device, PCI_DEVICES "/%s", addresses.names[i]);
        const bool has_driver = identify(scope, device, &card);
        if (card.vendor_id != FG_VENDOR_NVIDIA || fg_read_line(nullptr, scope, text, sizeof text, "%s/class", device) ||
            !fg_starts_with(text, "0x03"))
            continue;
        fg_read_line(nullptr, scope, text, sizeof text, "%s/power/runtime_status", device);
        must = !strcmp(text, "suspended") || (has_driver && strcmp(card.driver, "nvidia") != 0);
    }
    fg_names_finish(&addresses);
    return must;
}

static void ask_nvml(void *opaque)
{
    struct state *state = opaque;
    state->nvml_count = fg_nvml_list(state->from_nvml, FG_GPU_LIMIT);
}

static bool prepare_list(void *opaque, unsigned, const struct fg_snapshot *, const struct fg_wish *wish)
{
    struct state *state = opaque;

    state->may_ask_nvml = !wish->graphics || wish->graphics->vendor_id == FG_VENDOR_NVIDIA;
    state->asked_numbers = wish->numbered_gpus;
    fg_format(state->asked_address, sizeof state->asked_address, "%s",
              fg_gpu_has_address(wish) ? wish->gpu_address : "");
    return true;
}

static bool lacks_one_asked_for(const struct state *state, const struct fg_gpu_identity *gpus, unsigned count)
{
    bool lacks_address = *state->asked_address;

    for (unsigned i = 0; i < count; i++)
        lacks_address &= strcmp(gpus[i].address, state->asked_address) != 0;
    return lacks_address || (uint64_t)state->asked_numbers >> count;
}

static void read_list(void *opaque, const struct fg_scope *scope, struct fg_value *)
{
    struct state *state = opaque;
    struct fg_gpu_identity found[FG_GPU_LIMIT];
    unsigned count = 0;

    add_cards(scope, found, &count);
    add_nvidia_devices(scope, found, &count);
    /* Some virtual machines and sandboxes show nothing of a GPU in /sys. */
    if (!scope->root && (state->may_ask_nvml || lacks_one_asked_for(state, found, count)) &&
        !has_nvidia(found, count, nullptr)) {
        if (!state->has_asked_nvml && !must_leave_nvml_alone(scope))
            fg_nvml_run(scope, ask_nvml, state);
        state->has_asked_nvml = true;
        for (unsigned i = 0; i < state->nvml_count && count < FG_GPU_LIMIT; i++)
            found[count++] = state->from_nvml[i];
    }
    for (unsigned i = 0; i < count; i++) {
        if (i < state->count && fg_gpu_is_same(&state->gpus[i], &found[i]))
            continue;
        state->gpus[i] = found[i];
        fg_gpu_find_name(&state->gpus[i], !scope->inside_game); /* a game's API has the name */
    }
    state->count = count;
}

static void report_list(void *opaque, struct fg_snapshot *snapshot)
{
    const struct state *state = opaque;

    for (unsigned i = 0; i < state->count; i++) {
        struct fg_gpu *gpu = &snapshot->gpus[i];
        if (i < snapshot->gpu_count && fg_gpu_is_same(&gpu->identity, &state->gpus[i]))
            continue;
        fg_gpu_init(gpu, &state->gpus[i]);
        fg_gpu_miss(gpu, FG_STALE, "it has not been read yet");
        fg_gpu_use_miss(&gpu->use, gpu->values);
    }
    snapshot->gpu_count = state->count;
    snapshot->gpu_list_is_late = false;
}

const struct fg_source fg_gpu_list_source = {sizeof(struct state), 10 * FG_SECOND, prepare_list, read_list,
                                             report_list,          nullptr};
