#include "monitor/doctor/scrub.h"

#include "collector/process/cgroup.h"
#include "collector/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct fg_scrubber {
    struct fg_cgroups groups;
    char **names; /* each is replaced by its index */
    size_t name_count;
};

struct fg_scrubber *fg_scrubber_create(const struct fg_scope *scope)
{
    struct fg_scrubber *scrubber = calloc(1, sizeof *scrubber);
    struct fg_cgroup unused;

    if (scrubber)
        fg_cgroup_find(&scrubber->groups, scope, "cpu", &unused);
    return scrubber;
}

void fg_scrubber_destroy(struct fg_scrubber *scrubber)
{
    fg_cgroups_finish(&scrubber->groups);
    for (size_t i = 0; i < scrubber->name_count; i++)
        free(scrubber->names[i]);
    free((void *)scrubber->names);
    free(scrubber);
}

/* Equal names get equal numbers, and others differ unless memory runs out. */
static size_t number_of(struct fg_scrubber *scrubber, const char *name, size_t length)
{
    for (size_t i = 0; i < scrubber->name_count; i++)
        if (!strncmp(scrubber->names[i], name, length) && !scrubber->names[i][length])
            return i;
    char **names = (char **)reallocarray((void *)scrubber->names, scrubber->name_count + 1, sizeof *names);
    if (!names)
        return scrubber->name_count;
    scrubber->names = names;
    names[scrubber->name_count] = strndup(name, length);
    return names[scrubber->name_count] ? scrubber->name_count++ : scrubber->name_count;
}

/* A group outside the cgroup namespace keeps its "..", which the path of a file that is read never has. */
static void put_group(FILE *out, struct fg_scrubber *scrubber, const char *path, size_t length)
{
    for (size_t i = 0; i + 1 < length; i++) {
        if (path[i] != '/')
            continue;
        const char *name = path + i + 1;
        const size_t name_length = FG_MIN(strcspn(name, "/"), length - i - 1);
        if (name_length == 2 && fg_starts_with(name, ".."))
            fputs("/..", out);
        else
            fprintf(out, "/group%zu", number_of(scrubber, name, name_length));
    }
}

/* The mounts become /cgroup/0 and so on. Returns whether the file is under one. */
static bool put_cgroup_path(FILE *out, struct fg_scrubber *scrubber, const char *path)
{
    struct fg_mount mount;
    const char *inside = nullptr;
    size_t chosen = 0;

    for (size_t at = 0, index = 0; fg_cgroups_next_mount(&scrubber->groups, &at, &mount); index++) {
        const char *rest = fg_find_line(path, mount.folder);
        if (rest && *rest == '/' && (!inside || rest > inside)) {
            inside = rest;
            chosen = index;
        }
    }
    if (inside) {
        fprintf(out, "/cgroup/%zu", chosen);
        put_group(out, scrubber, inside, (size_t)(strrchr(inside, '/') - inside));
        fputs(strrchr(inside, '/'), out);
    }
    return inside;
}

/* An interface or a controller's battery is often named after its hardware address, and an array after its host. */
static bool put_device_path(FILE *out, struct fg_scrubber *scrubber, const char *path)
{
    static const char *const classes[] = {"/sys/class/net/", "/sys/class/power_supply/", "/sys/block/"};
    const char *name = nullptr;

    for (size_t i = 0; i < FG_COUNT(classes) && !name; i++)
        name = fg_find_line(path, classes[i]);
    if (!name || fg_starts_with(name, "lo/"))
        return false;
    const size_t length = strcspn(name, "/");
    fprintf(out, "%.*sdevice%zu%s", (int)(name - path), path, number_of(scrubber, name, length), name + length);
    return true;
}

static void put_lines(FILE *out, const char *text, const char *pattern)
{
    char line[512];

    for (; *text; text = fg_next_line(text))
        if (fg_format(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text) &&
            !fnmatch(pattern, line, FNM_EXTMATCH))
            fprintf(out, "%s\n", line);
}

static void put_mounts(FILE *out, struct fg_scrubber *scrubber)
{
    static const char *const options[] = {"cpu", "cpuset", "memory", "noprefix"};
    struct fg_mount mount;

    for (size_t at = 0, index = 0; fg_cgroups_next_mount(&scrubber->groups, &at, &mount); index++) {
        fprintf(out, "0 0 0:0 %s", strcmp(mount.root, "/") ? "" : "/");
        put_group(out, scrubber, mount.root, strlen(mount.root));
        fprintf(out, " /cgroup/%zu rw - %s none rw", index, mount.type);
        for (size_t i = 0; i < FG_COUNT(options); i++)
            if (fg_has_word(mount.options, ',', options[i]))
                fprintf(out, ",%s", options[i]);
        fputc('\n', out);
    }
}

/* /proc/PID/cgroup, or /proc/PID/cpuset, whose one line is only a path. */
static void put_groups(FILE *out, struct fg_scrubber *scrubber, const char *text)
{
    for (; *text; text = fg_next_line(text)) {
        const size_t length = strcspn(text, "\n");
        const size_t head = strcspn(text, "/\n");
        if (memmem(text, head, "name=", strlen("name=")))
            continue;
        fprintf(out, "%.*s%s", (int)head, text, length - head > 1 ? "" : "/");
        put_group(out, scrubber, text + head, length - head);
        fputc('\n', out);
    }
}

static void put_process_file(FILE *out, struct fg_scrubber *scrubber, const char *name, const char *text)
{
    const char *name_end = strrchr(text, ')');

    if (!strcmp(name, "stat") && name_end)
        fprintf(out, "%.*s(thread%s", (int)strcspn(text, "("), text, name_end);
    else if (!strcmp(name, "cgroup") || !strcmp(name, "cpuset"))
        put_groups(out, scrubber, text);
    else if (fg_has_word("io statm schedstat", ' ', name))
        fputs(text, out);
    else /* status, comm and fdinfo */
        put_lines(out, text, "@(Cpus_allowed_list:*|kthreadd|drm-!(client-name*))");
}

static void put_content(FILE *out, struct fg_scrubber *scrubber, const char *path, const char *content, size_t size)
{
    const char *name = basename(path);

    if (!strcmp(name, "mountinfo") || !strcmp(name, "mounts"))
        put_mounts(out, scrubber);
    else if (!fnmatch("/proc/@(self|[0-9]*)/*", path, FNM_EXTMATCH))
        put_process_file(out, scrubber, name, content);
    else if (!strcmp(path, "/proc/stat"))
        put_lines(out, content, "cpu*");
    else if (!strcmp(path, "/proc/cpuinfo"))
        fprintf(out, "vendor_id : %.*s\nflags : %s\n", 12,
                strstr(content, "AuthenticAMD")   ? "AuthenticAMD"
                : strstr(content, "GenuineIntel") ? "GenuineIntel"
                                                  : "",
                strstr(content, " hypervisor") ? "hypervisor" : "");
    else if (!strcmp(name, "uevent"))
        put_lines(out, content, "@(DRIVER|PCI_ID|PCI_SLOT_NAME)=*");
    else if (!fnmatch("/sys/class/@(hwmon/*/name|thermal/*/type)", path, FNM_EXTMATCH) &&
             !fnmatch("@(*batt*|*:*|enx*|wlx*)", content, FNM_EXTMATCH | FNM_CASEFOLD))
        fputs("device\n", out); /* a power supply or an interface lends its name to its sensors */
    else
        fwrite(content, 1, size, out);
}

bool fg_scrub(struct fg_scrubber *scrubber, const char *path, const char *content, size_t size, bool is_link,
              struct fg_scrubbed *clean)
{
    if (is_link && !fg_starts_with(content, "/dev/dri/"))
        return false;
    FILE *out = fmemopen(clean->path, sizeof clean->path, "w");
    if (!out)
        return false;
    if (!put_cgroup_path(out, scrubber, path) && !put_device_path(out, scrubber, path))
        fputs(strcmp(path, "/proc/mounts") ? path : "/proc/self/mountinfo", out);
    out = fclose(out) || fg_has_word(clean->path, '/', "..") ? nullptr : open_memstream(&clean->content, &clean->size);
    if (!out)
        return false;
    if (is_link)
        fputs(content, out);
    else
        put_content(out, scrubber, path, content, size);
    return !fclose(out);
}
