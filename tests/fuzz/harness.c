#include "collector/root.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <getopt.h>
#include <jansson.h>
#include <limits.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROOM_LIMIT = 256, FILE_LIMIT = 200, WORD_LIMIT = 16 };

const struct target targets[] = {
#define TEXT(name) {#name, fuzz_##name, nullptr},
#define BINARY(name) {#name, fuzz_##name, sow_##name},
#include "tests/fuzz/targets.def"
    {}};

static void *rooms[ROOM_LIMIT];
static size_t room_count;
static bool has_files;

static struct capture {
    FILE *real;
    char *text;
    size_t size;
} out, err;

static void remove_scratch(void)
{
    scratch_destroy(nullptr);
}

void harness_start(void)
{
    assert_int_equal(scratch_create(nullptr), 0);
    atexit(remove_scratch);
    clearenv();
    setenv("HOME", scratch, 1);
    setenv("LC_CTYPE", "C.UTF-8", 1);
    setenv("TZ", "UTC0", 1);
    setlocale(LC_CTYPE, "");
}

static void *keep(void *memory)
{
    assert_true(memory && room_count < ROOM_LIMIT);
    return rooms[room_count++] = memory;
}

static void tidy(void)
{
    while (room_count)
        free(rooms[--room_count]);
    if (has_files)
        assert_true(!scratch_destroy(nullptr) && !mkdir(scratch, 0700));
    has_files = false;
}

void harness_sow(const struct target *target, sower *sow)
{
    const struct fg_scope seeds = {.root = SEED_FOLDER};
    struct fg_names names = {};
    struct fg_file file = {};

    if (target->sow)
        target->sow(sow);
    else
        assert_int_equal(fg_names_read(&names, &seeds, "*", "/%s", target->name), 0);
    for (size_t i = 0; i < names.count; i++) {
        assert_int_equal(fg_file_read(&file, &seeds, "/%s/%s", target->name, names.names[i]), 0);
        sow(file.text, strlen(file.text));
    }
    fg_file_finish(&file);
    fg_names_finish(&names);
    tidy();
}

void harness_run(const struct target *target, struct input input)
{
    target->run(input);
    tidy();
}

void *room(size_t size)
{
    return keep(calloc(1, FG_MAX(size, 1)));
}

static struct input take(struct input *input, size_t size, size_t passed)
{
    const struct input taken = {input->bytes, FG_MIN(size, input->size)};
    const size_t step = FG_MIN(size + passed, input->size);

    *input = (struct input){input->bytes + step, input->size - step};
    return taken;
}

void take_bytes(struct input *input, void *to, size_t size)
{
    const struct input taken = take(input, size, 0);

    memset(mempcpy(to, taken.bytes, taken.size), 0, size - taken.size);
}

static size_t distance_to(struct input input, const char *text)
{
    const uint8_t *found = memmem(input.bytes, input.size, text, strlen(text));

    return found ? (size_t)(found - input.bytes) : input.size;
}

struct input take_part(struct input *input)
{
    return take(input, distance_to(*input, "\n%%\n"), strlen("\n%%\n"));
}

char *text_of(struct input input)
{
    return keep(strndup((const char *)input.bytes, input.size));
}

/* It follows no link and no "..", so no input leads out of the scratch folder. */
static void put_file(char *path, struct input content, const char *link)
{
    int folder = fg_has_word(path, '/', "..") ? -1 : open(scratch, O_PATH | O_CLOEXEC);

    has_files = true;
    while (folder >= 0 && strchr(path, '/')) {
        const char *name = strsep(&path, "/");
        mkdirat(folder, name, 0700);
        const int below = openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close(folder);
        folder = below;
    }
    if (folder < 0)
        return;
    const int fd = link && !symlinkat(link, folder, path)
                       ? -1
                       : openat(folder, path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd >= 0)
        assert_true(write(fd, content.bytes, content.size) == (ssize_t)content.size && !close(fd));
    close(folder);
}

const char *write_file(const char *name, struct input content)
{
    char *path = room(PATH_MAX);

    put_file(keep(strdup(name)), content, nullptr);
    fg_format(path, PATH_MAX, "%s/%s", scratch, name);
    return path;
}

void write_tree(struct input tree)
{
    for (int count = 0; tree.size && count < FILE_LIMIT; count++) {
        struct input content = take(&tree, distance_to(tree, "\n/") + 1, 0);
        const struct input name = take(&content, FG_MIN(distance_to(content, " "), distance_to(content, "\n")), 1);
        char path[256];
        char link[64];

        fg_format(path, sizeof path, "%.*s", (int)name.size, name.bytes);
        const bool is_link = content.size > 3 && !distance_to(content, "->") &&
                             fg_format(link, sizeof link, "/dev/dri/%.*s", (int)content.size - 3, content.bytes + 2) &&
                             !strchr(link, '.');
        put_file(path + (*path == '/'), content, is_link ? link : nullptr);
    }
}

/* glibc lets the two be assigned, which leaves the descriptors to the drivers and the sanitizers. */
void capture_begin(void)
{
    out.real = stdout;
    err.real = stderr;
    stdout = open_memstream(&out.text, &out.size);
    stderr = open_memstream(&err.text, &err.size);
}

const char *capture_end(void)
{
    const bool has_failed = fclose(stdout) | fclose(stderr);

    stdout = out.real;
    stderr = err.real;
    assert_false(has_failed);
    assert_printable(keep(err.text));
    assert_int_equal(strlen(keep(out.text)), out.size);
    assert_printable(out.text);
    return out.text;
}

struct outcome run_words(const struct fg_subcommand *command, const char *const *words)
{
    char *argv[WORD_LIMIT] = {};
    int argc = 0;

    for (; words[argc]; argc++)
        argv[argc] = keep(strdup(words[argc]));
    optind = 1;
    capture_begin();
    const int status = command->run(argc, argv);
    const char *printed = capture_end();
    assert_true(!status || *err.text || *printed);
    return (struct outcome){status, printed};
}

void assert_printable(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if ((*at < ' ' && *at != '\n') || *at == 0x7f || (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0))
            fail_msg("control character %#x after: %.*s", *at, (int)FG_MIN((const char *)at - text, 80),
                     (const char *)at - FG_MIN((const char *)at - text, 80));
}

void assert_json(const char *text)
{
    json_error_t error;
    json_t *json = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);

    if (!json)
        fail_msg("%s, at byte %d of: %s", error.text, error.position, text);
    json_decref(json);
}
