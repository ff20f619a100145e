#include "collector/log/folder.h"

#include "collector/log/claim.h"
#include "collector/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not getenv, since a thread of the game may be changing the environment. Takes only an absolute path. */
static bool read_first_variable(const char *key, const char *below, char out[PATH_MAX])
{
    char text[2 * PATH_MAX];
    bool found = false;
    bool is_at_start = true;
    ssize_t length;

    const int fd = open("/proc/thread-self/environ", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    for (off_t at = 0; !found && (length = pread(fd, text, sizeof text, at)) > 0;) {
        const size_t entry = strnlen(text, (size_t)length);
        const bool is_whole = entry < (size_t)length;
        found = is_at_start && is_whole && fg_starts_with(text, key) && text[strlen(key)] == '/' &&
                fg_format(out, PATH_MAX, "%s%s", text + strlen(key), below);
        at += (off_t)entry + is_whole;
        is_at_start = is_whole;
    }
    close(fd);
    return found;
}

bool fg_log_folder(const char *setting, char folder[PATH_MAX])
{
    if (setting && *setting)
        return fg_format(folder, PATH_MAX, "%s", setting);
    return read_first_variable("XDG_DATA_HOME=", "/frameglass", folder) ||
           read_first_variable("HOME=", "/.local/share/frameglass", folder);
}

/* Logs tell what the user runs, and the base directory specification wants 0700. */
static int make_folders(char *path)
{
    int error = 0;

    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        if (mkdir(path, 0700) && errno != EEXIST && !error && access(path, F_OK))
            error = -errno;
        *slash = '/';
    }
    return error;
}

struct date {
    int year, month, day;
};

/* Even gmtime_r reads TZ and takes a lock, which a fork at that moment would leave held. */
static struct date date_of(int64_t days)
{
    struct date date = {1970, 1, 1};

    for (;;) {
        const bool leap = date.year % 4 == 0 && (date.year % 100 || date.year % 400 == 0);
        const int length = date.month == 2 ? 28 + leap : 30 + (date.month + date.month / 8) % 2;
        if (days < length)
            break;
        days -= length;
        date.year += date.month == 12;
        date.month = date.month % 12 + 1;
    }
    date.day += (int)days;
    return date;
}

int fg_log_claim_dated(const char *folder, const char *program, const char *tag, int64_t unix_s, char path[PATH_MAX])
{
    const struct date date = date_of(unix_s / 86400);
    const int second = (int)(unix_s % 86400);
    char plain[FG_LOG_PROGRAM_SIZE];
    char wanted[PATH_MAX];

    fg_log_plain_name(program, plain);
    const bool fits = fg_format(wanted, sizeof wanted, "%s/%s_%d-%02d-%02d_%02d-%02d-%02dZ%s.csv", folder, plain,
                                date.year, date.month, date.day, second / 3600, second / 60 % 60, second % 60, tag);
    const int error = fits ? make_folders(wanted) : -ENAMETOOLONG;
    if (!error)
        return fg_log_claim(wanted, NULL, path);
    memcpy(path, wanted, sizeof wanted);
    return error;
}

unsigned fg_log_count_tagged(const char *folder, const char *tag)
{
    DIR *entries = opendir(folder);
    unsigned count = 0;

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        const char *ending = strrchr(entry->d_name, '.');
        count += strstr(entry->d_name, tag) && ending && !strcmp(ending, ".csv");
    }
    if (entries)
        closedir(entries);
    return count;
}
