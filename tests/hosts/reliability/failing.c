/*
 * A preload that makes calls to libc fail, if they come from a file whose name starts with FAILING_FILE. A site is a
 * function and the innermost callers that led to it: "open64 libframeglass-core.so+1a2b ...".
 *
 *   FAILING_SITE   Without it nothing fails, and the site of each call is appended to the file `calls`
 *   FAILING_TURN   The call at that site that fails first, from 1. It is appended to `calls`
 *   FAILING_THEN   What fails after it: none, that site, or all
 *
 * A process that tries again without end is ended with status 99.
 */
#include "tests/hosts/check.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SITE_DEPTH = 3, SITE_SIZE = 256, OWN_FRAMES = 4, SPINNING = 50000, SPINNING_STATUS = 99 };

/* Integers and pointers are passed alike, so one type stands for all of the functions. */
#define WORDS long a, long b, long c, long d, long e, long f, long g
typedef long any_function(WORDS);

enum function {
#define OWN(name) ID_##name,
#define SETS(name, ...) OWN(name)
#define RETURNS SETS
#define CLOSES SETS
#include "tests/hosts/reliability/failing.def"
#undef OWN
    FUNCTION_COUNT
};

static const char *const names[] = {
#define OWN(name) #name,
#include "tests/hosts/reliability/failing.def"
#undef OWN
#undef SETS
#undef RETURNS
#undef CLOSES
};

static const char *file, *site, *then;
static long turn;
static _Atomic long turns, failures;

/* The overlay has a dlsym of its own, which calls some of these. */
static any_function *next(enum function function)
{
    static any_function *_Atomic found[FUNCTION_COUNT];

    if (!found[function])
        found[function] = ((typeof(dlsym) *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"))(RTLD_NEXT, names[function]);
    return found[function];
}

/* Whatever takes a lock of the dynamic loader is done here. */
__attribute__((constructor)) static void prepare(void)
{
    for (enum function function = 0; function < FUNCTION_COUNT; function++)
        CHECK(next(function));
    backtrace(&(void *){}, 1);
    site = getenv("FAILING_SITE");
    then = getenv("FAILING_THEN");
    turn = getenv("FAILING_TURN") ? strtol(getenv("FAILING_TURN"), nullptr, 10) : 1;
    file = getenv("FAILING_FILE");
}

/* The name of the file that has the address, or nullptr if its calls are not to fail. */
static const char *owner_of(void *address, size_t *offset)
{
    struct dl_find_object object;

    if (!file || _dl_find_object(address, &object))
        return nullptr;
    const struct link_map *map = object.dlfo_link_map;
    const char *name = *map->l_name ? basename(map->l_name) : program_invocation_short_name;
    *offset = (size_t)address - map->l_addr;
    return strncmp(name, file, strlen(file)) ? nullptr : name;
}

static void describe(enum function function, char text[SITE_SIZE])
{
    void *frames[OWN_FRAMES + SITE_DEPTH];
    const int count = backtrace(frames, COUNT(frames));
    int length = snprintf(text, SITE_SIZE, "%s", names[function]);
    size_t offset;

    for (int i = 0, depth = 0; i < count && depth < SITE_DEPTH; i++) {
        const char *owner = owner_of(frames[i], &offset);
        if (owner)
            length += snprintf(text + length, SITE_SIZE - (size_t)length, " %.40s+%zx", owner, offset);
        depth += owner || depth;
    }
}

/* The overlay's threads have descriptors of their own, so none is kept. */
static void note(char text[SITE_SIZE])
{
    const int fd = open("calls", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    const size_t length = strlen(text);

    text[length] = '\n';
    CHECK(fd >= 0 && write(fd, text, length + 1) > 0 && !close(fd));
}

static bool is_due(enum function function)
{
    char text[SITE_SIZE];

    if (turns >= turn && !strcmp(then, "all"))
        return true;
    if (site && strncmp(site, names[function], strlen(names[function])) != 0)
        return false;
    describe(function, text);
    if (site && strcmp(site, text) != 0)
        return false;
    const long count = site ? ++turns : 0;
    if (!site || count == turn)
        note(text);
    return count == turn || (count > turn && !strcmp(then, "site"));
}

static bool fails(enum function function, void *caller, int error)
{
    if (!owner_of(caller, &(size_t){}))
        return false;
    const int saved_errno = errno;
    const bool due = is_due(function);
    if (due && ++failures == SPINNING)
        _exit(SPINNING_STATUS);
    errno = due ? error : saved_errno;
    return due;
}

#define FAILS(name, error) fails(ID_##name, __builtin_return_address(0), error)

/* The function sees the real caller, on which dlopen's search depends. */
#define PASS_ON(name) __attribute__((musttail)) return next(ID_##name)(a, b, c, d, e, f, g)

#define STAND_IN(name)                                                                                                 \
    any_function stand_in_##name __asm__(#name);                                                                       \
    long stand_in_##name(WORDS)

#define SETS(name, result, error)                                                                                      \
    STAND_IN(name)                                                                                                     \
    {                                                                                                                  \
        if (FAILS(name, error))                                                                                        \
            return result;                                                                                             \
        PASS_ON(name);                                                                                                 \
    }
#define RETURNS(name, error) SETS(name, error, error)
#define CLOSES(name)                                                                                                   \
    STAND_IN(name)                                                                                                     \
    {                                                                                                                  \
        const long result = next(ID_##name)(a, b, c, d, e, f, g);                                                      \
        return FAILS(name, EIO) ? -1 : result;                                                                         \
    }
#define OWN(name)
#include "tests/hosts/reliability/failing.def"

/* The time of day and the monotonic clock are always there. */
STAND_IN(clock_gettime)
{
    if ((clockid_t)a != CLOCK_MONOTONIC && (clockid_t)a != CLOCK_REALTIME && FAILS(clock_gettime, EINVAL))
        return -1;
    PASS_ON(clock_gettime);
}

/* So that dlerror has a message. */
STAND_IN(dlopen)
{
    if (FAILS(dlopen, ENOMEM))
        a = (long)"/dev/null/library";
    PASS_ON(dlopen);
}

int dprintf(int fd, const char *restrict format, ...)
{
    va_list arguments;

    if (FAILS(dprintf, ENOSPC))
        return -1;
    va_start(arguments, format);
    const int result = vdprintf(fd, format, arguments);
    va_end(arguments);
    return result;
}

/* Waiting on a futex of one's own and waking it take no resource, and libc's locks rest on that too. */
STAND_IN(syscall)
{
    const bool is_sure = a == SYS_futex && ((int)c == FUTEX_WAIT_BITSET_PRIVATE || (int)c == FUTEX_WAKE_PRIVATE);

    if (!is_sure && FAILS(syscall, ENOMEM))
        return -1;
    PASS_ON(syscall);
}
