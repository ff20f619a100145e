#include "collector/text.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <string.h>

bool fg_scan_u64(const char **cursor, uint64_t *value)
{
    const char *at = *cursor;
    uint64_t number = 0;

    while (*at == ' ' || *at == '\t')
        at++;
    if (*at < '0' || *at > '9')
        return false;
    for (; *at >= '0' && *at <= '9'; at++)
        if (ckd_mul(&number, number, 10) || ckd_add(&number, number, *at - '0'))
            return false;
    *cursor = at;
    *value = number;
    return true;
}

const char *fg_next_line(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}

const char *fg_find_line(const char *text, const char *key)
{
    size_t length = strlen(key);

    for (; *text; text = fg_next_line(text))
        if (!strncmp(text, key, length))
            return text + length;
    return nullptr;
}

bool fg_find_number(const char *text, const char *key, uint64_t *value)
{
    const char *cursor = fg_find_line(text, key);
    return cursor && fg_scan_u64(&cursor, value) && strchr(" \t\n", *cursor);
}

void fg_find_text(const char *text, const char *key, char *out, size_t size)
{
    const char *value = fg_find_line(text, key);

    value = value ? value + strspn(value, " \t") : "";
    fg_format(out, size, "%.*s", (int)FG_MIN(strcspn(value, "\n"), size), value);
    fg_make_printable(out);
}

bool fg_starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

bool fg_has_word(const char *list, char separator, const char *word)
{
    const size_t length = strlen(word);

    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == separator) && (!at[length] || at[length] == separator))
            return true;
    return false;
}

bool fg_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return length >= 0 && (size_t)length < size;
}

void fg_make_printable(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (*at < 0x20 || *at == 0x7f)
            *at = '?';
        else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            at[0] = at[1] = '?';
    }
}
