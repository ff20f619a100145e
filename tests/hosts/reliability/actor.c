#include "tests/hosts/reliability/actor.h"

#include "tests/hosts/stage.h"
#include "tests/hosts/vulkan/player.h"
#include "tests/hosts/vulkan/theatre.h"

static struct player player;
static struct stage stage;
static struct theatre theatre;
static struct window window;

static void frame_glx(void)
{
    draw_scene();
    player.draw_and_present();
    CHECK(glGetError() == GL_NO_ERROR);
}

static void frame_pbuffer(void)
{
    stage_frame(&stage);
    glFinish();
    CHECK(glGetError() == GL_NO_ERROR);
}

static void change_pbuffer(void)
{
    CHECK(eglDestroyContext(stage.display, stage_new_context(&stage, stage.context)));
}

static void close_pbuffer(void)
{
    CHECK(eglMakeCurrent(stage.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT) && eglTerminate(stage.display));
}

static void frame_vulkan(void)
{
    window_frame(&window);
}

static void change_vulkan(void)
{
    window.size.width ^= 32;
    VkSwapchainKHR old = window_renew(&window);
    VK(vkDeviceWaitIdle(theatre.device));
    vkDestroySwapchainKHR(theatre.device, old, nullptr);
}

static void close_vulkan(void)
{
    window_close(&window);
    theatre_close(&theatre);
}

struct actor actor_open(const char *api)
{
    if (!strcmp(api, "glx")) {
        player = player_open(api);
        return (struct actor){frame_glx, player.build, player.finish};
    }
    if (!strcmp(api, "pbuffer")) {
        stage = stage_open((struct stage_options){});
        return (struct actor){frame_pbuffer, change_pbuffer, close_pbuffer};
    }
    theatre = theatre_open(nullptr);
    window = window_open(&theatre);
    window_renew(&window);
    return (struct actor){frame_vulkan, change_vulkan, close_vulkan};
}
