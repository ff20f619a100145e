#include "collector/gpu/choose.h"

#include "collector/text.h"

#include <string.h>

/* A GPU that is not on PCI has a vendor in its API all the same. */
bool fg_gpu_may_be(const struct fg_gpu_identity *identity, const struct fg_graphics *graphics)
{
    if (graphics->is_software || graphics->family == FG_API_UNKNOWN)
        return false;
    if (*graphics->pci_address && *identity->address)
        return !strcmp(graphics->pci_address, identity->address);
    if (graphics->render_node && identity->render_node >= 0)
        return graphics->render_node == (uint32_t)identity->render_node;
    if (!identity->vendor_id)
        return graphics->vendor_id != FG_VENDOR_AMD && graphics->vendor_id != FG_VENDOR_INTEL &&
               graphics->vendor_id != FG_VENDOR_NVIDIA;
    return (!graphics->vendor_id || graphics->vendor_id == identity->vendor_id) &&
           (!graphics->device_id || graphics->device_id == identity->device_id);
}

/* NVIDIA's GL adds to the name that NVML has, as in "NVIDIA GeForce RTX 4080/PCIe/SSE2". */
static bool has_its_name(const struct fg_gpu *gpu, const struct fg_graphics *graphics)
{
    const size_t length = strlen(gpu->told_name);
    return length && !strncmp(graphics->device, gpu->told_name, length) && strchr("/", graphics->device[length]);
}

/* NVIDIA's driver has no fdinfo, but NVML may list the process with its memory. */
static double weight_of(const struct fg_gpu *gpu)
{
    const struct fg_value *memory = fg_gpu_reading(gpu, FG_GAME_VRAM_MIB);
    return fg_gpu_has_nvml(&gpu->identity) && fg_value_ok(memory) ? 1 + memory->number : gpu->use.game_weight;
}

static double score_for_game(const struct fg_gpu *gpu, const struct fg_graphics *graphics)
{
    return fg_gpu_may_be(&gpu->identity, graphics) ? 1 + weight_of(gpu) + has_its_name(gpu, graphics) : 0;
}

static double score_for_system(const struct fg_gpu *gpu)
{
    const struct fg_value *memory = fg_gpu_reading(gpu, FG_VRAM_TOTAL_MIB);

    if (weight_of(gpu) > 0)
        return 1e9 + weight_of(gpu);
    return memory->status == FG_ASLEEP ? 1 : 2 + memory->number;
}

const struct fg_gpu *fg_gpu_choose(const struct fg_snapshot *snapshot, const struct fg_graphics *graphics,
                                   struct fg_value *missing)
{
    const struct fg_gpu *best = nullptr;
    double best_score = 0;
    bool tied = false;

    for (const struct fg_gpu *gpu = snapshot->gpus; gpu < snapshot->gpus + snapshot->gpu_count; gpu++) {
        const double score = graphics ? score_for_game(gpu, graphics) : score_for_system(gpu);
        tied = score > best_score ? false : tied || (best && score >= best_score);
        best = score > best_score ? gpu : best;
        best_score = FG_MAX(best_score, score);
    }
    if (best && !(tied && graphics))
        return best;
    if (graphics && graphics->is_software)
        fg_value_miss(missing, FG_UNSUPPORTED, "the game renders in software");
    else if (graphics && graphics->family == FG_API_UNKNOWN)
        fg_value_miss(missing, FG_STALE, "what the game draws with is not known yet");
    else if (best)
        fg_value_miss(missing, FG_UNSUPPORTED, "which of several like GPUs the game uses cannot be told");
    else
        fg_value_miss(missing, FG_UNSUPPORTED,
                      snapshot->gpu_count ? "the game's GPU is none of those that were found" : "no GPU was found");
    return nullptr;
}

const struct fg_gpu *fg_gpu_at(const struct fg_snapshot *snapshot, const char *address, struct fg_value *missing)
{
    for (const struct fg_gpu *gpu = snapshot->gpus; gpu < snapshot->gpus + snapshot->gpu_count; gpu++)
        if (!strcmp(gpu->identity.address, address))
            return gpu;
    fg_value_miss(missing, FG_UNSUPPORTED, "no GPU is at %s, which the gpu setting names", address);
    return nullptr;
}

const struct fg_gpu *fg_gpu_numbered(const struct fg_snapshot *snapshot, unsigned number, struct fg_value *missing)
{
    if (number < snapshot->gpu_count)
        return &snapshot->gpus[number];
    if (snapshot->gpu_list_is_late)
        fg_value_miss(missing, FG_STALE, FG_REASON_SLOW);
    else
        fg_value_miss(missing, FG_UNSUPPORTED, "there is no GPU %u: they count from 0, and %u were found", number,
                      snapshot->gpu_count);
    return nullptr;
}

bool fg_gpu_any_is_asked_for(const struct fg_wish *wish)
{
    return wish->numbered_gpus || fg_gpu_has_address(wish);
}

bool fg_gpu_is_asked_for(const struct fg_wish *wish, const struct fg_gpu_identity *identity, unsigned number)
{
    static_assert(FG_GPU_LIMIT <= 32, "a set of GPUs is 32 bits");
    return wish->numbered_gpus >> number & 1 ||
           (fg_gpu_has_address(wish) && !strcmp(wish->gpu_address, identity->address));
}
