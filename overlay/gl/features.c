#include "overlay/gl/features.h"

#include "collector/util.h"

#include <epoxy/gl.h>

enum { NEVER = 99 };

/* A feature comes with a version, or earlier with an extension. */
static const struct {
    uint32_t feature;
    int desktop_version, es_version;
    const char *desktop_extensions[2], *es_extensions[2];
} table[] = {
    {FG_GL_3, 30, 30, {}, {}},
    {FG_GL_DRAW_BUFFERS, 21, 30, {}, {"GL_EXT_draw_buffers"}},
    {FG_GL_FRAMEBUFFERS, 30, 20, {"GL_ARB_framebuffer_object"}, {}},
    {FG_GL_BLIT, 30, 30, {"GL_ARB_framebuffer_object"}, {}},
    {FG_GL_SPLIT_FRAMEBUFFERS,
     30,
     30,
     {"GL_ARB_framebuffer_object", "GL_EXT_framebuffer_blit"},
     {"GL_NV_framebuffer_blit", "GL_ANGLE_framebuffer_blit"}},
    {FG_GL_SAMPLERS, 33, 30, {"GL_ARB_sampler_objects"}, {}},
    {FG_GL_INDEXED_BLEND,
     30,
     32,
     {"GL_EXT_draw_buffers2"},
     {"GL_OES_draw_buffers_indexed", "GL_EXT_draw_buffers_indexed"}},
    {FG_GL_INDEXED_BLEND_FUNCTION,
     40,
     32,
     {"GL_ARB_draw_buffers_blend"},
     {"GL_OES_draw_buffers_indexed", "GL_EXT_draw_buffers_indexed"}},
    {FG_GL_INDEXED_VIEWPORT, 41, NEVER, {"GL_ARB_viewport_array"}, {"GL_OES_viewport_array"}},
    {FG_GL_CLIP_CONTROL, 45, NEVER, {"GL_ARB_clip_control"}, {"GL_EXT_clip_control"}},
    {FG_GL_CLIP_DISTANCES, 21, NEVER, {}, {"GL_EXT_clip_cull_distance"}},
    {FG_GL_SRGB_SWITCH,
     30,
     NEVER,
     {"GL_ARB_framebuffer_sRGB", "GL_EXT_framebuffer_sRGB"},
     {"GL_EXT_sRGB_write_control"}},
    {FG_GL_SAMPLE_MASK, 32, 31, {"GL_ARB_texture_multisample"}, {}},
    {FG_GL_DEPTH_BOUNDS, NEVER, NEVER, {"GL_EXT_depth_bounds_test"}, {}},
    {FG_GL_DEBUG_OUTPUT, 43, 32, {"GL_KHR_debug"}, {"GL_KHR_debug"}},
    {FG_GL_UNPACK_ROWS, 21, 30, {}, {"GL_EXT_unpack_subimage"}},
    {FG_GL_UNPACK_BUFFER, 21, 30, {}, {"GL_NV_pixel_buffer_object"}},
    {FG_GL_FEEDBACK, 30, 30, {"GL_EXT_transform_feedback"}, {}},
    {FG_GL_FEEDBACK_STATUS, 40, 30, {"GL_ARB_transform_feedback2"}, {}},
    {FG_GL_ANY_SAMPLES, 33, 30, {"GL_ARB_occlusion_query2"}, {"GL_EXT_occlusion_query_boolean"}},
    {FG_GL_ANY_SAMPLES_CONSERVATIVE, 43, 30, {"GL_ARB_ES3_compatibility"}, {"GL_EXT_occlusion_query_boolean"}},
    {FG_GL_PRIMITIVES_GENERATED,
     30,
     32,
     {"GL_EXT_transform_feedback"},
     {"GL_OES_geometry_shader", "GL_EXT_geometry_shader"}},
    {FG_GL_PIPELINE_STATISTICS, 46, NEVER, {"GL_ARB_pipeline_statistics_query"}, {}},
    {FG_GL_SUBROUTINES, 40, NEVER, {"GL_ARB_shader_subroutine"}, {}},
    {FG_GL_TESSELLATION, 40, NEVER, {"GL_ARB_tessellation_shader"}, {}},
    {FG_GL_COMPUTE, 43, NEVER, {"GL_ARB_compute_shader"}, {}},
    {FG_GL_PIPELINES, 41, NEVER, {"GL_ARB_separate_shader_objects"}, {}},
};

static bool has_any(const char *const extensions[2])
{
    return extensions[0] &&
           (epoxy_has_gl_extension(extensions[0]) || (extensions[1] && epoxy_has_gl_extension(extensions[1])));
}

static bool is_legacy(int version)
{
    GLint flags = 0;
    GLint profile = 0;

    if (version < 30)
        return true;
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    if (flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT)
        return false;
    if (version >= 32)
        glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    if (profile) /* NVIDIA names none for a context that was made without asking for one */
        return profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    return version == 30 || epoxy_has_gl_extension("GL_ARB_compatibility");
}

struct fg_gl_features fg_gl_features_detect(void)
{
    /* First, since it lets libepoxy find GLX; otherwise it would load EGL into a GLX game to ask there. */
    const bool desktop = epoxy_is_desktop_gl();
    struct fg_gl_features features = {.version = epoxy_gl_version()};

    for (size_t i = 0; i < FG_COUNT(table); i++)
        if (features.version >= (desktop ? table[i].desktop_version : table[i].es_version) ||
            has_any(desktop ? table[i].desktop_extensions : table[i].es_extensions))
            features.bits |= table[i].feature;
    if (!desktop)
        return features;
    features.bits |= FG_GL_DESKTOP | (is_legacy(features.version) ? FG_GL_LEGACY : 0);
    if (!(features.bits & FG_GL_FRAMEBUFFERS) && epoxy_has_gl_extension("GL_EXT_framebuffer_object"))
        features.bits |= FG_GL_FRAMEBUFFERS_EXT;
    return features;
}
