#include "monitor/tui/dialog.h"

#include "collector/clock.h"
#include "collector/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define MESSAGE_NS (8 * FG_SECOND)

static struct dialog {
    char label[512];
    char text[FG_PROMPT_SIZE];
    fg_prompt_listener *listener; /* of a prompt */
    void (*agreed)(void *);       /* of a question */
    void *context;
} dialog;

static struct {
    char text[512];
    enum fg_ink ink;
    int64_t until_ns;
} message;

void fg_dialog_prompt(const char *label, const char *text, fg_prompt_listener *listener, void *context)
{
    dialog = (struct dialog){.listener = listener, .context = context};
    fg_format(dialog.label, sizeof dialog.label, "%s", label);
    fg_format(dialog.text, sizeof dialog.text, "%s", text);
}

void fg_dialog_confirm(void (*agreed)(void *context), void *context, const char *format, ...)
{
    va_list arguments;

    dialog = (struct dialog){.agreed = agreed, .context = context};
    va_start(arguments, format);
    vsnprintf(dialog.label, sizeof dialog.label, format, arguments);
    va_end(arguments);
}

void fg_dialog_tell(enum fg_ink ink, const char *format, ...)
{
    va_list arguments;

    message.ink = ink;
    message.until_ns = fg_now() + MESSAGE_NS;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
}

int64_t fg_dialog_due_ns(void)
{
    return fg_now() < message.until_ns ? message.until_ns : FG_NEVER;
}

static bool continues_a_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static void edit(char *text, int key)
{
    size_t length = strlen(text);
    char bytes[MB_LEN_MAX];

    if (key == FG_KEY_BACKSPACE) {
        while (length && continues_a_character(text[--length]))
            continue;
    } else if (key == FG_KEY_CONTROL('U') || key == FG_KEY_CONTROL('W')) {
        length = 0;
    } else if (key < FG_KEY_UP && iswprint((wint_t)key)) {
        const size_t size = wcrtomb(bytes, (wchar_t)key, &(mbstate_t){0});
        if (size < FG_PROMPT_SIZE - length) {
            memcpy(text + length, bytes, size);
            length += size;
        }
    }
    text[length] = 0;
}

bool fg_dialog_key(const struct fg_input *input)
{
    const struct dialog asked = dialog;
    const int key = input->key;

    message.until_ns = 0;
    if (input->is_pasted && (!asked.listener || key < ' ' || key >= FG_KEY_UP))
        return true;
    if (asked.agreed) {
        dialog.agreed = nullptr;
        if (key == 'y' || key == 'Y')
            asked.agreed(asked.context);
        return true;
    }
    if (!asked.listener || key == FG_KEY_UP || key == FG_KEY_DOWN || key >= FG_KEY_WHEEL_UP)
        return false;
    if (key == FG_KEY_ENTER || key == FG_KEY_ESCAPE) {
        dialog.listener = nullptr;
        asked.listener(asked.context, key == FG_KEY_ENTER ? FG_PROMPT_ENTERED : FG_PROMPT_CANCELLED, asked.text);
    } else {
        edit(dialog.text, key);
        asked.listener(asked.context, FG_PROMPT_EDITED, dialog.text);
    }
    return true;
}

static void draw_prompt(struct fg_area line)
{
    const char *text = dialog.text;

    fg_paint_left(&line, FG_MIN(fg_text_cells(dialog.label), line.width * 3 / 4), FG_INK_KEY, dialog.label);
    fg_take_left(&line, 1);
    while (*text && (fg_text_cells(text) >= line.width || continues_a_character(*text)))
        text++;
    fg_paint_text(&line, FG_INK_STRONG, text);
    fg_paint_backdrop(fg_take_left(&line, 1), FG_BACKDROP_TAB);
    fg_paint_at_end(&line, FG_INK_DIM, "  Enter accepts, Esc cancels ");
}

bool fg_dialog_draw(struct fg_area line)
{
    static const char choices[] = " y/n ";

    if (!dialog.agreed && !dialog.listener && fg_now() >= message.until_ns)
        return false;
    fg_paint_clear(line);
    if (dialog.agreed)
        fg_paint_backdrop(line, FG_BACKDROP_ALERT);
    fg_take_left(&line, 1);
    if (dialog.agreed) {
        fg_paint_left(&line, FG_MIN(fg_text_cells(dialog.label), line.width - (int)strlen(choices)), FG_INK_STRONG,
                      dialog.label);
        fg_paint_text(&line, FG_INK_STRONG, choices);
    } else if (dialog.listener) {
        draw_prompt(line);
    } else {
        fg_paint_left(&line, line.width, message.ink, message.text);
    }
    return true;
}
