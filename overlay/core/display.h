/* Keeps each stream supplied with a picture. Collector thread only. */
#pragma once

#include "overlay/core/hitches.h"
#include "overlay/core/tracker.h"
#include "overlay/hud/facts.h"
#include "overlay/hud/layout.h"

enum { FG_MESSAGE_SIZE = 512 };

struct fg_display_place {
    uint32_t stream, size; /* what the last picture was for */
    uint64_t hitch_frame;  /* the hitch that it names; 0 for none */
    int64_t painted_ns, posted_ns;
    struct fg_frame_scale frame_scale;
    struct fg_hud *hud;              /* nullptr before the first picture of these rows */
    const struct fg_picture *posted; /* the newest, which the mailbox holds */
    struct fg_picture *spare;        /* one that was not worth posting */
};

/* Zeroed storage shows nothing. */
struct fg_display {
    struct fg_design *design; /* nullptr while nothing is shown */
    struct fg_font *font;     /* nullptr until something is drawn */
    char *font_file;          /* the one that was asked for last; nullptr for the built-in font */
    struct fg_chore *font_loader;
    int64_t font_asked_ns;
    struct fg_fact_finder finder;
    float hdr_white_nits;
    bool has_chosen_gpu, is_outdated;
    uint32_t serial;
    char message[FG_MESSAGE_SIZE];
    int64_t message_end_ns, log_ns;
    enum fg_log_mark log;
    struct fg_display_place places[FG_STREAM_LIMIT];
};

/*
 * At the start and whenever the settings change; copies what it needs. Hiding stops all drawing at once, and anything
 * else shows from the next fg_display_update. A font that cannot be loaded is notified, and the old one stays.
 */
void fg_display_configure(struct fg_display *display, struct fg_link *link, const struct fg_settings *settings);

/* What is shown needs these, a bit for each source; none while it is hidden. */
uint32_t fg_display_sources(const struct fg_display *display);

/* The GPUs that cells name with gpu=N, a bit for each N. */
uint32_t fg_display_gpus(const struct fg_display *display);

/* Shows a few lines of UTF-8 for some seconds, in place of any earlier ones. A hidden HUD shows none. */
void fg_display_tell(struct fg_display *display, const char *text);

/* `since_ns`, by fg_now, is when the log began, or for one that waits when it will. Cheap if nothing changes. */
void fg_display_set_log(struct fg_display *display, enum fg_log_mark state, int64_t since_ns);

void fg_display_finish(struct fg_display *display);

/* Paints for every stream after a `new_sample`, and otherwise only for those that are new, were resized or have had a
 * hitch. */
void fg_display_update(struct fg_display *display, struct fg_link *link, const struct fg_tracker *tracker,
                       const struct fg_hitches *hitches, const struct fg_snapshot *snapshot, bool new_sample);
