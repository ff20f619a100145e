#include "collector/feed/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEAL_SIZE = sizeof(uint64_t), BELL_END = FG_FEED_AT(bell) + sizeof(uint32_t) };

bool fg_feed_get(int fd, off_t at, void *part, size_t size)
{
    return !size || pread(fd, part, size, at) == (ssize_t)size;
}

bool fg_feed_put(int fd, off_t at, const void *part, size_t size)
{
    return !size || pwrite(fd, part, size, at) == (ssize_t)size;
}

/* FNV-1a. */
uint64_t fg_feed_sum(uint64_t sum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return sum;
}

static uint64_t seal_of(const void *record, size_t size)
{
    return fg_feed_sum(FG_FEED_MAGIC, (const char *)record + SEAL_SIZE, size - SEAL_SIZE);
}

bool fg_feed_get_sealed(int fd, off_t at, void *record, size_t size)
{
    return fg_feed_get(fd, at, record, size) && *(const uint64_t *)record == seal_of(record, size);
}

bool fg_feed_put_sealed(int fd, off_t at, void *record, size_t size)
{
    *(uint64_t *)record = seal_of(record, size);
    return fg_feed_put(fd, at, record, size);
}

void *fg_feed_map_bell(int fd)
{
    char *start = mmap(nullptr, BELL_END, PROT_READ, MAP_SHARED, fd, 0);

    if (start == MAP_FAILED)
        return nullptr;
    madvise(start, BELL_END, MADV_DONTFORK);
    return start + FG_FEED_AT(bell);
}

void fg_feed_unmap_bell(void *bell)
{
    munmap((char *)bell - FG_FEED_AT(bell), BELL_END);
}

int fg_feed_open(const char *name, int access)
{
    struct stat status;

    const int fd = shm_open(name, access | O_NONBLOCK, 0);
    if (fd < 0)
        return errno == ENOENT ? -ESRCH : -errno;
    /* Anyone who can write to a file of this user's can give it a feed's name too. */
    if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IRWXG | S_IRWXO)))
        return fd;
    close(fd);
    return -EACCES;
}

bool fg_feed_is_alive(int fd)
{
    struct flock lock = {.l_type = F_RDLCK, .l_len = 1};

    return !fcntl(fd, F_GETLK, &lock) && lock.l_type == F_WRLCK;
}
