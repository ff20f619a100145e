#include "collector/log/folder.h"

#include "collector/environment.h"
#include "collector/log/claim.h"
#include "collector/planted.h"
#include "collector/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Takes only an absolute path. */
static bool folder_below(const char *variable, const char *below, char out[PATH_MAX])
{
    char base[PATH_MAX];

    return fg_first_variable(variable, base, sizeof base) && *base == '/' &&
           fg_format(out, PATH_MAX, "%s%s", base, below);
}

bool fg_log_folder(const char *setting, char folder[PATH_MAX])
{
    if (setting && *setting)
        return fg_format(folder, PATH_MAX, "%s", setting);
    return folder_below("XDG_DATA_HOME", "/frameglass", folder) ||
           folder_below("HOME", "/.local/share/frameglass", folder);
}

int fg_make_folders_for(char *path, mode_t mode)
{
    int error = 0;

    for (char *slash = path; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        const int cause = mkdir(path, mode) ? errno : 0;
        error = fg_planted_check(path);
        if (error == -ENOENT && cause)
            error = -cause;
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
    /* Logs tell what the user runs, and the base directory specification wants 0700. */
    const int error = fits ? fg_make_folders_for(wanted, 0700) : -ENAMETOOLONG;
    if (!error)
        return fg_log_claim(wanted, nullptr, path);
    memcpy(path, wanted, sizeof wanted);
    return error;
}

unsigned fg_log_count_tagged(const char *folder, const char *tag)
{
    DIR *entries = opendir(folder);
    unsigned count = 0;

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        const char *ending = strrchr(entry->d_name, '.');
        char path[PATH_MAX];
        count += strstr(entry->d_name, tag) && ending && !strcmp(ending, ".csv") &&
                 fg_format(path, sizeof path, "%s/%s", folder, entry->d_name) && !fg_planted_check(path);
    }
    if (entries)
        closedir(entries);
    return count;
}
