#include "monitor/profile/binary.h"

#include "collector/profile/array.h"
#include "collector/text.h"

#include <dwarf.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_FOLDER "/usr/lib/debug"
#define CONTAINER_HOST "/run/host" /* where Steam's container has the host's files */
#define DELETED " (deleted)"

enum { INDEX_HEADER_SIZE = 12, INDEX_ENTRY_SIZE = 8 };

struct fg_symbol {
    uint64_t address, size;
    const char *name;
    bool is_local;
};

static bool has_build_id(int fd, const struct fg_profile_mapping *recorded)
{
    Elf *elf = fg_libdw.elf_begin(fd, ELF_C_READ, nullptr);
    const void *id = nullptr;
    const bool same = elf && fg_libdw.dwelf_elf_gnu_build_id(elf, &id) == recorded->build_id_size && id &&
                      !memcmp(id, recorded->build_id, recorded->build_id_size);

    fg_libdw.elf_end(elf);
    return same;
}

/* A descriptor, or -1 unless it is an ordinary file with the recorded build id. */
static int open_if_same(const char *path, const struct fg_profile_mapping *recorded)
{
    struct stat status;
    const int fd = !stat(path, &status) && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0 || has_build_id(fd, recorded))
        return fd;
    close(fd);
    return -1;
}

/* In place of libdw's own search, which ends on the network. */
static int find_debug_file(Dwfl_Module *, void **binary, const char *, Dwarf_Addr, const char *file, const char *link,
                           GElf_Word, char **found)
{
    const struct fg_profile_mapping *recorded = ((struct fg_binary *)*binary)->recorded;
    const char *slash = strrchr(file, '/');
    const int folder = slash ? (int)(slash - file) : 0;
    char hex[2 * FG_BUILD_ID_LIMIT + 1] = "";
    char paths[5][PATH_MAX] = {""};

    for (size_t i = 0; i < recorded->build_id_size; i++)
        fg_format(hex + 2 * i, 3, "%02x", recorded->build_id[i]);
    fg_format(paths[0], PATH_MAX, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", hex, hex + 2);
    fg_format(paths[1], PATH_MAX, "%s.debug", file);
    if (link) {
        fg_format(paths[2], PATH_MAX, "%.*s/%s", folder, file, link);
        fg_format(paths[3], PATH_MAX, "%.*s/.debug/%s", folder, file, link);
        fg_format(paths[4], PATH_MAX, DEBUG_FOLDER "%.*s/%s", folder, file, link);
    }
    for (size_t i = 0; i < FG_COUNT(paths); i++) {
        const int fd = strcmp(paths[i], file) ? open_if_same(paths[i], recorded) : -1;
        if (fd >= 0) {
            *found = strdup(paths[i]);
            return fd;
        }
    }
    return -1;
}

static int open_vdso(const struct fg_profile_file *file, const struct fg_profile_mapping *recorded)
{
    const int fd = file->vdso ? memfd_create("vdso", MFD_CLOEXEC) : -1;

    if (fd < 0 || (write(fd, file->vdso, file->vdso_size) == (ssize_t)file->vdso_size && has_build_id(fd, recorded)))
        return fd;
    close(fd);
    return -1;
}

/* Leaves the path that it last tried in `path`. */
static int open_file(const char *recorded_path, const struct fg_profile_mapping *recorded, char path[PATH_MAX])
{
    size_t length = strlen(recorded_path);

    if (length > strlen(DELETED) && !strcmp(recorded_path + length - strlen(DELETED), DELETED))
        length -= strlen(DELETED);
    fg_format(path, PATH_MAX, "%.*s", (int)length, recorded_path);
    const int fd = open_if_same(path, recorded);
    if (fd >= 0 || !fg_starts_with(path, CONTAINER_HOST "/"))
        return fd;
    memmove(path, path + strlen(CONTAINER_HOST), strlen(path) + 1 - strlen(CONTAINER_HOST));
    return open_if_same(path, recorded);
}

/* Of several names for one function, the plainest comes last. */
static int by_address(const void *left, const void *right)
{
    const struct fg_symbol *a = left;
    const struct fg_symbol *b = right;

    if (a->address != b->address)
        return FG_ORDER(a->address, b->address);
    if (a->is_local != b->is_local)
        return FG_ORDER(b->is_local, a->is_local);
    const int order = FG_ORDER(strspn(b->name, "_"), strspn(a->name, "_"));
    return order ? order : strcmp(b->name, a->name);
}

/* libdw's own look-up goes through every symbol each time, and settles for one that has no size. */
static void read_symbols(struct fg_binary *binary)
{
    const int count = fg_libdw.dwfl_module_getsymtab(binary->module);
    bool has_locals = false;

    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name =
            fg_libdw.dwfl_module_getsym_info(binary->module, i, &symbol, &address, nullptr, nullptr, nullptr);
        if (!name || !*name || symbol.st_shndx == SHN_UNDEF)
            continue;
        const bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        has_locals |= is_local;
        struct fg_symbol *place = GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size
                                      ? FG_APPEND(binary->symbols, binary->symbol_count)
                                      : nullptr;
        if (place)
            *place = (struct fg_symbol){address, symbol.st_size, name, is_local};
    }
    if (binary->symbols)
        qsort(binary->symbols, binary->symbol_count, sizeof *binary->symbols, by_address);
    if (!has_locals && binary->recorded->kind != FG_MAPPING_VDSO)
        binary->note = "stripped, with no debug file: only exported functions have names";
}

/* A stripped file still lists where its functions start, in the index of its unwinding tables. */
static void read_index(struct fg_binary *binary)
{
    static const unsigned char usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                          DW_EH_PE_datarel | DW_EH_PE_sdata4};
    const Elf_Data *data = nullptr;
    GElf_Phdr segment;
    uint32_t count;

    for (int i = 0; !data && fg_libdw.gelf_getphdr(binary->elf, i, &segment); i++)
        if (segment.p_type == PT_GNU_EH_FRAME)
            data = fg_libdw.elf_getdata_rawchunk(binary->elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_BYTE);
    if (!data || data->d_size < INDEX_HEADER_SIZE || memcmp(data->d_buf, usual, sizeof usual) != 0)
        return;
    const unsigned char *entries = (unsigned char *)data->d_buf + INDEX_HEADER_SIZE;
    memcpy(&count, entries - sizeof count, sizeof count);
    if (count <= (data->d_size - INDEX_HEADER_SIZE) / INDEX_ENTRY_SIZE)
        binary->index = (struct fg_unwind_index){segment.p_vaddr, entries, count};
}

/* Takes the descriptor. The module is placed at the addresses that its file gives. */
static bool load(struct fg_binary *binary, const char *path, int fd)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debug_file};
    Dwarf_Addr bias;
    void **context;

    binary->session = fg_libdw.dwfl_begin(&callbacks);
    Dwfl_Module *module = fg_libdw.dwfl_report_elf(binary->session, path, path, fd, 0, true);
    if (!module) {
        close(fd);
        return false;
    }
    fg_libdw.dwfl_report_end(binary->session, nullptr, nullptr);
    fg_libdw.dwfl_module_info(module, &context, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    *context = binary;
    binary->elf = fg_libdw.dwfl_module_getelf(module, &bias);
    if (!binary->elf || bias)
        return false;
    binary->module = module;
    read_symbols(binary);
    read_index(binary);
    return true;
}

void fg_binary_init(struct fg_binary *binary, const struct fg_profile_file *file, const struct fg_kept_mapping *kept)
{
    const struct fg_profile_mapping *recorded = kept->mapping;
    char path[PATH_MAX] = "";

    *binary = (struct fg_binary){.recorded = recorded};
    if (recorded->kind == FG_MAPPING_ANONYMOUS) {
        binary->note = "code that was made while the game ran has no names";
    } else if (recorded->kind == FG_MAPPING_WINDOWS) {
        binary->note = "a Windows module: offsets are from its image base";
    } else if (!recorded->build_id_size) {
        binary->note = "it has no build id, so nothing shows that the file is the one that ran";
    } else {
        const int fd =
            recorded->kind == FG_MAPPING_VDSO ? open_vdso(file, recorded) : open_file(kept->path, recorded, path);
        if (fd < 0)
            binary->note = access(path, R_OK) ? "the file is missing, or may not be read"
                                              : "the file has been rebuilt or replaced: its build id differs";
        else if (!load(binary, path, fd))
            binary->note = "the file is damaged";
    }
}

void fg_binary_finish(struct fg_binary *binary)
{
    if (binary->session)
        fg_libdw.dwfl_end(binary->session);
    free(binary->symbols);
    *binary = (struct fg_binary){};
}

static bool find_address(const struct fg_binary *binary, uint64_t offset, uint64_t *address)
{
    GElf_Phdr segment;

    for (int i = 0; binary->module && fg_libdw.gelf_getphdr(binary->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X && offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    }
    return false;
}

static Dwarf_Frame *frame_in(Dwarf_CFI *(*get)(Dwfl_Module *, Dwarf_Addr *), Dwfl_Module *module, uint64_t address)
{
    Dwarf_Addr bias;
    Dwarf_Frame *frame;
    Dwarf_CFI *table = get(module, &bias);

    return table && !fg_libdw.dwarf_cfi_addrframe(table, address - bias, &frame) ? frame : nullptr;
}

Dwarf_Frame *fg_binary_frame(const struct fg_binary *binary, uint64_t offset)
{
    uint64_t address;

    if (!find_address(binary, offset, &address))
        return nullptr;
    Dwarf_Frame *frame = frame_in(fg_libdw.dwfl_module_eh_cfi, binary->module, address);
    return frame ? frame : frame_in(fg_libdw.dwfl_module_dwarf_cfi, binary->module, address);
}

static uint64_t indexed_start(const void *items, size_t at)
{
    const struct fg_unwind_index *index = items;
    int32_t distance;

    memcpy(&distance, index->entries + INDEX_ENTRY_SIZE * at, sizeof distance);
    return index->address + (uint64_t)(int64_t)distance;
}

static uint64_t unnamed_start(const struct fg_binary *binary, uint64_t address)
{
    Dwarf_Frame *frame = frame_in(fg_libdw.dwfl_module_eh_cfi, binary->module, address);
    const size_t count = frame ? fg_count_up_to(address, &binary->index, binary->index.count, indexed_start) : 0;

    free(frame);
    return count ? indexed_start(&binary->index, count - 1) : address;
}

static uint64_t symbol_start(const void *items, size_t at)
{
    return ((const struct fg_symbol *)items)[at].address;
}

const char *fg_binary_function(const struct fg_binary *binary, uint64_t *offset)
{
    uint64_t address;

    if (!find_address(binary, *offset, &address))
        return nullptr;
    const size_t count = fg_count_up_to(address, binary->symbols, binary->symbol_count, symbol_start);
    const struct fg_symbol *symbol = count ? &binary->symbols[count - 1] : nullptr;
    const bool is_inside = symbol && address - symbol->address < symbol->size;
    *offset -= address - (is_inside ? symbol->address : unnamed_start(binary, address));
    return is_inside ? symbol->name : nullptr;
}
