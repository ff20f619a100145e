#include "tests/hosts/stage.h"

EGLContext stage_new_context(const struct stage *stage, EGLContext share)
{
    static const EGLint attributes[][7] = {
        [COMPATIBILITY] = {EGL_NONE},
        [CORE] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_CONTEXT_OPENGL_PROFILE_MASK,
                  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE},
        [ES] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE},
    };

    CHECK(eglBindAPI(stage->options.profile == ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLContext context = eglCreateContext(stage->display, stage->config, share, attributes[stage->options.profile]);
    CHECK(context != EGL_NO_CONTEXT);
    return context;
}

void stage_use(const struct stage *stage, EGLContext context)
{
    CHECK(eglMakeCurrent(stage->display, stage->surface, stage->surface, context));
}

/* Mesa's software renderer, or with STAGE_ON_GPU set the first device, whoever's driver it has. */
static EGLDisplay open_display(void)
{
    EGLDeviceEXT device;
    EGLint count = 0;

    if (!getenv("STAGE_ON_GPU"))
        return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    CHECK(((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count) && count);
    return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
}

struct stage stage_open(struct stage_options options)
{
    options.width = options.width ? options.width : STAGE_WIDTH;
    options.height = options.height ? options.height : STAGE_HEIGHT;
    const EGLint wanted[][2] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
                                {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT},
                                {EGL_RED_SIZE, 8},
                                {EGL_ALPHA_SIZE, 8},
                                {EGL_DEPTH_SIZE, 24},
                                {EGL_STENCIL_SIZE, 8},
                                {EGL_SAMPLES, options.samples},
                                {EGL_NONE}};
    const EGLint surface[][2] = {{EGL_WIDTH, options.width},
                                 {EGL_HEIGHT, options.height},
                                 {EGL_GL_COLORSPACE, options.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR},
                                 {EGL_NONE}};
    struct stage stage = {.options = options};
    EGLint count = 0;

    stage.display = open_display();
    CHECK(eglInitialize(stage.display, nullptr, nullptr));
    CHECK(eglChooseConfig(stage.display, (const EGLint *)wanted, &stage.config, 1, &count) && count);
    stage.surface = eglCreatePbufferSurface(stage.display, stage.config, (const EGLint *)surface);
    CHECK(stage.surface != EGL_NO_SURFACE);
    stage.context = stage_new_context(&stage, EGL_NO_CONTEXT);
    stage_use(&stage, stage.context);
    return stage;
}

void draw_scene(void)
{
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void stage_frame(const struct stage *stage)
{
    draw_scene();
    CHECK(eglSwapBuffers(stage->display, stage->surface));
}

int stage_await_hud(const struct stage *stage)
{
    const double deadline = seconds() + 20;

    for (int frames = 1;; frames++) {
        stage_frame(stage);
        if (is_panel(read_hud(stage->options.width, stage->options.height)))
            return frames;
        CHECK(seconds() < deadline);
        sleep_ms(2);
    }
}

struct box read_hud(int width, int height)
{
    uint32_t *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);

    CHECK(pixels);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    const struct box box = find_hud(pixels, width, height);
    free(pixels);
    return box;
}
