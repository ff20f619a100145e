#include "overlay/gl/catalogue.h"

#include "collector/nearest.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LIST_FILE "/tmp/frameglass-gpu-events-XXXXXX.txt"

struct entry {
    struct fg_gl_event event; /* without its type */
    char group_name[FG_NAMED_SIZE], name[FG_NAMED_SIZE];
};

typedef void visitor(const struct entry *entry, void *context);

struct search {
    const struct fg_named_list *names;
    struct fg_gl_event *events;
};

struct listing {
    struct fg_link *link;
    char *text;
    size_t size;
};

static void visit_group(GLuint group, visitor *visit, void *context)
{
    struct entry entry = {.event.group = group};
    GLint count = 0;
    GLint capacity = 0;

    glGetPerfMonitorCountersAMD(group, &count, &capacity, 0, nullptr);
    GLuint *counters = count > 0 ? calloc((size_t)count, sizeof *counters) : nullptr;
    if (!counters)
        return;
    glGetPerfMonitorCountersAMD(group, &(GLint){}, &capacity, count, counters);
    entry.event.capacity = (unsigned)FG_MAX(capacity, 0);
    /* Mesa leaves a name that fills its room unterminated. */
    glGetPerfMonitorGroupStringAMD(group, sizeof entry.group_name - 1, nullptr, entry.group_name);
    fg_make_printable(entry.group_name);
    for (GLint i = 0; i < count; i++) {
        entry.event.counter = counters[i];
        memset(entry.name, 0, sizeof entry.name);
        glGetPerfMonitorCounterStringAMD(group, counters[i], sizeof entry.name - 1, nullptr, entry.name);
        fg_make_printable(entry.name);
        visit(&entry, context);
    }
    free(counters);
}

static void visit_all(visitor *visit, void *context)
{
    GLint count = 0;

    glGetPerfMonitorGroupsAMD(&count, 0, nullptr);
    GLuint *groups = count > 0 ? calloc((size_t)count, sizeof *groups) : nullptr;
    if (!groups)
        return;
    glGetPerfMonitorGroupsAMD(&(GLint){}, count, groups);
    for (GLint i = 0; i < count; i++)
        visit_group(groups[i], visit, context);
    free(groups);
}

/* Sets the type, and returns its name; nullptr for one that the extension does not have. */
static const char *ask_type(struct fg_gl_event *event)
{
    glGetPerfMonitorCounterInfoAMD(event->group, event->counter, GL_COUNTER_TYPE_AMD, &event->type);
    switch (event->type) {
    case GL_UNSIGNED_INT:
    case GL_UNSIGNED_INT64_AMD:
        return "count";
    case GL_FLOAT:
        return "number";
    case GL_PERCENTAGE_AMD:
        return "percentage";
    default:
        return nullptr;
    }
}

static bool is_called(const struct entry *entry, const char *name)
{
    const size_t length = strlen(entry->group_name);

    return !strcmp(name, entry->name) ||
           (fg_starts_with(name, entry->group_name) && name[length] == '/' && !strcmp(name + length + 1, entry->name));
}

static const char unknown[] = "the driver has no counter of that name";

static void match(const struct entry *entry, void *context)
{
    const struct search *search = context;

    for (unsigned i = 0; i < search->names->count; i++) {
        struct fg_gl_event *event = &search->events[i];
        if (event->obstacle != unknown || !is_called(entry, search->names->items[i].name))
            continue;
        *event = entry->event;
        event->obstacle = ask_type(event) ? nullptr : "its type is not one that the extension has";
    }
}

static void offer(const struct entry *entry, void *nearest)
{
    fg_nearest_offer(nearest, entry->name);
}

static void tell_unknown(struct fg_link *link, const char *name)
{
    const char *slash = strrchr(name, '/');
    struct fg_nearest nearest = {.typed = slash ? slash + 1 : name};
    char message[512];

    visit_all(offer, &nearest);
    fg_format(message, sizeof message, "gpu_events: the driver has no counter '%s'", name);
    const bool suggested = fg_nearest_suggest(&nearest, message, sizeof message);
    link->notify("%s%s gpu_events=" FG_GL_LIST_WORD " lists them all", message, suggested ? "" : ";");
}

static void print(const struct entry *entry, void *file)
{
    struct fg_gl_event event = entry->event;
    const char *type = ask_type(&event);

    fprintf(file, "%-48s  %-24s  %7u  %s\n", entry->name, entry->group_name, event.capacity, type ? type : "unknown");
}

/* A driver can have thousands, which is too much for stderr, and no game's thread is to wait for a file. */
static void *write_listing(void *context)
{
    struct listing *listing = context;
    char path[] = LIST_FILE;
    const int fd = close_range(0, ~0U, CLOSE_RANGE_UNSHARE) ? -1 : mkstemps(path, (int)strlen(".txt"));

    errno = fd < 0 ? errno : ENOSPC; /* for a short write */
    if (fd >= 0 && write(fd, listing->text, listing->size) == (ssize_t)listing->size)
        listing->link->notify("gpu_events: the driver's counters are listed in %s", path);
    else
        listing->link->notify("gpu_events: cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    free(listing->text);
    return nullptr;
}

static void list(struct fg_link *link)
{
    static struct listing listing;
    FILE *file = open_memstream(&listing.text, &listing.size);
    pthread_t thread;

    if (!file)
        return;
    listing.link = link;
    fprintf(file, "%-48s  %-24s  %7s  %s\n", "COUNTER", "GROUP", "AT ONCE", "TYPE");
    visit_all(print, file);
    const int error = fclose(file) ? -ENOMEM : fg_thread_start(&thread, write_listing, &listing);
    if (error) {
        link->notify("gpu_events: cannot list the driver's counters: %s", strerror(-error));
        free(listing.text);
    } else {
        pthread_detach(thread);
    }
}

void fg_gl_catalogue_find(const struct fg_named_list *names, struct fg_gl_event *events, struct fg_link *link)
{
    for (unsigned i = 0; i < names->count; i++)
        events[i] = (struct fg_gl_event){.obstacle = unknown};
    visit_all(match, &(struct search){names, events});
    for (unsigned i = 0; i < names->count; i++) {
        if (!strcmp(names->items[i].name, FG_GL_LIST_WORD)) {
            events[i].obstacle = "it is no counter, but asks for the list of them";
            if (link)
                list(link);
        } else if (link && events[i].obstacle == unknown) {
            tell_unknown(link, names->items[i].name);
        } else if (link && events[i].obstacle) {
            link->notify(FG_GL_NOT_COUNTED, names->items[i].name, events[i].obstacle);
        }
    }
}
