#include "monitor/preview/preview.h"

#include "monitor/preview/example.h"
#include "overlay/hud/graph.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>

/* Grey, from light at the top to dark at the bottom, so that an opacity can be judged on both. */
static void paint_scene(struct fg_canvas scene)
{
    for (int y = 0; y < scene.height; y++) {
        const uint8_t grey = (uint8_t)(150 - 110 * y / scene.height);
        fg_canvas_box(scene, (struct fg_rect){0, y, scene.width, 1}, 0,
                      (struct fg_pixel){grey, (uint8_t)(grey + 6), (uint8_t)(grey + 14), 255});
    }
}

static void lay_over(struct fg_canvas scene, struct fg_picture *picture, const float frame_ms[FG_GRAPH_FRAMES])
{
    const struct fg_rect panel = picture->panel;

    fg_graph_paint((struct fg_canvas){picture->pixels, panel.width, panel.height}, &picture->graph, frame_ms);
    for (int y = 0; y < panel.height; y++)
        for (int x = 0; x < panel.width; x++)
            fg_canvas_blend(scene, panel.x + x, panel.y + y, picture->pixels[y * panel.width + x], 255);
}

static int write_png(struct fg_canvas scene, const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)scene.width,
                       .height = (png_uint_32)scene.height,
                       .format = PNG_FORMAT_RGBA};

    /* png_image_write_to_file would delete whatever the path names if a write failed. */
    FILE *file = fopen(path, "wbe");
    if (!file)
        return -errno;
    errno = EIO;
    const int error = png_image_write_to_stdio(&image, file, 0, scene.pixels, 0, nullptr) ? 0 : -errno;
    return fclose(file) && !error ? -errno : error;
}

int fg_preview_write(const struct fg_settings *settings, const char *png_path, int width, int height)
{
    struct fg_picture *picture = nullptr;
    struct fg_font *font;

    if (FG_MIN(width, height) < FG_PREVIEW_LEAST_SIDE || FG_MAX(width, height) > FG_PREVIEW_MOST_SIDE)
        return -EINVAL;
    int error = fg_font_create(settings->font_file, &font);
    if (error)
        return error;

    struct fg_example *example = fg_example_create(settings);
    const struct fg_canvas scene = {calloc((size_t)width * (size_t)height, sizeof *scene.pixels), width, height};
    if (example && scene.pixels) {
        example->input.window_width = width;
        example->input.window_height = height;
        picture = fg_hud_paint(example->hud, nullptr, font, &example->input);
    }
    error = -ENOMEM;
    if (picture) {
        paint_scene(scene);
        lay_over(scene, picture, example->frame_ms);
        error = write_png(scene, png_path);
    }
    free(picture);
    free(scene.pixels);
    fg_example_destroy(example);
    fg_font_destroy(font);
    return error;
}
