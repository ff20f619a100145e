#include "monitor/import/commands.h"

#include "collector/text.h"

#include <string.h>

#define SPECIAL "$`\\;&|<>(){}[]*?~"
#define SPECIAL_IN_QUOTES "$`\\"

/* Copies a word without its quotes, and moves both past it. False if a shell would do more with it. */
static bool read_word(const char **text, char **out)
{
    char quote = 0;

    for (; **text && (quote || **text != ' '); ++*text) {
        const char character = **text;
        const char *special = quote == '"' ? SPECIAL_IN_QUOTES : quote ? "\\" : SPECIAL;
        if (character == quote)
            quote = 0;
        else if (!quote && strchr("\"'", character))
            quote = character;
        else if (strchr(special, character))
            return false;
        else
            *(*out)++ = character;
    }
    return !quote;
}

/* Joins the words with one space. Returns how many, or -1. */
static int read_words(const char *text, char *out)
{
    int count = 0;

    for (; *(text += strspn(text, " ")); count++) {
        if (count)
            *out++ = ' ';
        if (!read_word(&text, &out))
            return -1;
    }
    *out = 0;
    return count;
}

enum fg_mango_command fg_mango_read_command(const char *command, char operand[FG_MANGO_VALUE_SIZE])
{
    const char *rest = command + strcspn(command, " ");
    const size_t length = (size_t)(rest - command);

    rest += strspn(rest, " ");
    if (length == strlen("echo") && fg_starts_with(command, "echo"))
        return read_words(rest, operand) >= 0 && !(*operand == '-' && operand[1] && strchr("neE", operand[1]))
                   ? FG_MANGO_ECHO
                   : FG_MANGO_OTHER;
    if (length != strlen("cat") || !fg_starts_with(command, "cat"))
        return FG_MANGO_OTHER;

    const size_t home = fg_starts_with(rest, "~/") ? strlen("~") : fg_starts_with(rest, "$HOME/") ? strlen("$HOME") : 0;
    char *path = operand + (home > 0);
    *operand = '~';
    return read_words(rest + home, path) == 1 && *path == '/' ? FG_MANGO_CAT : FG_MANGO_OTHER;
}
