#include "overlay/core/control.h"

#include "collector/text.h"
#include "overlay/core/reload.h"
#include "overlay/input/hotkeys.h"

#include <string.h>

#define LEAST_LIMIT_FPS 1
#define MOST_LIMIT_FPS 10000

static double limit_fps(const struct fg_control *control)
{
    const struct fg_pace *pace = &control->settings.now->pace;

    return control->own_limit_fps >= 0 ? control->own_limit_fps : pace->limits_fps[control->limit_index];
}

static void configure_pace(const struct fg_control *control)
{
    struct fg_pace pace = control->settings.now->pace;

    pace.limits_fps[control->limit_index] = limit_fps(control);
    fg_pacing_configure(control->parts.link, &pace, control->limit_index);
}

static void configure_sources(const struct fg_control *control)
{
    const struct fg_settings *settings = control->settings.now;
    const struct fg_outputs *outputs = control->parts.outputs;
    struct fg_wish *wish = control->parts.wish;
    char error[FG_NAMED_ERROR_SIZE];

    wish->may_disturb = settings->nvidia_per_process;
    wish->gpu_counters = settings->gpu_counters || fg_trigger_needs_gpu_counters(&outputs->recording.trigger);
    wish->cpu_counters = settings->cpu_counters;
    wish->events = outputs->outlet.names[FG_NAMED_CPU];
    wish->gpu_address = settings->gpu;
    /* So that readers and logs know of them before they are first counted. */
    for (int kind = 0; kind < FG_NAMED_KINDS; kind++)
        fg_named_parse(&control->parts.snapshot->named[kind], outputs->outlet.names[kind], error);
    control->parts.snapshot->event_source = FG_SOURCE_GAME_PERF;
}

static void configure_controls(struct fg_control *control)
{
    configure_sources(control);
    configure_pace(control);
    fg_hotkeys_configure(control->hotkeys, control->settings.now);
}

/* `before` is a copy of the pace that was in force. A new list of limits starts at its first. */
static void apply(struct fg_control *control, const struct fg_pace *before, bool limits_anew)
{
    const struct fg_settings *settings = control->settings.now;
    const struct fg_pace *pace = &settings->pace;

    for (unsigned i = 0; i < pace->limit_count; i++)
        limits_anew |= pace->limits_fps[i] != before->limits_fps[i];
    if (limits_anew || pace->limit_count != before->limit_count) {
        control->limit_index = 0;
        control->own_limit_fps = -1;
    }
    fg_display_configure(control->parts.display, control->parts.link, settings);
    if (!fg_outputs_configure(control->parts.outputs, settings))
        control->parts.link->notify("some settings are not in force: out of memory");
    configure_controls(control);
}

void fg_control_init(struct fg_control *control, struct fg_controlled parts)
{
    control->parts = parts;
    control->own_limit_fps = -1;
    control->hotkeys = parts.link->exiting ? nullptr : fg_hotkeys_create(parts.link);
    control->reload = parts.link->exiting ? nullptr : fg_reload_create(parts.link);
    fg_in_force_follow(&control->settings, parts.link->first_settings);
    configure_controls(control);
    if (*parts.link->first_problem)
        fg_display_tell(parts.display, parts.link->first_problem);
}

static void report(struct fg_control *control, const struct fg_order *order, struct fg_reply reply)
{
    fg_outlet_report(&control->parts.outputs->outlet, order->asker, reply);
}

static void change(struct fg_control *control, const struct fg_order *order, const char *key, const char *value)
{
    const struct fg_setting *setting = fg_setting_find(key);
    const struct fg_pace before = control->settings.now->pace;
    char text[FG_SETTING_VALUE_SIZE];
    char words[FG_SETTING_ERROR_SIZE];

    if (!setting)
        fg_setting_describe_unknown(key, words);
    else if (setting->flags & FG_AT_START)
        fg_format(words, sizeof words, "%s is read only when a game starts", setting->key);
    if (!setting || setting->flags & FG_AT_START || !fg_in_force_change(&control->settings, setting, value, words)) {
        configure_sources(control); /* which point into the settings */
        report(control, order, FG_REPLY_FAILED(words));
        return;
    }
    apply(control, &before, !strcmp(setting->key, "fps_limit"));
    fg_setting_format(setting, control->settings.now, text);
    if (!strcmp(setting->key, "hidden"))
        fg_format(words, sizeof words, "the HUD is %s", control->settings.now->hidden ? "hidden" : "shown");
    else
        fg_format(words, sizeof words, "%s: %.*s", setting->key, (int)strcspn(text, "\n"), text);
    report(control, order, FG_REPLY_DONE(words));
}

static void assign(struct fg_control *control, const struct fg_order *order)
{
    char line[sizeof order->details.text];
    char *value = line;

    fg_format(line, sizeof line, "%s", order->details.text);
    const char *key = strsep(&value, "=");
    change(control, order, key, value ? value : "");
}

static void choose(struct fg_control *control, const struct fg_order *order, const char *key, unsigned index)
{
    const char *words = fg_setting_find(key)->words;
    char word[32];

    while (index--)
        words += strcspn(words, ",") + 1;
    fg_format(word, sizeof word, "%.*s", (int)strcspn(words, ","), words);
    change(control, order, key, word);
}

static unsigned next_preset(const struct fg_look *look)
{
    const unsigned shown = fg_shown_preset(look);

    if (shown + 1 < FG_PRESET_COUNT)
        return shown + 1;
    return *look->rows ? FG_PRESET_AUTO : FG_PRESET_FPS;
}

static void limit_to(struct fg_control *control, const struct fg_order *order, unsigned index, double fps)
{
    char words[64] = "no limit";

    control->limit_index = index;
    control->own_limit_fps = fps == control->settings.now->pace.limits_fps[index] ? -1 : fps;
    configure_pace(control);
    if (fps > 0)
        fg_format(words, sizeof words, "limit: %g FPS", fps);
    report(control, order, FG_REPLY_DONE(words));
}

/* A single rate goes on and off. From a rate that is not in the list, the list starts anew. */
static void next_limit(struct fg_control *control, const struct fg_order *order)
{
    const struct fg_pace *pace = &control->settings.now->pace;
    const unsigned next = control->own_limit_fps >= 0 ? 0 : (control->limit_index + 1) % pace->limit_count;

    if (pace->limit_count > 1 || control->own_limit_fps >= 0)
        limit_to(control, order, next, pace->limits_fps[next]);
    else if (pace->limits_fps[0] > 0)
        limit_to(control, order, 0, 0);
    else
        report(control, order, FG_REPLY_FAILED("fps_limit has no rates to step through"));
}

static void set_limit(struct fg_control *control, const struct fg_order *order)
{
    const struct fg_pace *pace = &control->settings.now->pace;
    const double fps = order->details.rate_fps;
    unsigned index = 0;

    while (index + 1 < pace->limit_count && pace->limits_fps[index] != fps)
        index++;
    if (fps == 0 || (fps >= LEAST_LIMIT_FPS && fps <= MOST_LIMIT_FPS))
        limit_to(control, order, index, fps);
    else
        report(control, order, FG_REPLY_FAILED("a limit is from 1 to 10000 FPS"));
}

static void tell_status(const struct fg_control *control, const struct fg_order *order)
{
    const struct fg_outlet *outlet = &control->parts.outputs->outlet;
    const struct fg_logging *logging = &control->parts.outputs->logging;
    const struct fg_timed_log *running = &logging->running;
    const char *path = running->log ? fg_log_status(running->log).path : logging->last_path;
    const char *state = fg_outlet_time(outlet, fg_now()) < running->begin_ns ? "waiting" : "running";
    char words[FG_WORDS_SIZE] = "";
    char value[FG_SETTING_VALUE_SIZE];

    for (const char *const *key = (const char *const[]){"hidden", "preset", "position", nullptr}; *key; key++) {
        fg_setting_format(fg_setting_find(*key), control->settings.now, value);
        fg_format(words + strlen(words), sizeof words - strlen(words), "%s = %s\n", *key, value);
    }
    fg_format(words + strlen(words), sizeof words - strlen(words), "limit_fps = %g\nlog = %s", limit_fps(control),
              running->log ? state : "none");
    fg_outlet_answer(outlet, order->asker,
                     (struct fg_reply){.outcome = FG_ANSWER_DONE, .text = path ? path : "", .words = words});
}

static void obey(void *context, const struct fg_order *order)
{
    struct fg_control *control = context;
    const struct fg_settings *settings = control->settings.now;

    /* A marker is for frames that have not been drained yet. For the rest, those are past. */
    if (order->request.verb != FG_PUT_MARKER)
        fg_tracker_drain(control->parts.tracker, &control->parts.link->streams, &control->parts.hitches->sink);
    switch (order->request.verb) {
    case FG_CHANGE_SETTING:
        assign(control, order);
        break;
    case FG_TOGGLE_HUD:
        change(control, order, "hidden", settings->hidden ? "no" : "yes");
        break;
    case FG_NEXT_PRESET:
        choose(control, order, "preset", next_preset(&settings->look));
        break;
    case FG_NEXT_POSITION:
        choose(control, order, "position", (settings->look.position + 1) % FG_POSITION_COUNT);
        break;
    case FG_NEXT_LIMIT:
        next_limit(control, order);
        break;
    case FG_SET_LIMIT:
        set_limit(control, order);
        break;
    case FG_RESET_STATISTICS:
        fg_tracker_reset_statistics(control->parts.tracker);
        fg_hitches_reset(control->parts.hitches);
        report(control, order, FG_REPLY_DONE("the statistics are reset"));
        break;
    case FG_TELL_STATUS:
        tell_status(control, order);
        break;
    default:
        fg_outputs_obey(control->parts.outputs, order);
    }
}

static void follow_file(struct fg_control *control)
{
    const struct fg_settings *settings = fg_reload_take(control->reload);
    char *problem = fg_reload_take_problem(control->reload);

    if (problem)
        fg_display_tell(control->parts.display, problem);
    free(problem);
    if (!settings)
        return;
    const struct fg_pace before = control->settings.now->pace;
    fg_in_force_follow(&control->settings, settings);
    apply(control, &before, false);
}

void fg_control_listen(struct fg_control *control)
{
    static const enum fg_verb verbs[FG_ACTION_COUNT] = {
        [FG_ACTION_HUD] = FG_TOGGLE_HUD,         [FG_ACTION_PRESET] = FG_NEXT_PRESET,
        [FG_ACTION_POSITION] = FG_NEXT_POSITION, [FG_ACTION_LOG] = FG_TOGGLE_LOG,
        [FG_ACTION_SAVE] = FG_SAVE_RECORDER,     [FG_ACTION_LIMIT] = FG_NEXT_LIMIT,
        [FG_ACTION_RESET] = FG_RESET_STATISTICS,
    };
    struct fg_outlet *outlet = &control->parts.outputs->outlet;

    if (control->parts.link->exiting)
        return;
    follow_file(control);
    fg_inbox_take(&outlet->inbox, &outlet->feed, obey, control);
    for (enum fg_action action; fg_hotkeys_take(control->hotkeys, &action);)
        obey(control, &(struct fg_order){.request.verb = verbs[action]});
}

void fg_control_show(struct fg_control *control)
{
    struct fg_outlet *outlet = &control->parts.outputs->outlet;
    const struct fg_timed_log *running = &control->parts.outputs->logging.running;
    const int64_t begin_ns = control->parts.link->streams.first_ns + running->begin_ns;

    if (outlet->news)
        fg_display_tell(control->parts.display, outlet->news);
    free(outlet->news);
    outlet->news = nullptr;
    if (running->is_in_folder)
        fg_display_set_log(control->parts.display, fg_now() < begin_ns ? FG_MARK_WAITING : FG_MARK_RUNNING, begin_ns);
    else
        fg_display_set_log(control->parts.display, FG_MARK_NONE, 0);
}

void fg_control_finish(struct fg_control *control)
{
    fg_hotkeys_destroy(control->hotkeys);
    fg_reload_destroy(control->reload);
    fg_in_force_finish(&control->settings);
}
