#include "collector/trim.h"

#include "collector/util.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

void fg_trim_note(struct fg_trim *trim, const void *address, enum fg_trim_code code)
{
    const size_t page = (size_t)getpagesize();
    Dl_info library;

    if (!address || !dladdr(address, &library))
        return;
    char *base = library.dli_fbase;
    const ElfW(Ehdr) *header = library.dli_fbase;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(base + header->e_phoff);

    for (size_t i = 0; header->e_type == ET_DYN && i < header->e_phnum && trim->count < FG_COUNT(trim->ranges); i++) {
        const size_t start = (segments[i].p_vaddr + page - 1) / page * page;
        const size_t end = (segments[i].p_vaddr + segments[i].p_filesz) / page * page;
        if (segments[i].p_type != PT_LOAD || segments[i].p_flags & (code ? PF_W : PF_W | PF_X) || start >= end)
            continue;
        trim->ranges[trim->count].start = base + start;
        trim->ranges[trim->count].once = code == FG_CODE_ONCE && segments[i].p_flags & PF_X;
        trim->ranges[trim->count++].size = end - start;
    }
}

void fg_trim_release(struct fg_trim *trim)
{
    if (trim->late)
        fg_trim_note(trim, __atomic_load_n(trim->late, __ATOMIC_RELAXED), FG_KEEP_CODE);
    trim->late = nullptr;
    for (unsigned i = 0; i < trim->count; i++) {
        madvise(trim->ranges[i].start, trim->ranges[i].size, MADV_DONTNEED);
        if (trim->ranges[i].once)
            trim->ranges[i].size = 0;
    }
}

void fg_trim_stack(void)
{
    const size_t page = (size_t)getpagesize();
    pthread_attr_t attributes;
    void *lowest;
    size_t size;

    if (pthread_getattr_np(pthread_self(), &attributes))
        return;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    const size_t unused = (size_t)((char *)__builtin_frame_address(0) - (char *)lowest) / page;
    if (unused > 1) /* a page is left for this call itself */
        madvise(lowest, (unused - 1) * page, MADV_DONTNEED);
}
