#include "collector/settings/spelling.h"

#include "collector/text.h"

#include <string.h>
#include <strings.h>

static char fold(char letter)
{
    if (letter >= 'A' && letter <= 'Z')
        return (char)(letter - 'A' + 'a');
    return (char)(letter == '-' || letter == ' ' ? '_' : letter);
}

bool fg_is_spelling_of(const char *typed, const char *word)
{
    static const char others[][2][8] = {{"color", "colour"}, {"center", "centre"}};

    while (*word) {
        size_t i = 0;
        while (i < FG_COUNT(others) &&
               (!fg_starts_with(word, others[i][1]) || strncasecmp(typed, others[i][0], strlen(others[i][0])) != 0))
            i++;
        if (i < FG_COUNT(others)) {
            typed += strlen(others[i][0]);
            word += strlen(others[i][1]);
        } else if (fold(*typed++) != fold(*word++)) {
            return false;
        }
    }
    return !*typed;
}

static size_t length_of_any(const char *text, const char marks[][4], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (*text == marks[i][0] && fg_starts_with(text, marks[i]))
            return strlen(marks[i]);
    return 0;
}

size_t fg_blank_at(const char *text)
{
    static const char blanks[][4] = {" ", "\t", "\r", "\n", "\u00a0", "\u202f", "\u200b", "\ufeff"};
    return length_of_any(text, blanks, FG_COUNT(blanks));
}

size_t fg_double_quote_at(const char *text)
{
    static const char quotes[][4] = {"\"", "\u201c", "\u201d", "\u201e"};
    return length_of_any(text, quotes, FG_COUNT(quotes));
}

size_t fg_single_quote_at(const char *text)
{
    static const char quotes[][4] = {"'", "\u2018", "\u2019"};
    return length_of_any(text, quotes, FG_COUNT(quotes));
}

char *fg_trim(char *text)
{
    while (fg_blank_at(text))
        text += fg_blank_at(text);
    char *end = text;
    for (char *at = text; *at;) {
        const size_t blank = fg_blank_at(at);
        at += blank ? blank : 1;
        end = blank ? end : at;
    }
    *end = 0;
    return text;
}

static size_t quote_at(const char *text)
{
    return fg_double_quote_at(text) + fg_single_quote_at(text);
}

/* nullptr if there is none. Curly quotes inside straight ones are text, and so is a row's \". */
static const char *find_closing(const char *opening)
{
    size_t (*const like_at)(const char *) = fg_double_quote_at(opening) ? fg_double_quote_at : fg_single_quote_at;
    const char *first = nullptr;

    for (const char *at = opening + quote_at(opening); *at; at++) {
        if (*opening == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        else if (like_at(at) && (like_at(opening) > 1 || *at == *opening))
            return at;
        else if (like_at(at) && !first)
            first = at;
    }
    return first;
}

static bool follows_equals(const char *text, const char *at)
{
    while (at > text && fg_blank_at(at - 1))
        at--;
    return at > text && at[-1] == '=';
}

const char *fg_skip_quoted(const char *text, const char *at)
{
    const bool opens = fg_double_quote_at(at) || (fg_single_quote_at(at) && follows_equals(text, at));
    const char *closing = opens ? find_closing(at) : nullptr;

    return closing ? closing + quote_at(closing) : at + 1;
}

char *fg_unquote(char *value)
{
    const char *closing = quote_at(value) ? find_closing(value) : nullptr;

    if (!closing || closing[quote_at(closing)])
        return value;
    value[closing - value] = 0;
    return value + quote_at(value);
}
