/*
 * Another preload that counts swaps and prints the count at exit. It finds the real function by RTLD_NEXT, or with
 * BY_HANDLE in the library itself. With HOOKS_DLSYM it also hands its hook to those who look the name up.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef unsigned swap_function(void *display, void *surface);
swap_function eglSwapBuffers;

static swap_function *real_swap;
static long swaps;

static unsigned count_swap(void *display, void *surface)
{
    swaps++;
    return real_swap(display, surface);
}

unsigned eglSwapBuffers(void *display, void *surface)
{
#ifdef BY_HANDLE
    void *scope = dlopen("libEGL.so.1", RTLD_NOW);
#else
    void *scope = RTLD_NEXT;
#endif
    if (!real_swap)
        real_swap = dlsym(scope, "eglSwapBuffers");
    return count_swap(display, surface);
}

#ifdef HOOKS_DLSYM
void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*libc_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *(*next_dlsym)(void *, const char *) = libc_dlsym(RTLD_NEXT, "dlsym");
    void *found = next_dlsym(handle, name);

    if (!found || handle == RTLD_NEXT || strcmp(name, "eglSwapBuffers") != 0)
        return found;
    real_swap = found;
    return count_swap;
}
#endif

__attribute__((destructor)) static void report(void)
{
    if (swaps)
        printf("other overlay: %ld\n", swaps);
}
