#include "monitor/logs/words.h"

#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/json_text.h"

#include <stdarg.h>
#include <stdio.h>

enum { SENTENCE_SIZE = 2048 };

void fg_run_out_of_memory(void)
{
    exit(fg_fail("out of memory"));
}

static void *sure(void *memory)
{
    if (!memory)
        fg_run_out_of_memory();
    return memory;
}

void *fg_run_allocate(size_t size)
{
    return sure(calloc(1, FG_MAX(size, 1)));
}

void *fg_run_resize(void *items, size_t count, size_t item_size)
{
    return sure(reallocarray(items, FG_MAX(count, 1), item_size));
}

char *fg_run_string(const char *text)
{
    json_t *valid = sure(fg_json_text(text));
    char *copy = sure(strdup(json_string_value(valid)));

    json_decref(valid);
    fg_make_printable(copy);
    return copy;
}

char *fg_run_text(struct fg_csv_text text)
{
    char *raw = sure(strndup(text.start, fg_csv_length(text)));
    char *copy = fg_run_string(raw);

    free(raw);
    return copy;
}

void fg_run_unguard(char *text)
{
    bool starts_cell = true;
    char *out = text;

    for (; *text; text++) {
        const char next = *text;
        if (!(starts_cell && next == '\'' && text[1] && strchr("=+-@", text[1])))
            *out++ = next;
        starts_cell = next == ';' || (starts_cell && next == ' ');
    }
    *out = 0;
}

void fg_run_set_fact(struct fg_run *run, enum fg_fact fact, struct fg_csv_text text)
{
    if (!fg_csv_length(text))
        return;
    free(run->facts[fact]);
    run->facts[fact] = fg_run_text(text);
}

void fg_run_format_fact(struct fg_run *run, enum fg_fact fact, const char *format, ...)
{
    char text[SENTENCE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fg_run_set_fact(run, fact, (struct fg_csv_text){text, text + strlen(text)});
}

void fg_run_note(struct fg_run *run, const char *format, ...)
{
    char text[SENTENCE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    *FG_RUN_APPEND(run->notes, run->note_count) = fg_run_string(text);
}
