#include "monitor/compare/folder.h"

#include "collector/log/claim.h"
#include "collector/log/folder.h"
#include "collector/planted.h"
#include "collector/profile/format.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/run.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char settings_text[] = "# The games of frameglass bench read this in place of your settings.\n"
                                    "hidden = yes\n";

static bool is_empty(const char *path)
{
    DIR *entries = opendir(path);
    unsigned count = 0;

    while (entries && count < 3 && readdir(entries))
        count++;
    return entries && !closedir(entries) && count < 3;
}

/* These return 0 or an errno. */
static int create_dated(struct fg_bench_folder *folder, const char *command)
{
    const time_t now = time(nullptr);
    char program[FG_LOG_PROGRAM_SIZE];
    char date[32] = "";
    int error = EEXIST;

    fg_log_plain_name(basename(command), program);
    strftime(date, sizeof date, "%F_%H-%M-%SZ", gmtime_r(&now, &(struct tm){}));
    for (int number = 0; error == EEXIST; number++) {
        fg_format(folder->path, sizeof folder->path, "bench_%s_%s%s%.0d", program, date, number ? "." : "", number);
        error = mkdir(folder->path, 0777) ? errno : 0;
    }
    return error;
}

static int create_named(struct fg_bench_folder *folder, const char *wanted)
{
    char path[PATH_MAX];

    if (*wanted == '~' && !fg_make_absolute(wanted, path))
        wanted = path;
    if (!fg_format(folder->path, sizeof folder->path, "%s", wanted))
        return ENAMETOOLONG;
    for (char *end = strchr(folder->path, 0); end > folder->path + 1 && end[-1] == '/';)
        *--end = 0;
    const int error = fg_make_folders_for(folder->path, 0777);
    if (error || !mkdir(folder->path, 0777))
        return -error;
    if (errno != EEXIST)
        return errno;
    const int doubt = fg_planted_check(folder->path);
    return doubt ? -doubt : EEXIST;
}

static int furnish(struct fg_bench_folder *folder)
{
    char path[PATH_MAX];

    fg_bench_folder_path(folder, "", "", path);
    if (mkdir(path, 0777))
        return errno;
    fg_format(path, sizeof path, "%s/settings.ini", folder->path);
    const int error = fg_make_absolute(path, folder->settings);
    const int fd = error ? error : fg_log_create_file(folder->settings);
    if (fd < 0)
        return -fd;
    const int cause = dprintf(fd, "%s", settings_text) < 0 ? errno : 0;
    close(fd);
    return cause;
}

bool fg_bench_folder_create(struct fg_bench_folder *folder, const char *wanted, const char *command)
{
    int error = wanted ? create_named(folder, wanted) : create_dated(folder, command);

    folder->is_new = !error;
    if (error == EEXIST && !is_empty(folder->path))
        return !fg_fail("--output takes a new or an empty folder, and %s is neither", folder->path);
    if (!error || error == EEXIST)
        error = furnish(folder);
    return !error || !fg_fail("cannot make the folder %s: %s", folder->path, fg_file_trouble(error));
}

void fg_bench_folder_discard(const struct fg_bench_folder *folder)
{
    char path[PATH_MAX];

    fg_bench_folder_path(folder, "", "", path);
    if (!rmdir(path) && !unlink(folder->settings) && folder->is_new)
        rmdir(folder->path);
}

void fg_bench_folder_path(const struct fg_bench_folder *folder, const char *run, const char *ending, char out[PATH_MAX])
{
    fg_format(out, PATH_MAX, "%s/" FG_UNCOUNTED "/%s%s", folder->path, run, ending);
}

bool fg_bench_folder_keep(const struct fg_bench_folder *folder, const char *log, const char *run, char out[PATH_MAX])
{
    static const char suffixes[][24] = {FG_LOG_ABOUT_SUFFIX, FG_PROFILE_SUFFIX, ""};
    char from[PATH_MAX];

    for (size_t i = 0; i < FG_COUNT(suffixes); i++) {
        fg_format(from, sizeof from, "%s%s", log, suffixes[i]);
        fg_format(out, PATH_MAX, "%s/%s.csv%s", folder->path, run, suffixes[i]);
        if (*suffixes[i] && access(from, F_OK))
            continue;
        const int error = fg_log_check(out);
        if (error || rename(from, out))
            return !fg_fail("cannot move %s to %s: %s", from, out, strerror(error ? -error : errno));
    }
    return true;
}
