/* A picture of a HUD with example values, made with no game. */
#pragma once

#include "collector/settings/settings.h"

enum { FG_PREVIEW_LEAST_SIDE = 16, FG_PREVIEW_MOST_SIDE = 8192 };

/*
 * Writes a PNG of a window of that size, in pixels. Returns 0 or a negative errno: -EINVAL for a size out of range,
 * -EEXIST for a file that is no earlier preview, and -EBADMSG or -EFBIG for a font that cannot be used, which
 * fg_font_trouble words.
 */
int fg_preview_write(const struct fg_settings *settings, const char *png_path, int width, int height);
