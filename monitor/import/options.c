#include "monitor/import/options.h"

#include "collector/text.h"
#include "monitor/import/notes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\v\f"
#define BOM "\xef\xbb\xbf"
#define OPTION_ENDS ",:;="
#define ITEM_ENDS ",:+"

static const char on_by_default[] = "fps frametime frame_timing cpu_stats gpu_stats legacy_layout";

/* Of the switches that matter here. */
static const char left_off_by_full[] = "fps_only throttling_status horizontal hud_no_margin hud_compact exec_name "
                                       "core_bars read_cfg time_no_label no_display";

char *fg_mango_load(const char *path)
{
    FILE *file = fopen(path, "re");
    char *text = file ? malloc(FG_MANGO_FILE_LIMIT + 1) : nullptr;
    const size_t size = text ? fread(text, 1, FG_MANGO_FILE_LIMIT + 1, file) : 0;
    const char *why = !text || ferror(file)        ? strerror(errno)
                      : size > FG_MANGO_FILE_LIMIT ? "it is larger than 1 MiB"
                      : memchr(text, 0, size)      ? "it has null bytes, so it is not text in UTF-8"
                                                   : nullptr;

    if (file)
        fclose(file);
    if (why || !text) {
        fg_mango_note(nullptr, "cannot import %s: %s", path, why);
        free(text);
        return nullptr;
    }
    text[size] = 0;
    if (fg_starts_with(text, BOM))
        memmove(text, text + strlen(BOM), size + 1 - strlen(BOM));
    return text;
}

/* Whether it fitted. */
static bool copy_trimmed(char *out, size_t size, const char *text, size_t length)
{
    for (; length && strchr(BLANKS, *text); length--)
        text++;
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    return fg_format(out, size, "%.*s", (int)length, text);
}

/* Takes the first `length` bytes of KEY or KEY=VALUE. */
static void add(struct fg_mango *config, const char *text, size_t length, const char *origin, unsigned line)
{
    const char *sign = memchr(text, '=', length);
    struct fg_mango_option option = {.origin = origin, .line = line, .value = "1"};
    char typed[sizeof option.value];

    copy_trimmed(option.key, sizeof option.key, text, sign ? (size_t)(sign - text) : length);
    if (!*option.key)
        return;
    fg_mango_clean(option.key);
    if (sign && !copy_trimmed(option.value, sizeof option.value, sign + 1, length - (size_t)(sign + 1 - text))) {
        fg_mango_note(&option, "left out, since its value is longer than %d bytes", FG_MANGO_VALUE_SIZE - 1);
        return;
    }
    for (char *tab = option.value; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    memcpy(typed, option.value, sizeof typed);
    fg_mango_clean(option.value);
    option.was_mended = strcmp(typed, option.value) != 0;
    option.was_cut = !*option.value && text[length] == '#';
    config->is_overfull |= config->count == FG_MANGO_OPTION_LIMIT;
    if (!config->is_overfull)
        config->options[config->count++] = option;
}

void fg_mango_add_line(struct fg_mango *config, const char *text, const char *origin, unsigned line)
{
    const size_t length = strcspn(text, "#\n");

    if (length && !config->is_overfull)
        add(config, text, length, origin, line);
}

void fg_mango_add_file(struct fg_mango *config, const char *text, const char *origin)
{
    for (unsigned line = 1; *text; text = fg_next_line(text))
        fg_mango_add_line(config, text, origin, line++);
}

/* Within a value, a backslash keeps what would end it. */
void fg_mango_add_variable(struct fg_mango *config, const char *text, const char *origin)
{
    for (unsigned number = 1; *text && !config->is_overfull; text += *text != 0) {
        char option[2 * FG_MANGO_VALUE_SIZE];
        size_t length = 0;
        for (bool in_value = false; *text && (!strchr(OPTION_ENDS, *text) || (*text == '=' && !in_value)); text++) {
            text += in_value && *text == '\\' && text[1] && strchr(OPTION_ENDS, text[1]);
            in_value |= *text == '=';
            if (length + 1 < sizeof option)
                option[length++] = *text;
        }
        option[length] = 0;
        add(config, option, length, origin, number++);
    }
}

const struct fg_mango_option *fg_mango_find(const struct fg_mango *config, const char *key)
{
    for (size_t i = config->count; i--;)
        if (!strcmp(config->options[i].key, key))
            return &config->options[i];
    return nullptr;
}

const char *fg_mango_text(const struct fg_mango *config, const char *key, const char *otherwise)
{
    const struct fg_mango_option *option = fg_mango_find(config, key);
    return option ? option->value : otherwise;
}

long fg_mango_integer(const struct fg_mango *config, const char *key, long otherwise)
{
    const struct fg_mango_option *option = fg_mango_find(config, key);
    return option ? strtol(option->value, nullptr, 0) : otherwise;
}

double fg_mango_real(const struct fg_mango *config, const char *key, double otherwise)
{
    const struct fg_mango_option *option = fg_mango_find(config, key);

    if (!option)
        return otherwise;
    return strchr("+-.0123456789", *option->value) ? strtod(option->value, nullptr) : 0;
}

uint32_t fg_mango_colour(const struct fg_mango *config, const char *key, uint32_t otherwise)
{
    const struct fg_mango_option *option = fg_mango_find(config, key);
    return option ? (uint32_t)strtol(option->value, nullptr, 16) & 0xffffff : otherwise;
}

bool fg_mango_is_on(const struct fg_mango *config, const char *key)
{
    const bool is_full = strcmp(fg_mango_text(config, "full", "0"), "0") != 0;

    return fg_mango_integer(
        config, key, fg_has_word(on_by_default, ' ', key) || (is_full && !fg_has_word(left_off_by_full, ' ', key)));
}

bool fg_mango_next_item(const char **list, char item[FG_MANGO_VALUE_SIZE])
{
    *list += strspn(*list, ITEM_ENDS BLANKS);
    const size_t length = strcspn(*list, ITEM_ENDS);
    copy_trimmed(item, FG_MANGO_VALUE_SIZE, *list, length);
    *list += length;
    return length > 0;
}
