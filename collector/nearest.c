#include "collector/nearest.h"

#include "collector/text.h"

#include <string.h>

enum { SIZE = FG_NEAREST_NAME_SIZE, SHORTEST_PART = 3, FAR = UINT16_MAX };

/* False if it is too long. */
static bool fold(const char *text, char out[SIZE])
{
    if (!fg_format(out, SIZE, "%s", text))
        return false;
    for (; *out; out++) {
        if (*out >= 'A' && *out <= 'Z')
            *out += 'a' - 'A';
        else if (*out == '_')
            *out = '-';
    }
    return true;
}

/* The fewest letters to add, drop, change or swap with their neighbours. */
static unsigned edits(const char *a, const char *b)
{
    const size_t a_length = strlen(a);
    const size_t b_length = strlen(b);
    unsigned rows[3][SIZE] = {};

    for (size_t i = 0; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = (unsigned)(i + j);
                continue;
            }
            row[j] = FG_MIN(FG_MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = FG_MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static unsigned distance_of(const char *typed, const char *name)
{
    char a[SIZE];
    char b[SIZE];

    if (!fold(typed, a) || !fold(name, b))
        return FAR;
    const unsigned distance = edits(a, b);
    return distance <= (strlen(a) + 1) / 3 || (strlen(a) >= SHORTEST_PART && strstr(b, a)) ? distance : FAR;
}

void fg_nearest_offer(struct fg_nearest *nearest, const char *name)
{
    const unsigned distance = distance_of(nearest->typed, name);
    unsigned place = 0;

    for (; place < nearest->count && nearest->best[place].distance <= distance; place++)
        if (!strcmp(nearest->best[place].name, name))
            return;
    if (distance == FAR || place == FG_NEAREST_LIMIT)
        return;
    nearest->count = FG_MIN(nearest->count + 1, FG_NEAREST_LIMIT);
    memmove(nearest->best + place + 1, nearest->best + place, (nearest->count - place - 1) * sizeof *nearest->best);
    fg_format(nearest->best[place].name, SIZE, "%s", name);
    nearest->best[place].distance = distance;
}

bool fg_nearest_suggest(const struct fg_nearest *nearest, char *message, size_t size)
{
    const size_t length = strlen(message);

    for (unsigned count = nearest->count; count; count--)
        if (fg_format(message + length, size - length, "; did you mean %s%s%s%s%s?", nearest->best[0].name,
                      count > 2 ? ", " : "", count > 2 ? nearest->best[1].name : "", count > 1 ? " or " : "",
                      count > 1 ? nearest->best[count - 1].name : ""))
            return true;
    message[length] = 0;
    return false;
}
