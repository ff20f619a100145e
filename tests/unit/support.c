#include "tests/unit/support.h"

#include "collector/root.h"
#include "collector/text.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char scratch[64];
static struct fg_file last_read;

uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 20270102;

    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(state >> 33) % limit;
}

void mutate(char *text)
{
    static const char alphabet[] = "0199999-,=. \t\nxe\xff";
    const uint32_t length = (uint32_t)strlen(text);

    for (uint32_t edits = 1 + random_below(4); edits && length; edits--)
        text[random_below(length)] = alphabet[random_below(sizeof alphabet)];
}

int scratch_create(void **)
{
    fg_format(scratch, sizeof scratch, "/dev/shm/fg-test.XXXXXX"); /* a disk takes long to make trees of files */
    return !mkdtemp(scratch);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

int scratch_remove(const char *path)
{
    return nftw(scratch_path(path), remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int scratch_destroy(void **)
{
    fg_file_finish(&last_read);
    return scratch_remove("");
}

const char *scratch_path(const char *path)
{
    static char full[PATH_MAX];

    fg_format(full, sizeof full, "%s%s", scratch, path);
    return full;
}

void scratch_write(const char *path, const char *text)
{
    char full[PATH_MAX];

    fg_format(full, sizeof full, "%s%s", scratch, path);
    for (char *slash = full + strlen(scratch) + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(full, 0700);
    }
    FILE *file = fopen(full, "we");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

const char *scratch_read(const char *path)
{
    assert_int_equal(fg_file_read(&last_read, &(struct fg_scope){.root = scratch}, "%s", path), 0);
    return last_read.text;
}
