/* RFC 8536 has the files' format, and POSIX that of a rule such as "CET-1CEST,M3.5.0,M10.5.0/3". */
#include "overlay/hud/zone.h"

#include "collector/text.h"
#include "overlay/hud/facts.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HOUR_S = 3600, DAY_S = 24 * HOUR_S, FILE_LIMIT = 64 << 10, HEADER_BYTES = 44, TYPE_BYTES = 6 };

static const struct fg_zone utc = {0, "UTC"};

/* Since 1970, for a year from then on. Months count from 0, and 12 is the next January. */
static int64_t days_before(int year, int month)
{
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    const int last = month > 1 ? year : year - 1; /* the last year whose February is past */

    return (year - 1970) * INT64_C(365) + last / 4 - last / 100 + last / 400 - 477 + before[month];
}

static int weekday_of(int64_t days)
{
    return (int)((days + 4) % 7);
}

static struct tm calendar_of(int64_t local_s)
{
    const int64_t days = FG_MAX(local_s, 0) / DAY_S;
    const int second = (int)(FG_MAX(local_s, 0) % DAY_S);
    int year = 1970 + (int)(days / 366);
    int month = 0;

    while (days_before(year, 12) <= days)
        year++;
    while (days_before(year, month + 1) <= days)
        month++;
    return (struct tm){.tm_sec = second % 60,
                       .tm_min = second / 60 % 60,
                       .tm_hour = second / HOUR_S,
                       .tm_mday = (int)(days - days_before(year, month)) + 1,
                       .tm_mon = month,
                       .tm_year = year - 1900,
                       .tm_wday = weekday_of(days),
                       .tm_yday = (int)(days - days_before(year, 0))};
}

static bool skip(const char **at, char character)
{
    const bool found = **at == character;

    *at += found;
    return found;
}

/* 0 if there is none. */
static int scan_number(const char **at, int most)
{
    uint64_t number;

    return fg_scan_u64(at, &number) ? (int)FG_MIN(number, (unsigned)most) : 0;
}

static int32_t scan_time(const char **at)
{
    const int sign = skip(at, '-') ? -1 : 1;
    int32_t seconds = 0;

    skip(at, '+');
    for (int unit = HOUR_S; unit && (unit == HOUR_S || skip(at, ':')); unit /= 60)
        seconds += unit * scan_number(at, 167);
    return sign * seconds;
}

/* The zone keeps its offset if the text has none. */
static bool scan_zone(const char **at, struct fg_zone *zone)
{
    const bool quoted = skip(at, '<');
    const size_t length = strcspn(*at, quoted ? ">" : "0123456789+-,/\n");

    fg_format(zone->name, sizeof zone->name, "%.*s", (int)length, *at);
    *at += length;
    skip(at, '>');
    if (**at && strchr("0123456789+-", **at))
        zone->offset_s = -scan_time(at);
    return length >= 3;
}

/* When the clocks change in that year, in local seconds. */
static int64_t scan_change(const char **at, int year)
{
    int64_t day = days_before(year, 0);

    skip(at, ',');
    if (skip(at, 'M')) {
        const int month = scan_number(at, 12);
        const int week = skip(at, '.') ? scan_number(at, 5) : 1;
        const int weekday = skip(at, '.') ? scan_number(at, 6) : 0;
        day = days_before(year, FG_MAX(month - 1, 0));
        day += (weekday - weekday_of(day) + 7) % 7 + (week - 1) * 7;
        day -= day >= days_before(year, month) ? 7 : 0;
    } else if (skip(at, 'J')) { /* from 1, with no leap day */
        const int number = scan_number(at, 365);
        day = number < 60 ? day + number - 1 : days_before(year, 2) + number - 60;
    } else {
        day += scan_number(at, 365);
    }
    return day * DAY_S + (skip(at, '/') ? scan_time(at) : 2 * HOUR_S);
}

static struct fg_zone by_rule(const char *rule, int64_t unix_s)
{
    struct fg_zone winter = utc;

    if (!scan_zone(&rule, &winter))
        return utc;
    struct fg_zone summer = {winter.offset_s + HOUR_S, ""};
    if (!scan_zone(&rule, &summer))
        return winter;
    if (*rule != ',')
        rule = ",M3.2.0,M11.1.0"; /* as libc assumes */
    const int year = calendar_of(unix_s + winter.offset_s).tm_year + 1900;
    const int64_t start = scan_change(&rule, year) - winter.offset_s;
    const int64_t end = scan_change(&rule, year) - summer.offset_s;
    return (start < end ? unix_s >= start && unix_s < end : unix_s >= start || unix_s < end) ? summer : winter;
}

static uint64_t big_endian(const char *bytes, int count)
{
    uint64_t number = 0;

    while (count--)
        number = number << 8 | (unsigned char)*bytes++;
    return number;
}

enum count { UT_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, NAME_BYTES };

static uint64_t count_of(const char *header, enum count count)
{
    return big_endian(header + 20 + (size_t)count * 4, 4);
}

/* With its header; 0 if the `size` bytes hold no such block. */
static size_t block_size(const char *header, size_t size, unsigned time_bytes)
{
    if (size < HEADER_BYTES || memcmp(header, "TZif", 4) != 0)
        return 0;
    const uint64_t bytes = HEADER_BYTES + count_of(header, CHANGES) * (time_bytes + 1) +
                           count_of(header, TYPES) * TYPE_BYTES + count_of(header, NAME_BYTES) +
                           count_of(header, LEAPS) * (time_bytes + 4) + count_of(header, STANDARD_FLAGS) +
                           count_of(header, UT_FLAGS);
    return bytes <= size ? (size_t)bytes : 0;
}

/* The file is terminated. Its first block, of 32-bit times, is only for old readers. */
static bool by_file(const char *file, size_t size, int64_t unix_s, struct fg_zone *zone)
{
    const size_t first = block_size(file, size, 4);
    const char *header = file + first;
    const size_t second = first ? block_size(header, size - first, 8) : 0;
    if (!second)
        return false;

    const size_t changes = (size_t)count_of(header, CHANGES);
    const char *times = header + HEADER_BYTES;
    const char *types = times + changes * 9;
    const char *rule = header + second;
    size_t past = 0;
    while (past < changes && (int64_t)big_endian(times + past * 8, 8) <= unix_s)
        past++;
    if (past == changes && skip(&rule, '\n') && *rule != '\n') {
        *zone = by_rule(rule, unix_s);
        return true;
    }
    const size_t index = past ? (unsigned char)times[changes * 8 + past - 1] : 0;
    const char *type = types + index * TYPE_BYTES;
    if (index >= count_of(header, TYPES) || (unsigned char)type[5] >= count_of(header, NAME_BYTES))
        return false;
    zone->offset_s = (int32_t)big_endian(type, 4);
    fg_format(zone->name, sizeof zone->name, "%s",
              types + (size_t)count_of(header, TYPES) * TYPE_BYTES + (unsigned char)type[5]);
    return true;
}

struct fg_zone fg_zone_at(const char *tz, int64_t unix_s)
{
    const char *name = tz ? tz + (*tz == ':') : "/etc/localtime";
    char *file = malloc(FILE_LIMIT);
    char path[PATH_MAX];
    struct fg_zone zone;

    fg_format(path, sizeof path, "%s%s", *name == '/' ? "" : "/usr/share/zoneinfo/", name);
    const ssize_t size = file ? fg_read_part(path, 0, file, FILE_LIMIT) : -1;
    if (size < 0 || !by_file(file, (size_t)size, unix_s, &zone))
        zone = by_rule(name, unix_s);
    free(file);
    return zone;
}

void fg_zone_format(const struct fg_zone *zone, int64_t unix_s, const char *format, char *out, size_t size)
{
    struct tm time = calendar_of(unix_s + zone->offset_s);

    time.tm_gmtoff = zone->offset_s;
    time.tm_zone = *zone->name ? zone->name : "?"; /* with none, strftime would ask libc's zone */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (!strftime(out, size, format, &time))
        *out = 0;
#pragma GCC diagnostic pop
}
