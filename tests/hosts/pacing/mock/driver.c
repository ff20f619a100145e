/*
 * A libGL or a libEGL with one window, each of whose swaps prints its interval. Its GL is too old for a HUD.
 * MOCK_EXTENSIONS are GLX's. With MOCK_PBUFFER the drawable is no window. An X error ends the game, as in Xlib.
 */
#include "tests/hosts/check.h"

#include <stdint.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

enum { WINDOW = 7 };

static int interval = 1;

static const char *get_string(unsigned name)
{
    return "1.4 mock";
}

#ifdef EGL

enum { LARGEST_PBUFFER = 0x3058, MIN_SWAP_INTERVAL = 0x303b, MOST = 4 };

void *eglGetCurrentContext(void)
{
    return &interval;
}

uintptr_t eglGetCurrentSurface(int which)
{
    return WINDOW;
}

unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context)
{
    return 1;
}

unsigned eglQuerySurface(void *display, void *surface, int name, int *value)
{
    *value = name == LARGEST_PBUFFER ? *value : 100;
    return 1;
}

unsigned eglChooseConfig(void *display, const int *wanted, void **configs, int size, int *count)
{
    *configs = &interval;
    *count = 1;
    return 1;
}

unsigned eglGetConfigAttrib(void *display, void *config, int name, int *value)
{
    *value = name == MIN_SWAP_INTERVAL ? 0 : MOST;
    return 1;
}

unsigned eglSwapInterval(void *display, int wanted)
{
    interval = wanted < 0 ? 0 : wanted;
    interval = interval > MOST ? MOST : interval;
    return 1;
}

unsigned eglSwapBuffers(void *display, void *surface)
{
    return printf("%d\n", interval) > 0;
}

void *eglGetProcAddress(const char *name)
{
    return strcmp(name, "glGetString") ? nullptr : get_string;
}

#else

enum { SWAP_INTERVAL = 0x20f1, LATE_SWAPS_TEAR = 0x20f3, BAD_VALUE = 6 };

typedef int error_handler(void *display, void *error);
static error_handler *handler;
static int errors;

error_handler *XSetErrorHandler(error_handler *next)
{
    error_handler *earlier = handler;

    handler = next;
    return earlier;
}

int XSync(void *display, int discard)
{
    for (; errors; errors--) {
        CHECK(handler);
        handler(display, &errors);
    }
    return 1;
}

const char *glXQueryExtensionsString(void *display, int screen)
{
    const char *extensions = getenv("MOCK_EXTENSIONS");

    return extensions ? extensions : "";
}

void *glXGetCurrentContext(void)
{
    return &interval;
}

uintptr_t glXGetCurrentDrawable(void)
{
    return WINDOW;
}

int glXQueryContext(void *display, void *context, int name, int *value)
{
    return *value = 0;
}

void glXQueryDrawable(void *display, uintptr_t drawable, int name, int *value)
{
    *value = name == SWAP_INTERVAL ? abs(interval) : 100;
    *value = name == LATE_SWAPS_TEAR ? interval < 0 : *value;
}

void glXSwapBuffers(void *display, uintptr_t drawable)
{
    CHECK(!handler && !errors);
    printf("%d\n", interval);
}

static void set_ext(void *display, uintptr_t drawable, int wanted)
{
    if (getenv("MOCK_PBUFFER") || (wanted < 0 && !strstr(glXQueryExtensionsString(display, 0), "_tear")))
        errors++;
    else
        interval = wanted;
}

static int set_mesa(int wanted)
{
    interval = wanted < 0 ? interval : wanted;
    return wanted < 0 ? BAD_VALUE : 0;
}

static int set_sgi(int wanted)
{
    return wanted ? set_mesa(wanted) : BAD_VALUE;
}

static int get_mesa(void)
{
    return interval;
}

void *glXGetProcAddressARB(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {{"glGetString", get_string},
                     {"glXSwapIntervalEXT", set_ext},
                     {"glXSwapIntervalMESA", set_mesa},
                     {"glXSwapIntervalSGI", set_sgi},
                     {"glXGetSwapIntervalMESA", get_mesa}};

    for (size_t i = 0; i < COUNT(functions); i++)
        if (!strcmp(functions[i].name, name))
            return functions[i].function;
    return nullptr;
}

#endif
/* NOLINTEND(misc-unused-parameters) */
