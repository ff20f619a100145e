/* A library with a GL function of its own, whose constructor looks a name up. */
#include <dlfcn.h>
#include <stddef.h>

bool base_is_ready;
const void *base_caller;

void glLinkProgram(unsigned program);

void glLinkProgram(unsigned)
{
    base_caller = __builtin_return_address(0);
}

__attribute__((constructor)) static void start(void)
{
    base_is_ready = dlsym(RTLD_DEFAULT, "malloc") != nullptr;
}
