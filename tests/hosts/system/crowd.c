/*
 * crowd SLEEPERS CPU NAME
 *
 * Presents until it is killed. A thread called NAME spins on that CPU, and SLEEPERS others sleep. On each frame one
 * more thread starts, touches new pages and ends, and a page of the file `saved` is written through to storage.
 */
#include "tests/hosts/stage.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES_PER_FRAME = 64 };

static void *spin(void *arguments)
{
    char **argv = arguments;
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET(strtoul(argv[2], nullptr, 10), &one);
    CHECK(!sched_setaffinity(0, sizeof one, &one) && !prctl(PR_SET_NAME, argv[3]));
    while (seconds() > 0)
        continue;
    return nullptr;
}

static void *rest(void *unused)
{
    prctl(PR_SET_NAME, "sleeper");
    pause();
    return unused;
}

static void *touch_pages(void *unused)
{
    const size_t size = (size_t)PAGE * PAGES_PER_FRAME;
    char *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(pages != MAP_FAILED);
    memset(pages, 1, size);
    munmap(pages, size);
    return unused;
}

int main(int argc, char **argv)
{
    static const char page[PAGE];
    const struct stage stage = stage_open((struct stage_options){});
    const int saved = open("saved", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    pthread_t thread;

    CHECK(argc == 4 && saved >= 0);
    for (long i = strtol(argv[1], nullptr, 10); i > 0; i--)
        CHECK(!pthread_create(&thread, nullptr, rest, nullptr));
    CHECK(!pthread_create(&thread, nullptr, spin, argv));
    for (;;) {
        CHECK(!pthread_create(&thread, nullptr, touch_pages, nullptr));
        CHECK(pwrite(saved, page, PAGE, 0) == PAGE && !fdatasync(saved));
        CHECK(eglSwapBuffers(stage.display, stage.surface));
        glFinish();
        sleep_ms(40);
        CHECK(!pthread_join(thread, nullptr));
    }
}
