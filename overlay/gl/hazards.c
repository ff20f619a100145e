#include "overlay/gl/hazards.h"

#include "collector/util.h"

/* Every context has this many. */
enum { TEXTURE_UNITS = 8 };

FG_HOT bool fg_gl_may_issue_commands(uint32_t features)
{
    return !(features & FG_GL_LEGACY) || (!fg_gl_integer(GL_LIST_INDEX) && fg_gl_integer(GL_RENDER_MODE) == GL_RENDER);
}

/* The queries that a draw with vertex and fragment shaders adds to. */
static bool query_is_active(uint32_t features)
{
    static const struct {
        uint32_t needs;
        GLenum target;
    } queries[] = {
        {FG_GL_DESKTOP, GL_SAMPLES_PASSED},
        {FG_GL_ANY_SAMPLES, GL_ANY_SAMPLES_PASSED},
        {FG_GL_ANY_SAMPLES_CONSERVATIVE, GL_ANY_SAMPLES_PASSED_CONSERVATIVE},
        {FG_GL_PRIMITIVES_GENERATED, GL_PRIMITIVES_GENERATED},
        {FG_GL_PIPELINE_STATISTICS, GL_VERTICES_SUBMITTED},
        {FG_GL_PIPELINE_STATISTICS, GL_PRIMITIVES_SUBMITTED},
        {FG_GL_PIPELINE_STATISTICS, GL_VERTEX_SHADER_INVOCATIONS},
        {FG_GL_PIPELINE_STATISTICS, GL_FRAGMENT_SHADER_INVOCATIONS},
        {FG_GL_PIPELINE_STATISTICS, GL_CLIPPING_INPUT_PRIMITIVES},
        {FG_GL_PIPELINE_STATISTICS, GL_CLIPPING_OUTPUT_PRIMITIVES},
    };
    GLint query = 0;

    for (size_t i = 0; i < FG_COUNT(queries) && !query; i++)
        if (features & queries[i].needs)
            (features & (FG_GL_DESKTOP | FG_GL_3) ? glGetQueryiv : glGetQueryivEXT)(queries[i].target, GL_CURRENT_QUERY,
                                                                                    &query);
    return query;
}

static bool feedback_is_active(uint32_t features)
{
    GLint buffer = 0;

    if (features & FG_GL_FEEDBACK_STATUS)
        return fg_gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !fg_gl_integer(GL_TRANSFORM_FEEDBACK_PAUSED);
    if (features & FG_GL_FEEDBACK) /* it cannot be asked, but it cannot be active without a buffer */
        glGetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &buffer);
    return buffer;
}

/* glUseProgram resets the choice of subroutines, of a program and of a pipeline alike. */
static bool chooses_subroutines(uint32_t features, int version, GLint program)
{
    static const GLenum stages[] = {GL_VERTEX_SHADER,       GL_FRAGMENT_SHADER,        GL_GEOMETRY_SHADER,
                                    GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER, GL_COMPUTE_SHADER};
    static const uint32_t needs[] = {0, 0, 0, FG_GL_TESSELLATION, FG_GL_TESSELLATION, FG_GL_COMPUTE};

    if (!(features & FG_GL_SUBROUTINES))
        return false;
    const GLint pipeline = !program && features & FG_GL_PIPELINES ? fg_gl_integer(GL_PROGRAM_PIPELINE_BINDING) : 0;
    GLint uniforms = 0;

    for (size_t i = 0; i < FG_COUNT(stages) && (program || pipeline) && !uniforms; i++) {
        GLint owner = program;
        if (needs[i] & ~features || (stages[i] == GL_GEOMETRY_SHADER && version < 32))
            continue;
        if (pipeline)
            glGetProgramPipelineiv((GLuint)pipeline, stages[i], &owner);
        if (owner)
            glGetProgramStageiv((GLuint)owner, stages[i], GL_ACTIVE_SUBROUTINE_UNIFORMS, &uniforms);
    }
    return uniforms;
}

/* A program in use works on after it is deleted or fails to link anew, but cannot be made current again. */
static bool program_can_return(GLint program)
{
    GLint deleted = GL_FALSE;
    GLint linked = GL_TRUE;

    if (program) {
        glGetProgramiv((GLuint)program, GL_DELETE_STATUS, &deleted);
        glGetProgramiv((GLuint)program, GL_LINK_STATUS, &linked);
    }
    return linked && !deleted;
}

FG_HOT bool fg_gl_may_draw(struct fg_gl_features features, GLint program)
{
    return !query_is_active(features.bits) && !feedback_is_active(features.bits) && program_can_return(program) &&
           !chooses_subroutines(features.bits, features.version, program);
}

bool fg_gl_buffers_can_return(uint32_t features)
{
    const GLuint array = (GLuint)fg_gl_integer(GL_ARRAY_BUFFER_BINDING);
    const GLuint unpack = features & FG_GL_UNPACK_BUFFER ? (GLuint)fg_gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING) : 0;

    return (!array || glIsBuffer(array)) && (!unpack || glIsBuffer(unpack));
}

/* An object that another context has deleted stays bound here, but its name no longer leads to it. */
FG_HOT int fg_gl_borrow_texture_unit(struct fg_gl_changes *changes, GLuint texture)
{
    GLint active = fg_gl_integer(GL_ACTIVE_TEXTURE);

    for (int unit = 0; unit < TEXTURE_UNITS; unit++) {
        fg_gl_rebind(changes, GL_ACTIVE_TEXTURE, active, GL_TEXTURE0 + (GLuint)unit);
        active = GL_TEXTURE0 + unit;
        const GLint bound = fg_gl_integer(GL_TEXTURE_BINDING_2D);
        const GLint sampler = changes->features & FG_GL_SAMPLERS ? fg_gl_integer(GL_SAMPLER_BINDING) : 0;
        if ((bound && !glIsTexture((GLuint)bound)) || (sampler && !glIsSampler((GLuint)sampler)))
            continue;
        fg_gl_rebind(changes, GL_TEXTURE_BINDING_2D, bound, texture);
        fg_gl_rebind(changes, GL_SAMPLER_BINDING, sampler, 0);
        return unit;
    }
    return -1;
}
