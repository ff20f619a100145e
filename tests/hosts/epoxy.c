/* A game that uses libepoxy itself, with a failure handler of its own. Prints its count of frames. */
#include "tests/hosts/check.h"

#include <epoxy/egl.h>

enum { SIZE = 400 };

static epoxy_resolver_stub_t on_failure(const char *name)
{
    fprintf(stderr, "nothing provides %s\n", name);
    exit(1);
}

int main(void)
{
    unsigned char pixel[4] = {255};
    int frames = 0;
    EGLConfig config;
    EGLint count;

    epoxy_set_resolver_failure_handler(on_failure);
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    CHECK(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API));
    CHECK(eglChooseConfig(display,
                          (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE},
                          &config, 1, &count));
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
    CHECK(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, nullptr)));
    for (; pixel[0] == 255 && frames < 10000; frames++, sleep_ms(1)) {
        glClearColor(1, 1, 1, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        CHECK(eglSwapBuffers(display, surface));
        glReadPixels(12, SIZE - 60, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    }
    CHECK(pixel[0] < 64 && epoxy_set_resolver_failure_handler(nullptr) == on_failure);
    printf("%d\n", frames);
    return 0;
}
