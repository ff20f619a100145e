#include "overlay/hud/chore.h"

#include "collector/clock.h"
#include "collector/thread.h"

#include <stdlib.h>

struct fg_chore {
    void (*run)(void *data);
    void (*finish)(void *data);
    struct fg_event *done;
    void *data;
    pthread_t thread;
    struct fg_event wake;
    atomic_bool is_running, is_dismissed;
    atomic_int holders; /* the owner and the thread */
};

static void let_go(struct fg_chore *chore)
{
    if (atomic_fetch_sub(&chore->holders, 1) > 1)
        return;
    if (chore->finish && chore->data)
        chore->finish(chore->data);
    free(chore->data);
    free(chore);
}

static void *work(void *argument)
{
    struct fg_chore *chore = argument;

    fg_thread_enter("fg-reader");
    for (;;) {
        const uint32_t seen = fg_event_count(&chore->wake);
        if (chore->is_dismissed)
            break;
        if (chore->is_running) {
            chore->run(chore->data);
            chore->is_running = false;
            if (chore->done)
                fg_event_signal(chore->done);
        }
        fg_event_wait(&chore->wake, seen, FG_NEVER);
    }
    let_go(chore);
    return nullptr;
}

struct fg_chore *fg_chore_create(size_t data_size, void (*run)(void *data), void (*finish)(void *data),
                                 struct fg_event *done)
{
    struct fg_chore *chore = malloc(sizeof *chore);

    if (!chore)
        return nullptr;
    *chore = (struct fg_chore){.run = run, .finish = finish, .done = done, .data = calloc(1, data_size), .holders = 2};
    if (chore->data && !fg_thread_start(&chore->thread, work, chore))
        return chore;
    chore->holders = 1;
    let_go(chore);
    return nullptr;
}

void fg_chore_destroy(struct fg_chore *chore)
{
    if (!chore)
        return;
    chore->is_dismissed = true;
    fg_event_signal(&chore->wake);
    if (chore->is_running)
        pthread_detach(chore->thread);
    else
        pthread_join(chore->thread, nullptr);
    let_go(chore);
}

void *fg_chore_data(struct fg_chore *chore)
{
    return chore && !chore->is_running ? chore->data : nullptr;
}

void fg_chore_start(struct fg_chore *chore)
{
    chore->is_running = true;
    fg_event_signal(&chore->wake);
}
