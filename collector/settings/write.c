#include "collector/settings/write.h"

#include "collector/settings/spelling.h"
#include "collector/settings/syntax.h"
#include "collector/text.h"

#include <string.h>

enum { REMARK_COLUMN = 36 };

static bool reads_back_bare(const char *value)
{
    char line[FG_SETTING_VALUE_SIZE + sizeof "= "];

    fg_format(line, sizeof line, "= %s", value);
    return !*fg_find_comment(line) && line[strlen(line) - 1] != ';' && !strcmp(fg_unquote(fg_trim(line + 1)), value);
}

static void write_line(const char *key, const char *value, const char *remark, FILE *out)
{
    const char *quote = reads_back_bare(value) ? "" : strpbrk(value, "\"\\") ? "'" : "\"";
    const int length = fprintf(out, "%s =%s%s%s%s", key, *value ? " " : "", quote, value, quote);

    if (remark)
        fprintf(out, "%*s # %s", FG_MAX(REMARK_COLUMN - length, 0), "", remark);
    fputc('\n', out);
}

void fg_setting_write(const struct fg_setting *setting, const struct fg_settings *settings, const char *remark,
                      FILE *out)
{
    char value[FG_SETTING_VALUE_SIZE];
    char *rest = value;

    fg_setting_format(setting, settings, value);
    do
        write_line(setting->key, strsep(&rest, "\n"), remark, out);
    while (rest && *rest);
}

void fg_settings_write(const struct fg_settings *settings, const struct fg_settings *base, FILE *out)
{
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        if (!base || !fg_setting_is_same(setting, settings, base))
            fg_setting_write(setting, settings, nullptr, out);
}
