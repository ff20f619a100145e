#include "overlay/core/outlet.h"

#include "collector/text.h"

#include <string.h>

bool fg_outlet_init(struct fg_outlet *outlet, struct fg_link *link, const struct fg_settings *settings)
{
    outlet->link = link;
    outlet->gpu_counters = settings->gpu_counters;
    outlet->folder = strdup(settings->log_folder);
    outlet->trigger = strdup(settings->trigger);
    outlet->names[FG_NAMED_CPU] = strdup(settings->events);
    outlet->names[FG_NAMED_GPU] = strdup(settings->gpu_events);
    fg_readings_clear(&outlet->readings);
    const int error = fg_feed_writer_init(&outlet->feed);
    if (error)
        link->notify("the monitor will not see this game: " FG_FEED_FOLDER ": %s", strerror(-error));
    return outlet->folder && outlet->trigger && outlet->names[FG_NAMED_CPU] && outlet->names[FG_NAMED_GPU];
}

void fg_outlet_finish(struct fg_outlet *outlet)
{
    fg_feed_writer_finish(&outlet->feed);
    free(outlet->folder);
    free(outlet->trigger);
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++)
        free(outlet->names[kind]);
}

void fg_outlet_plan(const struct fg_outlet *outlet, uint32_t sources, struct fg_log_plan *plan)
{
    *plan = (struct fg_log_plan){
        .place = FG_LOG_IN_FOLDER,
        .path = outlet->folder,
        .tag = "",
        .subject = {.program = outlet->link->program},
        .columns = fg_columns_of_frames(outlet->gpu_counters),
        .notify = outlet->link->notify,
        .progress = &outlet->link->wake,
    };
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++)
        plan->columns.names[kind] = outlet->names[kind];
    fg_columns_add_sources(&plan->columns, sources);
    fg_columns_add_named(&plan->columns);
}

bool fg_askers_any(const struct fg_askers *askers)
{
    return memcmp(askers, &(struct fg_askers){0}, sizeof *askers) != 0;
}

void fg_outlet_answer(const struct fg_outlet *outlet, struct fg_asker asker, struct fg_reply reply)
{
    struct fg_answer answer = {reply.outcome, (float)reply.seconds, reply.lost_rows, ""};

    fg_format(answer.text, sizeof answer.text, "%s", reply.text);
    fg_inbox_answer(&outlet->inbox, &outlet->feed, asker, &answer);
}

void fg_outlet_answer_all(const struct fg_outlet *outlet, struct fg_askers *askers, struct fg_reply reply)
{
    for (unsigned slot = 0; slot < FG_FEED_SLOTS; slot++)
        if (askers->tickets[slot])
            fg_outlet_answer(outlet, (struct fg_asker){askers->tickets[slot], slot}, reply);
    *askers = (struct fg_askers){0};
}
