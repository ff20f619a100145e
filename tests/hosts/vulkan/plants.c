#include "tests/hosts/vulkan/plants.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { HOGS = 6, BLOCK = 64 << 10, BLOCKS = 64, PAGE = 4096 };

static pid_t hogs[HOGS];
static int orders[2];
static int file;
static alignas(PAGE) char block[BLOCK];

static void hog(void)
{
    prctl(PR_SET_NAME, "hog");
    close(orders[1]);
    for (double end; read(orders[0], &end, sizeof end) == sizeof end;)
        work_ms((end - seconds()) * 1000);
    _exit(0);
}

void plants_prepare(void)
{
    CHECK(!pipe(orders));
    for (int i = 0; i < HOGS; i++) {
        hogs[i] = fork();
        CHECK(hogs[i] >= 0);
        if (!hogs[i])
            hog();
    }
}

/* Mostly in its own code, so that a profile has it at the top. */
__attribute__((noinline)) void plant_work(double ms)
{
    for (const double end = seconds() + ms / 1000; seconds() < end;)
        for (volatile int i = 0; i < 5000; i++)
            continue;
}

void plant_rivals(double ms)
{
    const double end = seconds() + ms / 1000;
    double ends[HOGS];
    cpu_set_t all;
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    CHECK(!sched_getaffinity(0, sizeof all, &all) && !sched_setaffinity(0, sizeof one, &one));
    for (int i = 0; i < HOGS; i++) {
        CHECK(!sched_setaffinity(hogs[i], sizeof one, &one));
        ends[i] = end;
    }
    CHECK(write(orders[1], ends, sizeof ends) == sizeof ends);
    work_ms((end - seconds()) * 1000);
    CHECK(!sched_setaffinity(0, sizeof all, &all));
}

static bool write_to_group(const char *name, const char *text)
{
    char path[512];

    snprintf(path, sizeof path, "%s/%s", getenv("CGROUP"), name);
    const int fd = open(path, O_WRONLY);
    const bool written = fd >= 0 && write(fd, text, strlen(text)) > 0;
    close(fd);
    return written;
}

static void set_quota(int quota_us, int period_us)
{
    char quota[16];
    char period[16];
    char both[32];

    snprintf(quota, sizeof quota, "%d", quota_us);
    snprintf(period, sizeof period, "%d", period_us);
    snprintf(both, sizeof both, "%d %d", quota_us, period_us);
    CHECK(write_to_group("cpu.max", both) ||
          (write_to_group("cpu.cfs_period_us", period) && write_to_group("cpu.cfs_quota_us", quota)));
}

/* A thread overruns its quota by up to a tick, and pays that back over the next periods. */
void plant_quota(double ms)
{
    set_quota(1000, 8000);
    work_ms(ms - 8);
    set_quota(1000000, 8000);
}

void plant_faults(double ms)
{
    const size_t size = 1 << 20;

    for (const double end = seconds() + ms / 1000; seconds() < end;) {
        volatile char *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(memory != MAP_FAILED);
        for (size_t at = 0; at < size; at += PAGE)
            memory[at] = 1;
        munmap((void *)memory, size);
    }
}

void plant_storage(double ms)
{
    static int turn;
    const bool writes = turn++ % 2 == 0;
    off_t at = 0;

    if (!file)
        file = open("planted", O_RDWR | O_CREAT | O_DIRECT, 0600);
    CHECK(file > 0);
    for (const double end = seconds() + ms / 1000; seconds() < end; at = (at + BLOCK) % ((off_t)BLOCK * BLOCKS)) {
        if (writes)
            CHECK(pwrite(file, block, BLOCK, at) == BLOCK && !fdatasync(file));
        else if (pread(file, block, BLOCK, at) != BLOCK)
            at = -BLOCK;
    }
}

void plant_sleep(double ms)
{
    static int turn;

    if (turn++ % 2)
        poll(nullptr, 0, (int)ms);
    else
        sleep_ms(ms);
}
