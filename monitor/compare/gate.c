#include "monitor/compare/gate.h"

#include "collector/nearest.h"
#include "collector/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define REFUSE(...) (fg_format(error, FG_GATE_ERROR_SIZE, __VA_ARGS__), false)

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

static bool take_name(struct fg_gate *gate, const char **cursor, char error[FG_GATE_ERROR_SIZE])
{
    const int length = (int)strcspn(*cursor, " \t<>=!");
    char name[FG_GATE_TEXT_SIZE];
    struct fg_nearest nearest = {.typed = name};

    fg_format(name, sizeof name, "%.*s", length, *cursor);
    *cursor = skip_spaces(*cursor + length);
    const int id = fg_statistic_find(name);
    if (id >= 0) {
        gate->id = (enum fg_statistic_id)id;
        return true;
    }
    if (!isalpha((unsigned char)*name))
        return REFUSE("a condition starts with a figure, as in 'avg_fps < 60'");
    fg_format(error, FG_GATE_ERROR_SIZE, "there is no figure '%s'", name);
    for (int i = 0; i < FG_STAT_COUNT; i++)
        fg_nearest_offer(&nearest, fg_statistics[i].name);
    fg_nearest_suggest(&nearest, error, FG_GATE_ERROR_SIZE);
    return false;
}

/* Only a sign together with a percent sign makes a limit relative. Either alone has two readings. */
static bool check_form(const struct fg_gate *gate, int sign, char error[FG_GATE_ERROR_SIZE])
{
    const char *name = fg_statistics[gate->id].name;
    const char *towards = gate->direction < 0 ? "< -" : "> +";
    const double size = fabs(gate->limit);

    if ((sign || gate->is_relative) && !strcmp(fg_statistics[gate->id].unit, "%"))
        return REFUSE("%s is a share already, and takes a plain number: '%s %c %g'", name, name, *towards, size);
    if (sign && !gate->is_relative)
        return REFUSE("a change is given in percent, as in '%s %s3%%', and a level with no sign", name, towards);
    if (gate->is_relative && !sign)
        return REFUSE("a percentage is a change from A and needs its sign, as in '%s %s3%%'", name, towards);
    if (sign == -gate->direction)
        return REFUSE("it would hold when nothing has changed; a fall is '%s < -%g%%', and a rise '%s > +%g%%'", name,
                      size, name, size);
    if (gate->direction < 0 && (gate->is_relative ? size >= 100 : size == 0 && !gate->is_inclusive))
        return REFUSE("it can never hold, since %s is never negative", name);
    return true;
}

static bool parse(struct fg_gate *gate, const char *at, char error[FG_GATE_ERROR_SIZE])
{
    char *end;

    if (!take_name(gate, &at, error))
        return false;
    const struct fg_statistic *statistic = &fg_statistics[gate->id];
    if (*at != '<' && *at != '>')
        return REFUSE("<, >, <= or >= must follow the figure; put the condition in quotes: '%s %c 60'", statistic->name,
                      statistic->better == FG_BETTER_HIGHER ? '<' : '>');
    gate->direction = *at++ == '<' ? -1 : 1;
    gate->is_inclusive = *at == '=';
    at = skip_spaces(at + gate->is_inclusive);
    const int sign = (*at == '+') - (*at == '-');
    at = skip_spaces(at + abs(sign));
    gate->limit = strtod(at, &end) * (sign ? sign : 1);
    if (end == at || end != at + strspn(at, "0123456789."))
        return REFUSE("its limit must be a number such as 60 or 16.7, or a change such as -3%%");
    at = skip_spaces(end);
    gate->is_relative = *at == '%';
    if (gate->is_relative || !strncasecmp(at, statistic->unit, strlen(statistic->unit)))
        at += gate->is_relative ? 1 : strlen(statistic->unit);
    if (*skip_spaces(at))
        return REFUSE("'%s' cannot follow the limit; conditions have commas between them", skip_spaces(at));
    fg_format(gate->text, sizeof gate->text, "%s %s%s %s%.10g%s", statistic->name, gate->direction < 0 ? "<" : ">",
              gate->is_inclusive ? "=" : "", sign > 0 ? "+" : "", gate->limit, gate->is_relative ? "%" : "");
    return check_form(gate, sign, error);
}

bool fg_gates_parse(struct fg_gates *gates, const char *text, char error[FG_GATE_ERROR_SIZE])
{
    char condition[2 * FG_GATE_TEXT_SIZE];

    do {
        const size_t length = strcspn(text, ",");
        if (text[length] && isdigit((unsigned char)text[length + 1]))
            return REFUSE("a number takes a decimal point and no comma");
        if (gates->count == FG_GATE_LIMIT)
            return REFUSE("there can be %d conditions at most", FG_GATE_LIMIT);
        if (!fg_format(condition, sizeof condition, "%.*s", (int)length, text))
            return REFUSE("a condition has %zu bytes at most", sizeof condition - 1);
        if (!parse(&gates->list[gates->count], skip_spaces(condition), error))
            return false;
        gates->count++;
        text += length;
    } while (*text++);
    return true;
}

bool fg_gate_is_past(const struct fg_gate *gate, double value, double limit)
{
    /* Frame times are floats, so 20.1 ms must still equal a limit of 20.1. */
    return fabs(value - limit) <= 1e-7 * fabs(limit) ? gate->is_inclusive : (value - limit) * gate->direction > 0;
}
