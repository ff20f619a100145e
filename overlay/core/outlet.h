/* What the game's log, its flight recorder and the commands for them share. Collector thread only. */
#pragma once

#include "collector/feed/inbox.h"
#include "collector/log/log.h"
#include "overlay/core/link.h"

struct fg_outlet {
    struct fg_link *link;
    struct fg_feed_writer feed;
    struct fg_inbox inbox;

    /* From the settings. Names are only ever added, since logs and the recorder tell counters by their places. */
    bool gpu_counters;
    struct fg_log_timing timing;
    char *folder, *names[FG_NAMED_KINDS];

    char *news; /* for the HUD, which takes and frees it; or nullptr */

    struct fg_log_output output; /* the main stream; zeroed until it is described */
    struct fg_readings readings; /* the latest sample */
};

/* Those who await one answer, by their slots. Zeroed storage is nobody. */
struct fg_askers {
    uint64_t tickets[FG_FEED_SLOTS];
};

/* The storage starts zeroed. False if out of memory. */
bool fg_outlet_init(struct fg_outlet *outlet, struct fg_link *link, const struct fg_settings *settings);
bool fg_outlet_configure(struct fg_outlet *outlet, const struct fg_settings *settings);
void fg_outlet_finish(struct fg_outlet *outlet);

/* An instant by the frames' clock, which starts at the first present. */
int64_t fg_outlet_time(const struct fg_outlet *outlet, int64_t ns);

/* For a log of frames in the log folder, with the metrics of these sources. */
void fg_outlet_plan(const struct fg_outlet *outlet, uint32_t sources, struct fg_log_plan *plan);

static inline void fg_askers_add(struct fg_askers *askers, struct fg_asker asker)
{
    if (asker.ticket)
        askers->tickets[asker.slot] = asker.ticket;
}

bool fg_askers_any(const struct fg_askers *askers);

/* An answer, with its texts borrowed. */
struct fg_reply {
    enum fg_outcome outcome;
    const char *text;
    uint64_t lost_rows;
    double seconds;
    const char *words; /* may be nullptr */
};

void fg_outlet_answer(const struct fg_outlet *outlet, struct fg_asker asker, struct fg_reply reply);

/* Leaves `askers` empty. */
void fg_outlet_answer_all(const struct fg_outlet *outlet, struct fg_askers *askers, struct fg_reply reply);

/* As those two, and the HUD says it too. */
void fg_outlet_report(struct fg_outlet *outlet, struct fg_asker asker, struct fg_reply reply);
void fg_outlet_report_all(struct fg_outlet *outlet, struct fg_askers *askers, struct fg_reply reply);

#define FG_REPLY_DONE(what) ((struct fg_reply){.outcome = FG_ANSWER_DONE, .text = "", .words = (what)})
#define FG_REPLY_FAILED(why) ((struct fg_reply){.outcome = FG_ANSWER_FAILED, .text = (why)})
#define FG_REPLY_NO_MEMORY FG_REPLY_FAILED("the game is out of memory or threads")
