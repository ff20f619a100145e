/*
 * FreeType's archive needs libpng's, which Debian builds for executables: its one reference to `stderr` cannot be
 * linked into a shared library. The linker's --wrap sends that reference to this hidden copy instead.
 */
#include <stdio.h>

extern FILE *libc_stderr __asm__("__real_stderr");
FILE *png_stderr __asm__("__wrap_stderr");

__attribute__((constructor)) static void copy_stderr(void)
{
    png_stderr = libc_stderr;
}
