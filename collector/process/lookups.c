#include "collector/process/lookups.h"

#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE_NS (25 * FG_MS)
#define PARTING_NS (100 * FG_MS)

enum { WORKER_LIMIT = 16, TEXT_SIZE = 4096, RECORD_SIZE = 16384 };

struct fg_lookups {
    struct fg_scope scope;
    pthread_mutex_t lock;
    pthread_cond_t asked, answered;
    struct fg_lookup *urgent, *others, *answers;
    unsigned round, awaited; /* those of this round are the ones that are waited for */
    unsigned workers, busy;
    int64_t taken_ns; /* when a worker last took one */
    bool is_closed, is_abandoned;
};

void fg_lookup_free_all(struct fg_lookup *first)
{
    for (struct fg_lookup *next; first; first = next) {
        next = first->next;
        free(first);
    }
}

static void push(struct fg_lookup **chain, struct fg_lookup *lookup)
{
    lookup->next = *chain;
    *chain = lookup;
}

static void read_command(const struct fg_scope *scope, uint32_t id, char text[TEXT_SIZE])
{
    int length = fg_read_bytes(nullptr, scope, text, TEXT_SIZE, "/proc/%u/cmdline", id);

    while (length > 0 && (!text[length - 1] || text[length - 1] == ' '))
        text[--length] = 0;
    for (int i = 0; i < length; i++)
        if (!text[i] || text[i] == '\n' || text[i] == '\t')
            text[i] = ' ';
}

static void read_user(uid_t id, char text[TEXT_SIZE])
{
    char *strings = malloc(RECORD_SIZE);
    struct passwd record;
    struct passwd *found = nullptr;

    if (strings)
        getpwuid_r(id, &record, strings, RECORD_SIZE, &found);
    fg_format(text, TEXT_SIZE, "%s", found ? found->pw_name : "");
    free(strings);
}

static struct fg_lookup *answer(const struct fg_scope *scope, struct fg_lookup *lookup)
{
    char text[TEXT_SIZE];

    if (lookup->kind == FG_LOOKUP_COMMAND)
        read_command(scope, lookup->id, text);
    else
        read_user(lookup->id, text);
    fg_make_printable(text);
    struct fg_lookup *longer = realloc(lookup, sizeof *lookup + strlen(text) + 1);
    if (!longer)
        return lookup;
    memcpy(longer->text, text, strlen(text) + 1);
    return longer;
}

static void release(struct fg_lookups *lookups)
{
    fg_lookup_free_all(lookups->urgent);
    fg_lookup_free_all(lookups->others);
    fg_lookup_free_all(lookups->answers);
    pthread_cond_destroy(&lookups->asked);
    pthread_cond_destroy(&lookups->answered);
    pthread_mutex_destroy(&lookups->lock);
    free(lookups);
}

static void *work(void *opaque)
{
    struct fg_lookups *lookups = opaque;

    fg_thread_enter("fg-lookup");
    pthread_mutex_lock(&lookups->lock);
    while (!lookups->is_closed) {
        struct fg_lookup **chain = lookups->urgent ? &lookups->urgent : &lookups->others;
        struct fg_lookup *lookup = *chain;
        if (!lookup) {
            pthread_cond_wait(&lookups->asked, &lookups->lock);
            continue;
        }
        *chain = lookup->next;
        lookups->busy++;
        lookups->taken_ns = fg_now();
        pthread_mutex_unlock(&lookups->lock);
        lookup = answer(&lookups->scope, lookup);
        pthread_mutex_lock(&lookups->lock);
        lookups->busy--;
        push(&lookups->answers, lookup);
        if (lookup->round == lookups->round && !--lookups->awaited)
            pthread_cond_signal(&lookups->answered);
    }
    const bool is_last = !--lookups->workers && lookups->is_abandoned;
    pthread_cond_signal(&lookups->answered);
    pthread_mutex_unlock(&lookups->lock);
    if (is_last)
        release(lookups);
    return nullptr;
}

struct fg_lookups *fg_lookups_create(const struct fg_scope *scope)
{
    struct fg_lookups *lookups = malloc(sizeof *lookups);

    if (lookups)
        *lookups = (struct fg_lookups){.scope = *scope,
                                       .lock = PTHREAD_MUTEX_INITIALIZER,
                                       .asked = PTHREAD_COND_INITIALIZER,
                                       .answered = PTHREAD_COND_INITIALIZER,
                                       .round = 1};
    return lookups;
}

static void wait_for_none(struct fg_lookups *lookups, const unsigned *count, int64_t patience_ns)
{
    const struct timespec deadline = fg_timespec(fg_now() + patience_ns);

    while (*count && !pthread_cond_clockwait(&lookups->answered, &lookups->lock, CLOCK_MONOTONIC, &deadline))
        continue;
}

void fg_lookups_destroy(struct fg_lookups *lookups)
{
    if (!lookups)
        return;
    pthread_mutex_lock(&lookups->lock);
    lookups->is_closed = true;
    pthread_cond_broadcast(&lookups->asked);
    wait_for_none(lookups, &lookups->workers, PARTING_NS);
    const bool is_abandoned = lookups->is_abandoned = lookups->workers;
    pthread_mutex_unlock(&lookups->lock);
    if (!is_abandoned)
        release(lookups);
}

bool fg_lookups_ask(struct fg_lookups *lookups, enum fg_lookup_kind kind, uint32_t id, uint64_t start_ticks,
                    bool is_urgent)
{
    struct fg_lookup *lookup = calloc(1, sizeof *lookup + 1);

    if (!lookup)
        return false;
    lookup->kind = kind;
    lookup->id = id;
    lookup->start_ticks = start_ticks;
    pthread_mutex_lock(&lookups->lock);
    lookup->round = is_urgent ? lookups->round : 0;
    lookups->awaited += is_urgent;
    push(is_urgent ? &lookups->urgent : &lookups->others, lookup);
    pthread_mutex_unlock(&lookups->lock);
    return true;
}

/* Wakes a worker, or adds one if every one is stuck. */
static void find_worker(struct fg_lookups *lookups)
{
    pthread_t thread;

    if (!lookups->urgent && !lookups->others)
        return;
    if (lookups->busy < lookups->workers) {
        pthread_cond_signal(&lookups->asked);
    } else if (lookups->workers < WORKER_LIMIT && fg_now() - lookups->taken_ns > PATIENCE_NS / 2 &&
               !fg_thread_start(&thread, work, lookups)) {
        pthread_detach(thread);
        lookups->workers++;
    }
}

struct fg_lookup *fg_lookups_collect(struct fg_lookups *lookups)
{
    pthread_mutex_lock(&lookups->lock);
    find_worker(lookups);
    if (lookups->awaited) {
        wait_for_none(lookups, &lookups->awaited, PATIENCE_NS);
        if (lookups->awaited)
            find_worker(lookups);
    }
    struct fg_lookup *answers = lookups->answers;
    lookups->answers = nullptr;
    lookups->awaited = 0;
    lookups->round++;
    pthread_mutex_unlock(&lookups->lock);
    return answers;
}
