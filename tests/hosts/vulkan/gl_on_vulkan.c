/* An EGL whose swap is a Vulkan present on the same thread, as ANGLE's is. It answers whether the HUD shows. */
#include "tests/hosts/vulkan/theatre.h"

unsigned eglSwapBuffers(void *display, void *surface);
bool shows_panel(void);

static struct window window;
static bool seen;

unsigned eglSwapBuffers(void *display, void *surface)
{
    static struct theatre theatre;

    if (!window.theatre) {
        theatre = theatre_open("ANGLE");
        window = window_open(&theatre);
        window_renew(&window);
    }
    seen = window_draw(&window, true);
    VK(window_present(&window, theatre.queues[0]));
    VK(vkDeviceWaitIdle(theatre.device));
    return display && surface;
}

bool shows_panel(void)
{
    return seen && is_panel(find_hud_from_top(window.pixels, STAGE_WIDTH, STAGE_HEIGHT));
}
