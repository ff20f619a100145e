#include "monitor/import/set.h"

#include "collector/settings/merge.h"
#include "collector/settings/syntax.h"
#include "collector/settings/write.h"
#include "collector/text.h"
#include "monitor/import/notes.h"

#include <stdlib.h>
#include <string.h>

static bool reads_back(const struct fg_setting *setting, const struct fg_settings *settings)
{
    struct fg_settings read;
    char *text = nullptr;
    size_t size;
    FILE *file = open_memstream(&text, &size);

    if (!file)
        return false;
    fg_setting_write(setting, settings, "a remark", file);
    const bool is_same = !fclose(file) && !fg_settings_parse(&read, text, nullptr, nullptr, nullptr) &&
                         fg_setting_is_same(setting, settings, &read);
    free(text);
    return is_same;
}

bool fg_mango_set(struct fg_settings *settings, const char *key, const char *value,
                  const struct fg_mango_option *source)
{
    struct fg_settings alone;
    char line[FG_LINE_SIZE];
    char why[FG_SETTING_ERROR_SIZE] = "a file of settings cannot hold it";

    fg_settings_init(&alone);
    if (fg_format(line, sizeof line, "%s=%s", key, value) && fg_settings_apply(&alone, line, why) &&
        reads_back(fg_setting_find(key), &alone) && fg_settings_apply(settings, line, why))
        return true;
    fg_mango_note(source, "left out: %s", why);
    return false;
}

bool fg_mango_can_head(const char *name)
{
    struct fg_settings read;
    char text[FG_SECTION_SIZE + sizeof "[]\nhidden"];

    if (!fg_format(text, FG_SECTION_SIZE, "%s", name))
        return false;
    fg_mango_clean(text);
    return !strcmp(text, name) && !fg_is_top_section(name) && fg_format(text, sizeof text, "[%s]\nhidden", name) &&
           !fg_settings_parse(&read, text, name, nullptr, nullptr) && read.hidden;
}
