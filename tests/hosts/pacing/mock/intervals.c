/*
 * intervals glx|egl STEP...
 *
 * A game on driver.c. The steps are swap, ask, and egl=N, ext=N, mesa=N or sgi=N to set the interval.
 */
#include "tests/hosts/pacing/script.h"

#include <stdint.h>

void *glXGetProcAddressARB(const char *name);
void glXSwapBuffers(void *display, uintptr_t drawable);
unsigned eglMakeCurrent(void *display, uintptr_t draw, uintptr_t read, void *context);
unsigned eglSwapBuffers(void *display, uintptr_t surface);
unsigned eglSwapInterval(void *display, int interval);

enum { WINDOW = 7 };

static bool is_egl;
static int display;

static void swap(void)
{
    if (is_egl)
        CHECK(eglSwapBuffers(&display, WINDOW));
    else
        glXSwapBuffers(&display, WINDOW);
}

int main(int argc, char **argv)
{
    void (*set_ext)(void *, uintptr_t, int) = glXGetProcAddressARB("glXSwapIntervalEXT");
    int (*set_mesa)(int) = glXGetProcAddressARB("glXSwapIntervalMESA");
    int (*set_sgi)(int) = glXGetProcAddressARB("glXSwapIntervalSGI");
    const char *value;

    CHECK(argc > 1);
    is_egl = !strcmp(argv[1], "egl");
    CHECK(!is_egl || eglMakeCurrent(&display, WINDOW, WINDOW, &display));
    for (char **step = argv + 2; *step; step++) {
        if ((value = after(*step, "egl=")))
            CHECK(eglSwapInterval(&display, number(value)));
        else if ((value = after(*step, "ext=")))
            set_ext(&display, WINDOW, number(value));
        else if ((value = after(*step, "mesa=")))
            CHECK(!set_mesa(number(value)));
        else if ((value = after(*step, "sgi=")))
            CHECK(!set_sgi(number(value)));
        else if (after(*step, "ask"))
            play_until_answered(swap);
        else
            swap();
    }
    return 0;
}
