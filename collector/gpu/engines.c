#include "collector/gpu/engines.h"

#include "collector/text.h"

#include <math.h>
#include <string.h>

static_assert(FG_GPU_VIDEO_PCT - FG_GPU_GRAPHICS_PCT == FG_ENGINE_VIDEO &&
                  FG_GAME_GPU_VIDEO_PCT - FG_GAME_GPU_GRAPHICS_PCT == FG_ENGINE_VIDEO,
              "the classes are in the order of their metrics");

/* No two drivers mean different things by one name. In each: amdgpu's, i915's, xe's, and then the SoC drivers'. */
static const struct {
    const char *what, *names;
} classes[FG_ENGINE_CLASSES] = {
    {"graphics", "gfx render rcs gpu fragment vertex-tiler panthor bin"},
    {"compute", "compute ccs csd"},
    {"copy", "dma copy bcs tfu"},
    {"video", "dec enc enc_1 jpeg vpe video video-enhance vcs vecs"},
};

enum fg_engine_class fg_engine_class_of(const char *name)
{
    enum fg_engine_class kind = 0;

    while (kind < FG_ENGINE_CLASSES && !fg_has_word(classes[kind].names, ' ', name))
        kind++;
    return kind;
}

bool fg_engines_show_when_used(const struct fg_gpu_identity *identity)
{
    return !strcmp(identity->driver, "amdgpu");
}

static void set_class(struct fg_value *value, const struct fg_gpu *gpu, enum fg_engine_class kind, bool of_game)
{
    const struct fg_gpu_use *use = &gpu->use;
    const struct fg_value *load = of_game ? &use->game_load : &use->seen_load;
    bool any = false;
    bool has_gap = false;
    float busiest = 0;

    for (const struct fg_engine_use *engine = use->engines; engine < use->engines + use->engine_count; engine++) {
        const float share = of_game ? engine->game_pct : engine->seen_pct;
        if (fg_engine_class_of(engine->name) != kind)
            continue;
        any = true;
        has_gap |= isnan(share) != 0;
        busiest = FG_MAX(busiest, share);
    }
    if ((!any || has_gap) && !fg_value_ok(load))
        *value = *load;
    else if (has_gap)
        fg_value_miss(value, FG_STALE, FG_REASON_ENGINE_GAP);
    else if (any || fg_engines_show_when_used(&gpu->identity))
        fg_value_set(value, busiest);
    else
        fg_value_miss(value, FG_UNSUPPORTED, "the driver's fdinfo shows no %s engine", classes[kind].what);
}

void fg_engines_derive(struct fg_gpu *gpu)
{
    for (enum fg_engine_class kind = 0; kind < FG_ENGINE_CLASSES; kind++) {
        set_class(fg_gpu_value(gpu, FG_GPU_GRAPHICS_PCT) + kind, gpu, kind, false);
        set_class(fg_gpu_value(gpu, FG_GAME_GPU_GRAPHICS_PCT) + kind, gpu, kind, true);
    }
}
