#include "monitor/processes/actions.h"

#include "collector/cpu/usable.h"
#include "collector/text.h"
#include "monitor/tui/dialog.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum { CHOOSER_WIDTH = 52, LIST_SIZE = 128 };

static const struct {
    int number;
    const char *name, *effect;
} signals[] = {
    {SIGTERM, "SIGTERM", "ask it to end"},
    {SIGKILL, "SIGKILL", "end it at once; nothing is saved"},
    {SIGINT, "SIGINT", "interrupt it, as Ctrl-C does"},
    {SIGHUP, "SIGHUP", "hang up; a daemon reloads"},
    {SIGSTOP, "SIGSTOP", "freeze it"},
    {SIGCONT, "SIGCONT", "let it go on"},
    {SIGQUIT, "SIGQUIT", "end it with a core dump"},
    {SIGABRT, "SIGABRT", "abort it"},
    {SIGUSR1, "SIGUSR1", "the program's own"},
    {SIGUSR2, "SIGUSR2", "the program's own"},
};

static const char *in_words(int error)
{
    switch (error) {
    case -ESRCH:
        return "it has ended";
    case -EPERM:
    case -EACCES:
        return "not permitted; it is another user's, or has rights that you lack";
    case -EROFS:
        return "this is a capture, or another pid namespace's /proc";
    default:
        return strerror(-error);
    }
}

static bool take(struct fg_actions *actions, const struct fg_scope *scope, const struct fg_process *process)
{
    const int error = fg_grip_take(&actions->grip, scope, process);

    fg_format(actions->target, sizeof actions->target, "%s (%s %d)", process->name,
              process->is_thread ? "thread" : "pid", process->id);
    if (error)
        fg_dialog_tell(FG_INK_BAD, "Cannot act on %s: %s", actions->target, in_words(error));
    return !error;
}

void fg_actions_start_signal(struct fg_actions *actions, const struct fg_scope *scope, const struct fg_process *process)
{
    actions->is_choosing = take(actions, scope, process);
    actions->cursor = (struct fg_cursor){};
}

static void send_signal(void *opaque)
{
    struct fg_actions *actions = opaque;
    const char *name = signals[actions->cursor.at].name;
    const int error = fg_grip_signal(&actions->grip, signals[actions->cursor.at].number);

    if (error)
        fg_dialog_tell(FG_INK_BAD, "%s was not sent to %s: %s", name, actions->target, in_words(error));
    else
        fg_dialog_tell(FG_INK_GOOD, "Sent %s to %s", name, actions->target);
    fg_grip_release(&actions->grip);
}

void fg_actions_draw(struct fg_actions *actions, struct fg_area area)
{
    const int width = FG_MIN(CHOOSER_WIDTH, area.width);
    const int height = FG_MIN((int)FG_COUNT(signals) + 2, area.height);
    const struct fg_area box = {area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height};
    char title[sizeof actions->target + 16];

    if (!actions->is_choosing)
        return;
    fg_format(title, sizeof title, "Signal %s", actions->target);
    fg_paint_clear(box);
    fg_paint_backdrop(box, FG_BACKDROP_NONE);
    struct fg_area inside = fg_paint_box(box, FG_INK_WARN, title, nullptr);
    fg_cursor_fit(&actions->cursor, inside, FG_COUNT(signals));
    for (int i = actions->cursor.first; i < (int)FG_COUNT(signals) && inside.height > 0; i++) {
        struct fg_area line = fg_take_lines(&inside, 1);
        if (i == actions->cursor.at)
            fg_paint_backdrop(line, FG_BACKDROP_SELECTED);
        fg_paint_format(&line, FG_INK_DIM, "%2d  ", signals[i].number);
        fg_paint_left(&line, 9, FG_INK_STRONG, signals[i].name);
        fg_paint_left(&line, line.width, FG_INK_PLAIN, signals[i].effect);
    }
}

bool fg_actions_key(struct fg_actions *actions, const struct fg_input *input)
{
    if (!actions->is_choosing)
        return false;
    const bool moved = fg_cursor_move(&actions->cursor, input, FG_COUNT(signals));
    if (input->key == FG_KEY_ENTER || (moved && input->key == FG_KEY_CLICK)) {
        actions->is_choosing = false;
        fg_dialog_confirm(send_signal, actions, "Send %s to %s?", signals[actions->cursor.at].name, actions->target);
    } else if (input->key == FG_KEY_ESCAPE || input->key == FG_KEY_CLICK) {
        actions->is_choosing = false;
        fg_grip_release(&actions->grip);
    }
    return true;
}

int fg_affinity_of(const struct fg_scope *scope, const struct fg_process *process, struct fg_cpu_set *set)
{
    const struct fg_scope its = {.root = scope->root, .pid = process->is_thread ? process->parent : process->id};
    struct fg_file file = {};
    const int error = fg_affinity_read(&its, &file, process->is_thread ? process->id : 0, set);

    fg_file_finish(&file);
    return error;
}

static void describe_cpus(const struct fg_cpu_set *set, char out[LIST_SIZE])
{
    char list[LIST_SIZE - 8];

    if (fg_cpu_set_format(set, list, sizeof list))
        fg_format(out, LIST_SIZE, "CPU%s %s", fg_cpu_set_count(set) > 1 ? "s" : "", list);
    else
        fg_format(out, LIST_SIZE, "%u CPUs", fg_cpu_set_count(set));
}

static void set_affinity(void *opaque)
{
    struct fg_actions *actions = opaque;
    struct fg_pinning result;
    char cpus[LIST_SIZE];
    const int error = fg_grip_set_affinity(&actions->grip, &actions->cpus, &result);
    const char *invalid = actions->grip.of.is_kernel ? "the kernel keeps it where it is"
                                                     : "none of those CPUs is online and in its cpuset";
    const char *why = error == -EINVAL ? invalid : in_words(error);

    describe_cpus(&result.granted, cpus);
    if (error && result.changed)
        fg_dialog_tell(FG_INK_BAD, "Only %u threads of %s were moved to %s: %s", result.changed, actions->target, cpus,
                       why);
    else if (error)
        fg_dialog_tell(FG_INK_BAD, "The affinity of %s was not set: %s", actions->target, why);
    else if (fg_cpu_set_contains(&result.granted, &actions->cpus))
        fg_dialog_tell(FG_INK_GOOD, "%s now runs on %s", actions->target, cpus);
    else
        fg_dialog_tell(FG_INK_GOOD, "%s now runs on %s, which is all that is online and in its cpuset", actions->target,
                       cpus);
    fg_grip_release(&actions->grip);
}

static void hear_cpus(void *opaque, enum fg_prompt_event event, const char *text)
{
    struct fg_actions *actions = opaque;
    const bool is_all = !strcmp(text, "all");
    char cpus[LIST_SIZE] = "all CPUs";

    if (event == FG_PROMPT_CANCELLED)
        fg_grip_release(&actions->grip);
    if (event != FG_PROMPT_ENTERED)
        return;
    if (is_all) {
        memset(&actions->cpus, 0xff, sizeof actions->cpus);
    } else if (fg_cpu_set_parse_list(&actions->cpus, text)) {
        fg_dialog_prompt("That is no list of CPUs. Give one such as 0-3,8 or all:", text, hear_cpus, actions);
        return;
    } else {
        describe_cpus(&actions->cpus, cpus);
    }
    fg_dialog_confirm(set_affinity, actions, "Run %s%s on %s?", actions->grip.of.is_thread ? "" : "every thread of ",
                      actions->target, cpus);
}

void fg_actions_start_affinity(struct fg_actions *actions, const struct fg_scope *scope,
                               const struct fg_process *process)
{
    char label[sizeof actions->target + LIST_SIZE + 64];
    char cpus[LIST_SIZE] = "unknown CPUs";

    if (!take(actions, scope, process))
        return;
    if (!fg_affinity_of(scope, process, &actions->cpus))
        describe_cpus(&actions->cpus, cpus);
    fg_format(label, sizeof label, "%s is on %s. New list, or all:", actions->target, cpus);
    fg_dialog_prompt(label, "", hear_cpus, actions);
}
