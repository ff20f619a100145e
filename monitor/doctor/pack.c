#include "monitor/doctor/pack.h"

#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/doctor/advice.h"
#include "monitor/doctor/scrub.h"
#include "monitor/snapshot/sample.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TREE "frameglass-report"

/* For the witness, which the workers call. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct fg_scrubber *scrubber; /* nullptr once nothing more is taken */
static char tree[PATH_MAX];
static int first_error;

/* Those before each slash of a path in the tree. */
static void make_folders(char *path)
{
    for (char *slash = path + strlen(tree) + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(path, 0777);
    }
}

static int write_file(char *path, const char *content, size_t size, bool is_link)
{
    make_folders(path);
    if (is_link)
        return symlink(content, path) && errno != EEXIST ? errno : 0;
    FILE *file = fopen(path, "we");
    if (!file)
        return errno;
    const bool written = fwrite(content, 1, size, file) == size;
    return fclose(file) || !written ? errno : 0;
}

static void witness(const char *path, const char *content, size_t size, bool is_link)
{
    char full[2 * PATH_MAX];
    struct fg_scrubbed clean;

    pthread_mutex_lock(&lock);
    if (scrubber && fg_scrub(scrubber, path, content, size, is_link, &clean)) {
        fg_format(full, sizeof full, "%s%s", tree, clean.path);
        const int error = write_file(full, clean.content, clean.size, is_link);
        first_error = first_error ? first_error : error;
        free(clean.content);
    }
    pthread_mutex_unlock(&lock);
}

/* A CPU or a node counts even if no file in its folder is read. */
static void copy_folders(const struct fg_scope *scope, const char *parent, const char *pattern)
{
    struct fg_names entries = {};
    char full[2 * PATH_MAX];

    fg_names_read(&entries, scope, pattern, "%s", parent);
    for (size_t i = 0; i < entries.count; i++)
        if (fg_format(full, sizeof full, "%s%s/%s/", tree, parent, entries.names[i]))
            make_folders(full);
    fg_names_finish(&entries);
}

/* It reads as from a captured tree, and so takes from files what a live sample asks the kernel for. */
static bool copy_files(const struct fg_scope *live)
{
    struct fg_scope scope = {.root = live->root ? live->root : "", .pid = live->pid};
    struct fg_sample sample;

    scrubber = fg_scrubber_create(&scope);
    if (!scrubber)
        return !fg_fail("out of memory");
    copy_folders(&scope, "/sys/devices/system/cpu", "cpu[0-9]*");
    copy_folders(&scope, "/sys/devices/system/node", "node[0-9]*");
    scope.witness = witness;
    fg_circumstances_read(&scope);
    const bool taken = fg_sample_take(&sample, &scope);
    if (taken)
        fg_view_destroy(sample.view);
    pthread_mutex_lock(&lock);
    fg_scrubber_destroy(scrubber);
    scrubber = nullptr;
    pthread_mutex_unlock(&lock);
    return taken && (!first_error || !fg_fail("cannot write under %s: %s", tree, strerror(first_error)));
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

/* Only for a folder that we have made. */
static void remove_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool run_tar(const char *scratch, const char *path)
{
    const char *const words[] = {
        "tar",    "--create", "--auto-compress", "--force-local", "--owner=0", "--group=0", "--numeric-owner",
        "--file", path,       "--directory",     scratch,         TREE,        nullptr};
    pid_t child;
    int status = 0;

    const int error = posix_spawnp(&child, "tar", nullptr, nullptr, (char *const *)words, environ);
    if (error)
        return !fg_fail("cannot run tar: %s", strerror(error));
    return (waitpid(child, &status, 0) == child && !status) || !fg_fail("tar could not write %s", path);
}

static bool pack_folder(const struct fg_scope *scope, const char *path)
{
    if (mkdir(path, 0777))
        return !fg_fail("cannot create %s: %s", path, strerror(errno));
    fg_format(tree, sizeof tree, "%s", path);
    const bool done = copy_files(scope);
    if (!done)
        remove_folder(path);
    return done;
}

static bool fill_archive(const struct fg_scope *scope, const char *path)
{
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : P_tmpdir;
    char scratch[PATH_MAX];
    char folder[PATH_MAX + sizeof TREE];

    fg_format(scratch, sizeof scratch, "%s/frameglass-XXXXXX", parent);
    if (!mkdtemp(scratch))
        return !fg_fail("cannot create a folder in %s: %s", parent, strerror(errno));
    fg_format(folder, sizeof folder, "%s/" TREE, scratch);
    const bool done = pack_folder(scope, folder) && run_tar(scratch, path);
    remove_folder(scratch);
    return done;
}

static bool pack_archive(const struct fg_scope *scope, const char *path)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fd < 0)
        return !fg_fail("cannot create %s: %s", path, strerror(errno));
    close(fd);
    const bool done = fill_archive(scope, path);
    if (!done)
        unlink(path);
    return done;
}

bool fg_pack(const struct fg_scope *scope, const char *path)
{
    const bool is_archive = !fnmatch("*.@(tar|tar.*|tgz)", basename(path), FNM_EXTMATCH);
    char pid[24] = "";

    if (!(is_archive ? pack_archive(scope, path) : pack_folder(scope, path)))
        return false;
    if (scope->pid)
        fg_format(pid, sizeof pid, " --pid %d", (int)scope->pid);
    printf("Packed into %s, with no serial numbers or names. To replay it%s:\n  frameglass snapshot%s --root %s\n",
           path, is_archive ? ", unpack it and run" : "", pid, is_archive ? TREE : path);
    return true;
}
