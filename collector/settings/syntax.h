/* Cuts text into entries: that of a file, and that of FRAMEGLASS_CONFIG or --set. Any thread; needs only libc. */
#pragma once

enum { FG_SECTION_SIZE = 50 }; /* inih's */

/* Valid during the call that it is given to, which may write into the value. */
struct fg_entry {
    unsigned line;       /* from 1; 0 outside a file */
    const char *section; /* empty at the top */
    const char *key;
    char *value;       /* nullptr for a bare key */
    const char *end;   /* in a file's text, where the next line starts */
    const char *fault; /* if not nullptr, why this is no entry; there is then no key */
};

typedef void fg_entry_handler(const struct fg_entry *entry, void *user);

/* The entries under a broken heading are left out. */
void fg_split_file(const char *text, fg_entry_handler *handle, void *user);

/* KEY=VALUE pairs, one a line; or else also between commas and semicolons. */
void fg_split_pairs(const char *text, bool one_a_line, fg_entry_handler *handle, void *user);

/* Where the comment of a line starts, or its end. */
const char *fg_find_comment(const char *line);
