/* What else the overlay reads inside a game: its rows, and the files and keymaps of the desktop and of Wine. */
#include "collector/settings/merge.h"
#include "collector/text.h"
#include "monitor/preview/example.h"
#include "overlay/hud/wine.h"
#include "overlay/input/x_server.h"
#include "overlay/input/xkb_text.h"
#include "tests/fuzz/fuzz.h"

static struct fg_font *font;

static void destroy_font(void)
{
    fg_font_destroy(font);
}

/* Settings, which are painted. The panel must stay inside a window that has room for its padding. */
void fuzz_layout(struct input input)
{
    static struct fg_example *example;
    struct fg_settings *settings = room(sizeof *settings);

    if (!example) {
        fg_settings_init(settings);
        assert_true((example = fg_example_create(settings)) && !fg_font_create("", &font) && !atexit(destroy_font));
    }
    fg_settings_parse(settings, text_of(input), nullptr, nullptr, nullptr);
    struct fg_design *design = fg_design_create(settings);
    struct fg_hud *hud = fg_hud_create(design);
    struct fg_hud_input shown = example->input;
    shown.design = design;
    shown.window_width = input.size % 4 ? 640 : 1 + (int)input.size % 97;
    shown.window_height = input.size % 3 ? 360 : 1 + (int)input.size % 89;
    fg_hud_sample(hud, &shown);
    struct fg_picture *picture = fg_hud_paint(hud, nullptr, font, &shown);
    assert_non_null(picture);
    const struct fg_rect panel = picture->panel;
    assert_true(panel.x >= 0 && panel.y >= 0 && panel.width >= 0 && panel.height >= 0);
    assert_true(panel.x + panel.width <= 640 && panel.y + panel.height <= 360);
    free(picture);
    fg_hud_destroy(hud);
    free(design);
}

static uint32_t length_of(const char *name)
{
    return (uint32_t)strlen(name);
}

void fuzz_keymap(struct input input)
{
    struct fg_xkb_symbols *symbols = room(sizeof *symbols);

    fg_xkb_read(text_of(input), length_of, symbols);
    assert_memory_equal(symbols->of[0], (uint32_t[FG_XKB_COLUMNS]){}, sizeof *symbols->of);
}

void sow_xauthority(sower *sow)
{
    static const char entries[] = "\1\0\0\4away\0\0011\0\3XDM\0\2ab"
                                  "\1\0\0\4home\0\0011\0\22MIT-MAGIC-COOKIE-1\0\0200123456789abcdef";

    sow(entries, sizeof entries - 1);
}

void fuzz_xauthority(struct input input)
{
    FILE *file = fmemopen((void *)input.bytes, input.size, "r");
    char cookie[FG_X_COOKIE_SIZE];

    assert_true(!fg_x_find_cookie(file, "home", 1, cookie) || memmem(input.bytes, input.size, cookie, sizeof cookie));
    fclose(file);
    assert_true(fg_x_display_number(text_of(input)) >= -1);
}

void sow_zone(sower *sow)
{
    /* An empty first block; then one change, in 2004, of one type with a name; then the rule. */
    char file[160] = {'T', 'Z', 'i',      'f',      '2',      [44] = 'T',  'Z',         'i',
                      'f', '2', [79] = 1, [83] = 1, [87] = 4, [92] = 0x40, [99] = 0x0e, 0x10};

    sow(file, (size_t)(stpcpy(stpcpy(file + 103, "CET") + 1, "\nCET-1CEST,M3.5.0,M10.5.0/3\n") - file));
    sow("<+0330>-3:30<+0430>,J79/24,263/-1:30", 36);
}

/* As a file, and as the value of TZ unless that could name another. */
void fuzz_zone(struct input input)
{
    static const int64_t instants_s[] = {0, 1100000000, 1783000000, 4102444799};
    const char *rule = text_of(input);
    const char *zones[] = {write_file("zone", input), rule[*rule == ':'] == '/' || strstr(rule, "..") ? "" : rule};
    char text[64];

    for (size_t i = 0; i < 2 * FG_COUNT(instants_s); i++) {
        const struct fg_zone zone = fg_zone_at(zones[i % 2], instants_s[i / 2]);
        fg_zone_format(&zone, instants_s[i / 2], "%a %F %T %z %Z", text, sizeof text);
        assert_true(*text);
    }
}

/* The rest of a line of maps after the scratch folder, and a tree. */
void fuzz_wine(struct input input)
{
    const char *rest = text_of(take_part(&input));
    char maps[512];
    char version[64];

    write_tree(input);
    fg_format(maps, sizeof maps, "1000-2000 r-xp 0 00:00 1 %s%s\n", scratch, rest);
    fg_wine_version(maps, version, sizeof version);
    assert_true(!*version || strstr(maps, "/ntdll."));
}
