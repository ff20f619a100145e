#include "overlay/gl/window.h"

#include "collector/text.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
    GL_VERSION = 0x1f02,
    GLX_SWAP_INTERVAL_EXT = 0x20f1,
    GLX_LATE_SWAPS_TEAR_EXT = 0x20f3,
    GLX_SCREEN = 0x800c,
    GLX_WIDTH = 0x801d,
    GLX_HEIGHT = 0x801e,
    EGL_CONFIG_ID = 0x3028,
    EGL_NONE = 0x3038,
    EGL_MIN_SWAP_INTERVAL = 0x303b,
    EGL_MAX_SWAP_INTERVAL = 0x303c,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_LARGEST_PBUFFER = 0x3058,
    EGL_DRAW = 0x3059,
    EGL_GL_COLORSPACE_SRGB = 0x3089,
    EGL_CONTEXT_CLIENT_TYPE = 0x3097,
    EGL_GL_COLORSPACE = 0x309d,
};

/* By window system. The functions are nullptr if its library is not there. */
static struct library {
    atomic_bool loaded;
    void *(*current_context)(void);
    union {
        uintptr_t (*glx)(void);
        uintptr_t (*egl)(int32_t which);
    } current_surface;
    union {
        void (*glx)(void *display, uintptr_t drawable, int name, int32_t *value);
        unsigned (*egl)(void *display, uintptr_t surface, int32_t name, int32_t *value);
    } query;
    void *(*proc_address)(const char *name);
    void *file;
} libraries[2];

/* These are the files that libepoxy asks, so what they report is what it will see. They stay open for good. */
FG_COLD static void load(enum fg_window_system system)
{
    static const char *const names[][4] = {
        [FG_GLX] = {"glXGetCurrentContext", "glXGetCurrentDrawable", "glXQueryDrawable", "glXGetProcAddressARB"},
        [FG_EGL] = {"eglGetCurrentContext", "eglGetCurrentSurface", "eglQuerySurface", "eglGetProcAddress"},
    };
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    struct library *library = &libraries[system];
    void *functions[4] = {};

    void *file = system == FG_GLX ? dlopen("libGL.so.1", RTLD_LAZY) : dlopen("libEGL.so.1", RTLD_LAZY | RTLD_NOLOAD);
    for (size_t i = 0; file && i < FG_COUNT(functions); i++)
        functions[i] = dlsym(file, names[system][i]);
    dlerror();

    pthread_mutex_lock(&mutex);
    if (!library->loaded && functions[0] && functions[1] && functions[2] && functions[3]) {
        library->current_context = functions[0];
        library->current_surface.glx = functions[1];
        library->query.glx = functions[2];
        library->proc_address = functions[3];
        library->file = file;
    }
    library->loaded = true;
    pthread_mutex_unlock(&mutex);
}

FG_HOT enum fg_gl_current fg_window_context(const struct fg_present *present, const void **context)
{
    const struct library *library = &libraries[present->system];

    if (!library->loaded)
        load(present->system);
    if (!library->current_context)
        return FG_GL_NO_LIBRARY;
    *context = library->current_context();
    if (!*context)
        return FG_GL_NOT_CURRENT;
    const uintptr_t surface =
        present->system == FG_GLX ? library->current_surface.glx() : library->current_surface.egl(EGL_DRAW);
    return surface == present->surface ? FG_GL_CURRENT : FG_GL_NOT_CURRENT;
}

const void *fg_window_current_context(void)
{
    const void *context = nullptr;

    for (size_t i = 0; i < FG_COUNT(libraries) && !context; i++)
        if (libraries[i].loaded && libraries[i].current_context)
            context = libraries[i].current_context();
    return context;
}

uintptr_t fg_window_current_glx_drawable(void)
{
    const struct library *library = &libraries[FG_GLX];

    return library->loaded && library->current_context ? library->current_surface.glx() : 0;
}

static int32_t query(const struct fg_present *present, int32_t name)
{
    const struct library *library = &libraries[present->system];
    int32_t value = 0;

    if (present->system == FG_GLX)
        library->query.glx(present->display, present->surface, name, &value);
    else
        library->query.egl(present->display, present->surface, name, &value);
    return value;
}

bool fg_window_size(const struct fg_present *present, int *width, int *height)
{
    *width = query(present, present->system == FG_GLX ? GLX_WIDTH : EGL_WIDTH);
    *height = query(present, present->system == FG_GLX ? GLX_HEIGHT : EGL_HEIGHT);
    return *width > 0 && *height > 0 && *width <= UINT16_MAX && *height <= UINT16_MAX;
}

bool fg_window_is_srgb(const struct fg_present *present)
{
    return present->system == FG_EGL && query(present, EGL_GL_COLORSPACE) == EGL_GL_COLORSPACE_SRGB;
}

const char *fg_window_gl_string(const struct fg_present *present, unsigned name)
{
    const char *(*get_string)(unsigned) = libraries[present->system].proc_address("glGetString");
    return get_string ? get_string(name) : nullptr;
}

static bool glx_has(const struct fg_present *present, const char *extension)
{
    const struct library *library = &libraries[FG_GLX];
    int (*query_context)(void *, void *, int, int *) = dlsym(library->file, "glXQueryContext");
    const char *(*query_extensions)(void *, int) = dlsym(library->file, "glXQueryExtensionsString");
    int screen = 0;

    if (!query_context || !query_extensions ||
        query_context(present->display, library->current_context(), GLX_SCREEN, &screen))
        return false;
    const char *extensions = query_extensions(present->display, screen);
    return extensions && fg_has_word(extensions, ' ', extension);
}

bool fg_window_can_tear(const struct fg_present *present)
{
    return present->system == FG_GLX && glx_has(present, "GLX_EXT_swap_control_tear");
}

static enum fg_gl_pacing glx_pacing(const struct fg_present *present, int *interval)
{
    int (*get_interval)(void) = libraries[FG_GLX].proc_address("glXGetSwapIntervalMESA");

    if (glx_has(present, "GLX_MESA_swap_control") && get_interval) {
        *interval = get_interval();
    } else if (glx_has(present, "GLX_EXT_swap_control")) {
        *interval = query(present, GLX_SWAP_INTERVAL_EXT);
        if (fg_window_can_tear(present) && query(present, GLX_LATE_SWAPS_TEAR_EXT))
            *interval = -*interval;
    } else {
        return FG_GL_UNTOLD;
    }
    return FG_GL_INTERVAL;
}

/* EGL silently keeps the interval within what the surface's configuration allows. */
static enum fg_gl_pacing egl_pacing(const struct fg_present *present, int *interval)
{
    const struct library *library = &libraries[FG_EGL];
    unsigned (*choose)(void *, const int32_t *, void **, int32_t, int32_t *) = dlsym(library->file, "eglChooseConfig");
    unsigned (*get)(void *, void *, int32_t, int32_t *) = dlsym(library->file, "eglGetConfigAttrib");
    const int32_t wanted[] = {EGL_CONFIG_ID, query(present, EGL_CONFIG_ID), EGL_NONE};
    int32_t largest = -1; /* only a pbuffer has it, and for any other surface it is left as it is */
    int32_t count = 0;
    int32_t least;
    int32_t most;
    void *config;

    library->query.egl(present->display, present->surface, EGL_LARGEST_PBUFFER, &largest);
    if (largest >= 0)
        return FG_GL_OFFSCREEN;
    if (!choose || !get || !choose(present->display, wanted, &config, 1, &count) || !count ||
        !get(present->display, config, EGL_MIN_SWAP_INTERVAL, &least) ||
        !get(present->display, config, EGL_MAX_SWAP_INTERVAL, &most))
        return FG_GL_UNTOLD;
    *interval = FG_CLAMP(*interval, least, most);
    return FG_GL_INTERVAL;
}

enum fg_gl_pacing fg_window_pacing(const struct fg_present *present, int *interval)
{
    return present->system == FG_GLX ? glx_pacing(present, interval) : egl_pacing(present, interval);
}

/* Xlib has one handler of errors for the process, and calls it on the thread that reads the error. */
typedef int x_error_handler(void *display, void *error);
static x_error_handler *_Atomic games_handler;
static _Atomic pid_t trapping_thread;

static int trap_error(void *display, void *error)
{
    x_error_handler *handler = games_handler;

    return trapping_thread == gettid() || !handler ? 0 : handler(display, error);
}

/* It answers a drawable that is no window with an X error, which would end the game, and nothing tells those apart. */
static void set_interval_by_ext(const struct fg_present *present, int interval)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const struct library *library = &libraries[FG_GLX];
    void (*set)(void *, uintptr_t, int) = library->proc_address("glXSwapIntervalEXT");
    x_error_handler *(*set_handler)(x_error_handler *) = dlsym(library->file, "XSetErrorHandler");
    int (*synchronise)(void *, int) = dlsym(library->file, "XSync");

    if (!set || !set_handler || !synchronise)
        return;
    synchronise(present->display, false);
    pthread_mutex_lock(&mutex);
    trapping_thread = gettid();
    games_handler = set_handler(trap_error);
    set(present->display, present->surface, interval);
    synchronise(present->display, false);
    set_handler(games_handler);
    pthread_mutex_unlock(&mutex);
}

void fg_window_set_interval(const struct fg_present *present, int interval)
{
    const struct library *library = &libraries[present->system];

    if (present->system == FG_EGL) {
        unsigned (*set)(void *, int32_t) = dlsym(library->file, "eglSwapInterval");
        if (set)
            set(present->display, interval);
    } else if (interval >= 0 && glx_has(present, "GLX_MESA_swap_control")) {
        int (*set)(unsigned) = library->proc_address("glXSwapIntervalMESA");
        if (set)
            set((unsigned)interval);
    } else if (glx_has(present, "GLX_EXT_swap_control")) {
        set_interval_by_ext(present, interval);
    }
}

/* One that has been destroyed stays current, but EGL no longer answers for it. */
static bool egl_knows_context(const struct fg_present *present)
{
    const struct library *library = &libraries[FG_EGL];
    unsigned (*query_context)(void *, void *, int32_t, int32_t *) = dlsym(library->file, "eglQueryContext");

    return query_context &&
           query_context(present->display, library->current_context(), EGL_CONTEXT_CLIENT_TYPE, &(int32_t){0});
}

const char *fg_window_confirm_gl(const struct fg_present *present)
{
    const char *version = fg_window_gl_string(present, GL_VERSION);
    uint64_t major;
    uint64_t minor;

    if (!version)
        return "the context reports no GL version";
    const bool es = !strncmp(version, "OpenGL ES", strlen("OpenGL ES"));
    version += strcspn(version, "0123456789");
    if (!fg_scan_u64(&version, &major) || *version++ != '.' || !fg_scan_u64(&version, &minor))
        return "the context's GL version cannot be read";
    if (major < 2 || (!es && major == 2 && minor < 1))
        return "the context is older than OpenGL 2.1 and OpenGL ES 2.0";

    if (present->system == FG_GLX)
        return nullptr;
    if (!egl_knows_context(present))
        return "the game swaps with a context that it has destroyed";
    const bool found = es ? dlopen("libGLESv2.so.2", RTLD_LAZY) != nullptr
                          : dlopen("libGL.so.1", RTLD_LAZY) || dlopen("libOpenGL.so.0", RTLD_LAZY);
    dlerror();
    if (found)
        return nullptr;
    return es ? "libGLESv2.so.2 cannot be loaded" : "libGL.so.1 cannot be loaded";
}
