/*
 * A preload that gives the software driver GL_AMD_performance_monitor, once MESA_EXTENSION_OVERRIDE has named it.
 * A begin that it refuses raises a real GL error. Any other misuse ends the process. For one context.
 */
#include "tests/hosts/stage.h"

#include <dlfcn.h>

enum { GROUP_BASE = 70, COUNTER_BASE = 500, MONITOR_LIMIT = 256 };
enum { SQ, TA, CB, EMPTY, ODD };

static const struct {
    const char *name;
    GLint capacity;
} groups[] = {{"SQ", 2}, {"TA", 8}, {"CB", 1}, {"EMPTY", 0}, {"ODD", 1}};

/* TA and CB exclude each other. */
static const struct counter {
    const char *name;
    GLuint group;
    GLenum type;
    double value; /* for each of the host's units of work */
    int begins;   /* that succeed; negative for all */
    bool silent;  /* it has no record in a result */
} counters[] = {
    {"WAVES", SQ, GL_UNSIGNED_INT64_AMD, 5e9, -1, false},
    {"INSTS", SQ, GL_UNSIGNED_INT, 1e9, -1, false},
    {"BUSY", SQ, GL_PERCENTAGE_AMD, 12.5, -1, false},
    {"BIAS", TA, GL_FLOAT, -0.5, -1, false},
    {"BUSY", TA, GL_PERCENTAGE_AMD, 25, -1, false},
    {"SILENT", TA, GL_UNSIGNED_INT, 1, -1, true},
    {"WRITES", CB, GL_UNSIGNED_INT, 7, -1, false},
    {"NEVER", EMPTY, GL_UNSIGNED_INT, 1, -1, false},
    {"REFUSED", ODD, GL_UNSIGNED_INT, 1, 0, false},
    {"TIRING", ODD, GL_UNSIGNED_INT, 1, 10, false},
    {"STRANGE", ODD, GL_DOUBLE, 1, -1, false},
};

static struct monitor {
    bool exists;
    unsigned chosen; /* a bit for each counter */
    unsigned units, polls;
} monitors[MONITOR_LIMIT];

static GLuint active;
static int begun[COUNT(counters)];

/* The host adds to it. */
unsigned mock_units;

static const struct counter *counter_at(GLuint group, GLuint id)
{
    CHECK(id - COUNTER_BASE < COUNT(counters) && counters[id - COUNTER_BASE].group == group - GROUP_BASE);
    return &counters[id - COUNTER_BASE];
}

static struct monitor *monitor_at(GLuint name)
{
    CHECK(name < MONITOR_LIMIT && monitors[name].exists);
    return &monitors[name];
}

static void get_groups(GLint *count, GLsizei room, GLuint *ids)
{
    *count = COUNT(groups);
    for (GLint i = 0; i < *count && i < room; i++)
        ids[i] = GROUP_BASE + (GLuint)i;
}

static void get_counters(GLuint group, GLint *count, GLint *capacity, GLsizei room, GLuint *ids)
{
    CHECK(group - GROUP_BASE < COUNT(groups));
    *capacity = groups[group - GROUP_BASE].capacity;
    *count = 0;
    for (GLuint i = 0; i < COUNT(counters); i++)
        if (counters[i].group == group - GROUP_BASE && (*count)++ < room)
            ids[*count - 1] = COUNTER_BASE + i;
}

static void get_group_name(GLuint group, GLsizei room, const GLsizei *length, char *name)
{
    CHECK(group - GROUP_BASE < COUNT(groups) && !length);
    snprintf(name, (size_t)room, "%s", groups[group - GROUP_BASE].name);
}

static void get_counter_name(GLuint group, GLuint id, GLsizei room, const GLsizei *length, char *name)
{
    CHECK(!length);
    snprintf(name, (size_t)room, "%s", counter_at(group, id)->name);
}

static void get_info(GLuint group, GLuint id, GLenum what, GLenum *type)
{
    CHECK(what == GL_COUNTER_TYPE_AMD);
    *type = counter_at(group, id)->type;
}

static void generate(GLsizei count, GLuint *name)
{
    for (*name = 1; *name < MONITOR_LIMIT && monitors[*name].exists;)
        ++*name;
    CHECK(count == 1 && *name < MONITOR_LIMIT);
    monitors[*name] = (struct monitor){.exists = true};
}

static void discard(GLsizei count, const GLuint *name)
{
    CHECK(count == 1 && *name != active);
    monitor_at(*name)->exists = false;
}

static void choose(GLuint name, GLboolean enable, GLuint group, GLint count, const GLuint *id)
{
    CHECK(enable && count == 1);
    monitor_at(name)->chosen |= 1U << (counter_at(group, *id) - counters);
}

static void begin(GLuint name)
{
    struct monitor *monitor = monitor_at(name);
    GLint used[COUNT(groups)] = {};
    bool refused = false;

    CHECK(!active);
    for (size_t i = 0; i < COUNT(counters); i++) {
        if (!(monitor->chosen >> i & 1))
            continue;
        CHECK(++used[counters[i].group] <= groups[counters[i].group].capacity);
        refused |= counters[i].begins >= 0 && begun[i]++ >= counters[i].begins;
    }
    if (refused || (used[TA] && used[CB])) {
        glUseProgram(glCreateProgram()); /* GL_INVALID_OPERATION */
        return;
    }
    active = name;
    monitor->units = mock_units;
    monitor->polls = 0;
}

static void end(GLuint name)
{
    CHECK(active == name);
    monitor_at(name)->units = mock_units - monitor_at(name)->units;
    active = 0;
}

static GLuint *put_record(GLuint *words, const struct counter *counter, double value)
{
    *words++ = GROUP_BASE + counter->group;
    *words++ = COUNTER_BASE + (GLuint)(counter - counters);
    if (counter->type == GL_UNSIGNED_INT64_AMD)
        return mempcpy(words, &(uint64_t){(uint64_t)value}, sizeof(uint64_t));
    if (counter->type == GL_UNSIGNED_INT)
        return mempcpy(words, &(GLuint){(GLuint)(uint64_t)value}, sizeof(GLuint));
    return mempcpy(words, &(GLfloat){(GLfloat)value}, sizeof(GLfloat));
}

/* Every third asking finds a result not ready. Records come last first. */
static void get_data(GLuint name, GLenum what, GLsizei room, GLuint *words, GLint *written)
{
    static unsigned askings;
    struct monitor *monitor = monitor_at(name);
    GLuint *next = words;

    CHECK(name != active);
    if (what == GL_PERFMON_RESULT_AVAILABLE_AMD) {
        monitor->polls += ++askings % 3 != 0;
        *next++ = monitor->polls > 0;
    } else {
        CHECK(what == GL_PERFMON_RESULT_AMD && monitor->polls);
        for (size_t i = COUNT(counters); i--;)
            if (monitor->chosen >> i & 1 && !counters[i].silent)
                next = put_record(next, &counters[i], counters[i].value * monitor->units);
    }
    *written = (GLint)((size_t)(next - words) * sizeof *words);
    CHECK(*written <= room);
}

static void *next_dlsym(void *handle, const char *name)
{
    void *(*libc_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *volatile found = libc_dlsym(handle, name);

    return found;
}

static void *get_address(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"glGetPerfMonitorGroupsAMD", get_groups},
        {"glGetPerfMonitorCountersAMD", get_counters},
        {"glGetPerfMonitorGroupStringAMD", get_group_name},
        {"glGetPerfMonitorCounterStringAMD", get_counter_name},
        {"glGetPerfMonitorCounterInfoAMD", get_info},
        {"glGenPerfMonitorsAMD", generate},
        {"glDeletePerfMonitorsAMD", discard},
        {"glSelectPerfMonitorCountersAMD", choose},
        {"glBeginPerfMonitorAMD", begin},
        {"glEndPerfMonitorAMD", end},
        {"glGetPerfMonitorCounterDataAMD", get_data},
    };

    for (size_t i = 0; i < COUNT(functions); i++)
        if (!strcmp(name, functions[i].name))
            return functions[i].function;
    return ((void *(*)(const char *))next_dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    return get_address(procname);
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    return strcmp(name, "eglGetProcAddress") ? next_dlsym(handle, name) : (void *)get_address;
}
