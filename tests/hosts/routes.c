/* routes SCENARIO: links to no graphics library, and finds its swap as loaders do. Prints its count of frames. */
#include "tests/hosts/check.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>

enum { SIZE = 400 };

static void *library;
static void *(*get_address)(const char *);
static int frames;

#define FROM_LIBRARY(name) ((typeof(name) *)dlsym(library, #name))
#define FROM_GETTER(name) ((typeof(name) *)get_address(#name))

static void load(const char *file, const char *getter)
{
    library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    CHECK(library);
    get_address = dlsym(library, getter);
    CHECK(get_address);
}

static void draw(void)
{
    FROM_GETTER(glClearColor)(1, 1, 1, 1);
    FROM_GETTER(glClear)(GL_COLOR_BUFFER_BIT);
    frames++;
    sleep_ms(1);
    CHECK(frames < 10000);
}

static EGLDisplay egl_display;
static EGLSurface egl_surface;

static void open_egl(void)
{
    EGLConfig config;
    EGLint count;

    load("libEGL.so.1", "eglGetProcAddress");
    egl_display = FROM_LIBRARY(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    CHECK(FROM_LIBRARY(eglInitialize)(egl_display, nullptr, nullptr));
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    CHECK(FROM_LIBRARY(eglChooseConfig)(egl_display, wanted, &config, 1, &count));
    egl_surface = FROM_LIBRARY(eglCreatePbufferSurface)(egl_display, config,
                                                        (EGLint[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
    EGLContext context = FROM_LIBRARY(eglCreateContext)(egl_display, config, nullptr,
                                                        (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE});
    CHECK(FROM_LIBRARY(eglMakeCurrent)(egl_display, egl_surface, egl_surface, context));
}

/* One panel lets about a tenth of the white scene through; a second would leave almost none. */
static bool is_one_panel(unsigned long blue)
{
    CHECK(blue > 40);
    return blue < 56;
}

static bool egl_shows_hud(void)
{
    unsigned char pixel[4];

    FROM_GETTER(glReadPixels)(12, SIZE - 60, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return is_one_panel(pixel[2]);
}

static void play_egl(EGLBoolean (*swap)(EGLDisplay, EGLSurface))
{
    do {
        draw();
        CHECK(swap(egl_display, egl_surface));
    } while (!egl_shows_hud());
    CHECK(!dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD)); /* an EGL game is given no GLX */
}

static void egl_dlsym(void)
{
    open_egl();
    play_egl(FROM_LIBRARY(eglSwapBuffers));
}

static void egl_get_address(void)
{
    open_egl();
    play_egl(FROM_GETTER(eglSwapBuffers));
}

static void egl_default_scope(void)
{
    open_egl();
    CHECK(dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL));
    play_egl(dlsym(RTLD_DEFAULT, "eglSwapBuffers"));
}

static EGLBoolean swap_with_damage(EGLDisplay display, EGLSurface surface)
{
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap =
        get_address(frames % 2 ? "eglSwapBuffersWithDamageKHR" : "eglSwapBuffersWithDamageEXT");
    return swap(display, surface, (EGLint[]){1, 2, 3, 4}, 1);
}

static void egl_damage(void)
{
    open_egl();
    play_egl(swap_with_damage);
}

static Display *display;
static Window window;

static void open_glx(const char *file, const char *getter)
{
    load(file, getter);
    display = XOpenDisplay(nullptr);
    CHECK(display);
    XVisualInfo *visual =
        FROM_LIBRARY(glXChooseVisual)(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None});
    const Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    window = XCreateWindow(display, root, 0, 0, SIZE, SIZE, 0, visual->depth, InputOutput, visual->visual, CWColormap,
                           &attributes);
    XMapWindow(display, window);
    CHECK(
        FROM_LIBRARY(glXMakeCurrent)(display, window, FROM_LIBRARY(glXCreateContext)(display, visual, nullptr, True)));
}

static void play_glx(void (*swap)(Display *, GLXDrawable))
{
    for (bool shown = false; !shown;) {
        draw();
        swap(display, window);
        XImage *image = XGetImage(display, window, 12, 60, 1, 1, AllPlanes, ZPixmap);
        shown = is_one_panel(XGetPixel(image, 0, 0) & 0xff);
        XDestroyImage(image);
    }
    CHECK(!dlopen("libEGL.so.1", RTLD_LAZY | RTLD_NOLOAD)); /* a GLX game is given no EGL */
}

static void glx_dlsym(void)
{
    open_glx("libGLX.so.0", "glXGetProcAddress");
    play_glx(FROM_LIBRARY(glXSwapBuffers));
}

static void glx_get_address(void)
{
    open_glx("libGL.so.1", "glXGetProcAddress");
    play_glx(FROM_GETTER(glXSwapBuffers));
}

static void glx_get_address_twice(void)
{
    open_glx("libGL.so.1", "glXGetProcAddressARB");
    get_address = get_address("glXGetProcAddressARB");
    play_glx(FROM_GETTER(glXSwapBuffers));
}

/* Loads a library at more addresses than there are routes, and each time expects its frame to count. */
static void reload(void)
{
    for (int round = 0; round < 12; round++, frames++) {
        Dl_info info;
        library = dlopen("libmock_egl.so", RTLD_NOW);
        CHECK(library && FROM_LIBRARY(eglSwapBuffers)(nullptr, &frames));
        CHECK(dladdr(dlsym(library, "mock_egl_marker"), &info));
        dlclose(library);
        CHECK(!dlopen("libmock_egl.so", RTLD_NOW | RTLD_NOLOAD));
        /* Takes its place, unless another thread already has. */
        const void *block =
            mmap(info.dli_fbase, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        CHECK(block != MAP_FAILED || errno == EEXIST);
    }
}

/* Wine presents this way. Software rendering does not offer it, so the mock does. */
static void timed_swap(void)
{
    library = dlopen("libmock_egl.so", RTLD_NOW);
    CHECK(library);
    PFNGLXSWAPBUFFERSMSCOMLPROC swap = dlsym(library, "glXSwapBuffersMscOML");

    for (; frames < 10; frames++)
        CHECK(swap(nullptr, 1, INT64_C(1) << 40, 3, frames) == (INT64_C(3) << 40) + frames &&
              swap(nullptr, 1, 0, 0, -1) == -1);
}

/* Plugins that are opened locally, each linked to an EGL of its own: the dynamic linker binds both to our swap. */
static void linked_plugins(void)
{
    void *plugins[] = {dlopen("libplugin.so", RTLD_NOW), dlopen("libsecond_plugin.so", RTLD_NOW)};

    CHECK(plugins[0] && plugins[1]);
    for (; frames < 10; frames++)
        CHECK(((int (*)(void))dlsym(plugins[frames % 2], "plugin_present"))() == 1 + frames % 2);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"egl-dlsym", egl_dlsym},
        {"egl-get-address", egl_get_address},
        {"egl-default-scope", egl_default_scope},
        {"egl-damage", egl_damage},
        {"glx-dlsym", glx_dlsym},
        {"glx-get-address", glx_get_address},
        {"glx-get-address-twice", glx_get_address_twice},
        {"reload", reload},
        {"timed-swap", timed_swap},
        {"linked-plugins", linked_plugins},
    };
    const int status = play_named(scenarios, COUNT(scenarios), argc, argv);

    printf("%d\n", frames);
    return status;
}
