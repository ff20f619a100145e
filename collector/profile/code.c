#include "collector/profile/code.h"

#include "collector/clock.h"
#include "collector/profile/image.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

enum { VDSO_LIMIT = 64 << 10, GRAINS_PER_MAPPING = FG_CODE_GRAINS / 32 };

/* A line of /proc/PID/maps. */
struct line {
    uint64_t start, end, offset;
    const char *rights, *path;
    size_t file_length; /* of `file`, a device and an inode */
    const char *file;
};

static enum fg_mapping_kind kind_of(const char *path)
{
    if (!strcmp(path, "[vdso]"))
        return FG_MAPPING_VDSO;
    return path[0] == '/' && path[1] != '/' ? FG_MAPPING_FILE : FG_MAPPING_ANONYMOUS;
}

static struct fg_known_mapping describe(struct fg_profile_mapping mapping, const char *path)
{
    uint32_t hash = 0;

    if (mapping.kind == FG_MAPPING_ANONYMOUS)
        mapping.offset = mapping.start;
    else
        for (; *path; path++)
            hash = hash * 31 + (unsigned char)*path;
    return (struct fg_known_mapping){mapping, hash};
}

static const struct fg_known_mapping *newest_over(const struct fg_code *code, const struct fg_profile_mapping *mapping)
{
    for (size_t i = code->known_count; i--;)
        if (code->known[i].mapping.start < mapping->end && mapping->start < code->known[i].mapping.end)
            return &code->known[i];
    return nullptr;
}

static bool covers(const struct fg_profile_mapping *outer, const struct fg_profile_mapping *inner)
{
    return outer->start <= inner->start && inner->end <= outer->end;
}

/* A file's path changes when it is deleted or moved; its build id does not. */
static bool is_same_code(const struct fg_known_mapping *old, const struct fg_known_mapping *new)
{
    const struct fg_profile_mapping *a = &old->mapping;
    const struct fg_profile_mapping *b = &new->mapping;

    if (a->kind != b->kind || a->start - a->offset != b->start - b->offset)
        return false;
    if (a->build_id_size && b->build_id_size)
        return a->build_id_size == b->build_id_size && !memcmp(a->build_id, b->build_id, a->build_id_size);
    return old->path_hash == new->path_hash;
}

static void write_mapping(struct fg_code *code, struct fg_profile_writer *writer, const struct fg_known_mapping *new,
                          const char *path)
{
    const struct fg_profile_mapping *mapping = &new->mapping;
    const uint64_t first = mapping->start >> FG_CODE_GRAIN_BITS;
    const uint64_t last = FG_MIN((mapping->end - 1) >> FG_CODE_GRAIN_BITS, first + GRAINS_PER_MAPPING);
    size_t kept = 0;

    for (uint64_t at = first; at <= last; at++) {
        const uint32_t grain = fg_code_grain(at << FG_CODE_GRAIN_BITS);
        code->grains[grain / 8] |= (uint8_t)(1 << grain % 8);
    }
    for (size_t i = code->known_count == FG_CODE_KNOWN_LIMIT; i < code->known_count; i++)
        if (!covers(mapping, &code->known[i].mapping))
            code->known[kept++] = code->known[i];
    code->known[kept] = *new;
    code->known_count = kept + 1;
    fg_profile_writer_add(writer, FG_RECORD_MAPPING, mapping, sizeof *mapping,
                          mapping->kind == FG_MAPPING_ANONYMOUS ? "" : path);
}

void fg_code_add(struct fg_code *code, struct fg_profile_writer *writer, struct fg_profile_mapping mapping,
                 const char *path)
{
    mapping.kind = kind_of(path);
    const struct fg_known_mapping new = describe(mapping, path);
    const struct fg_known_mapping *old = newest_over(code, &mapping);

    code->wants_scan |= !mapping.build_id_size;
    /* A compiler may flip its pages between writable and executable all the time. */
    if (mapping.kind != FG_MAPPING_ANONYMOUS || !old || !covers(&old->mapping, &mapping) || !is_same_code(old, &new))
        write_mapping(code, writer, &new, path);
}

static bool parse_line(char *text, struct line *line)
{
    line->start = strtoull(text, &text, 16);
    if (*text != '-')
        return false;
    line->end = strtoull(text + 1, &text, 16);
    if (strnlen(text, 6) < 6)
        return false;
    line->rights = text + 1;
    line->offset = strtoull(text + 5, &text, 16);
    line->file = text;
    for (int field = 0; field < 2; field++) {
        text += strspn(text, " ");
        text += strcspn(text, " ");
    }
    line->file_length = (size_t)(text - line->file);
    line->path = text + strspn(text, " ");
    return line->start < line->end;
}

static void write_vdso(struct fg_code *code, struct fg_profile_writer *writer, const struct line *line)
{
    const size_t size = (size_t)FG_MIN(line->end - line->start, VDSO_LIMIT);
    void *image = code->has_vdso ? nullptr : malloc(size);

    if (image && fg_image_read(line->start, image, size))
        fg_profile_writer_add(writer, FG_RECORD_VDSO, image, size, nullptr);
    code->has_vdso = true;
    free(image);
}

/*
 * `header` is the nearest mapping of a file's start at or below the line. Wine maps a module's header from its file,
 * but copies those sections to anonymous memory that the file does not align to pages.
 */
static const char *identify(struct fg_profile_mapping *mapping, const struct line *line, const struct line *header)
{
    if (mapping->kind == FG_MAPPING_VDSO)
        mapping->build_id_size = fg_image_build_id(line->start, mapping->build_id);
    if (mapping->kind == FG_MAPPING_VDSO || !header->path)
        return line->path;
    const bool same_file =
        line->file_length == header->file_length && !memcmp(line->file, header->file, line->file_length);
    if (same_file)
        mapping->build_id_size = fg_image_build_id(header->start, mapping->build_id);
    if (mapping->build_id_size || (!same_file && mapping->kind == FG_MAPPING_FILE))
        return line->path;
    const uint64_t image_end = header->start + fg_image_windows_size(header->start);
    if (line->start >= image_end)
        return line->path;
    mapping->kind = FG_MAPPING_WINDOWS;
    mapping->offset = line->start - header->start;
    mapping->end = FG_MIN(line->end, image_end);
    return header->path;
}

static void scan_line(struct fg_code *code, struct fg_profile_writer *writer, const struct line *line,
                      const struct line *header, int64_t sure_ns)
{
    struct fg_profile_mapping mapping = {sure_ns, line->start, line->end, line->offset, kind_of(line->path), 0, {}};
    const struct fg_known_mapping bare = describe(mapping, line->path);
    const char *path = identify(&mapping, line, header);
    struct fg_known_mapping new = describe(mapping, path);
    const struct fg_known_mapping *old = newest_over(code, &mapping);

    if (old && is_same_code(old, &new) && old->mapping.build_id_size >= mapping.build_id_size) {
        if (covers(&old->mapping, &mapping))
            return;
    } else if (old && !old->mapping.build_id_size && is_same_code(old, &bare)) {
        new.mapping.time_ns = old->mapping.time_ns; /* more is known of it now */
    } else if (old) {
        const struct fg_profile_mapping doubt = {.time_ns = sure_ns, .start = mapping.start, .end = mapping.end};
        fg_profile_writer_add(writer, FG_RECORD_MAPPING, &doubt, sizeof doubt, "");
        new.mapping.time_ns = fg_now();
    }
    write_mapping(code, writer, &new, path);
    if (mapping.kind == FG_MAPPING_VDSO)
        write_vdso(code, writer, line);
}

void fg_code_scan(struct fg_code *code, const struct fg_scope *scope, struct fg_profile_writer *writer, int64_t sure_ns)
{
    struct fg_file maps = {};
    struct line header = {};
    struct line line;

    code->wants_scan = false;
    char *rest = fg_file_read(&maps, scope, "/proc/thread-self/maps") ? nullptr : maps.text;
    for (char *text; (text = strsep(&rest, "\n"));) {
        if (!parse_line(text, &line))
            continue;
        if (!line.offset && line.rights[0] == 'r' && kind_of(line.path) == FG_MAPPING_FILE &&
            !fg_starts_with(line.path, "/dev/"))
            header = line;
        if (line.rights[2] == 'x')
            scan_line(code, writer, &line, &header, sure_ns);
    }
    fg_file_finish(&maps);
}
