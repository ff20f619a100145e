#include "collector/settings/values.h"

#include "collector/clock.h"
#include "collector/nearest.h"
#include "collector/settings/spelling.h"
#include "collector/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define PRINT(out, ...) fg_format(out, FG_SETTING_VALUE_SIZE, __VA_ARGS__)

static constexpr int WORD_SIZE = 32;
static constexpr int HIGHEST_LIMIT_FPS = 10000;
static constexpr int LONGEST_TIME_S = 24 * 3600;

/* False past the last. */
static bool word_of(const char *words, unsigned index, char word[WORD_SIZE])
{
    for (; words && index; index--)
        if ((words = strchr(words, ',')))
            words++;
    return words && fg_format(word, WORD_SIZE, "%.*s", (int)strcspn(words, ","), words);
}

/* Its index, or -1. */
static int find_word(const char *words, const char *text)
{
    char word[WORD_SIZE];

    for (unsigned i = 0; word_of(words, i, word); i++)
        if (fg_is_spelling_of(text, word))
            return (int)i;
    return -1;
}

/* 1, 0, or -1 if it is neither. */
static int read_switch(const char *text)
{
    const int index = find_word("no,yes,false,true,off,on,0,1,n,y,disabled,enabled", text);
    return index < 0 ? -1 : index % 2;
}

static bool parse_switch(const struct fg_setting *setting, const char *text, void *field, struct fg_value_context *)
{
    const int on = read_switch(text);

    if (on >= 0)
        *(bool *)field = on != (setting->type == &fg_off_switch_type);
    return on >= 0;
}

static void format_switch(const struct fg_setting *setting, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    PRINT(out, "%s", *(const bool *)field != (setting->type == &fg_off_switch_type) ? "yes" : "no");
}

static void suggest_word(const struct fg_setting *setting, const char *text, struct fg_value_context *context)
{
    struct fg_nearest nearest = {.typed = text};
    char word[WORD_SIZE];

    for (unsigned i = 0; word_of(setting->words, i, word); i++)
        fg_nearest_offer(&nearest, word);
    fg_nearest_suggest(&nearest, context->cause, sizeof context->cause);
}

/* The field is an enum or a bool. Digits never stand for on and off, since MangoHud's vsync=1 is off. */
static bool parse_choice(const struct fg_setting *setting, const char *text, void *field,
                         struct fg_value_context *context)
{
    const int on = read_switch(text);
    int index = find_word(setting->words, text);

    if (index < 0 && on >= 0)
        index = find_word(setting->words, on ? "yes" : "no");
    if (index < 0 && on >= 0 && !strspn(text, DIGITS))
        index = find_word(setting->words, on ? "on" : "off");
    if (index < 0)
        suggest_word(setting, text, context);
    else if (setting->size == sizeof(bool))
        *(bool *)field = index;
    else
        *(unsigned *)field = (unsigned)index;
    return index >= 0;
}

static void format_choice(const struct fg_setting *setting, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    *out = 0;
    word_of(setting->words, setting->size == sizeof(bool) ? *(const bool *)field : *(const unsigned *)field, out);
}

/*
 * Reads a decimal number whose point is one of `points`, and returns what follows it and its spaces, or nullptr.
 * "1,000" is refused, since it is 1 to some and 1000 to others.
 */
static const char *scan_number(const char *text, const char *points, double *number)
{
    const size_t sign = *text == '-' || *text == '+';
    const size_t point = sign + strspn(text + sign, DIGITS);
    const size_t decimals = text[point] && strchr(points, text[point]) ? strspn(text + point + 1, DIGITS) : 0;
    const size_t length = point + (decimals ? 1 + decimals : 0);
    char plain[2 * WORD_SIZE];

    if (length == sign || !fg_format(plain, sizeof plain, "%.*s", (int)length, text) ||
        (decimals == 3 && text[point] == ',' && text[sign] != '0'))
        return nullptr;
    if (decimals)
        plain[point] = '.';
    *number = strtod(plain, nullptr) + 0.0; /* never -0 */
    return text + length + strspn(text + length, " ");
}

static bool read_in_range(const struct fg_setting *setting, const char *text, const char *units, double *number,
                          struct fg_value_context *context)
{
    const char *unit = scan_number(text, ".,", number);

    if (find_word(setting->words, text) >= 0) {
        *number = setting->unset;
        return true;
    }
    suggest_word(setting, text, context);
    return unit && find_word(units, unit) >= 0 && *number >= setting->least && *number <= setting->most;
}

static void print_number(const struct fg_setting *setting, double number, char out[FG_SETTING_VALUE_SIZE])
{
    if (setting->words && number == setting->unset)
        PRINT(out, "%s", setting->words);
    else
        PRINT(out, "%.15g", number);
}

static bool parse_number(const struct fg_setting *setting, const char *text, void *field,
                         struct fg_value_context *context)
{
    double number;

    if (!read_in_range(setting, text, "", &number, context))
        return false;
    *(double *)field = number;
    return true;
}

static void format_number(const struct fg_setting *setting, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    print_number(setting, *(const double *)field, out);
}

static bool parse_whole(const struct fg_setting *setting, const char *text, void *field,
                        struct fg_value_context *context)
{
    double number;

    if (!read_in_range(setting, text, ",px", &number, context) || number != (int)number || strstr(text, ".000"))
        return false;
    *(int *)field = (int)number;
    return true;
}

static void format_whole(const struct fg_setting *setting, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    print_number(setting, *(const int *)field, out);
}

/* A whole number over 1 can only be a percentage. */
static bool parse_share(const struct fg_setting *, const char *text, void *field, struct fg_value_context *)
{
    double number;
    const char *unit = scan_number(text, ".,", &number);

    if (!unit || find_word(",%", unit) < 0 || number < 0 || number > 100)
        return false;
    if (*unit || (number > 1 && number == (int)number))
        number /= 100;
    if (number <= 1)
        *(double *)field = (int)(number * 1e6 + 0.5) / 1e6;
    return number <= 1;
}

static void format_share(const struct fg_setting *, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    const double share = *(const double *)field;

    PRINT(out, share > 0 && share < 1e-4 ? "%f" : "%g", share);
}

double fg_read_seconds(const char *text)
{
    static const double unit_s[] = {1, 1, 1, 1e-3, 60, 60, 3600};
    double number;
    const char *unit = scan_number(text, ".,", &number);
    const int index = unit ? find_word(",s,sec,ms,m,min,h", unit) : -1;

    return index < 0 ? -1 : number * unit_s[index];
}

static bool parse_time(const struct fg_setting *setting, const char *text, void *field, struct fg_value_context *)
{
    const double seconds = fg_read_seconds(text);

    if (seconds < 0 || seconds > LONGEST_TIME_S || (seconds > 0 && seconds < 1e-6))
        return false;
    if (setting->flags & FG_NEEDS_UNIT && seconds > 0 && !text[strspn(text, DIGITS "+., ")])
        return false;
    *(int64_t *)field = (int64_t)(seconds * 1e6 + 0.5) * 1000;
    return true;
}

static void format_time(const struct fg_setting *, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    const int64_t ns = *(const int64_t *)field;

    if (ns && ns < FG_SECOND)
        PRINT(out, "%.15gms", (double)ns / FG_MS);
    else
        PRINT(out, "%.15g%s", (double)ns / FG_SECOND, ns ? "s" : "");
}

/* #RGB needs its #, since three digits alone may be a colour that lost its zeros or its end. */
bool fg_read_colour(const char *text, uint32_t *colour)
{
    const char *digits = text + (*text == '#' ? 1 : strncasecmp(text, "0x", 2) ? 0 : 2);
    const size_t count = strspn(digits, DIGITS "abcdefABCDEF");
    const uint32_t value = (uint32_t)strtoul(digits, nullptr, 16);

    if (digits[count] || !(count == 6 || (count == 3 && *text == '#')))
        return false;
    *colour = count == 6 ? value : ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf)) * 0x11;
    return true;
}

static bool parse_colour(const struct fg_setting *, const char *text, void *field, struct fg_value_context *)
{
    return fg_read_colour(text, field);
}

static void format_colour(const struct fg_setting *, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    PRINT(out, "%06x", *(const uint32_t *)field);
}

/* "1,000" and "1.000" would hold a game at one frame a second. */
static bool has_thousands(const char *text)
{
    for (const char *at = text; (at = strchr(at, '1')); at++)
        if ((at == text || !strchr(DIGITS ".", at[-1])) && at[1] && strchr(".,", at[1]) && strspn(at + 2, DIGITS) == 3)
            return true;
    return false;
}

static bool parse_limits(const struct fg_setting *, const char *text, void *field, struct fg_value_context *)
{
    struct fg_pace pace = *(struct fg_pace *)field;

    if (has_thousands(text))
        return false;
    if (find_word("off,none,no,unlimited", text) >= 0)
        text = "0";
    memset(pace.limits_fps, 0, sizeof pace.limits_fps);
    pace.limit_count = 0;
    do {
        double fps;
        if (pace.limit_count == FG_LIMIT_LIST_SIZE || !(text = scan_number(text, ".", &fps)) ||
            (*text && !strchr(",+", *text)) || (fps != 0 && (fps < 1 || fps > HIGHEST_LIMIT_FPS)))
            return false;
        pace.limits_fps[pace.limit_count++] = fps;
        text += *text ? 1 + strspn(text + 1, " ") : 0;
    } while (*text);
    *(struct fg_pace *)field = pace;
    return true;
}

static void format_limits(const struct fg_setting *, const void *field, char out[FG_SETTING_VALUE_SIZE])
{
    const struct fg_pace *pace = field;

    *out = 0;
    for (unsigned i = 0; i < pace->limit_count; i++)
        fg_format(out + strlen(out), WORD_SIZE, "%s%.15g", i ? "," : "", pace->limits_fps[i]);
}

const struct fg_setting_type fg_switch_type = {parse_switch, format_switch, .is_switch = true};
const struct fg_setting_type fg_off_switch_type = {parse_switch, format_switch, .is_switch = true};
const struct fg_setting_type fg_choice_type = {.parse = parse_choice, .format = format_choice};
const struct fg_setting_type fg_number_type = {.parse = parse_number, .format = format_number};
const struct fg_setting_type fg_whole_type = {.parse = parse_whole, .format = format_whole};
const struct fg_setting_type fg_share_type = {.parse = parse_share, .format = format_share};
const struct fg_setting_type fg_time_type = {.parse = parse_time, .format = format_time};
const struct fg_setting_type fg_colour_type = {.parse = parse_colour, .format = format_colour};
const struct fg_setting_type fg_limits_type = {.parse = parse_limits, .format = format_limits};
