/* An EGL that draws nothing, for tests that need many processes. */
#include <stddef.h>

const int mock_egl_marker = 1;

unsigned eglSwapBuffers(void *display, void *surface);

unsigned eglSwapBuffers(void *display, void *surface)
{
    (void)display;
    return surface ? MOCK_ANSWER : 0;
}
