#include "collector/log/about.h"

#include "collector/clock.h"
#include "collector/log/claim.h"
#include "collector/log/rows.h"
#include "collector/root.h"
#include "collector/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define OPENING "[log]\nlost_rows = "
#define FIRST_LINES OPENING "%-20" PRIu64 "\n"

enum { VALUE_SIZE = 4096, BUILD_ID_BYTES = 64 };

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

static void find_build_id_note(const unsigned char *notes, size_t size, size_t alignment, char *hex)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        ElfW(Nhdr) note;
        memcpy(&note, notes + at, sizeof note);
        size_t content = padded(at + sizeof note + note.n_namesz, alignment);
        if (note.n_namesz > size || note.n_descsz > size || content + note.n_descsz > size)
            return;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && !memcmp(notes + at + sizeof note, "GNU", 4))
            for (size_t i = 0; i < FG_MIN(note.n_descsz, BUILD_ID_BYTES); i++)
                fg_format(hex + 2 * i, 3, "%02x", notes[content + i]);
        at = padded(content + note.n_descsz, alignment);
    }
}

/* Through the auxiliary vector: dl_iterate_phdr takes a lock that a fork at that moment would leave held. */
static void read_build_id(char value[VALUE_SIZE])
{
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)getauxval(AT_PHDR); /* NOLINT(performance-no-int-to-ptr) */
    const ElfW(Phdr) *end = segments + getauxval(AT_PHNUM);
    const unsigned char *base = nullptr;

    value[0] = 0;
    for (const ElfW(Phdr) *segment = segments; segment < end; segment++) {
        if (segment->p_type == PT_PHDR)
            base = (const unsigned char *)segments - segment->p_vaddr;
        else if (segment->p_type == PT_NOTE && segments->p_type == PT_PHDR)
            find_build_id_note(base + segment->p_vaddr, segment->p_memsz, segment->p_align == 8 ? 8 : 4, value);
    }
}

/* Leaves out a value that is not known. */
static void put(int fd, const char *key, char *value)
{
    fg_make_printable(value);
    if (*value)
        dprintf(fd, "%s = %s\n", key, value);
}

static void read_command(pid_t pid, char value[VALUE_SIZE])
{
    fg_process_path(&(struct fg_scope){.pid = pid}, "cmdline", value, VALUE_SIZE);
    int fd = open(value, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, value, VALUE_SIZE - 1);

    for (ssize_t i = 0; i < length - 1; i++)
        if (!value[i])
            value[i] = ' ';
    value[FG_MAX(length, 0)] = 0;
    if (fd >= 0)
        close(fd);
}

static void read_cpu_model(char value[VALUE_SIZE])
{
    struct fg_file file = {};
    const char *model =
        fg_file_read(&file, &(struct fg_scope){}, "/proc/cpuinfo") ? nullptr : fg_find_line(file.text, "model name");

    model = model ? model + strspn(model, "\t :") : "";
    fg_format(value, VALUE_SIZE, "%.*s", (int)strcspn(model, "\n"), model);
    fg_file_finish(&file);
}

static void put_game(int fd, const struct fg_log_subject *subject)
{
    char value[VALUE_SIZE];

    dprintf(fd, "\n[game]\n");
    fg_format(value, sizeof value, "%s", subject->program);
    put(fd, "program", value);
    read_command(subject->pid, value);
    put(fd, "command", value);
    if (subject->pid)
        return;
    read_build_id(value);
    put(fd, "build_id", value);
    dprintf(fd, "bits = %zu\n", CHAR_BIT * sizeof(void *));
}

int fg_log_about_create(const char *log_path, const struct fg_log_subject *subject, int64_t interval_ns)
{
    char value[VALUE_SIZE];
    struct utsname system;

    if (!fg_format(value, sizeof value, "%s" FG_LOG_ABOUT_SUFFIX, log_path))
        return -ENAMETOOLONG;
    /* The log itself is new, so a file of ours under this name describes one that was deleted. */
    const int fd = fg_log_create_beside(value, OPENING);
    if (fd < 0)
        return fd;

    dprintf(fd, FIRST_LINES "format = %d\nframeglass = " FG_VERSION "\nstarted_unix_s = %lld\n", UINT64_C(0),
            FG_LOG_FORMAT, (long long)time(nullptr));
    fg_format(value, sizeof value, "%s", subject->trigger ? subject->trigger : "");
    put(fd, "trigger", value);
    if (interval_ns)
        dprintf(fd, "interval_s = %.9g\n", (double)interval_ns / FG_SECOND);
    if (subject->program)
        put_game(fd, subject);

    dprintf(fd, "\n[machine]\n");
    if (!uname(&system)) {
        put(fd, "kernel", system.release);
        put(fd, "architecture", system.machine);
    }
    read_cpu_model(value);
    put(fd, "cpu", value);
    return fd;
}

void fg_log_about_remove(const char *log_path)
{
    char path[VALUE_SIZE];

    if (fg_format(path, sizeof path, "%s" FG_LOG_ABOUT_SUFFIX, log_path))
        unlink(path);
}

static void put_graphics(int fd, struct fg_log_output output)
{
    dprintf(fd, "\n[graphics]\nstream = %" PRIu32 "\n", output.stream);
    put(fd, "api", output.graphics.api);
    put(fd, "engine", output.graphics.engine);
    put(fd, "device", output.graphics.device);
    put(fd, "driver", output.graphics.driver);
    if (output.width)
        dprintf(fd, "resolution = %" PRIu32 "x%" PRIu32 "\n", output.width, output.height);
    put(fd, "present_mode", output.graphics.present_mode);
    dprintf(fd, "changes = %" PRIu32 "\n", output.changes);
}

void fg_log_about_describe(int fd, off_t offset, struct fg_log_output output, const struct fg_summary *summary)
{
    if (fd < 0 || lseek(fd, offset, SEEK_SET) != offset || ftruncate(fd, offset))
        return;
    if (output.graphics.family != FG_API_UNKNOWN)
        put_graphics(fd, output);
    if (summary->frames)
        dprintf(fd,
                "\n[summary]\nstream = %" PRIu32 "\nframes = %" PRIu64 "\nduration_s = %.6f\navg_fps = %.6g\n"
                "low_1pct_fps = %.6g\nlow_0_1pct_fps = %.6g\np99_frame_ms = %.6g\nhitches = %" PRIu64 "\n",
                summary->stream, summary->frames, summary->duration_s, summary->avg_fps, summary->low_1pct_fps,
                summary->low_0_1pct_fps, summary->p99_frame_ms, summary->hitches);
}

void fg_log_about_count_lost(int fd, uint64_t rows)
{
    if (fd >= 0 && lseek(fd, 0, SEEK_SET) == 0)
        dprintf(fd, FIRST_LINES, rows);
}
