/* The settings as rows of one table, from which parsing, checking, help and the manual derive. Constant. */
#pragma once

#include "collector/settings/settings.h"

enum { FG_SETTING_LIMIT = 64, FG_SETTING_VALUE_SIZE = FG_ROWS_SIZE };

enum {
    FG_AT_START = 1,     /* a change counts from the game's next start */
    FG_NAMES_OTHERS = 2, /* other values may refer to it, so it is read before them */
    FG_NEEDS_UNIT = 4,   /* a time whose plain number MangoHud takes for ms */
};

/* What a value is read against. */
struct fg_value_context {
    const struct fg_settings *settings;
    const char *home, *folder;         /* for ~ and for relative paths; nullptr for none and for the current one */
    const char *file;                  /* if not nullptr, relative paths start beside this file instead */
    char cause[FG_SETTING_ERROR_SIZE]; /* a parser that fails may say more here than the setting's form does */
};

struct fg_setting;

/* LC_NUMERIC must be C. A parser that fails changes nothing. */
struct fg_setting_type {
    bool (*parse)(const struct fg_setting *setting, const char *text, void *field, struct fg_value_context *context);
    void (*format)(const struct fg_setting *setting, const void *field, char out[FG_SETTING_VALUE_SIZE]);
    bool is_switch;  /* its bare key means yes */
    bool has_commas; /* with words after them */
    bool repeats;    /* each value adds a line to the field; an empty one clears it */
};

struct fg_setting {
    const char *key, *initial;
    const struct fg_setting_type *type;
    unsigned short offset, size;
    const char *form, *help;
    const char *words; /* between commas: a choice's, in the order of its enum; or the one for `unset` or no text */
    unsigned flags;
    float least, most; /* of a number */
    int unset;
};

/* Ends with a nullptr key. */
extern const struct fg_setting fg_setting_table[];

/* By a key as people type it; nullptr if there is none. */
const struct fg_setting *fg_setting_find(const char *key);

/* Sets a value, which it trims and unquotes in place; nullptr is a bare key. On failure it says why in `cause`. */
bool fg_setting_parse(const struct fg_setting *setting, char *value, struct fg_settings *settings,
                      struct fg_value_context *context);

void fg_setting_format(const struct fg_setting *setting, const struct fg_settings *settings,
                       char out[FG_SETTING_VALUE_SIZE]);

bool fg_setting_is_same(const struct fg_setting *setting, const struct fg_settings *a, const struct fg_settings *b);

/* Names the nearest keys, or says that it is MangoHud's. */
void fg_setting_describe_unknown(const char *key, char error[FG_SETTING_ERROR_SIZE]);
