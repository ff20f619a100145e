/* A plugin that is linked to the mock EGL. */
#include "tests/hosts/lookup.h"

unsigned eglSwapBuffers(void *display, void *surface);
int plugin_present(void);
void plugin_look_up(void);

int plugin_present(void)
{
    static int surface;
    return eglSwapBuffers(NULL, &surface) == 1;
}

void plugin_look_up(void)
{
    print_lookups("plugin default", RTLD_DEFAULT);
    print_lookups("plugin next", RTLD_NEXT);
    fflush(stdout); /* no tail call: the lookups must come from this file */
}
