#include "collector/planted.h"

#include "collector/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * As with the kernel's protected_symlinks, which may be off, the folder's owner is trusted: on a file system with no
 * owners, such as FAT, all has the same one. A second name of a file may be anyone's doing.
 */
static bool is_planted(const struct stat *entry, const struct stat *folder)
{
    const bool is_foreign = entry->st_uid && entry->st_uid != geteuid() && entry->st_uid != folder->st_uid;

    return folder->st_mode & (S_IWOTH | S_ISVTX) && (is_foreign || (!S_ISDIR(entry->st_mode) && entry->st_nlink > 1));
}

/* It cuts the path as it goes. */
static int check_parts(char *path)
{
    struct stat folder;
    struct stat entry;

    if (stat(*path == '/' ? "/" : ".", &folder))
        return -errno;
    for (char *end = path + strspn(path, "/"); *end; end += strspn(end, "/")) {
        end = strchrnul(end, '/');
        const char after = *end;
        *end = 0;
        if (lstat(path, &entry))
            return -errno;
        if (is_planted(&entry, &folder))
            return -FG_EPLANTED;
        if (after && S_ISLNK(entry.st_mode) && stat(path, &entry))
            return -errno;
        folder = entry;
        *end = after;
    }
    return 0;
}

int fg_planted_check(const char *path)
{
    char parts[PATH_MAX];

    if (!*path)
        return -ENOENT;
    const int error = fg_format(parts, sizeof parts, "%s", path) ? check_parts(parts) : -ENAMETOOLONG;
    /* The user's own link may lead to a shared folder. */
    return error || !realpath(path, parts) || !strcmp(path, parts) ? error : check_parts(parts);
}

int fg_planted_check_beside(const char *path, const char *log_path)
{
    const int error = fg_planted_check(path);
    struct stat own;
    struct stat log;

    return error == -FG_EPLANTED && !lstat(path, &own) && !stat(log_path, &log) && own.st_uid == log.st_uid ? 0 : error;
}

const char *fg_file_trouble(int error)
{
    return error == FG_EPLANTED ? FG_PLANTED_TEXT : strerror(error);
}
