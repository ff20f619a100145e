#include "overlay/gl/draw.h"

#include "overlay/hud/graph.h"

static GLint attribute(GLenum name)
{
    GLint value = 0;
    glGetVertexAttribiv(0, name, &value);
    return value;
}

/* Before version 3 there may be no vertex array objects, so the game's attribute 0 is borrowed. */
FG_COLD static void draw_with_borrowed_attribute(const struct fg_gl_context *context, struct fg_gl_changes *changes)
{
    const GLint enabled = attribute(GL_VERTEX_ATTRIB_ARRAY_ENABLED);
    const GLint size = attribute(GL_VERTEX_ATTRIB_ARRAY_SIZE);
    const GLint type = attribute(GL_VERTEX_ATTRIB_ARRAY_TYPE);
    const GLint normalized = attribute(GL_VERTEX_ATTRIB_ARRAY_NORMALIZED);
    const GLint stride = attribute(GL_VERTEX_ATTRIB_ARRAY_STRIDE);
    const GLint buffer = attribute(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
    void *pointer = nullptr;

    glGetVertexAttribPointerv(0, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    fg_gl_bind(changes, GL_ARRAY_BUFFER_BINDING, context->corners);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    glBindBuffer(GL_ARRAY_BUFFER, (GLuint)buffer);
    glVertexAttribPointer(0, size, (GLenum)type, (GLboolean)normalized, stride, pointer);
    if (!enabled)
        glDisableVertexAttribArray(0);
}

static bool same_rect(struct fg_rect a, struct fg_rect b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static bool has_corners(const struct fg_gl_job *job)
{
    const struct fg_gl_context *context = job->context;
    const struct fg_gl_target old = context->placed_target;

    return same_rect(context->placed_panel, job->picture->panel) &&
           same_rect(context->placed_graph.area, job->picture->graph.area) && old.width == job->target.width &&
           old.height == job->target.height && old.upside_down == job->target.upside_down;
}

static bool is_placed(const struct fg_gl_job *job)
{
    const struct fg_gl_context *context = job->context;
    const struct fg_graph *graph = &job->picture->graph;

    return has_corners(job) && context->placed_graph.top_ms == graph->top_ms &&
           context->placed_graph.slow_ms == graph->slow_ms && context->placed_graph.line_width == graph->line_width &&
           context->placed_graph.opacity == graph->opacity &&
           !memcmp(&context->placed_graph.usual, &graph->usual, sizeof graph->usual) &&
           !memcmp(&context->placed_graph.slow, &graph->slow, sizeof graph->slow) &&
           context->placed_target.encodes_srgb == job->target.encodes_srgb &&
           context->placed_target.texture_unit == job->target.texture_unit;
}

FG_COLD static void place(const struct fg_gl_job *job, struct fg_gl_changes *changes)
{
    struct fg_gl_context *context = job->context;

    if (!has_corners(job)) {
        const struct fg_gl_corners corners = fg_gl_shader_corners(job->picture, job->target);
        fg_gl_context_set_corners(context, changes, &corners);
    }
    fg_gl_shader_set_look(&context->shader, &job->picture->graph, job->target, context->mark);
    context->placed_panel = job->picture->panel;
    context->placed_graph = job->picture->graph;
    context->placed_target = job->target;
}

FG_HOT bool fg_gl_draw_touches_objects(const struct fg_gl_job *job)
{
    return job->context->uploaded_serial != job->picture->serial || !has_corners(job) || !job->context->vertex_array;
}

/* The plain shader cannot draw the graph, so it goes into the texture on every frame. */
FG_COLD static bool upload(const struct fg_gl_job *job, struct fg_gl_changes *changes)
{
    const struct fg_picture *picture = job->picture;
    const bool plain = job->context->shader.plain && picture->graph.area.width;
    struct fg_pixel *composed = plain ? fg_graph_compose(picture, job->frame_ms) : nullptr;

    if (plain && !composed)
        return false;
    fg_gl_context_upload(job->context, changes, picture->panel.width, picture->panel.height,
                         plain ? composed : picture->pixels);
    job->context->uploaded_serial = plain ? 0 : picture->serial;
    free(composed);
    return true;
}

FG_HOT bool fg_gl_draw(const struct fg_gl_job *job, struct fg_gl_changes *changes)
{
    struct fg_gl_context *context = job->context;
    float words[FG_GRAPH_WORDS];

    if (context->uploaded_serial != job->picture->serial && !upload(job, changes))
        return false;
    fg_gl_set_viewport(changes, job->viewport, job->target.width, job->target.height);
    fg_gl_rebind(changes, GL_CURRENT_PROGRAM, job->program, context->shader.program);
    if (!is_placed(job))
        place(job, changes);
    if (job->picture->graph.area.width) {
        fg_graph_pack(&job->picture->graph, job->frame_ms, words);
        glUniform1fv(context->shader.words_at, FG_GRAPH_WORDS, words);
    }

    if (context->vertex_array) {
        fg_gl_bind(changes, GL_VERTEX_ARRAY_BINDING, context->vertex_array);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    } else {
        draw_with_borrowed_attribute(context, changes);
    }
    return true;
}
