#include "overlay/gl/draw.h"
#include "overlay/hud/graph.h"

#include <stddef.h>

static bool can_copy(struct fg_gl_features features)
{
    if (!(features.bits & FG_GL_BLIT))
        return false;
    /* Otherwise the formats would have to be identical, and the window's cannot be known. */
    return !(features.bits & FG_GL_MULTISAMPLED) || (features.bits & FG_GL_DESKTOP && features.version >= 44);
}

/* How many pixels at each end of a row lie outside the panel's round corners. */
static int row_inset(const struct fg_picture *picture, int y)
{
    const int width = picture->panel.width;
    const struct fg_pixel *row = picture->pixels + (ptrdiff_t)y * width;
    int inset = 0;

    while (inset < width / 2 && row[inset].alpha < picture->pixels[width / 2].alpha / 2)
        inset++;
    return inset;
}

/* The panel and its graph, opaque, bottom row first. The caller frees it. */
static struct fg_pixel *compose(const struct fg_gl_job *job)
{
    const size_t width = (size_t)job->picture->panel.width;
    const size_t height = (size_t)job->picture->panel.height;
    struct fg_pixel *pixels = fg_graph_compose(job->picture, job->frame_ms);

    for (size_t y = 0; pixels && y < (height + 1) / 2; y++) {
        struct fg_pixel *top = pixels + y * width;
        struct fg_pixel *bottom = pixels + (height - 1 - y) * width;
        for (size_t x = 0; x < width; x++) {
            const struct fg_pixel upper = top[x];
            top[x] = bottom[x];
            bottom[x] = upper;
            top[x].alpha = bottom[x].alpha = 255;
        }
    }
    return pixels;
}

static void copy_rows(const struct fg_gl_job *job, int top, int end, int inset)
{
    const struct fg_rect panel = job->picture->panel;
    const int window_top = job->target.height - panel.y;

    glBlitFramebuffer(inset, panel.height - end, panel.width - inset, panel.height - top, panel.x + inset,
                      window_top - end, panel.x + panel.width - inset, window_top - top, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

bool fg_gl_copy(const struct fg_gl_job *job, struct fg_gl_changes *changes)
{
    struct fg_gl_context *context = job->context;
    const struct fg_rect panel = job->picture->panel;

    struct fg_pixel *pixels = can_copy(context->features) ? compose(job) : nullptr;
    if (!pixels)
        return false;
    fg_gl_context_upload(context, changes, panel.width, panel.height, pixels);
    context->uploaded_serial = 0;
    free(pixels);

    if (!context->framebuffer)
        glGenFramebuffers(1, &context->framebuffer);
    fg_gl_bind(changes, GL_READ_FRAMEBUFFER_BINDING, context->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, context->texture, 0);
    if (glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    for (int top = 0, end = 1; top < panel.height; end++) {
        if (end == panel.height || row_inset(job->picture, end) != row_inset(job->picture, top)) {
            copy_rows(job, top, end, row_inset(job->picture, top));
            top = end;
        }
    }
    return true;
}
