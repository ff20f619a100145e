#include "monitor/preview/preview.h"

#include "collector/planted.h"
#include "monitor/preview/example.h"
#include "overlay/hud/facts.h"
#include "overlay/hud/graph.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* A text in the picture's head, by which an earlier preview is known. */
#define MARK_KEY "Software"
#define MARK_TEXT "Frameglass preview"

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

static bool holds_something_else(const char *path)
{
    static const char mark[] = MARK_KEY "\0" MARK_TEXT;
    char head[128];
    const ssize_t length = fg_read_part(path, 0, head, sizeof head);

    return length > 0 && !memmem(head, (size_t)length, mark, sizeof mark - 1);
}

[[noreturn]] static void give_up(png_structp png, png_const_charp)
{
    png_longjmp(png, 1);
}

static bool encode(png_structp png, png_infop info, struct fg_canvas scene, FILE *file)
{
    const png_text mark = {
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = (char[]){MARK_KEY}, .text = (char[]){MARK_TEXT}};

    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    png_set_IHDR(png, info, (png_uint_32)scene.width, (png_uint_32)scene.height, 8, PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, 0, PNG_FILTER_NONE); /* choosing among the filters would take half of the time */
    png_set_text(png, info, &mark, 1);
    png_write_info(png, info);
    for (int y = 0; y < scene.height; y++)
        png_write_row(png, (png_const_bytep)(scene.pixels + (ptrdiff_t)y * scene.width));
    png_write_end(png, nullptr);
    return true;
}

static int write_png(struct fg_canvas scene, const char *path)
{
    FILE *file = fopen(path, "wbxe");

    if (!file && errno == EEXIST) {
        const int doubt = fg_planted_check(path);
        if (doubt || holds_something_else(path))
            return doubt ? doubt : -EEXIST;
        file = fopen(path, "wbe");
    }
    if (!file)
        return -errno;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, give_up, nullptr);
    png_infop info = png_create_info_struct(png);

    errno = ENOMEM;
    const int error = info && encode(png, info, scene, file) ? 0 : -errno;
    png_destroy_write_struct(&png, &info);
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
