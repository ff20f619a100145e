#include "collector/log/claim.h"

#include "collector/planted.h"
#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NUMBER_LIMIT = 100000, OPENING_LIMIT = 32 };

int fg_log_create_file(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return fd < 0 ? -errno : fd;
}

int fg_log_check_beside(const char *path, const char *opening)
{
    char text[OPENING_LIMIT] = "";
    struct stat status;

    if (lstat(path, &status))
        return errno == ENOENT ? 0 : -errno;
    const int error = fg_planted_check(path);
    if (error)
        return error;
    const int fd = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    if (fd < 0)
        return -EEXIST;
    const ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    return !length || fg_starts_with(text, opening) ? 0 : -EEXIST;
}

int fg_log_create_beside(const char *path, const char *opening)
{
    const int fd = fg_log_create_file(path);

    if (fd != -EEXIST)
        return fd;
    const int error = fg_log_check_beside(path, opening);
    if (error)
        return error;
    unlink(path);
    return fg_log_create_file(path);
}

void fg_log_plain_name(const char *program, char out[FG_LOG_PROGRAM_SIZE])
{
    fg_format(out, FG_LOG_PROGRAM_SIZE, "%s", program);
    for (char *at = out; *at; at++)
        if (!strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-._", *at))
            *at = '_';
}

int fg_log_claim(const char *wanted, const char *program, char path[PATH_MAX])
{
    char plain[FG_LOG_PROGRAM_SIZE];
    int stem = (int)strlen(wanted);

    if (stem >= 4 && !strcasecmp(wanted + stem - 4, ".csv"))
        stem -= 4;
    fg_log_plain_name(program ? program : "", plain);
    int fd = fg_format(path, PATH_MAX, "%s", wanted) ? fg_log_create_file(path) : -ENAMETOOLONG;
    for (int number = 1; fd == -EEXIST && number < NUMBER_LIMIT; number++)
        fd = fg_format(path, PATH_MAX, "%.*s.%s%s%d.csv", stem, wanted, plain, program ? "." : "", number)
                 ? fg_log_create_file(path)
                 : -ENAMETOOLONG;
    return fd;
}

int fg_log_check(const char *wanted)
{
    /* Only creating the file tests every rule that applies: permissions, ACLs, a read-only mount, a long name. */
    int fd = fg_log_create_file(wanted);
    if (fd < 0)
        return fd;
    close(fd);
    unlink(wanted);
    return 0;
}
