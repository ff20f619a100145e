/* Which programs get no overlay. No state; any thread; needs only libc. */
#pragma once

enum { FG_BLOCKLIST_SIZE = 2048, FG_BLOCKLIST_ENTRY_SIZE = 128 };

/*
 * Writes a list as people type it in its plain form: entries without spaces around them, between commas.
 * False if it or an entry is too long, or it holds a control character or a path.
 */
bool fg_blocklist_parse(const char *text, char out[FG_BLOCKLIST_SIZE]);

struct fg_suspect {
    const char *program;
    bool (*has_library)(const char *file);
};

/*
 * Whether a plain list, which ends at a newline too and may be empty for the default one, blocks a process.
 * If it is by a library and not by name, `library` gets the library's name; otherwise it is left empty.
 */
bool fg_blocklist_blocks(const char *list, const struct fg_suspect *suspect, char library[FG_BLOCKLIST_ENTRY_SIZE]);
