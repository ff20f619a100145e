/*
 * typist [egl] [grab] [leave]: a white SDL2 window that prints the key events it gets, until stdin ends. It prints
 * "window ID" once it has presented. A line on stdin has it disconnect and start again, or if the line starts with 'w',
 * print "waiting" and await another first. With `leave`, it ends by pthread_exit.
 */
#include "tests/hosts/check.h"

#include <SDL.h>
#include <SDL_opengl.h>
#include <SDL_syswm.h>
#include <poll.h>
#include <pthread.h>

static bool has_word(char **words, const char *word)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words;
}

static void play(bool grabs)
{
    SDL_SysWMinfo system;

    CHECK(!SDL_Init(SDL_INIT_VIDEO));
    SDL_Window *window = SDL_CreateWindow("typist", 0, 0, 640, 480, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : nullptr;
    SDL_VERSION(&system.version);
    CHECK(context && SDL_GetWindowWMInfo(window, &system));
    SDL_SetWindowKeyboardGrab(window, grabs);
    typeof(glClearColor) *set_colour = SDL_GL_GetProcAddress("glClearColor");
    typeof(glClear) *clear = SDL_GL_GetProcAddress("glClear");

    for (long frame = 0; !poll(&(struct pollfd){.events = POLLIN}, 1, 10); frame++) {
        set_colour(1, 1, 1, 1);
        clear(GL_COLOR_BUFFER_BIT);
        SDL_GL_SwapWindow(window);
        if (!frame)
            printf("window %lu\n", system.subsystem == SDL_SYSWM_X11 ? system.info.x11.window : 0);
        for (SDL_Event event; SDL_PollEvent(&event);)
            if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat)
                printf("%c%s\n", event.key.state ? '+' : '-', SDL_GetKeyName(event.key.keysym.sym));
    }
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_Quit();
}

static bool is_to_go_on(void)
{
    char line[8];

    while (fgets(line, sizeof line, stdin)) {
        if (*line != 'w')
            return true;
        puts("waiting");
    }
    return false;
}

int main(int, char **argv)
{
    setlinebuf(stdout);
    do {
        SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, has_word(argv, "egl") ? "1" : "0");
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        play(has_word(argv, "grab"));
    } while (is_to_go_on());
    if (has_word(argv, "leave"))
        pthread_exit(nullptr);
    return 0;
}
