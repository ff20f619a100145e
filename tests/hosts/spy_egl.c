/* A preload that stands behind ours and prints the damage of the last swap that reached it. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int32_t last[8];
static int32_t last_count;
static void *(*real_get_address)(const char *name);

static unsigned record(void *, void *, const int32_t *rects, int32_t count)
{
    last_count = count < 2 ? count : 2;
    memcpy(last, rects, (size_t)last_count * 4 * sizeof *rects);
    return 1;
}

static void *get_address(const char *name)
{
    return strstr(name, "WithDamage") ? (void *)record : real_get_address(name);
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*libc_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = libc_dlsym(handle, name);

    if (strcmp(name, "eglGetProcAddress") != 0)
        return found;
    real_get_address = found;
    return get_address;
}

__attribute__((destructor)) static void report(void)
{
    for (int i = 0; i < last_count * 4; i++)
        printf("%d%c", last[i], i % 4 == 3 ? '\n' : ' ');
}
