#include "monitor/replay/digest.h"

#include "collector/thread.h"

#include <sys/eventfd.h>
#include <unistd.h>

enum { FEW_FRAMES = 200'000 }; /* take a few ms */

bool fg_digester_init(struct fg_digester *digester, const struct fg_timeline *line)
{
    *digester = (struct fg_digester){.line = line, .done_fd = eventfd(0, EFD_CLOEXEC)};
    return digester->done_fd >= 0;
}

void fg_digester_finish(struct fg_digester *digester)
{
    if (digester->is_busy)
        fg_digester_collect(digester);
    close(digester->done_fd);
}

static struct fg_figures figures_of_part(const struct fg_timeline *line, const struct fg_digest *digest)
{
    const struct fg_stretch frames = digest->frames;
    struct fg_run run = *line->run;
    struct fg_run_section part = {.first_frame = frames.first,
                                  .frame_count = frames.end - frames.first,
                                  .first_hitch = digest->hitches.first,
                                  .hitch_count = digest->hitches.end - digest->hitches.first};

    run.series_count = 0; /* the part has no tallies */
    if (part.frame_count) {
        part.start_s = fg_timeline_frame_start(line, frames.first);
        part.end_s = run.time_s[frames.end - 1];
    }
    struct fg_figures figures = fg_figures_of(&run, &part);
    /* Our sampled logs have every hitch, so their rows tell nothing of the frames between them. */
    if (run.kind == FG_SAMPLED && run.format == FG_FORMAT_FRAMEGLASS)
        figures.values[FG_STAT_FRAMES] = figures.values[FG_STAT_AVG_FPS] = figures.values[FG_STAT_MEAN_FRAME_MS] = NAN;
    return figures;
}

/* Reads only what never changes of the timeline. */
static void fill(const struct fg_timeline *line, struct fg_digest *digest)
{
    const struct fg_run *run = line->run;
    const struct fg_stretch frames = digest->frames;

    digest->figures =
        frames.end - frames.first == run->frame_count ? fg_figures_of(run, &run->whole) : figures_of_part(line, digest);
    for (size_t i = frames.first; i < frames.end; i++)
        digest->histogram[fg_histogram_bin(run->frame_ms[i])]++;
}

static void *work(void *argument)
{
    struct fg_digester *digester = argument;

    fg_thread_enter("fg-figures");
    fill(digester->line, &digester->coming);
    eventfd_write(digester->done_fd, 1);
    return nullptr;
}

const struct fg_digest *fg_digester_get(struct fg_digester *digester)
{
    const struct fg_timeline *line = digester->line;
    const struct fg_stretch frames = fg_timeline_frames(line, line->from_s, line->from_s + line->span_s);
    const struct fg_digest wanted = {.frames = frames, .hitches = fg_timeline_hitches(line, frames)};

    if (digester->has_done && digester->done.frames.first == frames.first && digester->done.frames.end == frames.end)
        return &digester->done;
    if (frames.end - frames.first > FEW_FRAMES && !digester->is_busy) {
        digester->coming = wanted;
        digester->is_busy = !fg_thread_start(&digester->thread, work, digester);
    }
    if (frames.end - frames.first > FEW_FRAMES && digester->is_busy)
        return nullptr;
    digester->done = wanted;
    digester->has_done = true;
    fill(line, &digester->done);
    return &digester->done;
}

void fg_digester_collect(struct fg_digester *digester)
{
    eventfd_t count;

    pthread_join(digester->thread, nullptr);
    eventfd_read(digester->done_fd, &count);
    digester->done = digester->coming;
    digester->has_done = true;
    digester->is_busy = false;
}
