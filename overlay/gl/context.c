#include "overlay/gl/context.h"

/*
 * Where games may pick texture and buffer names themselves, one from glGen* could be picked later, so ours are high.
 * They count down because a driver's glGen* may go on from the highest name in use.
 */
static _Atomic GLuint next_own_name = 1 << 22;
static _Atomic unsigned marks_given;

static GLuint new_name(uint32_t features, void (*generate)(GLsizei, GLuint *), GLboolean (*exists)(GLuint))
{
    GLuint name = 0;

    if (features & FG_GL_DESKTOP && !(features & FG_GL_LEGACY)) {
        generate(1, &name);
        return name;
    }
    do
        name = next_own_name--;
    while (exists(name));
    return name;
}

static void create_objects(struct fg_gl_context *context)
{
    const uint32_t features = context->features.bits;

    context->mark = ++marks_given;
    context->texture = new_name(features, glGenTextures, glIsTexture);
    if (features & FG_GL_3)
        glGenVertexArrays(1, &context->vertex_array);
    else
        context->corners = new_name(features, glGenBuffers, glIsBuffer);
}

bool fg_gl_context_advance(struct fg_gl_context *context, char *error, size_t error_size)
{
    struct fg_gl_shader *shader = &context->shader;

    if (context->stage == FG_GL_DETECTED) {
        fg_gl_shader_compile(shader, context->features);
    } else if (context->stage == FG_GL_COMPILED) {
        fg_gl_shader_link(shader);
    } else if (fg_gl_shader_locate(shader, error, error_size)) {
        create_objects(context);
    } else {
        context->stage = FG_GL_DETECTED;
        shader->plain = !shader->plain;
        return shader->plain;
    }
    context->stage++;
    return true;
}

bool fg_gl_context_claim_texture(struct fg_gl_context *context)
{
    const GLint unusual_lod = 977; /* as good as the default of 1000 */
    GLint lod = unusual_lod;

    if (context->features.bits & (FG_GL_DESKTOP | FG_GL_3)) {
        if (context->texture_exists)
            glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAX_LOD, &lod);
        else
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LOD, lod);
    }
    context->texture_exists = true;
    context->robbed |= lod != unusual_lod;
    return !context->robbed;
}

void fg_gl_context_reap(struct fg_gl_context *old)
{
    if (!old->mark || !fg_gl_shader_has_mark(old->shader.program, old->mark))
        return;
    glDeleteProgram(old->shader.program);
    if (!old->robbed) {
        glDeleteTextures(1, &old->texture);
        glDeleteBuffers(1, &old->corners);
    }
    *old = (struct fg_gl_context){};
}

void fg_gl_context_set_corners(struct fg_gl_context *context, struct fg_gl_changes *changes,
                               const struct fg_gl_corners *corners)
{
    const unsigned earlier = changes->count;
    GLuint buffer = context->corners;

    if (context->vertex_array)
        glGenBuffers(1, &buffer);
    fg_gl_bind(changes, GL_ARRAY_BUFFER_BINDING, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof *corners, corners, GL_STATIC_DRAW);
    if (context->vertex_array) {
        fg_gl_bind(changes, GL_VERTEX_ARRAY_BINDING, context->vertex_array);
        glEnableVertexAttribArray(0);
        glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    }
    fg_gl_restore_since(changes, earlier);
    if (context->vertex_array)
        glDeleteBuffers(1, &buffer); /* an array that is not bound keeps its buffer, and the name is the game's again */
}

void fg_gl_context_upload(struct fg_gl_context *context, struct fg_gl_changes *changes, int width, int height,
                          const struct fg_pixel *pixels)
{
    fg_gl_prepare(changes, FG_GL_FOR_UPLOAD);
    if (width == context->texture_width && height == context->texture_height) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        return;
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, context->features.bits & (FG_GL_DESKTOP | FG_GL_3) ? GL_RGBA8 : GL_RGBA, width,
                 height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    context->texture_width = width;
    context->texture_height = height;
}
