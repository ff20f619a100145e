/*
 * picture gl | picture FORMAT COLOUR_SPACE
 *
 * Under a hidden HUD, posts a picture and frame times of its own, and writes the frame that shows them to stdout: top
 * row first, in the surface's format. The panel has a row of opaque swatches over its bottom edge. The scene is
 * SCENE, as the surface's format takes it, in every channel.
 *
 * With LIVE set, it posts nothing and writes a frame every few, with the real HUD, until it is killed.
 */
#include "collector/clock.h"
#include "overlay/core/link.h"
#include "overlay/hud/canvas.h"
#include "overlay/hud/layout.h"
#include "tests/hosts/stage.h"
#include "tests/hosts/vulkan/theatre.h"

#include <dlfcn.h>

enum { SWATCH = 10, FRAMES = 12 };

static struct fg_link *shared;
static bool is_live;

static struct fg_picture *paint(void)
{
    static const uint32_t swatches[] = {0x000000, 0xffffff, 0x808080, 0xff0000, 0x00ff00, 0x0000ff, 0x3ee6b0, 0x0c1018};
    static struct fg_snapshot snapshot;
    static struct fg_settings settings;

    fg_settings_init(&settings);
    settings.scale = 1;
    const struct fg_hud_input input = {
        .design = fg_design_create(&settings),
        .snapshot = &snapshot,
        .frame_values = snapshot.values,
        .graphics = &(struct fg_graphics){.family = FG_API_VULKAN},
        .bound = FG_BOUND_GPU,
        .frame_scale = {20, 15},
        .window_width = STAGE_WIDTH,
        .window_height = 2 * STAGE_HEIGHT, /* the whole panel fits, though its margin does not */
    };
    struct fg_font *font;

    CHECK(input.design);
    struct fg_hud *hud = fg_hud_create(input.design);
    CHECK(hud);
    for (int sample = 0; sample < 50; sample++) {
        for (int id = 0; id < FG_METRIC_COUNT; id++)
            fg_value_set(&snapshot.values[id], (sample + id) * 37 % 100);
        fg_hud_sample(hud, &input);
    }
    CHECK(!fg_font_create("", &font));
    struct fg_picture *picture = fg_hud_paint(hud, nullptr, font, &input);
    CHECK(picture);
    const struct fg_canvas canvas = {picture->pixels, picture->panel.width, picture->panel.height};
    for (int i = 0; i < (int)COUNT(swatches); i++)
        fg_canvas_box(canvas, (struct fg_rect){SWATCH * (i + 1), canvas.height - SWATCH, SWATCH, SWATCH}, 0,
                      FG_RGB(swatches[i]));
    picture->serial = 1;
    picture->hdr_white_nits = FG_DEFAULT_HDR_WHITE_NITS;
    return picture;
}

/* After a first present. */
static void post_picture(void)
{
    struct fg_link *(*entry)(void) = dlsym(RTLD_DEFAULT, FG_QUOTE(FG_SHIM_ENTRY));

    CHECK(entry);
    if (is_live)
        return;
    shared = entry();
    CHECK(fg_event_reach(&shared->loaded, shared->gl_wanted ? 2 : 1, fg_now() + 20 * FG_SECOND));
    fg_mailbox_post(&shared->streams.places[0].mailbox, paint());
    shared->shows_hud = true;
}

static void set_frame_times(void)
{
    if (is_live) {
        sleep_ms(4);
        return;
    }
    struct fg_stream *stream = &shared->streams.places[0];
    stream->graph_start = 0;
    for (int i = 0; i < FG_GRAPH_FRAMES; i++)
        stream->graph_ms[i] = i < 9 ? FG_NO_FRAME
                                    : fg_graph_frame((float)(i * i % 23) + (float)(i % 5) / 4,
                                                     i % 10 ? FG_NO_HITCH : (enum fg_cause)(i / 10 % FG_CAUSE_COUNT));
}

static void play_gl(float scene)
{
    static uint32_t pixels[STAGE_HEIGHT][STAGE_WIDTH];
    const struct stage stage = stage_open((struct stage_options){});

    stage_frame(&stage);
    post_picture();
    glClearColor(scene, scene, scene, 1);
    do {
        for (int i = 0; i < FRAMES; i++) {
            glClear(GL_COLOR_BUFFER_BIT);
            set_frame_times();
            CHECK(eglSwapBuffers(stage.display, stage.surface));
        }
        glReadPixels(0, 0, STAGE_WIDTH, STAGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        for (int row = STAGE_HEIGHT; row--;)
            fwrite(pixels[row], sizeof pixels[row], 1, stdout);
    } while (!fflush(stdout) && is_live);
}

static void play_vulkan(VkSurfaceFormatKHR format, float scene)
{
    struct theatre theatre = theatre_open(nullptr);
    struct window window = window_open(&theatre);

    window.format = format;
    window.scene = (VkClearColorValue){{scene, scene, scene, 1}};
    window_renew(&window);
    window_frame(&window);
    post_picture();
    do {
        for (int i = 0; i < FRAMES; i++) {
            window_draw(&window, true);
            set_frame_times();
            VK(window_present(&window, theatre.queues[0]));
        }
        fwrite(window.pixels, format.format == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4,
               (size_t)STAGE_WIDTH * STAGE_HEIGHT, stdout);
    } while (!fflush(stdout) && is_live);
    window_close(&window);
    theatre_close(&theatre);
}

int main(int argc, char **argv)
{
    const char *text = getenv("SCENE");
    const float scene = text ? strtof(text, nullptr) : 0;

    is_live = getenv("LIVE");
    if (argc > 2)
        play_vulkan(
            (VkSurfaceFormatKHR){(VkFormat)strtol(argv[1], nullptr, 10), (VkColorSpaceKHR)strtol(argv[2], nullptr, 10)},
            scene);
    else
        play_gl(scene);
    return 0;
}
