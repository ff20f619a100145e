/* An EGL, and a little GLX, that draws nothing, for tests that need many processes. */
#include <stdint.h>

const int mock_egl_marker = 1;

unsigned eglSwapBuffers(void *display, void *surface);
int64_t glXSwapBuffersMscOML(void *display, unsigned long drawable, int64_t target, int64_t divisor, int64_t remainder);

unsigned eglSwapBuffers(void *display, void *surface)
{
    (void)display;
    return surface ? MOCK_ANSWER : 0;
}

int64_t glXSwapBuffersMscOML(void *display, unsigned long drawable, int64_t target, int64_t divisor, int64_t remainder)
{
    (void)display, (void)drawable;
    return target * divisor + remainder;
}
