#include "collector/settings/syntax.h"

#include "collector/settings/spelling.h"
#include "collector/settings/values.h"
#include "collector/text.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { KEY_SIZE = 128 };

/*
 * Most builds of inih cut lines at 200 bytes, see comments inside quotes and take an indented line for a value's
 * rest. So it is given each line trimmed and only up to its value, which waits here.
 */
struct lines {
    const char *rest;
    unsigned number;
    bool is_lost; /* under a broken heading */
    char *value;
    fg_entry_handler *handle;
    void *user;
    char line[FG_LINE_SIZE];
};

/* "= #ff8000" is a colour. */
const char *fg_find_comment(const char *line)
{
    const char *at = line;

    for (char before = 0, last = ' '; *at; at = fg_skip_quoted(line, at)) {
        const bool is_colour = before && strchr("=:,", before) && isxdigit((unsigned char)at[1]);
        if ((last == ' ' || last == '\t' || last == ']') && (*at == ';' || (*at == '#' && !is_colour)))
            break;
        last = *at;
        before = (char)(last == ' ' || last == '\t' ? before : last);
    }
    return at;
}

static const char *prepare_heading(struct lines *lines, char *line, char *out, size_t size)
{
    char *end = strchr(line, ']');

    lines->is_lost = true;
    if (!end || end[1])
        return "a game's heading is [NAME] alone on its line; the lines under this one are left out";
    *end = 0;
    const char *name = fg_unquote(fg_trim(line + 1));
    if (!*name || strlen(name) >= FG_SECTION_SIZE || strpbrk(name, "/\\;"))
        return "a heading is a program's name of 1 to 49 bytes, with no folder; the lines under this one are left out";
    lines->is_lost = !fg_format(out, size, "[%s]", name);
    return nullptr;
}

/* Returns what is wrong with the line, if anything. */
static const char *prepare(struct lines *lines, char *out, size_t size)
{
    char *line = fg_trim(lines->line);

    line[fg_find_comment(line) - line] = 0;
    line = fg_trim(line);
    if (*line == '[')
        return prepare_heading(lines, line, out, size);
    if (!*line || lines->is_lost || fg_starts_with(line, "//"))
        return nullptr;
    if (line[strlen(line) - 1] == ';')
        line[strlen(line) - 1] = 0;
    lines->value = line;
    const char *key = fg_unquote(fg_trim(strsep(&lines->value, "=:")));
    if (!strspn(key, LETTERS) || strlen(key) >= KEY_SIZE || strchr(key, ';') || (!lines->value && strpbrk(key, " \t")))
        return "this line is not KEY = VALUE, a [heading] or a # comment";
    fg_format(out, size, "%s=", key);
    return nullptr;
}

static char *next_line(char *out, int size, void *stream)
{
    struct lines *lines = stream;
    const char *start = lines->rest;
    const size_t length = strcspn(start, "\r\n");
    const char *fault = nullptr;

    if (!*start)
        return nullptr;
    lines->rest += length + (fg_starts_with(start + length, "\r\n") ? 2 : start[length] != 0);
    lines->number++;
    *out = 0;
    if (fg_format(lines->line, sizeof lines->line, "%.*s", (int)length, start))
        fault = prepare(lines, out, (size_t)size);
    else if (!strchr("#;", *fg_trim(lines->line)))
        fault = FG_LINE_TOO_LONG;
    lines->is_lost |= fault && *fg_trim(lines->line) == '[';
    if (fault)
        lines->handle(&(struct fg_entry){.line = lines->number, .section = "", .fault = fault}, lines->user);
    return out;
}

static int take_entry(void *stream, const char *section, const char *key, const char *value)
{
    struct lines *lines = stream;

    if (key && value)
        lines->handle(&(struct fg_entry){lines->number, section, key, lines->value, lines->rest, nullptr}, lines->user);
    return true;
}

void fg_split_file(const char *text, fg_entry_handler *handle, void *user)
{
    struct lines lines;

    lines.rest = text;
    lines.number = 0;
    lines.is_lost = false;
    lines.handle = handle;
    lines.user = user;
    ini_parse_stream(next_line, &lines, take_entry, &lines);
}

/* The setting that `text` starts with, if any. `after` gets the character that follows the word and its spaces. */
static const struct fg_setting *setting_at(const char *text, char *after)
{
    const size_t length = strspn(text, LETTERS) ? strspn(text, LETTERS "0123456789_-") : 0;
    char key[KEY_SIZE];

    *after = text[length + strspn(text + length, " \t")];
    return fg_format(key, sizeof key, "%.*s", (int)length, text) ? fg_setting_find(key) : nullptr;
}

/* Whether what follows a comma or a semicolon is the next pair, and not more of this one's value. */
static bool starts_pair(const struct fg_setting *current, const char *text)
{
    char after;

    text += strspn(text, " \t,;");
    const struct fg_setting *next = setting_at(text, &after);
    if (!*text || (next && (after == '=' || (next->type->is_switch && strchr(",;\r", after)))))
        return true;
    if (!strspn(text, LETTERS))
        return false;
    return !current || !current->type->has_commas || (after == '=' && current->type != &fg_trigger_type);
}

static size_t length_of_pair(const char *line)
{
    char after;
    const struct fg_setting *setting = setting_at(line, &after);
    const char *at = line;

    while (*at && !((*at == ',' || *at == ';') && starts_pair(setting, at)))
        at = fg_skip_quoted(line, at);
    return (size_t)(at - line);
}

void fg_split_pairs(const char *text, bool one_a_line, fg_entry_handler *handle, void *user)
{
    char line[FG_LINE_SIZE];

    for (; *text; text = fg_next_line(text)) {
        if (!fg_format(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text)) {
            handle(&(struct fg_entry){.section = "", .fault = FG_LINE_TOO_LONG}, user);
            continue;
        }
        for (char *rest = line; *(rest += strspn(rest, one_a_line ? " \t\r" : " \t\r,;"));) {
            char *value = rest;
            rest += one_a_line ? strlen(rest) : length_of_pair(rest);
            if (*rest)
                *rest++ = 0;
            const char *key = fg_trim(strsep(&value, "="));
            handle(&(struct fg_entry){.section = "", .key = key, .value = value}, user);
        }
    }
}
