/* MangoHud's options, read as MangoHud reads them. Main thread only. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { FG_MANGO_FILE_LIMIT = 1 << 20, FG_MANGO_OPTION_LIMIT = 2048, FG_MANGO_VALUE_SIZE = 2048 };

/* Key and value are printable UTF-8. */
struct fg_mango_option {
    const char *origin; /* a file or a variable; borrowed */
    unsigned line;      /* in a variable, which option it is */
    bool is_implied;    /* by the built-in preset that this line names */
    bool was_cut;       /* a # took its whole value */
    bool was_mended;    /* it held what is not text */
    char key[64];
    char value[FG_MANGO_VALUE_SIZE]; /* "1" for a bare key */
};

/* In the order in which they apply. Large; only `count` and `is_overfull` need to start at 0. */
struct fg_mango {
    size_t count;
    bool is_overfull; /* an option had no room */
    struct fg_mango_option options[FG_MANGO_OPTION_LIMIT];
};

/* A file's text without its BOM, to be freed. nullptr if it cannot be read, is too large or is no text, and says so. */
char *fg_mango_load(const char *path);

/* Add the line that `text` starts with; all its lines; or the options of a text such as MANGOHUD_CONFIG's. */
void fg_mango_add_line(struct fg_mango *config, const char *text, const char *origin, unsigned line);
void fg_mango_add_file(struct fg_mango *config, const char *text, const char *origin);
void fg_mango_add_variable(struct fg_mango *config, const char *text, const char *origin);

/* The last of that key, which is the one that counts, or nullptr. */
const struct fg_mango_option *fg_mango_find(const struct fg_mango *config, const char *key);

const char *fg_mango_text(const struct fg_mango *config, const char *key, const char *otherwise);

/* What is no number is 0. */
long fg_mango_integer(const struct fg_mango *config, const char *key, long otherwise);
double fg_mango_real(const struct fg_mango *config, const char *key, double otherwise);
uint32_t fg_mango_colour(const struct fg_mango *config, const char *key, uint32_t otherwise);

/* By its line, or else by `full` and the defaults. */
bool fg_mango_is_on(const struct fg_mango *config, const char *key);

/* Copies a list's next item, without the spaces around it, and moves past it. False at the end. */
bool fg_mango_next_item(const char **list, char item[FG_MANGO_VALUE_SIZE]);
