/* Foreign text and missing values in JSON. */
#pragma once

#include <jansson.h>
#include <math.h>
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

static inline json_t *fg_json_text_or_null(const char *text)
{
    return text && *text ? fg_json_text(text) : json_null();
}

static inline json_t *fg_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

/* Takes `item`. If memory ran out, here or in making it, `*list` becomes nullptr, which json_pack passes on. */
static inline void fg_json_append(json_t **list, json_t *item)
{
    if (json_array_append_new(*list, item)) {
        json_decref(*list);
        *list = nullptr;
    }
}
