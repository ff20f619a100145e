/* Foreign text in JSON. */
#pragma once

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* JSON is UTF-8, and a name need not be. nullptr if memory ran out. */
static inline json_t *fg_json_text(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? nullptr : strdup(text);

    if (!ascii)
        return string;
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 0x7f)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}
