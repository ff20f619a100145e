#include "monitor/tui/figures.h"

#include "collector/text.h"
#include "monitor/tui/paint.h"

#include <math.h>
#include <string.h>

double fg_number_of(const struct fg_value *value)
{
    return fg_value_ok(value) ? value->number : NAN;
}

double fg_known(double number)
{
    return number < 0 ? NAN : number;
}

struct fg_figure fg_number_text(double number, int decimals)
{
    static const double scales[] = {1, 10, 100, 1000};
    struct fg_figure figure = {"-"};
    char digits[FG_VALUE_TEXT_SIZE] = "";
    char *first = digits + sizeof digits - 1;

    if (isnan(number))
        return figure;
    decimals = FG_CLAMP(decimals, 0, 3);
    const double scaled = number * scales[decimals];
    uint64_t whole = scaled >= 0 && scaled < 1e12 ? (uint64_t)(scaled + 0.5) : UINT64_MAX;
    if (fabs((double)whole - scaled) > 0.499) { /* near a tie, only printf rounds as the other views do */
        if (!fg_format(figure.text, sizeof figure.text / 2, "%.*f", decimals, number))
            fg_format(figure.text, sizeof figure.text, "%.2e", number);
        return figure;
    }
    for (int place = 0; whole || place <= decimals; place++, whole /= 10) {
        if (place && place == decimals)
            *--first = '.';
        *--first = (char)('0' + whole % 10);
    }
    memcpy(figure.text, first, (size_t)(digits + sizeof digits - first));
    return figure;
}

static struct fg_figure followed_by(struct fg_figure figure, const char *ending)
{
    strncat(figure.text, ending, sizeof figure.text - 1 - strlen(figure.text));
    return figure;
}

/* Three digits, and then the name of the power of `base` that they count. Those of the first power are whole. */
static struct fg_figure scaled_text(double number, double base, const char *const names[7])
{
    int power = 0;

    for (; fabs(number) >= 999.5 && power < 6; power++)
        number /= base;
    const int decimals = power ? (fabs(number) < 9.995) + (fabs(number) < 99.95) : 0;
    return followed_by(fg_number_text(number, decimals), isnan(number) ? "" : names[power]);
}

struct fg_figure fg_size_text(double bytes)
{
    return scaled_text(bytes, 1024, (const char *const[]){"", "K", "M", "G", "T", "P", "E"});
}

struct fg_figure fg_count_text(double count)
{
    return scaled_text(count, 1000, (const char *const[]){"", "k", "M", "G", "T", "P", "E"});
}

struct fg_figure fg_duration_text(double seconds)
{
    struct fg_figure figure = {"-"};

    if (!(seconds >= 0 && seconds < 1e15))
        return figure;
    const long long whole = (long long)seconds;
    if (whole < 3600)
        fg_format(figure.text, sizeof figure.text, "%lld:%02lld", whole / 60, whole % 60);
    else if (whole < 100LL * 3600)
        fg_format(figure.text, sizeof figure.text, "%lldh%02lldm", whole / 3600, whole / 60 % 60);
    else
        fg_format(figure.text, sizeof figure.text, "%lldd%02lldh", whole / 86400, whole / 3600 % 24);
    return figure;
}

struct fg_figure fg_quantity_text(double number, const char *unit, int decimals)
{
    static const char *const sizes[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};

    if (isnan(number))
        return fg_number_text(number, 0);
    if (fg_starts_with(unit, "MiB"))
        return followed_by(scaled_text(number * 1024 * 1024, 1024, sizes), unit + strlen("MiB"));
    if (!strcmp(unit, "C"))
        return followed_by(fg_number_text(number, 0), fg_glyph("°C", " C"));
    if (!strcmp(unit, "min") && number >= 60)
        return fg_duration_text(number * 60);
    if (!strcmp(unit, "MHz") && number >= 1000)
        return followed_by(fg_number_text(number / 1000, 2), " GHz");
    const bool is_count = !*unit || *unit == '/';
    const struct fg_figure figure =
        is_count && number >= 1e4 ? fg_count_text(number) : fg_number_text(number, decimals == 3 ? 1 : decimals);
    return followed_by(followed_by(figure, is_count || *unit == '%' || *unit == 'x' ? "" : " "), unit);
}

struct fg_figure fg_metric_text(double number, enum fg_metric_id id)
{
    return fg_quantity_text(number, fg_metrics[id].unit, fg_metrics[id].decimals);
}
