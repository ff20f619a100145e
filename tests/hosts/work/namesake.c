/* An engine that keeps GL's functions in variables of their own names, and asks by a weak reference for another. */
#include <stdlib.h>

void (*glCompileShader)(unsigned shader);
extern void glLinkProgram(unsigned program) __attribute__((weak));

void compile_with(void (*function)(unsigned), unsigned shader);
int can_link(void);

void compile_with(void (*function)(unsigned), unsigned shader)
{
    if (glCompileShader)
        abort();
    glCompileShader = function;
    glCompileShader(shader);
    glCompileShader = nullptr;
}

int can_link(void)
{
    return glLinkProgram != nullptr;
}
