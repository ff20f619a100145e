#include "collector/profile/image.h"

#include "collector/util.h"

#include <link.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SEGMENT_LIMIT = 64, NOTE_LIMIT = 32 };

bool fg_image_read(uint64_t address, void *out, size_t size)
{
    const struct iovec to = {out, size};
    const struct iovec from = {(void *)(uintptr_t)address, size}; /* NOLINT(performance-no-int-to-ptr) */

    return process_vm_readv(gettid(), &to, 1, &from, 1, 0) == (ssize_t)size;
}

static uint32_t read_notes(uint64_t start, const ElfW(Phdr) * segment, uint8_t id[FG_BUILD_ID_LIMIT])
{
    const uint64_t slack = segment->p_align == 8 ? 7 : 3;
    struct {
        ElfW(Nhdr) head;
        char name[4];
    } note;
    uint64_t at = 0;

    for (int i = 0; i < NOTE_LIMIT && at + sizeof note <= segment->p_memsz; i++) {
        if (!fg_image_read(start + at, &note, sizeof note))
            break;
        const uint32_t size = note.head.n_descsz;
        at = (at + sizeof note.head + note.head.n_namesz + slack) & ~slack;
        if (note.head.n_type == NT_GNU_BUILD_ID && note.head.n_namesz == 4 && !memcmp(note.name, "GNU", 4))
            return size <= FG_BUILD_ID_LIMIT && fg_image_read(start + at, id, size) ? size : 0;
        at = (at + size + slack) & ~slack;
    }
    return 0;
}

uint32_t fg_image_build_id(uint64_t base, uint8_t id[FG_BUILD_ID_LIMIT])
{
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[SEGMENT_LIMIT];
    uint64_t bias = base;
    uint32_t size = 0;

    if (!fg_image_read(base, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_phentsize != sizeof *segments)
        return 0;
    const size_t count = FG_MIN(header.e_phnum, SEGMENT_LIMIT);
    if (!fg_image_read(base + header.e_phoff, segments, count * sizeof *segments))
        return 0;
    for (size_t i = count; i--;)
        if (segments[i].p_type == PT_LOAD)
            bias = base - (segments[i].p_vaddr - segments[i].p_offset);
    for (size_t i = 0; i < count && !size; i++)
        if (segments[i].p_type == PT_NOTE)
            size = read_notes(bias + segments[i].p_vaddr, &segments[i], id);
    return size;
}

uint32_t fg_image_windows_size(uint64_t base)
{
    struct {
        char magic[2], between[58];
        uint32_t next_at;
    } dos;
    struct {
        char magic[4], between[76]; /* the same in 32 and 64 bits */
        uint32_t image_size;
    } pe;

    if (!fg_image_read(base, &dos, sizeof dos) || memcmp(dos.magic, "MZ", 2) != 0 ||
        !fg_image_read(base + dos.next_at, &pe, sizeof pe) || memcmp(pe.magic, "PE\0\0", 4) != 0)
        return 0;
    return pe.image_size;
}
