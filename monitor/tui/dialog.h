/* The bottom line, while it asks or tells something. One thing at a time. Main thread only. */
#pragma once

#include "monitor/tui/input.h"

enum { FG_PROMPT_SIZE = 256 };

enum fg_prompt_event { FG_PROMPT_EDITED, FG_PROMPT_ENTERED, FG_PROMPT_CANCELLED };

/* The prompt has closed by the time it hears of either of the last two, so it may open another. */
typedef void fg_prompt_listener(void *context, enum fg_prompt_event event, const char *text);

/* Edits one line, which starts as `text`. Up, down and the wheel still reach the page. Copies both strings. */
void fg_dialog_prompt(const char *label, const char *text, fg_prompt_listener *listener, void *context);

/* Asks a question, and calls `agreed` on y. Any other key declines. */
void fg_dialog_confirm(void (*agreed)(void *context), void *context, const char *format, ...) FG_PRINTF(3, 4);

/* Shows a message until the next key, or for some seconds. */
void fg_dialog_tell(enum fg_ink ink, const char *format, ...) FG_PRINTF(2, 3);

/* When the message goes, or FG_NEVER. */
int64_t fg_dialog_due_ns(void);

/* For the frame. Each returns whether it took the key, or the line. */
bool fg_dialog_key(const struct fg_input *input);
bool fg_dialog_draw(struct fg_area line);
