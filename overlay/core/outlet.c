#include "overlay/core/outlet.h"

#include "collector/settings/layout.h"
#include "collector/text.h"

#include <string.h>

static bool replace(char **text, const char *with)
{
    char *copy = strdup(with);

    if (copy) {
        free(*text);
        *text = copy;
    }
    return copy != nullptr;
}

FG_COLD static bool add_names(struct fg_outlet *outlet, enum fg_named_kind kind, const char *more)
{
    struct fg_named_list list = {};
    char error[FG_NAMED_ERROR_SIZE];
    char text[FG_NAMED_LIST_SIZE];

    if (!fg_named_parse(&list, outlet->names[kind], error) || !fg_named_parse(&list, more, error))
        outlet->link->notify("events: with those that are counted already: %s", error);
    fg_named_format(&list, text);
    return replace(&outlet->names[kind], text);
}

static bool follow_names(struct fg_outlet *outlet, enum fg_named_kind kind, const char *names)
{
    if (!outlet->names[kind])
        return replace(&outlet->names[kind], names);
    return !strcmp(outlet->names[kind], names) || add_names(outlet, kind, names);
}

bool fg_outlet_configure(struct fg_outlet *outlet, const struct fg_settings *settings)
{
    char events[FG_NAMED_LIST_SIZE];

    fg_format(events, sizeof events, "%s", settings->events);
    if (*settings->look.rows)
        fg_layout_add_named(settings->look.rows, FG_NAMED_CPU, events);
    outlet->timing = settings->log_timing;
    return replace(&outlet->folder, settings->log_folder) && follow_names(outlet, FG_NAMED_CPU, events) &&
           follow_names(outlet, FG_NAMED_GPU, settings->gpu_events);
}

bool fg_outlet_init(struct fg_outlet *outlet, struct fg_link *link, const struct fg_settings *settings)
{
    outlet->link = link;
    outlet->gpu_counters = settings->gpu_counters;
    fg_readings_clear(&outlet->readings);
    const int error = fg_feed_writer_init(&outlet->feed);
    if (error)
        link->notify("the monitor will not see this game: " FG_FEED_FOLDER ": %s", strerror(-error));
    return fg_outlet_configure(outlet, settings);
}

void fg_outlet_finish(struct fg_outlet *outlet)
{
    fg_feed_writer_finish(&outlet->feed);
    free(outlet->folder);
    free(outlet->news);
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++)
        free(outlet->names[kind]);
}

int64_t fg_outlet_time(const struct fg_outlet *outlet, int64_t ns)
{
    const int64_t first_ns = outlet->link->streams.first_ns;

    return first_ns ? FG_MAX(ns - first_ns, 0) : 0;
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
    return memcmp(askers, &(struct fg_askers){}, sizeof *askers) != 0;
}

void fg_outlet_answer(const struct fg_outlet *outlet, struct fg_asker asker, struct fg_reply reply)
{
    struct fg_answer answer = {reply.outcome, (float)reply.seconds, reply.lost_rows, "", ""};

    fg_format(answer.text, sizeof answer.text, "%s", reply.text);
    fg_format(answer.words, sizeof answer.words, "%s", reply.words ? reply.words : "");
    fg_inbox_answer(&outlet->inbox, &outlet->feed, asker, &answer);
}

void fg_outlet_answer_all(const struct fg_outlet *outlet, struct fg_askers *askers, struct fg_reply reply)
{
    for (unsigned slot = 0; slot < FG_FEED_SLOTS; slot++)
        if (askers->tickets[slot])
            fg_outlet_answer(outlet, (struct fg_asker){askers->tickets[slot], slot}, reply);
    *askers = (struct fg_askers){};
}

static void make_news(struct fg_outlet *outlet, struct fg_reply reply)
{
    const char *slash = strrchr(reply.text, '/');
    const bool names_file = slash && (reply.outcome == FG_ANSWER_STOPPED || reply.outcome == FG_ANSWER_SAVED);
    char news[FG_WORDS_SIZE];

    fg_format(news, sizeof news, "%s%s%s%s", reply.words ? reply.words : reply.text,
              reply.lost_rows ? "\nrows are missing" : "", names_file ? "\n" : "", names_file ? slash + 1 : "");
    replace(&outlet->news, news);
}

void fg_outlet_report(struct fg_outlet *outlet, struct fg_asker asker, struct fg_reply reply)
{
    make_news(outlet, reply);
    fg_outlet_answer(outlet, asker, reply);
}

void fg_outlet_report_all(struct fg_outlet *outlet, struct fg_askers *askers, struct fg_reply reply)
{
    make_news(outlet, reply);
    fg_outlet_answer_all(outlet, askers, reply);
}
