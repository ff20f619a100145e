/* A library that is linked to base.c, and relies on the order of constructors. */
#include <stdlib.h>

extern bool base_is_ready;
extern const void *base_caller;

void glLinkProgram(unsigned program);
const void *link_and_tell_caller(void);

const void *link_and_tell_caller(void)
{
    glLinkProgram(0);
    return base_caller;
}

__attribute__((constructor)) static void start(void)
{
    if (!base_is_ready)
        abort();
}
