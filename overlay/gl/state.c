#include "overlay/gl/state.h"

#include "collector/util.h"
#include "overlay/gl/features.h"

#include <string.h>

/* How a piece of state is read and set. */
enum kind {
    SWITCH,
    BINDING,
    PIXEL_STORE,
    PIXEL_TRANSFER,
    BLEND_FUNCTION,
    BLEND_EQUATION,
    COLOUR_MASK,
    POLYGON_MODE,
    DRAW_BUFFER,
    VIEWPORT,
};

struct rule {
    uint32_t needs; /* features */
    uint16_t name;
    uint8_t kind, purpose;
    uint16_t wanted[4];
};

#define ANY FG_GL_FOR_ANY
#define DRAW FG_GL_FOR_DRAW
#define UPLOAD FG_GL_FOR_UPLOAD

/* All state that could change what we draw or upload, in order of purpose. */
static const struct rule rules[] = {
    {FG_GL_DEBUG_OUTPUT, GL_DEBUG_OUTPUT, SWITCH, ANY, {}}, /* the game's callback hears nothing of us */
    {FG_GL_FRAMEBUFFERS, GL_DRAW_FRAMEBUFFER_BINDING, BINDING, DRAW, {}},
    {FG_GL_FRAMEBUFFERS_EXT, GL_DRAW_FRAMEBUFFER_BINDING, BINDING, DRAW, {}},
    {FG_GL_DRAW_BUFFERS, GL_DRAW_BUFFER0, DRAW_BUFFER, DRAW, {GL_BACK}},
    {0, GL_BLEND, SWITCH, DRAW, {1}},
    {0, GL_BLEND_SRC_RGB, BLEND_FUNCTION, DRAW, {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA}},
    {0, GL_BLEND_EQUATION_RGB, BLEND_EQUATION, DRAW, {GL_FUNC_ADD, GL_FUNC_ADD}},
    {0, GL_COLOR_WRITEMASK, COLOUR_MASK, DRAW, {1, 1, 1, 1}},
    {0, GL_CULL_FACE, SWITCH, DRAW, {}},
    {0, GL_DEPTH_TEST, SWITCH, DRAW, {}},
    {0, GL_SCISSOR_TEST, SWITCH, DRAW, {}},
    {0, GL_STENCIL_TEST, SWITCH, DRAW, {}},
    {FG_GL_MULTISAMPLED, GL_SAMPLE_ALPHA_TO_COVERAGE, SWITCH, DRAW, {}},
    {FG_GL_MULTISAMPLED, GL_SAMPLE_COVERAGE, SWITCH, DRAW, {}},
    {FG_GL_MULTISAMPLED | FG_GL_DESKTOP, GL_SAMPLE_ALPHA_TO_ONE, SWITCH, DRAW, {}},
    {FG_GL_MULTISAMPLED | FG_GL_SAMPLE_MASK, GL_SAMPLE_MASK, SWITCH, DRAW, {}},
    {FG_GL_FEEDBACK, GL_RASTERIZER_DISCARD, SWITCH, DRAW, {}},
    {FG_GL_SRGB_SWITCH, GL_FRAMEBUFFER_SRGB, SWITCH, DRAW, {}},
    {FG_GL_DEPTH_BOUNDS, GL_DEPTH_BOUNDS_TEST_EXT, SWITCH, DRAW, {}},
    {FG_GL_DESKTOP, GL_COLOR_LOGIC_OP, SWITCH, DRAW, {}},
    {FG_GL_DESKTOP, GL_POLYGON_SMOOTH, SWITCH, DRAW, {}},
    {FG_GL_DESKTOP, GL_POLYGON_MODE, POLYGON_MODE, DRAW, {GL_FILL, GL_FILL}},
    {FG_GL_LEGACY, GL_ALPHA_TEST, SWITCH, DRAW, {}},
    {FG_GL_LEGACY, GL_POLYGON_STIPPLE, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES, GL_CLIP_DISTANCE0, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES, GL_CLIP_DISTANCE1, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES, GL_CLIP_DISTANCE2, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES, GL_CLIP_DISTANCE3, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES, GL_CLIP_DISTANCE4, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES, GL_CLIP_DISTANCE5, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES | FG_GL_3, GL_CLIP_DISTANCE6, SWITCH, DRAW, {}},
    {FG_GL_CLIP_DISTANCES | FG_GL_3, GL_CLIP_DISTANCE7, SWITCH, DRAW, {}},
    {0, GL_UNPACK_ALIGNMENT, PIXEL_STORE, UPLOAD, {4}},
    {FG_GL_UNPACK_ROWS, GL_UNPACK_ROW_LENGTH, PIXEL_STORE, UPLOAD, {}},
    {FG_GL_UNPACK_ROWS, GL_UNPACK_SKIP_ROWS, PIXEL_STORE, UPLOAD, {}},
    {FG_GL_UNPACK_ROWS, GL_UNPACK_SKIP_PIXELS, PIXEL_STORE, UPLOAD, {}},
    {FG_GL_DESKTOP, GL_UNPACK_SWAP_BYTES, PIXEL_STORE, UPLOAD, {}},
    {FG_GL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, BINDING, UPLOAD, {}},
    {FG_GL_LEGACY, GL_MAP_COLOR, PIXEL_TRANSFER, UPLOAD, {}},
    {FG_GL_LEGACY, GL_RED_SCALE, PIXEL_TRANSFER, UPLOAD, {1}},
    {FG_GL_LEGACY, GL_GREEN_SCALE, PIXEL_TRANSFER, UPLOAD, {1}},
    {FG_GL_LEGACY, GL_BLUE_SCALE, PIXEL_TRANSFER, UPLOAD, {1}},
    {FG_GL_LEGACY, GL_ALPHA_SCALE, PIXEL_TRANSFER, UPLOAD, {1}},
    {FG_GL_LEGACY, GL_RED_BIAS, PIXEL_TRANSFER, UPLOAD, {}},
    {FG_GL_LEGACY, GL_GREEN_BIAS, PIXEL_TRANSFER, UPLOAD, {}},
    {FG_GL_LEGACY, GL_BLUE_BIAS, PIXEL_TRANSFER, UPLOAD, {}},
    {FG_GL_LEGACY, GL_ALPHA_BIAS, PIXEL_TRANSFER, UPLOAD, {}},
};

static_assert(FG_COUNT(rules) + 24 <= FG_GL_CHANGE_LIMIT, "room for every rule and for the callers' bindings");

/* Mesa's threaded dispatch answers the plain question from a copy, which glEnablei and glPopAttrib leave stale. */
static bool is_on(uint32_t features, GLenum name)
{
    return name == GL_BLEND && features & FG_GL_INDEXED_BLEND ? glIsEnabledi(name, 0) : glIsEnabled(name);
}

static void set_switch(uint32_t features, GLenum name, bool on)
{
    /* The plain calls would set every index. */
    if ((name == GL_BLEND && features & FG_GL_INDEXED_BLEND) ||
        (name == GL_SCISSOR_TEST && features & FG_GL_INDEXED_VIEWPORT))
        (on ? glEnablei : glDisablei)(name, 0);
    else
        (on ? glEnable : glDisable)(name);
}

static void set_binding(uint32_t features, GLenum name, GLuint object)
{
    switch (name) {
    case GL_CURRENT_PROGRAM:
        glUseProgram(object);
        break;
    case GL_VERTEX_ARRAY_BINDING:
        glBindVertexArray(object);
        break;
    case GL_TEXTURE_BINDING_2D:
        glBindTexture(GL_TEXTURE_2D, object);
        break;
    case GL_ACTIVE_TEXTURE:
        glActiveTexture(object);
        break;
    case GL_SAMPLER_BINDING:
        glBindSampler((GLuint)fg_gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0, object);
        break;
    case GL_ARRAY_BUFFER_BINDING:
        glBindBuffer(GL_ARRAY_BUFFER, object);
        break;
    case GL_PIXEL_UNPACK_BUFFER_BINDING:
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, object);
        break;
    case GL_READ_FRAMEBUFFER_BINDING:
        glBindFramebuffer(GL_READ_FRAMEBUFFER, object);
        break;
    default:
        if (features & FG_GL_FRAMEBUFFERS)
            glBindFramebuffer(features & FG_GL_SPLIT_FRAMEBUFFERS ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER, object);
        else
            glBindFramebufferEXT(features & FG_GL_SPLIT_FRAMEBUFFERS ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER, object);
    }
}

/* Advanced equations are accepted only by the calls that take one. */
static void set_blend_equation(bool indexed, GLenum colour, GLenum alpha)
{
    if (indexed && colour == alpha)
        glBlendEquationi(0, colour);
    else if (indexed)
        glBlendEquationSeparatei(0, colour, alpha);
    else if (colour == alpha)
        glBlendEquation(colour);
    else
        glBlendEquationSeparate(colour, alpha);
}

static void set_viewport(uint32_t features, const GLfloat *box)
{
    if (!(features & FG_GL_INDEXED_VIEWPORT))
        glViewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
    else if (features & FG_GL_DESKTOP)
        glViewportIndexedfv(0, box);
    else
        glViewportIndexedfvOES(0, box);
}

/* State that games seldom leave in our way. */
FG_COLD static void set_unusual(uint32_t features, const struct fg_gl_change *change, const union fg_gl_value *value)
{
    const GLenum *enums = (const GLenum *)value->numbers;

    switch (change->kind) {
    case PIXEL_STORE:
        glPixelStorei(change->name, value->numbers[0]);
        break;
    case PIXEL_TRANSFER:
        glPixelTransferf(change->name, value->reals[0]);
        break;
    case BLEND_EQUATION:
        set_blend_equation(features & FG_GL_INDEXED_BLEND_FUNCTION, enums[0], enums[1]);
        break;
    case COLOUR_MASK:
        if (features & FG_GL_INDEXED_BLEND)
            glColorMaski(0, !!enums[0], !!enums[1], !!enums[2], !!enums[3]);
        else
            glColorMask(!!enums[0], !!enums[1], !!enums[2], !!enums[3]);
        break;
    case POLYGON_MODE:
        glPolygonMode(GL_FRONT_AND_BACK, enums[0]);
        if (features & FG_GL_LEGACY && enums[1] != enums[0])
            glPolygonMode(GL_BACK, enums[1]);
        break;
    case DRAW_BUFFER:
        if (features & FG_GL_DESKTOP)
            glDrawBuffer(enums[0]);
        else
            glDrawBuffers(1, enums);
        break;
    default:
        set_viewport(features, value->reals);
    }
}

FG_HOT static void set(uint32_t features, const struct fg_gl_change *change, const union fg_gl_value *value)
{
    const GLenum *enums = (const GLenum *)value->numbers;

    if (change->kind == SWITCH)
        set_switch(features, change->name, enums[0]);
    else if (change->kind == BINDING)
        set_binding(features, change->name, enums[0]);
    else if (change->kind == BLEND_FUNCTION && features & FG_GL_INDEXED_BLEND_FUNCTION)
        glBlendFuncSeparatei(0, enums[0], enums[1], enums[2], enums[3]);
    else if (change->kind == BLEND_FUNCTION)
        glBlendFuncSeparate(enums[0], enums[1], enums[2], enums[3]);
    else
        set_unusual(features, change, value);
}

static void change(struct fg_gl_changes *changes, struct fg_gl_change old, const union fg_gl_value *wanted)
{
    changes->list[changes->count++] = old;
    set(changes->features, &old, wanted);
}

/* Several draw buffers, as for stereo, could not be put back by one call; they include the one that is shown. */
FG_COLD static bool has_one_draw_buffer(uint32_t features)
{
    return !(features & FG_GL_DESKTOP) || fg_gl_integer(GL_MAX_DRAW_BUFFERS) < 2 ||
           fg_gl_integer(GL_DRAW_BUFFER1) == GL_NONE;
}

FG_HOT static void apply(struct fg_gl_changes *changes, const struct rule *rule)
{
    union fg_gl_value wanted = {{rule->wanted[0], rule->wanted[1], rule->wanted[2], rule->wanted[3]}};

    if (rule->kind == PIXEL_TRANSFER)
        wanted.reals[0] = rule->wanted[0];
    /* A lost context answers nothing, and then nothing is changed. */
    struct fg_gl_change old = {rule->name, rule->kind, wanted};
    GLint *numbers = old.old.numbers;

    if (rule->kind == PIXEL_TRANSFER)
        glGetFloatv(rule->name, old.old.reals);
    else
        glGetIntegerv(rule->name, numbers);
    if (rule->kind == BLEND_FUNCTION) {
        glGetIntegerv(GL_BLEND_DST_RGB, &numbers[1]);
        glGetIntegerv(GL_BLEND_SRC_ALPHA, &numbers[2]);
        glGetIntegerv(GL_BLEND_DST_ALPHA, &numbers[3]);
    } else if (rule->kind == BLEND_EQUATION) {
        glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &numbers[1]);
    } else if (rule->kind == DRAW_BUFFER && changes->features & FG_GL_SINGLE_BUFFERED) {
        wanted.numbers[0] = numbers[0] == GL_NONE ? GL_FRONT : numbers[0]; /* any name means the one buffer */
    }
    if (memcmp(numbers, wanted.numbers, sizeof wanted.numbers) != 0 &&
        (rule->kind != DRAW_BUFFER || has_one_draw_buffer(changes->features)))
        change(changes, old, &wanted);
}

FG_HOT void fg_gl_prepare(struct fg_gl_changes *changes, enum fg_gl_purpose purpose)
{
    const uint32_t lacking = ~changes->features;

    for (const struct rule *rule = rules; rule < rules + FG_COUNT(rules) && rule->purpose <= purpose; rule++) {
        if (rule->purpose != purpose || rule->needs & lacking)
            continue;
        if (rule->kind != SWITCH)
            apply(changes, rule);
        else if (is_on(changes->features, rule->name) != rule->wanted[0])
            change(changes, (struct fg_gl_change){rule->name, SWITCH, {{!rule->wanted[0]}}},
                   &(union fg_gl_value){{rule->wanted[0]}});
    }
}

FG_HOT void fg_gl_rebind(struct fg_gl_changes *changes, GLenum name, GLint old, GLuint wanted)
{
    if ((GLuint)old != wanted)
        change(changes, (struct fg_gl_change){name, BINDING, {{old}}}, &(union fg_gl_value){{(GLint)wanted}});
}

FG_HOT void fg_gl_set_viewport(struct fg_gl_changes *changes, const GLfloat old[4], int width, int height)
{
    if (old[0] != 0 || old[1] != 0 || old[2] != (GLfloat)width || old[3] != (GLfloat)height)
        change(changes, (struct fg_gl_change){GL_VIEWPORT, VIEWPORT, {.reals = {old[0], old[1], old[2], old[3]}}},
               &(union fg_gl_value){.reals = {0, 0, (GLfloat)width, (GLfloat)height}});
}

FG_HOT void fg_gl_restore_since(struct fg_gl_changes *changes, unsigned count)
{
    while (changes->count > count) {
        const struct fg_gl_change *last = &changes->list[--changes->count];
        set(changes->features, last, &last->old);
    }
}
