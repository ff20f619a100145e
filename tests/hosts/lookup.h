/* Prints how a dlsym from the including file turns out, in words that are the same from run to run. */
#pragma once

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

static inline void print_lookups(const char *scope, void *handle)
{
    static const char *const names[] = {
        "eglSwapBuffers", "glXSwapBuffers", "glXGetProcAddressARB", "eglSwapBuffersWithDamageKHR", "mock_egl_marker",
        "plugin_present", "getpid",         "no_such_name"};

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        errno = EDOM;
        const void *found = dlsym(handle, names[i]);
        const int kept_errno = errno == EDOM;
        const char *error = dlerror();
        printf("%s %s: found %d, error %d, errno kept %d\n", scope, names[i], found != nullptr, error != nullptr,
               kept_errno);
    }
}
