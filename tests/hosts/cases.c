#include "tests/hosts/cases.h"

static GLuint query, program;
static GLenum query_target;

/* Whether the calls since the last check were all valid here. */
static bool accepted(void)
{
    return glGetError() == GL_NO_ERROR;
}

static bool knows(GLenum name)
{
    GLint values[4];

    accepted();
    glGetIntegerv(name, values);
    return accepted();
}

static bool nothing(void)
{
    return true;
}

/* Turns on every switch that the context has, and makes each test fail. */
static bool every_switch(void)
{
    for (GLenum name = 0xb00; name < 0x9400; name++)
        if (name != GL_DEBUG_OUTPUT)
            glEnable(name);
    glDepthFunc(GL_NEVER);
    glStencilFunc(GL_NEVER, 0, 0);
    glCullFace(GL_FRONT_AND_BACK);
    glScissor(390, 0, 5, 5);
    glSampleCoverage(0, GL_FALSE);
    if (knows(GL_MAX_SAMPLE_MASK_WORDS))
        glSampleMaski(0, 0);
    if (knows(GL_LOGIC_OP_MODE))
        glLogicOp(GL_INVERT);
    if (knows(GL_ALPHA_TEST_FUNC)) {
        glAlphaFunc(GL_NEVER, 0);
        glPolygonStipple((GLubyte[128]){});
        for (GLenum plane = GL_CLIP_PLANE0; plane <= GL_CLIP_PLANE5; plane++)
            glClipPlane(plane, (GLdouble[]){0, 0, 0, -1});
    }
    return true;
}

static bool blending(void)
{
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ZERO, GL_DST_COLOR, GL_SRC_ALPHA, GL_ONE);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    return true;
}

static bool advanced_blending(void)
{
    glBlendEquation(GL_MULTIPLY_KHR);
    return accepted();
}

static bool indexed_blending(void)
{
    glEnablei(GL_BLEND, 1);
    glColorMaski(0, GL_FALSE, GL_FALSE, GL_TRUE, GL_TRUE);
    glColorMaski(2, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    const bool possible = accepted();
    glBlendFunci(0, GL_DST_ALPHA, GL_ZERO);
    glBlendFunci(1, GL_SRC_COLOR, GL_DST_COLOR);
    glBlendEquationi(0, GL_MIN);
    glBlendEquationi(3, GL_MAX);
    return possible;
}

static bool blending_by_index(void)
{
    glEnablei(GL_BLEND, 0);
    return accepted();
}

static bool viewport(void)
{
    glViewport(300, 10, 20, 30);
    return true;
}

static bool indexed_viewports(void)
{
    if (!knows(GL_MAX_VIEWPORTS))
        return false;
    glViewportIndexedf(0, 0.5F, 1.25F, 30.5F, 40);
    glViewportIndexedf(1, 5, 6, 7, 8);
    glScissorIndexed(0, 1, 1, 2, 2);
    glEnablei(GL_SCISSOR_TEST, 0);
    glEnablei(GL_SCISSOR_TEST, 2);
    return accepted();
}

static bool clip_origin(void)
{
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    return accepted();
}

static bool polygon_mode(void)
{
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    const bool possible = accepted();
    glPolygonMode(GL_BACK, GL_POINT);
    return possible;
}

static GLuint bound_buffer(GLenum target)
{
    GLuint buffer;

    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, 64, nullptr, GL_STATIC_DRAW);
    return buffer;
}

static GLuint bound_texture(void)
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    return texture;
}

static bool unpacking(void)
{
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 100000);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 100000);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 7);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    bound_buffer(GL_PIXEL_UNPACK_BUFFER);
    if (knows(GL_RED_SCALE)) {
        glPixelTransferf(GL_GREEN_SCALE, 0.25F);
        glPixelTransferf(GL_RED_BIAS, 0.75F);
        glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    }
    return true;
}

static bool framebuffer(void)
{
    GLuint name;

    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, bound_texture(), 0);
    return accepted();
}

static bool no_draw_buffer(void)
{
    glDrawBuffers(1, (GLenum[]){GL_NONE});
    return accepted();
}

static bool textures_and_samplers(void)
{
    GLuint sampler;

    bound_texture();
    if (knows(GL_SAMPLER_BINDING)) {
        glGenSamplers(1, &sampler); /* its default filter needs mipmaps */
        glBindSampler(0, sampler);
    }
    glActiveTexture(GL_TEXTURE5);
    bound_texture();
    return true;
}

static bool texture_deleted_elsewhere(void)
{
    const GLuint texture = bound_texture();
    EGLContext own = eglGetCurrentContext();

    stage_use(&stage, stage_new_context(&stage, own));
    glDeleteTextures(1, &texture);
    stage_use(&stage, own);
    return true;
}

static bool vertex_arrays(void)
{
    GLuint array;

    if (stage.options.profile == CORE) {
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
    bound_buffer(GL_ARRAY_BUFFER);
    glVertexAttribPointer(0, 3, GL_SHORT, GL_TRUE, 20, (const char *)8);
    glEnableVertexAttribArray(1);
    bound_buffer(GL_ARRAY_BUFFER);
    bound_buffer(GL_ELEMENT_ARRAY_BUFFER);
    return accepted();
}

static void attach(GLenum kind, const char *source)
{
    const GLuint shader = glCreateShader(kind);

    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static bool link_and_use(void)
{
    GLint linked;

    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        glUseProgram(program);
    return linked;
}

static bool own_program(void)
{
    program = glCreateProgram();
    attach(GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0.0); }");
    attach(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1.0); }");
    return link_and_use();
}

static bool deleted_program(void)
{
    const bool possible = own_program();
    glDeleteProgram(program);
    return possible;
}

static bool broken_program(void)
{
    const bool possible = own_program();
    attach(GL_FRAGMENT_SHADER, "nonsense");
    return possible && (stage.options.profile != ES) && !link_and_use();
}

static bool build_subroutines(bool separable)
{
    if (!knows(GL_CONTEXT_PROFILE_MASK)) /* Mesa compiles them in older contexts too, without offering them */
        return false;
    program = glCreateProgram();
    if (separable)
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    attach(GL_VERTEX_SHADER, "#version 400\nsubroutine float kind(); subroutine uniform kind pick;\n"
                             "subroutine(kind) float a() { return 0.0; } subroutine(kind) float b() { return 1.0; }\n"
                             "void main() { gl_Position = vec4(pick()); }");
    return link_and_use();
}

static bool subroutines(void)
{
    if (!build_subroutines(false))
        return false;
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, (GLuint[]){1});
    return accepted();
}

static bool pipeline_subroutines(void)
{
    GLuint pipeline;

    if (!build_subroutines(true))
        return false;
    glUseProgram(0);
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, program);
    glBindProgramPipeline(pipeline);
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, (GLuint[]){1});
    return accepted();
}

static void subroutine_is_kept(void)
{
    GLuint chosen = 0;

    glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &chosen);
    CHECK(chosen == 1);
}

static bool begin_query(GLenum target)
{
    glGenQueries(1, &query);
    glBeginQuery(query_target = target, query);
    return accepted();
}

static bool samples_query(void)
{
    return begin_query(GL_SAMPLES_PASSED);
}

static bool any_samples_query(void)
{
    return begin_query(GL_ANY_SAMPLES_PASSED);
}

static bool primitives_query(void)
{
    return begin_query(GL_PRIMITIVES_GENERATED);
}

static bool statistics_query(void)
{
    return begin_query(GL_VERTICES_SUBMITTED);
}

static void query_counted_nothing(void)
{
    GLuint count = 1;

    glEndQuery(query_target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    CHECK(count == 0);
}

static bool transform_feedback(void)
{
    if (!knows(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING) || !own_program())
        return false;
    glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    link_and_use();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bound_buffer(GL_TRANSFORM_FEEDBACK_BUFFER));
    glBeginTransformFeedback(GL_TRIANGLES);
    return accepted() && begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
}

static bool paused_feedback(void)
{
    if (!knows(GL_TRANSFORM_FEEDBACK_PAUSED) || !transform_feedback())
        return false;
    glPauseTransformFeedback();
    return accepted();
}

static void feedback_resumes(void)
{
    glResumeTransformFeedback();
    CHECK(accepted());
    query_counted_nothing();
}

const struct state_case state_cases[] = {
    {"default", nothing, nullptr, false},
    {"every switch", every_switch, nullptr, false},
    {"blending", blending, nullptr, false},
    {"advanced blending", advanced_blending, nullptr, false},
    {"indexed blending", indexed_blending, nullptr, false},
    {"blending by index", blending_by_index, nullptr, false},
    {"viewport", viewport, nullptr, false},
    {"indexed viewports", indexed_viewports, nullptr, false},
    {"clip origin", clip_origin, nullptr, false},
    {"polygon mode", polygon_mode, nullptr, false},
    {"unpacking", unpacking, nullptr, false},
    {"framebuffer", framebuffer, nullptr, false},
    {"no draw buffer", no_draw_buffer, nullptr, false},
    {"textures and samplers", textures_and_samplers, nullptr, false},
    {"texture deleted elsewhere", texture_deleted_elsewhere, nullptr, false},
    {"vertex arrays", vertex_arrays, nullptr, false},
    {"program", own_program, nullptr, false},
    {"paused feedback", paused_feedback, feedback_resumes, false},
    {"deleted program", deleted_program, nullptr, true},
    {"broken program", broken_program, nullptr, true},
    {"subroutines", subroutines, subroutine_is_kept, true},
    {"pipeline subroutines", pipeline_subroutines, subroutine_is_kept, true},
    {"samples query", samples_query, query_counted_nothing, true},
    {"any samples query", any_samples_query, query_counted_nothing, true},
    {"primitives query", primitives_query, query_counted_nothing, true},
    {"statistics query", statistics_query, query_counted_nothing, true},
    {"transform feedback", transform_feedback, query_counted_nothing, true},
    {},
};
