#include "collector/log/save.h"

#include "collector/log/folder.h"
#include "collector/text.h"
#include "collector/thread.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_AT_ONCE = 128 }; /* so that their text takes little of the game's memory */

struct fg_save {
    pthread_t thread;
    struct fg_event done;
    struct fg_event *progress;
    struct fg_log_plan plan;
    char *texts; /* the plan's */
    struct fg_log_output output;
    struct fg_block *blocks;
    unsigned block_count;

    /* The thread's own until it is done. */
    struct fg_log *log;
    int64_t from_ns, first_ns;
    uint64_t rows;
    struct fg_save_result result;
};

static void take_sample(void *context, const struct fg_readings *readings)
{
    const struct fg_save *save = context;
    fg_log_set_sample(save->log, readings);
}

static void take_frame(void *context, const struct fg_frame *frame)
{
    struct fg_save *save = context;

    if (frame->time_ns < save->from_ns)
        return;
    if (!save->rows)
        save->first_ns = frame->time_ns;
    save->result.seconds = (double)(frame->time_ns - save->first_ns) / FG_SECOND;
    fg_log_add(save->log, frame);
    if (++save->rows % ROWS_AT_ONCE == 0)
        fg_log_sync(save->log, FG_NEVER);
}

static void write_log(struct fg_save *save)
{
    const struct fg_block *end = save->blocks + save->block_count;

    save->from_ns = end[-1].last_ns - FG_RECORDER_NS;
    if (save->output.graphics.family != FG_API_UNKNOWN)
        fg_log_describe(save->log, save->output);
    for (const struct fg_block *block = save->blocks; block < end; block++) {
        if (save->rows)
            fg_log_lose(save->log, block->first_frame - block[-1].first_frame - block[-1].frame_count,
                        FG_LOSS_TOO_FAST);
        fg_block_unpack(block, &(struct fg_block_visitor){take_sample, take_frame, save});
    }
    fg_log_end(save->log);
    fg_log_sync(save->log, FG_NEVER);

    const struct fg_log_status status = fg_log_status(save->log);
    save->result.has_file = !status.failure;
    save->result.lost_rows = status.lost_rows;
    fg_format(save->result.text, PATH_MAX, "%s", status.failure ? status.failure : status.path);
}

static void *work(void *argument)
{
    struct fg_save *save = argument;
    char folder[PATH_MAX];

    fg_thread_enter("fg-save");
    if (save->plan.subject.trigger && fg_log_folder(save->plan.path, folder) &&
        fg_log_count_tagged(folder, save->plan.tag) >= FG_TRIGGER_FILE_LIMIT) {
        fg_format(save->result.text, PATH_MAX, "triggers save no more until some of the %d *%s.csv in %s are removed",
                  FG_TRIGGER_FILE_LIMIT, save->plan.tag, folder);
        save->plan.notify("%s", save->result.text);
    } else if ((save->log = fg_log_create(&save->plan))) {
        write_log(save);
        fg_log_destroy(save->log);
    } else {
        fg_format(save->result.text, PATH_MAX, "the game is out of memory or threads");
    }
    fg_event_signal(&save->done);
    if (save->progress)
        fg_event_signal(save->progress);
    return nullptr;
}

struct fg_save *fg_save_start(const struct fg_recorder *recorder, const struct fg_log_plan *plan,
                              const struct fg_log_output *output)
{
    struct fg_save *save = malloc(sizeof *save);
    if (!save)
        return nullptr;

    *save = (struct fg_save){.progress = plan->progress, .plan = *plan, .output = *output};
    save->plan.progress = nullptr;
    save->blocks = fg_recorder_copy(recorder);
    save->block_count = recorder->count;
    save->texts = fg_log_plan_copy_texts(&save->plan);
    if (save->blocks && save->texts && !fg_thread_start(&save->thread, work, save))
        return save;
    free(save->texts);
    free(save->blocks);
    free(save);
    return nullptr;
}

const struct fg_save_result *fg_save_await(struct fg_save *save, int64_t deadline_ns)
{
    return fg_event_reach(&save->done, 1, deadline_ns) ? &save->result : nullptr;
}

void fg_save_destroy(struct fg_save *save)
{
    if (!save)
        return;
    pthread_join(save->thread, nullptr);
    free(save->texts);
    free(save->blocks);
    free(save);
}
