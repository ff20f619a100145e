#include "overlay/core/loader.h"

#include "collector/text.h"

#include <dlfcn.h>

static void *open_own(const struct fg_link *link, const char *file)
{
    char path[PATH_MAX];

    fg_format(path, sizeof path, "%s/%s", link->folder, file);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

const struct fg_renderer *fg_load_gl_renderer(struct fg_link *link, struct fg_trim *trim)
{
    /* One library wins for each soname, so our copy must not displace one that the game may load later. */
    const bool game_has_epoxy = dlopen("libepoxy.so.0", RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    if (!dlopen("libepoxy.so.0", RTLD_NOW | RTLD_LOCAL))
        open_own(link, FG_BUNDLED_EPOXY_FILE);
    void *library = open_own(link, FG_GL_FILE);
    const struct fg_renderer *(*entry)(struct fg_link *) = library ? dlsym(library, FG_QUOTE(FG_GL_ENTRY)) : nullptr;
    if (!entry) {
        if (link->shows_hud)
            link->notify("no HUD: %s", dlerror());
        return nullptr;
    }
    fg_trim_note(trim, dlsym(library, "epoxy_gl_version"), game_has_epoxy ? FG_KEEP_CODE : FG_CODE_ONCE);
    trim->late = dlsym(library, "epoxy_glGetString"); /* will lead to the GL library that libepoxy loads for good */
    return entry(link);
}
