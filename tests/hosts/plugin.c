/* A plugin that is linked to the mock EGL. */
#include "tests/hosts/lookup.h"

unsigned eglSwapBuffers(void *display, void *surface);
int plugin_present(void);
void plugin_look_up(void);

/* As engines name their pointers to extensions. */
void *glXCreateContextAttribsARB;

/* Returns which mock answered. */
int plugin_present(void)
{
    static int surface;
    const volatile unsigned answer = eglSwapBuffers(nullptr, &surface);

    glXCreateContextAttribsARB = &surface;
    return (int)answer;
}

void plugin_look_up(void)
{
    print_lookups("plugin default", RTLD_DEFAULT);
    print_lookups("plugin next", RTLD_NEXT);
    fflush(stdout); /* no tail call: the lookups must come from this file */
}
