/* An EGL, and a little GLX, that draws nothing, for tests that need many processes. */
#include <stdint.h>

const int mock_egl_marker = 1;

unsigned eglSwapBuffers(void *display, void *surface);
int64_t glXSwapBuffersMscOML(void *display, unsigned long drawable, int64_t target, int64_t divisor, int64_t remainder);

unsigned eglSwapBuffers(void *, void *surface)
{
    return surface ? MOCK_ANSWER : 0;
}

int64_t glXSwapBuffersMscOML(void *, unsigned long, int64_t target, int64_t divisor, int64_t remainder)
{
    return target * divisor + remainder;
}
