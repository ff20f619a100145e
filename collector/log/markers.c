#include "collector/log/markers.h"

#include "collector/text.h"

#include <string.h>

const char *fg_marker_fault(const char *name)
{
    char printable[FG_MARKER_SIZE];

    if (!name[strspn(name, " ")])
        return "a marker needs a name";
    if (!fg_format(printable, sizeof printable, "%s", name))
        return "a marker's name has 100 bytes at most";
    if (strchr(name, FG_MARKER_SEPARATOR))
        return "a marker's name cannot have a |, which stands between those of one frame";
    fg_make_printable(printable);
    return strcmp(printable, name) != 0 ? "a marker's name is one line, with no control characters" : nullptr;
}

/* Where the first `count` names end. */
static size_t end_of(const struct fg_markers *markers, unsigned count)
{
    const char *at = markers->names;

    for (unsigned i = 0; i < count; i++)
        at = strchrnul(at + (i > 0), FG_MARKER_SEPARATOR);
    return (size_t)(at - markers->names);
}

static unsigned count_until(const struct fg_markers *markers, int64_t time_ns)
{
    unsigned count = 0;

    while (count < markers->count && markers->times_ns[count] <= time_ns)
        count++;
    return count;
}

bool fg_markers_add(struct fg_markers *markers, const char *name, int64_t time_ns)
{
    const unsigned place = count_until(markers, time_ns);
    const size_t at = end_of(markers, place);
    const char separator[] = {FG_MARKER_SEPARATOR, 0};
    char names[FG_MARKERS_SIZE];

    if (markers->count == FG_MARKER_LIMIT ||
        !fg_format(names, sizeof names, "%.*s%s%s%s%s", (int)at, markers->names, place ? separator : "", name,
                   !place && markers->count ? separator : "", markers->names + at))
        return false;
    memcpy(markers->names, names, strlen(names) + 1);
    memmove(markers->times_ns + place + 1, markers->times_ns + place, (markers->count++ - place) * sizeof time_ns);
    markers->times_ns[place] = time_ns;
    return true;
}

void fg_markers_take(struct fg_markers *markers, int64_t time_ns, char out[FG_MARKERS_SIZE])
{
    const unsigned due = count_until(markers, time_ns);
    const size_t length = end_of(markers, due);
    const char *rest = markers->names + length + (due && due < markers->count);

    fg_format(out, FG_MARKERS_SIZE, "%.*s", (int)length, markers->names);
    memmove(markers->names, rest, strlen(rest) + 1);
    markers->count -= due;
    memmove(markers->times_ns, markers->times_ns + due, markers->count * sizeof time_ns);
}
