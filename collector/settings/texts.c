/* The types of the values that are kept as text. */
#include "collector/settings/chord.h"
#include "collector/settings/layout.h"
#include "collector/settings/spelling.h"
#include "collector/settings/values.h"
#include "collector/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPLAIN(context, ...) (fg_format((context)->cause, sizeof(context)->cause, __VA_ARGS__), false)

static bool store(const struct fg_setting *setting, void *field, const char *text)
{
    return strlen(text) < setting->size && fg_format(field, setting->size, "%s", text);
}

/* A setting's `words` is what stands for an empty field. */
static void format_text(const struct fg_setting *setting, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    const char *text = field;
    fg_format(out, FG_SETTING_VALUE_SIZE, "%s", *text || !setting->words ? text : setting->words);
}

static size_t home_mark_at(const char *text)
{
    static const char marks[][8] = {"~", "$HOME", "${HOME}"};

    for (size_t i = 0; i < FG_COUNT(marks); i++)
        if (fg_starts_with(text, marks[i]) && strchr("/", text[strlen(marks[i])]))
            return strlen(marks[i]);
    return 0;
}

bool fg_resolve_path(const char *text, struct fg_value_context *context, char out[PATH_MAX])
{
    const size_t mark = home_mark_at(text);
    const bool is_relative = !mark && *text != '/';
    const char *slash = is_relative && context->file ? strrchr(context->file, '/') : nullptr;
    const char *start = mark ? context->home : slash ? context->file : is_relative ? context->folder : "";

    if (mark && !(start && *start == '/'))
        return EXPLAIN(context, "HOME is not set, so '%.128s' leads nowhere", text);
    if (start ? !fg_format(out, PATH_MAX, "%.*s", slash ? (int)(slash - start) : -1, start) : !getcwd(out, PATH_MAX))
        return false;
    const size_t used = strlen(out);
    if (!fg_format(out + used, PATH_MAX - used, "%s%s", is_relative ? "/" : "", text + mark))
        return EXPLAIN(context, "a path has %d bytes at most", PATH_MAX - 1);
    for (size_t length = strlen(out); length > 1 && out[length - 1] == '/';)
        out[--length] = 0;
    return !strpbrk(out, "\r\n");
}

static bool parse_file(const struct fg_setting *setting, const char *text, void *field,
                       struct fg_value_context *context)
{
    char path[PATH_MAX];
    struct stat status;

    if (!*text)
        return store(setting, field, "");
    if (!fg_resolve_path(text, context, path))
        return false;
    if (stat(path, &status) || access(path, R_OK))
        return EXPLAIN(context, "needs a readable file, and %.256s is none: %s", path, strerror(errno));
    return S_ISREG(status.st_mode) && store(setting, field, path);
}

/* What a shell would replace, such as ~me or $USER, unless a folder really has that name. */
static bool is_left_unexpanded(const char *rest, const char *path)
{
    return (*rest == '~' || *rest == '$' || strstr(rest, "/$")) && access(path, F_OK);
}

/* It need not exist yet, and has to leave room for a file's name. */
static bool parse_folder(const struct fg_setting *setting, const char *text, void *field,
                         struct fg_value_context *context)
{
    char path[PATH_MAX];
    struct stat status;

    if (!*text)
        return store(setting, field, "");
    if (!fg_resolve_path(text, context, path))
        return false;
    if (is_left_unexpanded(text + home_mark_at(text), path))
        return EXPLAIN(context, "only ~ and $HOME are replaced in a path, so write '%.128s' out", text);
    return strlen(path) < PATH_MAX - NAME_MAX && (stat(path, &status) || S_ISDIR(status.st_mode)) &&
           store(setting, field, path);
}

static bool parse_names(const struct fg_setting *, const char *text, void *field, struct fg_value_context *)
{
    char error[FG_NAMED_ERROR_SIZE];
    struct fg_named_list list;

    list.count = 0;
    if (!fg_named_parse(&list, text, error))
        return false;
    fg_named_format(&list, field);
    return true;
}

static bool parse_blocklist(const struct fg_setting *setting, const char *text, void *field, struct fg_value_context *)
{
    return strcasecmp(text, setting->words) ? fg_blocklist_parse(text, field) : store(setting, field, "");
}

static bool parse_trigger(const struct fg_setting *setting, const char *text, void *field,
                          struct fg_value_context *context)
{
    const char *const names[FG_NAMED_KINDS] = {context->settings->events, context->settings->gpu_events};
    struct fg_trigger trigger;

    return fg_trigger_parse(&trigger, text, names, context->cause) && store(setting, field, text);
}

static bool parse_address(const struct fg_setting *setting, const char *text, void *field, struct fg_value_context *)
{
    const bool has_domain = strchr(text, ':') != strrchr(text, ':');
    char full[32];
    unsigned part[4];
    int end = 0;

    if (!strcasecmp(text, setting->words))
        return store(setting, field, "");
    if (text[strspn(text, "0123456789abcdefABCDEF:.")] ||
        !fg_format(full, sizeof full, "%s%s", has_domain ? "" : "0:", text))
        return false;
    /* NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string-to-number-conversion): the widths rule an overflow out */
    sscanf(full, "%8x:%2x:%2x.%1x%n", part, part + 1, part + 2, part + 3, &end);
    return end && !full[end] && part[2] < 32 && part[3] < 8 &&
           fg_format(full, sizeof full, "%04x:%02x:%02x.%x", part[0], part[1], part[2], part[3]) &&
           store(setting, field, full);
}

static bool parse_chord(const struct fg_setting *setting, const char *text, void *field,
                        struct fg_value_context *context)
{
    if (!*text || !strcasecmp(text, setting->words))
        return store(setting, field, "");
    return fg_chord_check(text, context->cause, sizeof context->cause) && store(setting, field, text);
}

/* `out` is as long as `text`. */
static void straighten_quotes(const char *text, char *out)
{
    for (const char *at = text, *end; *at; at = end) {
        end = fg_skip_quoted(text, at);
        char *piece = out;
        *(out = mempcpy(out, at, (size_t)(end - at))) = 0;
        const char *inside = fg_unquote(piece);
        if (inside != piece) {
            const size_t length = strlen(inside);
            *piece = '"';
            memmove(piece + 1, inside, length + 1);
            out = stpcpy(piece + 1 + length, "\"");
        }
    }
}

static bool parse_row(const struct fg_setting *setting, const char *text, void *field, struct fg_value_context *context)
{
    char *rows = field;
    const size_t used = strlen(rows);
    char *row = rows + used;

    if (!*text)
        return store(setting, field, "");
    if (used + strlen(text) + sizeof "\n" > setting->size)
        return EXPLAIN(context, "the rows have %d bytes at most in all", setting->size - 1);
    straighten_quotes(text, row);
    if (!fg_layout_check_row(row, context->cause, sizeof context->cause)) {
        *row = 0;
        return false;
    }
    memcpy(row + strlen(row), "\n", sizeof "\n");
    return true;
}

const struct fg_setting_type fg_file_type = {parse_file, format_text, .has_commas = true};
const struct fg_setting_type fg_folder_type = {parse_folder, format_text, .has_commas = true};
const struct fg_setting_type fg_names_type = {parse_names, format_text, .has_commas = true};
const struct fg_setting_type fg_blocklist_type = {parse_blocklist, format_text, .has_commas = true};
const struct fg_setting_type fg_trigger_type = {parse_trigger, format_text, .has_commas = true};
const struct fg_setting_type fg_address_type = {.parse = parse_address, .format = format_text};
const struct fg_setting_type fg_chord_type = {.parse = parse_chord, .format = format_text};
const struct fg_setting_type fg_row_type = {parse_row, format_text, .has_commas = true, .repeats = true};
