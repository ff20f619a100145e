/* window SCENARIO: GLX and EGL in an X window, checked on the server's pixels. */
#include "tests/hosts/stage.h"

#include <GL/glx.h>
#include <X11/Xutil.h>
#include <pthread.h>

static Display *display;
static Window window;
static EGLDisplay egl_display;
static EGLSurface egl_surface;
static int width = 640, height = 480;

static XVisualInfo *open_window(void)
{
    display = XOpenDisplay(nullptr);
    CHECK(display);
    const Window root = DefaultRootWindow(display);
    XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None});
    CHECK(visual);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    window = XCreateWindow(display, root, 0, 0, (unsigned)width, (unsigned)height, 0, visual->depth, InputOutput,
                           visual->visual, CWColormap, &attributes);
    XMapWindow(display, window);
    return visual;
}

static void open_glx(void)
{
    XVisualInfo *visual = open_window();

    CHECK(glXMakeCurrent(display, window, glXCreateContext(display, visual, nullptr, True)));
    XFree(visual);
}

static void open_egl(void)
{
    EGLConfig config;
    EGLint count;

    XFree(open_window());
    egl_display = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, display, nullptr);
    CHECK(eglInitialize(egl_display, nullptr, nullptr));
    CHECK(eglChooseConfig(egl_display, (EGLint[]){EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE}, &config, 1,
                          &count));
    egl_surface = eglCreateWindowSurface(egl_display, config, window, nullptr);
    EGLContext context =
        eglCreateContext(egl_display, config, nullptr, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE});
    CHECK(eglMakeCurrent(egl_display, egl_surface, egl_surface, context));
}

static struct box shown_hud(void)
{
    XImage *image = XGetImage(display, window, 0, 0, (unsigned)width, (unsigned)height, AllPlanes, ZPixmap);
    uint32_t *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);

    CHECK(image && pixels);
    for (int i = 0; i < width * height; i++)
        pixels[i] = XGetPixel(image, i % width, height - 1 - i / width) & 0xffffff;
    const struct box box = find_hud(pixels, width, height);
    XDestroyImage(image);
    free(pixels);
    return box;
}

static void await_hud(int panel_width)
{
    const double deadline = seconds() + 20;

    for (struct box box = {}; !is_panel(box) || box.width != panel_width; box = shown_hud()) {
        CHECK(seconds() < deadline);
        draw_scene();
        if (egl_surface)
            eglSwapBuffers(egl_display, egl_surface);
        else
            glXSwapBuffers(display, window);
        CHECK(glGetError() == GL_NO_ERROR);
    }
}

static void resize(int new_width, int new_height)
{
    XResizeWindow(display, window, (unsigned)(width = new_width), (unsigned)(height = new_height));
    XSync(display, False);
}

/* The size is the drawable's, whether or not the game's viewport follows it. */
static void follow_resizes(void)
{
    await_hud(204);
    resize(1280, 720);
    glViewport(0, 0, width, height);
    await_hud(238);
    resize(500, 400);
    await_hud(204);
}

static void glx_resize(void)
{
    open_glx();
    follow_resizes();
}

static void egl_resize(void)
{
    open_egl();
    follow_resizes();
}

/* GLX lets a window be swapped that no context is current on. */
static void glx_no_context(void)
{
    open_glx();
    await_hud(204);
    CHECK(glXMakeCurrent(display, None, nullptr));
    for (int frame = 0; frame < 20; frame++)
        glXSwapBuffers(display, window);
    XSync(display, False);
}

/* Closing the display takes the context along, and the next one may get the same handle and window id. */
static void glx_reconnect(void)
{
    for (int round = 0; round < 5; round++) {
        open_glx();
        await_hud(204);
        glXMakeCurrent(display, None, nullptr);
        XCloseDisplay(display);
    }
}

static void glx_draw_buffer_none(void)
{
    GLint buffer;

    open_glx();
    await_hud(204);
    draw_scene();
    glDrawBuffer(GL_NONE);
    glXSwapBuffers(display, window);
    glGetIntegerv(GL_DRAW_BUFFER, &buffer);
    CHECK(buffer == GL_NONE && is_panel(shown_hud()));
}

static _Atomic bool loading = true;

static void *make_contexts_under_the_display_lock(void *visual)
{
    for (int round = 0; round < 40; round++, sleep_ms(2)) {
        XLockDisplay(display);
        sleep_ms(20);
        glXDestroyContext(display, glXCreateContext(display, visual, nullptr, True));
        XUnlockDisplay(display);
    }
    loading = false;
    return nullptr;
}

/* The overlay asks for the window's size, and so waits for the lock, while its holder goes through our hooks. */
static void glx_locked_display(void)
{
    pthread_t loader;

    XInitThreads();
    XVisualInfo *visual = open_window();
    CHECK(glXMakeCurrent(display, window, glXCreateContext(display, visual, nullptr, True)));
    await_hud(204);
    CHECK(!pthread_create(&loader, nullptr, make_contexts_under_the_display_lock, visual));
    for (int frame = 0; loading; frame++, sleep_ms(7)) {
        glViewport(0, 0, width - frame % 2, height);
        glXSwapBuffers(display, window);
    }
    pthread_join(loader, nullptr);
    await_hud(204);
}

static void egl_vsync_off_later(void)
{
    open_egl();
    await_hud(204);
    sleep_ms(200);
    CHECK(eglSwapInterval(egl_display, 0));
    await_hud(204);
}

static void until_killed(void)
{
    for (open_glx();; sleep_ms(10)) {
        draw_scene();
        glXSwapBuffers(display, window);
    }
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"glx-resize", glx_resize},
        {"glx-locked-display", glx_locked_display},
        {"egl-resize", egl_resize},
        {"glx-no-context", glx_no_context},
        {"glx-reconnect", glx_reconnect},
        {"glx-draw-buffer-none", glx_draw_buffer_none},
        {"egl-vsync-off-later", egl_vsync_off_later},
        {"until-killed", until_killed},
    };
    return play_named(scenarios, COUNT(scenarios), argc, argv);
}
