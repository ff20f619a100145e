/* A preload that plays hardware which rejects shaders: those that contain the text in REJECT. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void source_function(unsigned shader, int count, const char *const *strings, const int *lengths);

static source_function *real_set_source;

static void set_source(unsigned shader, int count, const char *const *strings, const int *lengths)
{
    const char *rejected = getenv("REJECT");

    if (rejected && strstr(strings[0], rejected))
        real_set_source(shader, 1, (const char *[]){"#error too much for this hardware\n"}, nullptr);
    else
        real_set_source(shader, count, strings, lengths);
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*libc_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = libc_dlsym(handle, name);

    if (!found || strcmp(name, "glShaderSource") != 0)
        return found;
    real_set_source = found;
    return set_source;
}
