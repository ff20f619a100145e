#include "monitor/import/notes.h"

#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/import/options.h"
#include "monitor/json_text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

enum { NOTE_LIMIT = 2000, NOTE_SIZE = 512 };

static struct note {
    char *text;
    size_t origin_length;
    unsigned line;
} notes[NOTE_LIMIT];
static size_t note_count, left_out;

void fg_mango_clean(char *text)
{
    json_t *valid = fg_json_text(text);

    fg_format(text, strlen(text) + 1, "%s", valid ? json_string_value(valid) : "");
    json_decref(valid);
    fg_make_printable(text);
}

static void keep(const struct fg_mango_option *option, const char *text)
{
    size_t at = note_count;
    const struct note new = {note_count < NOTE_LIMIT ? strdup(text) : nullptr, strlen(option->origin), option->line};

    left_out += !new.text;
    for (size_t i = note_count; new.text && i--;) {
        if (!strcmp(notes[i].text, text)) {
            free(new.text);
            return;
        }
        if (notes[i].line > new.line && notes[i].origin_length == new.origin_length &&
            !strncmp(notes[i].text, text, new.origin_length))
            at = i;
    }
    if (new.text) {
        memmove(&notes[at + 1], &notes[at], (note_count++ - at) * sizeof *notes);
        notes[at] = new;
    }
}

void fg_mango_note(const struct fg_mango_option *option, const char *format, ...)
{
    char words[PATH_MAX + NOTE_SIZE];
    char text[2 * sizeof words];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(words, option ? NOTE_SIZE : sizeof words, format, arguments);
    va_end(arguments);
    if (!option) {
        fg_mango_clean(words);
        fg_tell("%s", words);
        return;
    }
    fg_format(text, sizeof text, "%s:%u: %s%s: %s", option->origin, option->line, option->key,
              option->is_implied ? ", of the preset" : "", words);
    fg_mango_clean(text);
    keep(option, text);
}

void fg_mango_notes_flush(void)
{
    for (size_t i = 0; i < note_count; i++) {
        fg_tell("%s", notes[i].text);
        free(notes[i].text);
    }
    if (left_out)
        fg_tell("%zu more notes are left out", left_out);
    note_count = left_out = 0;
}
