#include "overlay/hud/wine.h"

#include "collector/text.h"
#include "overlay/hud/facts.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

/* Proton keeps Wine in files/lib/wine/ARCH, or in dist/lib/wine. */
enum { PROTON_DEPTH = 5, CHUNK = 16 << 10, OVERLAP = 64, LIBRARY_LIMIT = 32 << 20 };

static bool find_ntdll(const char *maps, char path[PATH_MAX])
{
    const char *name = strstr(maps, "/ntdll.so\n");

    name = name ? name : strstr(maps, "/ntdll.dll.so\n");
    if (!name)
        return false;
    while (name > maps && name[-1] != '\n')
        name--;
    name = strchr(name, '/');
    return fg_format(path, PATH_MAX, "%.*s", (int)strcspn(name, "\n"), name);
}

/* Beside its script `proton` lies `version`, with a time and then a name such as "proton-9.0-4" or "GE-Proton9-20". */
static bool ask_proton(const char *ntdll, char *out, size_t size)
{
    const char *end = ntdll + strlen(ntdll);
    char path[PATH_MAX];
    char text[128];

    for (int depth = 0; depth <= PROTON_DEPTH && (end = memrchr(ntdll, '/', (size_t)(end - ntdll))); depth++) {
        fg_format(path, sizeof path, "%.*s/proton", (int)(end - ntdll), ntdll);
        if (fg_read_part(path, 0, text, sizeof text) < 0)
            continue;
        fg_format(path, sizeof path, "%.*s/version", (int)(end - ntdll), ntdll);
        const char *name = fg_read_part(path, 0, text, sizeof text) > 0 ? strchr(text, ' ') : nullptr;
        if (!name)
            continue;
        name++;
        name += strncasecmp(name, "proton-", strlen("proton-")) ? 0 : strlen("proton-");
        fg_format(out, size, "%s%.*s", strcasestr(name, "proton") ? "" : "Proton ", (int)strcspn(name, "\r\n"), name);
        return true;
    }
    return false;
}

/* The library holds its build's name, such as "wine-8.0 (Staging)". */
static void ask_library(const char *ntdll, char *out, size_t size)
{
    char chunk[CHUNK];
    ssize_t length;

    fg_format(out, size, "Wine");
    for (off_t at = 0; at < LIBRARY_LIMIT && (length = fg_read_part(ntdll, at, chunk, CHUNK)) > 0;
         at += CHUNK - OVERLAP) {
        const char *end = chunk + FG_MIN(length, CHUNK - OVERLAP + 4);
        for (const char *name = chunk; (name = memmem(name, (size_t)(end - name), "wine-", 5));) {
            name += 5;
            const size_t digits = strspn(name, "0123456789");
            if (digits && name[digits] == '.') {
                fg_format(out, size, "Wine %.*s", (int)strcspn(name, " \n"), name);
                return;
            }
        }
    }
}

void fg_wine_version(const char *maps, char *out, size_t size)
{
    char ntdll[PATH_MAX];

    *out = 0;
    if (find_ntdll(maps, ntdll) && !ask_proton(ntdll, out, size))
        ask_library(ntdll, out, size);
}
