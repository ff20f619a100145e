/*
 * A preload that plays other drivers to whoever finds functions with dlsym.
 *
 *   REJECT       shaders that contain this text do not compile
 *   NO_PROFILE   a context names no profile, as with NVIDIA's driver
 */
#include <GL/gl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static PFNGLSHADERSOURCEPROC real_set_source;
static typeof(glGetIntegerv) *real_get_integers;

static void set_source(unsigned shader, int count, const char *const *strings, const int *lengths)
{
    const char *rejected = getenv("REJECT");

    if (rejected && strstr(strings[0], rejected))
        real_set_source(shader, 1, (const char *[]){"#error too much for this hardware\n"}, nullptr);
    else
        real_set_source(shader, count, strings, lengths);
}

static void get_integers(GLenum name, GLint *values)
{
    real_get_integers(name, values);
    if (name == GL_CONTEXT_PROFILE_MASK && getenv("NO_PROFILE"))
        *values = 0;
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*libc_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = libc_dlsym(handle, name);

    if (found && !strcmp(name, "glShaderSource")) {
        real_set_source = found;
        return set_source;
    }
    if (found && !strcmp(name, "glGetIntegerv")) {
        real_get_integers = found;
        return get_integers;
    }
    return found;
}
