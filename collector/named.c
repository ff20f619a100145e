#include "collector/named.h"

#include "collector/text.h"

#include <string.h>

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define BLANKS " \t\r\n"

static bool add(struct fg_named_list *list, const char *text, size_t length, char error[FG_NAMED_ERROR_SIZE])
{
    struct fg_named named = {.total = -1};

    if (!fg_format(named.name, sizeof named.name, "%.*s", (int)FG_MIN(length, FG_NAMED_SIZE), text)) {
        fg_format(error, FG_NAMED_ERROR_SIZE, "a counter's name has %d bytes at most", FG_NAMED_SIZE - 1);
        return false;
    }
    if (!strspn(named.name, ALPHANUMERIC) || named.name[strspn(named.name, ALPHANUMERIC " _-.:=/()#%+&")]) {
        fg_make_printable(named.name);
        fg_format(error, FG_NAMED_ERROR_SIZE, "'%s' cannot be a counter's name; names stand between commas",
                  named.name);
        return false;
    }
    if (fg_named_find(list, named.name))
        return true;
    if (list->count == FG_NAMED_LIMIT) {
        fg_format(error, FG_NAMED_ERROR_SIZE, "%d counters can be asked for at most", FG_NAMED_LIMIT);
        return false;
    }
    fg_value_miss(&named.value, FG_STALE, "it has not been counted yet");
    list->items[list->count++] = named;
    return true;
}

bool fg_named_parse(struct fg_named_list *list, const char *text, char error[FG_NAMED_ERROR_SIZE])
{
    while (*(text += strspn(text, BLANKS ","))) {
        size_t length = strcspn(text, ",");
        while (strchr(BLANKS, text[length - 1]))
            length--;
        if (!add(list, text, length, error))
            return false;
        text += length;
    }
    return true;
}

void fg_named_format(const struct fg_named_list *list, char out[FG_NAMED_LIST_SIZE])
{
    *out = 0;
    for (unsigned i = 0; i < list->count; i++)
        out = stpcpy(stpcpy(out, i ? "," : ""), list->items[i].name);
}

const struct fg_named *fg_named_find(const struct fg_named_list *list, const char *name)
{
    for (unsigned i = 0; i < list->count; i++)
        if (!strcmp(list->items[i].name, name))
            return &list->items[i];
    return nullptr;
}

void fg_named_miss_all(struct fg_named_list *list, const struct fg_value *missing)
{
    for (unsigned i = 0; i < list->count; i++) {
        list->items[i].value = *missing;
        list->items[i].total = -1;
    }
}

void fg_named_copy(struct fg_named_list *to, const struct fg_named_list *from)
{
    to->count = from->count;
    memcpy(to->items, from->items, from->count * sizeof *from->items);
}

const char *fg_named_ending(enum fg_named_kind kind, enum fg_named_part part)
{
    static const char *const endings[FG_NAMED_KINDS][FG_NAMED_PARTS] = {{"per_s", "counted_pct", "count"},
                                                                        {"per_frame", "frames_pct", nullptr}};
    return endings[kind][part];
}

bool fg_named_metric(enum fg_named_kind kind, const char *name, enum fg_named_part part, char out[FG_NAMED_METRIC_SIZE])
{
    const char *ending = fg_named_ending(kind, part);

    return ending && fg_format(out, FG_NAMED_METRIC_SIZE, "%s%s_%s", kind == FG_NAMED_GPU ? "gl_" : "", name, ending);
}

struct fg_value fg_named_value(const struct fg_named *named, enum fg_named_part part)
{
    struct fg_value value = named->value;

    if (part == FG_NAMED_COUNTED)
        value.number = named->counted_pct;
    else if (part == FG_NAMED_TOTAL && named->total >= 0)
        fg_value_set(&value, named->total);
    else if (part == FG_NAMED_TOTAL && fg_value_ok(&value))
        fg_value_miss(&value, FG_UNSUPPORTED, "it is not added up");
    return value;
}

void fg_named_format_value(const struct fg_named *named, enum fg_named_part part, char out[FG_VALUE_TEXT_SIZE])
{
    static const int decimals[FG_NAMED_PARTS] = {2, 1, 0};
    const struct fg_value value = fg_named_value(named, part);

    if (!fg_value_ok(&value) || !fg_format(out, FG_VALUE_TEXT_SIZE, "%.*f", decimals[part], value.number))
        out[0] = 0;
}
