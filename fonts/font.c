#include "fonts/font.h"

#include "collector/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_MODULE_H

/* The default font, taken from the system at build time. */
static const unsigned char builtin_font[] = {
#embed FG_FONT_FILE
};

enum { FILE_LIMIT = 64 << 20, ATLAS_BYTES = 512 << 10, SLOTS = 512, GLYPH_SIDE_LIMIT = 512 };

struct slot {
    uint32_t key; /* size and character; 0 if free */
    struct fg_glyph glyph;
};

struct fg_font {
    FT_Library library;
    FT_Face face;
    FT_Face spare;       /* the built-in font, once `face` has lacked a character */
    unsigned char *file; /* a copy, since a mapped file that shrinks would raise SIGBUS in the game */
    size_t file_size;
    float digit_advance_em;
    unsigned slots_used;
    size_t atlas_used;
    struct slot slots[SLOTS];
    uint8_t atlas[ATLAS_BYTES];
};

static void *allocate(FT_Memory, long size)
{
    return malloc((size_t)size);
}

static void release(FT_Memory, void *block)
{
    free(block);
}

static void *reallocate(FT_Memory, long, long size, void *block)
{
    return realloc(block, (size_t)size);
}

/* Returns the file's size or a negative errno. */
static long read_file(struct fg_font *font, const char *path)
{
    struct stat status;
    long size;

    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return -errno;
    if (fstat(fd, &status) || status.st_size > FILE_LIMIT) {
        size = -EFBIG;
    } else {
        font->file_size = (size_t)status.st_size + 1;
        font->file = fg_pages_resize(nullptr, 0, font->file_size);
        size = font->file ? read(fd, font->file, (size_t)status.st_size) : -1;
        size = size < 0 ? -errno : size;
    }
    close(fd);
    return size;
}

static FT_Face face_with(struct fg_font *font, uint32_t character)
{
    if (!font->file || FT_Get_Char_Index(font->face, character))
        return font->face;
    if (!font->spare && FT_New_Memory_Face(font->library, builtin_font, (long)sizeof builtin_font, 0, &font->spare))
        return font->face;
    return font->spare;
}

static int measure_digits(struct fg_font *font)
{
    for (uint32_t digit = '0'; digit <= '9'; digit++) {
        FT_Face face = face_with(font, digit);
        FT_UInt index = FT_Get_Char_Index(face, digit);
        FT_Fixed units;
        if (!index || FT_Get_Advance(face, index, FT_LOAD_NO_SCALE, &units))
            return -EBADMSG;
        float advance_em = (float)units / (float)face->units_per_EM;
        if (advance_em > font->digit_advance_em)
            font->digit_advance_em = advance_em;
    }
    return 0;
}

static int load(struct fg_font *font, const char *path)
{
    static struct FT_MemoryRec_ memory = {nullptr, allocate, release, reallocate};

    long size = *path ? read_file(font, path) : (long)sizeof builtin_font;
    if (size < 0)
        return (int)size;
    /* FT_Init_FreeType would call getenv, which races with a game's setenv. */
    if (FT_New_Library(&memory, &font->library))
        return -ENOMEM;
    FT_Add_Default_Modules(font->library);
    if (FT_New_Memory_Face(font->library, *path ? font->file : builtin_font, size, 0, &font->face) ||
        !FT_IS_SCALABLE(font->face))
        return -EBADMSG;
    return measure_digits(font);
}

int fg_font_create(const char *path, struct fg_font **font)
{
    *font = fg_pages_resize(nullptr, 0, sizeof **font);
    int error = *font ? load(*font, path) : -ENOMEM;
    if (error) {
        fg_font_destroy(*font);
        *font = nullptr;
    }
    return error;
}

const char *fg_font_trouble(int error)
{
    return error == -EBADMSG ? "it is damaged, or not a scalable font" : strerror(-error);
}

void fg_font_destroy(struct fg_font *font)
{
    if (!font)
        return;
    if (font->library)
        FT_Done_Library(font->library);
    fg_pages_release(font->file, font->file_size);
    fg_pages_release(font, sizeof *font);
}

/* Light hinting snaps heights to the pixel grid and leaves shapes and widths alone. nullptr if it cannot be drawn. */
static const FT_GlyphSlotRec *render(struct fg_font *font, int size, uint32_t character)
{
    FT_Face face = face_with(font, character);

    if ((face->size->metrics.y_ppem != size && FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size)) ||
        FT_Load_Char(face, character, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP))
        return nullptr;
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    const bool fits = bitmap->width <= GLYPH_SIDE_LIMIT && bitmap->rows <= GLYPH_SIDE_LIMIT;
    return bitmap->pixel_mode == FT_PIXEL_MODE_GRAY && fits ? face->glyph : nullptr;
}

static bool is_digit(uint32_t character)
{
    return character >= '0' && character <= '9';
}

static struct fg_glyph add_to_atlas(struct fg_font *font, int size, uint32_t character)
{
    const FT_GlyphSlotRec *drawn = render(font, size, character);
    if (!drawn)
        return (struct fg_glyph){};

    const FT_Bitmap *bitmap = &drawn->bitmap;
    struct fg_glyph glyph = {
        .coverage = font->atlas + font->atlas_used,
        .width = (int16_t)bitmap->width,
        .height = (int16_t)bitmap->rows,
        .left = (int16_t)drawn->bitmap_left,
        .top = (int16_t)drawn->bitmap_top,
        .advance = (float)drawn->linearHoriAdvance / 65536,
    };
    for (unsigned row = 0; row < bitmap->rows && bitmap->width; row++, font->atlas_used += bitmap->width)
        memcpy(font->atlas + font->atlas_used, bitmap->buffer + (ptrdiff_t)row * bitmap->pitch, bitmap->width);

    if (is_digit(character)) {
        const float cell = (float)(int)(font->digit_advance_em * (float)size + 0.6F);
        glyph.left = (int16_t)(glyph.left + (int)((cell - glyph.advance) / 2));
        glyph.advance = cell;
    }
    return glyph;
}

static uint32_t key_of(int size, uint32_t character)
{
    return (uint32_t)size << 21 | character;
}

static struct slot *find_slot(struct fg_font *font, uint32_t key)
{
    uint32_t at = key * 2654435761U >> 16;

    while (font->slots[at % SLOTS].key && font->slots[at % SLOTS].key != key)
        at++;
    return &font->slots[at % SLOTS];
}

static struct fg_glyph cached_glyph(struct fg_font *font, int size, uint32_t character)
{
    const uint32_t key = key_of(size, character);
    struct slot *slot = find_slot(font, key);

    if (slot->key)
        return slot->glyph;
    if (font->slots_used == SLOTS * 3 / 4 || font->atlas_used > ATLAS_BYTES - GLYPH_SIDE_LIMIT * GLYPH_SIDE_LIMIT) {
        memset(font->slots, 0, sizeof font->slots);
        font->slots_used = 0;
        font->atlas_used = 0;
        slot = find_slot(font, key);
    }
    font->slots_used++;
    *slot = (struct slot){key, add_to_atlas(font, size, character)};
    return slot->glyph;
}

struct fg_glyph fg_font_glyph(struct fg_font *font, int size, uint32_t character)
{
    /* The other digits will be needed soon, and cost little while FreeType is in the cache. */
    if (is_digit(character) && !find_slot(font, key_of(size, character))->key)
        for (uint32_t digit = '0'; digit <= '9'; digit++)
            cached_glyph(font, size, digit);
    return cached_glyph(font, size, character);
}

unsigned fg_font_glyph_count(const struct fg_font *font)
{
    return font->slots_used;
}
