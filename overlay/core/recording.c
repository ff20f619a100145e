#include "overlay/core/recording.h"

#include "collector/log/folder.h"
#include "collector/text.h"

#include <string.h>

#define AFTERMATH_NS (3 * FG_SECOND) /* that a triggered save holds after its event */
#define REST_NS (30 * FG_SECOND)     /* between triggered saves; later events wait, and share one */

bool fg_recording_configure(struct fg_recording *recording, const struct fg_outlet *outlet, const char *conditions)
{
    const struct fg_trigger *trigger = &recording->trigger;
    char error[FG_TRIGGER_ERROR_SIZE];

    if (recording->conditions && !strcmp(recording->conditions, conditions))
        return true;
    char *copy = strdup(conditions);
    if (!copy)
        return false;
    if (recording->has_fired && !recording->fired_by)
        recording->fired_by = recording->conditions;
    else
        free(recording->conditions);
    recording->conditions = copy;
    if (!fg_trigger_parse(&recording->trigger, conditions, (const char *const *)outlet->names, error))
        outlet->link->notify("trigger: %s", error);
    for (const struct fg_condition *at = trigger->conditions; at < trigger->conditions + trigger->count; at++)
        if (at->reading >= FG_FIRST_WORK_METRIC && at->reading < FG_BUILDS_PER_FRAME && !outlet->gpu_counters)
            outlet->link->notify("trigger: %s needs gpu_counters=yes", fg_metrics[at->reading].name);
    return true;
}

void fg_recording_ask(struct fg_recording *recording, struct fg_asker asker)
{
    recording->is_asked = true;
    fg_askers_add(&recording->waiting, asker);
}

static void fire(struct fg_recording *recording)
{
    if (recording->has_fired)
        return;
    recording->has_fired = true;
    free(recording->fired_by);
    recording->fired_by = nullptr;
    recording->due_ns = FG_MAX(fg_now() + AFTERMATH_NS, recording->rest_until_ns);
    recording->due_block = recording->recorder.begun + FG_RECORDER_BLOCKS / 2;
}

static void start_save(struct fg_recording *recording, struct fg_outlet *outlet, bool is_triggered)
{
    struct fg_log_plan plan;

    fg_outlet_plan(outlet, recording->sources, &plan);
    plan.tag = is_triggered ? FG_TRIGGER_TAG : "_saved";
    if (is_triggered)
        plan.subject.trigger = recording->fired_by ? recording->fired_by : recording->conditions;
    recording->save = fg_save_start(&recording->recorder, &plan, &outlet->output);
    recording->is_triggered = is_triggered;
    if (is_triggered) {
        recording->has_fired = false;
        recording->rest_until_ns = fg_now() + REST_NS;
        return;
    }
    recording->is_asked = false;
    recording->served = recording->waiting;
    recording->waiting = (struct fg_askers){};
    if (!recording->recorder.count)
        fg_outlet_report_all(outlet, &recording->served, FG_REPLY_FAILED("the game has no frames yet"));
    else if (!recording->save)
        fg_outlet_report_all(outlet, &recording->served, FG_REPLY_NO_MEMORY);
}

void fg_recording_add(struct fg_recording *recording, struct fg_outlet *outlet, const struct fg_frame *frame,
                      bool is_first)
{
    fg_recorder_add(&recording->recorder, frame, &outlet->readings, is_first);
    if (recording->trigger.count && fg_trigger_fires_on_frame(&recording->trigger, frame))
        fire(recording);
    if (!recording->has_fired || recording->recorder.begun < recording->due_block)
        return;
    /* A fast game fills the recorder in less than the aftermath. An event that its rest outlasts is let go. */
    if (!recording->save && fg_now() >= recording->rest_until_ns)
        start_save(recording, outlet, true);
    else if (recording->recorder.begun >= recording->due_block + FG_RECORDER_BLOCKS / 2)
        recording->has_fired = false;
}

void fg_recording_sample(struct fg_recording *recording, struct fg_outlet *outlet, uint32_t sources)
{
    recording->sources |= sources;
    if (fg_trigger_fires_on_sample(&recording->trigger, &outlet->readings))
        fire(recording);
}

static void collect(struct fg_recording *recording, struct fg_outlet *outlet, int64_t deadline_ns)
{
    const struct fg_save_result *result = recording->save ? fg_save_await(recording->save, deadline_ns) : nullptr;
    char words[64];

    if (!result)
        return;
    fg_format(words, sizeof words, "%ssaved the last %.1f s", recording->is_triggered ? "a trigger " : "",
              result->seconds);
    if (result->has_file && !fg_askers_any(&recording->served))
        outlet->link->notify("%s to %s", words, result->text);
    fg_outlet_report_all(
        outlet, &recording->served,
        result->has_file ? (struct fg_reply){FG_ANSWER_SAVED, result->text, result->lost_rows, result->seconds, words}
                         : FG_REPLY_FAILED(result->text));
    fg_save_destroy(recording->save);
    recording->save = nullptr;
}

static void start_what_is_due(struct fg_recording *recording, struct fg_outlet *outlet, int64_t now)
{
    if (!recording->save && recording->is_asked)
        start_save(recording, outlet, false);
    if (!recording->save && recording->has_fired && now >= recording->due_ns)
        start_save(recording, outlet, true);
}

void fg_recording_tend(struct fg_recording *recording, struct fg_outlet *outlet)
{
    collect(recording, outlet, 0);
    start_what_is_due(recording, outlet, fg_now());
}

bool fg_recording_sync(struct fg_recording *recording, struct fg_outlet *outlet, int64_t deadline_ns)
{
    do {
        collect(recording, outlet, deadline_ns);
        start_what_is_due(recording, outlet, FG_NEVER);
    } while (recording->save && fg_now() < deadline_ns);
    return !recording->save;
}

void fg_recording_finish(struct fg_recording *recording)
{
    fg_save_destroy(recording->save);
    free(recording->conditions);
    free(recording->fired_by);
    fg_recorder_finish(&recording->recorder);
}
