/* toolkit [egl]: a white window through SDL2, or with GLFW through that, until stdin ends. Prints its count of frames.
 */
#include "tests/hosts/check.h"

#include <poll.h>

enum { WIDTH = 640, HEIGHT = 480 };

static int frames;

#ifdef GLFW
#include <GLFW/glfw3.h>

static GLFWwindow *window;

static void open_window(bool egl)
{
    CHECK(glfwInit());
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, egl ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    window = glfwCreateWindow(WIDTH, HEIGHT, "game", nullptr, nullptr);
    CHECK(window);
    frames++; /* GLFW swaps once itself, to clear a new window */
    glfwMakeContextCurrent(window);
}

static void *address_of(const char *name)
{
    return (void *)glfwGetProcAddress(name);
}

static void swap(void)
{
    glfwSwapBuffers(window);
    glfwPollEvents();
}
#else
#include <SDL.h>
#include <SDL_opengl.h>

static SDL_Window *window;

static void open_window(bool egl)
{
    SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, egl ? "1" : "0");
    CHECK(!SDL_Init(SDL_INIT_VIDEO));
    window = SDL_CreateWindow("game", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    CHECK(window && SDL_GL_CreateContext(window));
}

static void *address_of(const char *name)
{
    return SDL_GL_GetProcAddress(name);
}

static void swap(void)
{
    SDL_GL_SwapWindow(window);
    SDL_PumpEvents();
}
#endif

int main(int argc, char **argv)
{
    open_window(argc > 1 && !strcmp(argv[1], "egl"));
    typeof(glClearColor) *set_colour = address_of("glClearColor");
    typeof(glClear) *clear = address_of("glClear");
    for (; !poll(&(struct pollfd){.events = POLLIN}, 1, 5); frames++) {
        set_colour(1, 1, 1, 1);
        clear(GL_COLOR_BUFFER_BIT);
        swap();
    }
    printf("%d\n", frames);
    return 0;
}
