#include "collector/log/claim.h"

#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { PROGRAM_LENGTH = 32, NUMBER_LIMIT = 100000 };

static int create(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return fd < 0 ? -errno : fd;
}

/* A program may be called anything; a part of a file name may not. */
static void make_plain(const char *program, char out[PROGRAM_LENGTH + 1])
{
    fg_format(out, PROGRAM_LENGTH + 1, "%s", program);
    for (char *at = out; *at; at++)
        if (!strchr("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-._", *at))
            *at = '_';
}

int fg_log_claim(const char *wanted, const char *program, char path[PATH_MAX])
{
    char plain[PROGRAM_LENGTH + 1];
    int stem = (int)strlen(wanted);

    if (stem >= 4 && !strcasecmp(wanted + stem - 4, ".csv"))
        stem -= 4;
    make_plain(program, plain);
    int fd = fg_format(path, PATH_MAX, "%s", wanted) ? create(path) : -ENAMETOOLONG;
    for (int number = 1; fd == -EEXIST && number < NUMBER_LIMIT; number++)
        fd = fg_format(path, PATH_MAX, "%.*s.%s.%d.csv", stem, wanted, plain, number) ? create(path) : -ENAMETOOLONG;
    return fd;
}

int fg_log_check(const char *wanted)
{
    /* Only creating the file tests every rule that applies: permissions, ACLs, a read-only mount, a long name. */
    int fd = create(wanted);
    if (fd < 0)
        return fd;
    close(fd);
    unlink(wanted);
    return 0;
}
