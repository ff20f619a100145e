#include "collector/process/cgroup.h"

#include "collector/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The kernel writes spaces, tabs, newlines and backslashes as three octal digits. */
static void put_unescaped(FILE *out, const char *field)
{
    for (; *field; field++) {
        const bool escaped = *field == '\\' && strspn(field + 1, "01234567") >= 3;
        const int byte = escaped ? (field[1] & 3) << 6 | (field[2] & 7) << 3 | (field[3] & 7) : *field;
        fputc(byte ? byte : '?', out);
        field += escaped ? 3 : 0;
    }
    fputc(0, out);
}

/*
 * mountinfo: "id parent device ROOT FOLDER flags [tags] - TYPE source OPTIONS".
 * mounts: "source FOLDER TYPE OPTIONS".
 */
static bool split_line(char *line, bool is_info, struct fg_mount *mount)
{
    char *after = is_info ? strstr(line, " - ") : nullptr;
    const char *fields[5] = {};

    if (after)
        *after = 0;
    for (size_t i = 0; i < FG_COUNT(fields); i++)
        fields[i] = strsep(&line, " ");
    *mount = (struct fg_mount){fields[2], fields[3], "/", fields[1]};
    if (is_info) {
        after = after ? after + strlen(" - ") : nullptr;
        *mount = (struct fg_mount){strsep(&after, " "), nullptr, fields[3], fields[4]};
        strsep(&after, " ");
        mount->options = strsep(&after, " ");
    }
    return mount->options && mount->folder && fg_has_word("cgroup cgroup2 cpuset", ' ', mount->type);
}

static void read_mounts(struct fg_cgroups *groups, const struct fg_scope *scope)
{
    struct fg_file table = {};
    const bool is_info = !fg_file_read(&table, scope, "/proc/self/mountinfo") && *table.text;
    char *rest = is_info || !fg_file_read(&table, scope, "/proc/mounts") ? table.text : nullptr;
    struct fg_mount mount;

    free(groups->mounts);
    groups->mounts = nullptr;
    FILE *out = open_memstream(&groups->mounts, &groups->mounts_size);
    for (char *line; out && (line = strsep(&rest, "\n"));) {
        if (!split_line(line, is_info, &mount))
            continue;
        const char *const fields[] = {mount.type, mount.options, mount.root, mount.folder};
        for (size_t i = 0; i < FG_COUNT(fields); i++)
            put_unescaped(out, fields[i]);
    }
    if (!out || fclose(out))
        groups->mounts_size = 0;
    fg_file_finish(&table);
}

bool fg_cgroups_next_mount(const struct fg_cgroups *groups, size_t *at, struct fg_mount *mount)
{
    const char **const fields[] = {&mount->type, &mount->options, &mount->root, &mount->folder};

    for (size_t i = 0; i < FG_COUNT(fields); i++) {
        if (*at >= groups->mounts_size)
            return false;
        *fields[i] = groups->mounts + *at;
        *at += strlen(*fields[i]) + 1;
    }
    return true;
}

static bool has_in_v1(const struct fg_mount *mount, const char *controller)
{
    return !strcmp(mount->type, controller) ||
           (!strcmp(mount->type, "cgroup") && fg_has_word(mount->options, ',', controller));
}

/* The lines are "number:controllers:path", with no controllers for v2. The file's text is cut up. */
static const char *path_in(char *text, const char *controller, bool is_v2)
{
    for (char *line; (line = strsep(&text, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && (is_v2 ? !*controllers : fg_has_word(controllers, ',', controller)))
            return line;
    }
    return nullptr;
}

static int read_path(struct fg_cgroups *groups, const struct fg_scope *scope, const char *controller, bool is_v2,
                     const char **path)
{
    char name[64];

    /* It names the nearest group that has the controller, and old kernels have only this. */
    fg_process_path(scope, "cpuset", name, sizeof name);
    if (!strcmp(controller, "cpuset") && !fg_file_read(&groups->file, scope, "%s", name) && *groups->file.text == '/') {
        *strchrnul(groups->file.text, '\n') = 0;
        *path = groups->file.text;
        return 0;
    }
    fg_process_path(scope, "cgroup", name, sizeof name);
    const int error = fg_file_read(&groups->file, scope, "%s", name);
    if (error)
        return error;
    if (*groups->file.text && !strstr(groups->file.text, ":/"))
        return -EBADMSG;
    *path = path_in(groups->file.text, controller, is_v2);
    return *path && **path == '/' ? 0 : -ENOENT;
}

/* A container's mount shows only a part of the tree, and a group outside its cgroup namespace starts with "/..". */
static bool place_under(const struct fg_mount *mount, const char *path, struct fg_cgroup *group)
{
    const size_t skipped = strcmp(mount->root, "/") ? strlen(mount->root) : 0;

    if (strncmp(path, mount->root, skipped) != 0 || (path[skipped] && path[skipped] != '/') ||
        fg_has_word(path + skipped, '/', ".."))
        return false;
    group->mount_length = strlen(mount->folder);
    group->has_v2_cpusets = group->is_v2 || fg_has_word(mount->options, ',', "cpuset_v2_mode");
    return fg_format(group->folder, sizeof group->folder, "%s%s", mount->folder,
                     strcmp(path, "/") ? path + skipped : "");
}

/* Whether one of the mounts from `at` on lies over this one. */
static bool is_covered(const struct fg_cgroups *groups, size_t at, const struct fg_mount *mount)
{
    for (struct fg_mount later; fg_cgroups_next_mount(groups, &at, &later);)
        if (!strcmp(later.folder, mount->folder))
            return true;
    return false;
}

/* Of the mounts that show the group, the one that shows most of its ancestors. */
static int choose_mount(const struct fg_cgroups *groups, const char *controller, const char *path,
                        struct fg_cgroup *group)
{
    struct fg_cgroup tried = {.is_v2 = group->is_v2};
    size_t shortest = SIZE_MAX;
    struct fg_mount mount;

    for (size_t at = 0; fg_cgroups_next_mount(groups, &at, &mount);) {
        if (!(group->is_v2 ? !strcmp(mount.type, "cgroup2") : has_in_v1(&mount, controller)) ||
            strlen(mount.root) >= shortest || !place_under(&mount, path, &tried) || is_covered(groups, at, &mount))
            continue;
        shortest = strlen(mount.root);
        *group = tried;
    }
    return shortest == SIZE_MAX ? -ENOENT : 0;
}

int fg_cgroup_find(struct fg_cgroups *groups, const struct fg_scope *scope, const char *controller,
                   struct fg_cgroup *group)
{
    const char *path = "";
    struct fg_mount mount;

    if (fg_survey_is_due(scope, &groups->survey_due_ns))
        read_mounts(groups, scope);
    group->is_v2 = true;
    for (size_t at = 0; fg_cgroups_next_mount(groups, &at, &mount);)
        group->is_v2 &= !has_in_v1(&mount, controller);
    const int error = groups->mounts_size ? read_path(groups, scope, controller, group->is_v2, &path) : -ENOENT;
    return error ? error : choose_mount(groups, controller, path, group);
}

bool fg_cgroup_go_up(struct fg_cgroup *group)
{
    char *slash = strrchr(group->folder + group->mount_length, '/');

    if (slash)
        *slash = 0;
    return slash;
}

void fg_cgroups_finish(struct fg_cgroups *groups)
{
    free(groups->mounts);
    fg_file_finish(&groups->file);
    *groups = (struct fg_cgroups){};
}
