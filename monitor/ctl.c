#include "collector/feed/commands.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/record/games.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SLOT_PATIENCE_NS (5 * FG_SECOND)
#define PATIENCE_NS (30 * FG_SECOND)

enum { RETRY_US = 10000 };

static const struct {
    const char *words;
    enum fg_verb verb;
    const char *summary;
} actions[] = {
    {"save", FG_SAVE_RECORDER, "save the last 60 s of frames as a log"},
    {"log start", FG_START_LOG, "start a log, unless one is running"},
    {"log stop", FG_STOP_LOG, "end it"},
    {"log toggle", FG_TOGGLE_LOG, "do whichever applies"},
};

static int print_help(void)
{
    puts("usage: frameglass ctl ACTION [--pid PID]\n\n"
         "Tells a game under frameglass run what to do, and prints the path of the file.\n");
    for (size_t i = 0; i < FG_COUNT(actions); i++)
        printf("  %-12s %s\n", actions[i].words, actions[i].summary);
    puts("  --pid PID    the game or its launcher, if several are running\n\n"
         "Files go to the game's log_folder, by default ~/.local/share/frameglass.\n\n"
         "example:\n  frameglass ctl save        # after a stutter");
    return 0;
}

static int ask(const char *feed_name, enum fg_verb verb, struct fg_answer *answer)
{
    const int64_t start_ns = fg_now();
    struct fg_command command;
    int error;

    while ((error = fg_command_send(&command, feed_name, (struct fg_request){.verb = verb})) == -EBUSY &&
           fg_now() < start_ns + SLOT_PATIENCE_NS)
        usleep(RETRY_US);
    if (!error)
        error = fg_command_wait(&command, answer, start_ns + PATIENCE_NS);
    fg_command_finish(&command);
    return error;
}

/* Only the path goes to stdout, for scripts. */
static int tell(const struct fg_answer *answer)
{
    if (answer->outcome == FG_ANSWER_FAILED)
        return fg_fail("%s", answer->text);
    if (answer->outcome == FG_ANSWER_SAVED)
        fg_tell("saved the last %.1f s", answer->seconds);
    else
        fg_tell(answer->outcome == FG_ANSWER_LOGGING ? "the log is running" : "the log has ended");
    puts(answer->text);
    return answer->lost_rows ? fg_fail("rows missing from it: %" PRIu64, answer->lost_rows) : 0;
}

static int act(pid_t pid, enum fg_verb verb)
{
    struct fg_view *view = fg_find_game(pid);
    struct fg_answer answer;
    int status;

    if (!view)
        return FG_EXIT_FAILURE;
    if (view->games) {
        const int error = ask(view->games->feed_name, verb, &answer);
        status = error ? fg_fail("%s", fg_command_error(error)) : tell(&answer);
    } else if (pid) {
        status = fg_fail("process %d is no game of this user's that presents frames under frameglass run", (int)pid);
    } else {
        status = fg_fail("no game of this user's is presenting frames under frameglass run");
    }
    fg_view_destroy(view);
    return status;
}

int fg_ctl_command(int argc, char **argv)
{
    static const struct option options[] = {
        {"pid", required_argument, NULL, 'p'}, {"help", no_argument, NULL, 'h'}, {0}};
    struct fg_scope scope = {0};
    char words[128] = "";

    while (optind < argc) {
        const int option = fg_next_option(argc, argv, options);
        if (option == 'h')
            return print_help();
        if (option == -1 && optind < argc)
            fg_format(words + strlen(words), sizeof words - strlen(words), "%s%s", *words ? " " : "", argv[optind++]);
        else if (!fg_take_scope_option(option, &scope))
            return FG_EXIT_USAGE;
    }
    for (size_t i = 0; i < FG_COUNT(actions); i++)
        if (!strcmp(words, actions[i].words))
            return act(scope.pid, actions[i].verb);
    if (!*words)
        return fg_misuse("ctl needs an action: save, or log start, stop or toggle");
    return fg_misuse("unknown action '%s'; there are save, and log start, stop and toggle", words);
}
