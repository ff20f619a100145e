/* A preload that makes the overlay's calls slow or fail, as FAULT says: slow-read, slow-write or no-threads. */
#include "tests/hosts/check.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool is_fault(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && !strcmp(fault, name);
}

static bool on_thread(const char *name)
{
    char own[16] = "";

    prctl(PR_GET_NAME, own);
    return !strcmp(own, name);
}

static bool is_file(int fd, const char *path)
{
    char link[64];
    char target[64] = "";

    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", fd);
    return readlink(link, target, sizeof target - 1) > 0 && !strcmp(target, path);
}

ssize_t pread64(int fd, void *buffer, size_t size, off64_t offset)
{
    typeof(pread64) *real = dlsym(RTLD_NEXT, "pread64");

    if (is_fault("slow-read") && on_thread("fg-source") && !offset && is_file(fd, "/proc/stat"))
        sleep_ms(2000);
    return real(fd, buffer, size, offset);
}

ssize_t pwrite64(int fd, const void *buffer, size_t size, off64_t offset)
{
    typeof(pwrite64) *real = dlsym(RTLD_NEXT, "pwrite64");

    if (is_fault("slow-write") && on_thread("fg-log") && !offset)
        sleep_ms(2000);
    return real(fd, buffer, size, offset);
}

int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes, void *(*run)(void *),
                   void *restrict argument)
{
    typeof(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    Dl_info owner;

    if (is_fault("no-threads") && dladdr((void *)run, &owner) && strstr(owner.dli_fname, "libframeglass"))
        return EAGAIN;
    return real(thread, attributes, run, argument);
}
