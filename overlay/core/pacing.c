#include "overlay/core/pacing.h"

#include "overlay/core/link.h"

static void set(struct fg_pacing *pacing, const struct fg_pace *pace, unsigned limit_index)
{
    const double fps = pace->limit_count ? pace->limits_fps[limit_index % pace->limit_count] : 0;
    const uint32_t millifps = (uint32_t)(1000 * fps + 0.5);

    pacing->waits_before_present = pace->waits_before_present;
    if (atomic_exchange(&pacing->limit_millifps, millifps) != millifps)
        fg_event_signal(&pacing->limit_changed);
    pacing->unlimited = !millifps;

    const bool has_new_vsync = atomic_exchange(&pacing->vsync, pace->vsync) != pace->vsync;
    if (atomic_exchange(&pacing->gl_interval, pace->gl_interval) != pace->gl_interval || has_new_vsync)
        pacing->gl_changes++;
    pacing->configured = true;
}

void fg_pacing_configure(struct fg_link *link, const struct fg_pace *pace, unsigned limit_index)
{
    fg_borrowed_follow(&link->streams.pacing.borrowed);
    set(&link->streams.pacing, pace, limit_index);
}

void fg_pacing_start(struct fg_link *link)
{
    if (!link->streams.pacing.configured)
        set(&link->streams.pacing, &link->first_settings->pace, 0);
}
