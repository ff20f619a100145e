/* loading SCENARIO: uses the dynamic loader in ways that the changing of imports must not disturb. It links no GL. */
#include "tests/hosts/check.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool interposes;

/* As other overlays and tracers do. */
__attribute__((visibility("default"))) void *dlopen(const char *file, int mode)
{
    static void *(*real)(const char *, int);

    if (!real || interposes)
        real = dlsym(RTLD_NEXT, "dlopen");
    return real(file, mode);
}

static void create_context(void)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);

    CHECK(eglInitialize(display, nullptr, nullptr) &&
          eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr));
}

static void *load(const char *file, int mode)
{
    void *library = dlopen(file, mode);

    CHECK(library);
    return library;
}

/* Prints the file from which the engine's call reaches its GL function. */
static void call(void *engine)
{
    const void *(*link_and_tell_caller)(void) = dlsym(engine, "link_and_tell_caller");
    Dl_info caller;

    CHECK(link_and_tell_caller && dladdr(link_and_tell_caller(), &caller));
    puts(basename(caller.dli_fname));
}

static void *look_up(void *unused)
{
    while (dlsym(RTLD_DEFAULT, "malloc"))
        continue;
    return unused;
}

static void fork_beside_lookups(void)
{
    pthread_t thread;
    int status;

    CHECK(!pthread_create(&thread, nullptr, look_up, nullptr));
    for (int i = 0; i < 200; i++) {
        const pid_t child = fork();
        if (!child) {
            alarm(10);
            _exit(!dlsym(load("./libnamesake.so", RTLD_LAZY), "can_link"));
        }
        CHECK(waitpid(child, &status, 0) == child && !status);
    }
}

/* Makes the sealed engine's imports writable, or writes to them. */
static int touch_imports(struct dl_phdr_info *library, size_t, void *writes)
{
    for (int i = 0; i < library->dlpi_phnum && strstr(library->dlpi_name, "libengine"); i++) {
        const ElfW(Phdr) *header = &library->dlpi_phdr[i];
        const uintptr_t last = library->dlpi_addr + header->p_vaddr + header->p_memsz - 1;
        char *page = (char *)(last - last % (size_t)getpagesize()); /* NOLINT(performance-no-int-to-ptr) */
        if (header->p_type == PT_GNU_RELRO && writes)
            *(volatile char *)page = *page;
        else if (header->p_type == PT_GNU_RELRO)
            CHECK(!mprotect(page, 1, PROT_READ | PROT_WRITE));
    }
    return 0;
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    create_context();
    if (!strcmp(argv[1], "constructors")) {
        for (int i = 0; i < 3; i++) {
            void *outer = load("./libouter.so", RTLD_LAZY);
            call(outer);
            dlclose(outer);
            CHECK(!dlopen("./libengine.so", RTLD_LAZY | RTLD_NOLOAD));
        }
    } else if (!strcmp(argv[1], "interposer")) {
        interposes = true;
        load("./libbase.so", RTLD_LAZY | RTLD_GLOBAL);
        call(load("./libengine.so", RTLD_LAZY));
    } else if (!strcmp(argv[1], "own-gl")) {
        load("libGL.so.1", RTLD_LAZY | RTLD_GLOBAL);
        call(load("./libengine.so", RTLD_LAZY | RTLD_DEEPBIND));
    } else if (!strcmp(argv[1], "unsealed")) {
        load("./libbase.so", RTLD_LAZY);
        void *engine = load("./libengine_sealed.so", RTLD_LAZY);
        dl_iterate_phdr(touch_imports, nullptr);
        call(engine);
        dl_iterate_phdr(touch_imports, engine);
    } else {
        fork_beside_lookups();
    }
    return 0;
}
