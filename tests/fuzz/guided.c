/* libFuzzer's driver, for the target that FUZZ_TARGET names. It puts the seeds into the folder FUZZ_CORPUS first. */
#include "collector/text.h"
#include "tests/fuzz/fuzz.h"

#include <limits.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const struct target *target = targets;
static char corpus[PATH_MAX];

static void write_seed(const void *bytes, size_t size)
{
    static int count;
    char path[PATH_MAX];

    fg_format(path, sizeof path, "%s/seed-%d", corpus, count++);
    FILE *file = fopen(path, "wbe");
    assert_true(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
}

int LLVMFuzzerInitialize(int *, char ***)
{
    const char *name = getenv("FUZZ_TARGET");
    const char *folder = getenv("FUZZ_CORPUS");

    while (target->name && (!name || strcmp(target->name, name) != 0))
        target++;
    if (!target->name || !folder) {
        fputs("run this through tests/tools/fuzz.py\n", stderr);
        exit(2);
    }
    fg_format(corpus, sizeof corpus, "%s", folder);
    harness_start();
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* which also has a failed assertion printed outside a test */
    harness_sow(target, write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    harness_run(target, (struct input){bytes, size});
    return 0;
}
