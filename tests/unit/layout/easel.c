#include "tests/unit/layout/easel.h"

#include "overlay/hud/canvas.h"

#include <stdlib.h>
#include <string.h>

static const struct fg_graphics graphics = {.family = FG_API_VULKAN, .api = "Vulkan 1.3", .device = "A GPU (RADV)"};
static struct fg_design *design;
static struct fg_hud *hud;

struct fg_font *font;
struct fg_snapshot snapshot;
struct fg_hud_facts facts;
struct fg_hud_input input = {.snapshot = &snapshot,
                             .facts = &facts,
                             .program = "game",
                             .is_main = true,
                             .graphics = &graphics,
                             .gpu_name = "",
                             .frame_values = snapshot.values,
                             .frame_scale = {20, 15}};

int easel_create(void **state)
{
    lay_out("");
    return fg_font_create("", &font);
}

int easel_destroy(void **state)
{
    fg_font_destroy(font);
    fg_hud_destroy(hud);
    free(design);
    return 0;
}

void lay_out(const char *lines)
{
    static struct fg_settings settings;
    char error[FG_SETTING_ERROR_SIZE];
    char *copy = strdup(lines);

    fg_settings_init(&settings);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));)
        if (*line && !fg_settings_apply(&settings, line, error))
            fail_msg("%s", error);
    free(copy);
    fg_hud_destroy(hud);
    free(design);
    input.design = design = fg_design_create(&settings);
    hud = fg_hud_create(design);
}

void sample(void)
{
    fg_hud_sample(hud, &input);
}

struct fg_picture *paint(int window_width, int window_height)
{
    input.window_width = window_width;
    input.window_height = window_height;
    struct fg_picture *picture = fg_hud_paint(hud, nullptr, font, &input);

    assert_non_null(picture);
    return picture;
}

bool has_colour(const struct fg_picture *picture, struct fg_rect area, uint32_t colour)
{
    const struct fg_pixel wanted = FG_RGB(colour);

    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            if (!memcmp(&picture->pixels[y * picture->panel.width + x], &wanted, sizeof wanted))
                return true;
    return false;
}

struct fg_rect difference(struct fg_picture *a, struct fg_picture *b)
{
    struct fg_rect box = {a->panel.width, a->panel.height, 0, 0};
    int right = 0;

    assert_true(a->panel.width == b->panel.width && a->panel.height == b->panel.height);
    for (int i = 0; i < a->panel.width * a->panel.height; i++) {
        if (memcmp(&a->pixels[i], &b->pixels[i], sizeof a->pixels[i]) != 0) {
            box.x = FG_MIN(box.x, i % a->panel.width);
            box.y = FG_MIN(box.y, i / a->panel.width);
            right = FG_MAX(right, i % a->panel.width + 1);
            box = (struct fg_rect){box.x, box.y, right - box.x, i / a->panel.width + 1 - box.y};
        }
    }
    free(a);
    free(b);
    return box;
}
