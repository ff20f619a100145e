#include "collector/settings/file.h"

#include "collector/clock.h"
#include "collector/planted.h"
#include "collector/settings/values.h"
#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "frameglass/frameglass.ini"

enum { MAPPING_SIZE = FG_SETTINGS_FILE_LIMIT + 1 };

static const char *keep(struct fg_surroundings *around, char **room, const char *name, size_t size)
{
    const char *value = secure_getenv(name);
    const char *kept = *room;

    if (!value || !*value)
        return nullptr;
    if (strlen(value) >= size) {
        around->too_long = name;
        return nullptr;
    }
    *room = stpcpy(*room, value) + 1;
    return kept;
}

void fg_surroundings_take(struct fg_surroundings *around, char room[FG_SURROUNDINGS_SIZE])
{
    around->home = keep(around, &room, "HOME", PATH_MAX);
    around->config_home = keep(around, &room, "XDG_CONFIG_HOME", PATH_MAX);
    around->variable = keep(around, &room, FG_CONFIG_VARIABLE, FG_SET_SIZE);
    around->options = keep(around, &room, FG_SET_VARIABLE, FG_SET_SIZE);
    around->told = keep(around, &room, FG_TOLD_VARIABLE, PATH_MAX / 2);
    around->app_id = keep(around, &room, "SteamAppId", NAME_MAX);
    if (!around->app_id || !strcmp(around->app_id, "0")) /* as for a game that was added to Steam by hand */
        around->app_id = keep(around, &room, "SteamGameId", NAME_MAX);
    around->folder = around->variable || around->options ? getcwd(room, PATH_MAX) : nullptr;
}

bool fg_variable_names_file(const struct fg_surroundings *around)
{
    const char *text = around->variable;

    return text && strchr("/.~$", text[strcspn(text, "/.~$=")]) && strpbrk(text, "/.~$");
}

bool fg_settings_path(const struct fg_surroundings *around, char out[PATH_MAX])
{
    struct fg_value_context context = {.home = around->home, .folder = around->folder};

    if (fg_variable_names_file(around))
        return fg_resolve_path(around->variable, &context, out);
    if (around->config_home && *around->config_home == '/')
        return fg_format(out, PATH_MAX, "%s/" FILE_NAME, around->config_home);
    return fg_resolve_path("~/.config/" FILE_NAME, &context, out);
}

static struct fg_file_stamp stamp(const char *path, struct stat *status)
{
    if (stat(path, status))
        return (struct fg_file_stamp){.error = errno == ENOTDIR ? ENOENT : errno};
    if (!S_ISREG(status->st_mode))
        return (struct fg_file_stamp){.inode = (int64_t)status->st_ino};
    return (struct fg_file_stamp){.device = (int64_t)status->st_dev,
                                  .inode = (int64_t)status->st_ino,
                                  .size = status->st_size,
                                  .written_ns =
                                      status->st_mtim.tv_sec % INT32_MAX * FG_SECOND + status->st_mtim.tv_nsec,
                                  .changed_ns = status->st_ctim.tv_sec * FG_SECOND + status->st_ctim.tv_nsec};
}

struct fg_file_stamp fg_file_stamp_of(const char *path)
{
    struct stat status;
    return stamp(path, &status);
}

bool fg_file_stamps_match(const struct fg_file_stamp *a, const struct fg_file_stamp *b)
{
    return !memcmp(a, b, sizeof *a);
}

/* Returns the fault, if any. */
static const char *read_text(int fd, char *text)
{
    size_t length = 0;

    for (ssize_t got; length < MAPPING_SIZE && (got = read(fd, text + length, MAPPING_SIZE - length));) {
        if (got < 0 && errno != EINTR)
            return strerrordesc_np(errno);
        length += (size_t)FG_MAX(got, 0);
    }
    if (length == MAPPING_SIZE)
        return "a file of settings has 256 KiB at most";
    if (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2) ||
        (length >= 4 && ((text[0] && !text[1] && text[2] && !text[3]) || (!text[0] && text[1] && !text[2]))))
        return "it is in UTF-16, which Windows calls Unicode; save it as UTF-8";
    return strlen(text) < length ? "it is not text in UTF-8" : nullptr;
}

struct fg_settings_file fg_settings_file_read(const char *path, bool may_wait)
{
    struct stat status;
    struct fg_settings_file file = {.stamp = stamp(path, &status)};
    const int error = file.stamp.error || may_wait ? (int)file.stamp.error : -fg_planted_check(path);

    if (error)
        file.fault = error == FG_EPLANTED ? FG_PLANTED_TEXT : strerrordesc_np(error);
    else if (!S_ISREG(status.st_mode) && !may_wait && strcmp(path, "/dev/null") != 0)
        file.fault = "it is a folder, a device or a pipe";
    if (file.fault)
        return file;
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (may_wait ? 0 : O_NONBLOCK));
    char *text =
        fd < 0 ? MAP_FAILED : mmap(nullptr, MAPPING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    file.text = text == MAP_FAILED ? nullptr : text;
    file.fault = file.text ? read_text(fd, text) : strerrordesc_np(errno);
    if (fd >= 0)
        close(fd);
    if (file.fault)
        fg_settings_file_finish(&file);
    return file;
}

void fg_settings_file_finish(struct fg_settings_file *file)
{
    if (file->text)
        munmap(file->text, MAPPING_SIZE);
    file->text = nullptr;
}
