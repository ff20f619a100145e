#include "collector/feed/commands.h"
#include "collector/log/markers.h"
#include "collector/settings/table.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/record/games.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define SLOT_PATIENCE_NS (5 * FG_SECOND)
#define PATIENCE_NS (30 * FG_SECOND)

enum { RETRY_US = 10000, AWAIT_US = 50000 };

/* The game alone knows the counters that rows and triggers may name. Paths are made absolute here. */
static bool take_setting(const char *key, const char *value, struct fg_details *details)
{
    static struct fg_settings settings;
    const struct fg_setting *setting = fg_setting_find(key);
    struct fg_value_context context = {.home = getenv("HOME")};
    char text[FG_SETTING_VALUE_SIZE];
    char plain[FG_SETTING_VALUE_SIZE];

    if (!setting) {
        fg_setting_describe_unknown(key, context.cause);
        return !fg_misuse("%s", context.cause);
    }
    if (setting->flags & FG_AT_START)
        return !fg_misuse("%s is read only when a game starts; use frameglass run --set", setting->key);
    fg_settings_init(&settings);
    fg_format(text, sizeof text, "%s", value ? value : "");
    fg_format(plain, sizeof plain, "%s", text);
    if (fg_setting_parse(setting, value ? text : nullptr, &settings, &context))
        fg_setting_format(setting, &settings, plain);
    else if (!value || !(setting->type->repeats || setting == fg_setting_find("trigger")))
        return !fg_misuse("%s", context.cause);
    return fg_format(details->text, sizeof details->text, "%s=%.*s", setting->key, (int)strcspn(plain, "\n"), plain) ||
           !fg_misuse("a setting for ctl has %zu bytes at most", sizeof details->text - 1);
}

static bool take_assignment(const char *, char *argument, struct fg_details *details)
{
    const char *key = strsep(&argument, "=");

    return take_setting(key, argument, details);
}

static bool take_choice(const char *action, char *argument, struct fg_details *details)
{
    return take_setting(action, argument, details);
}

static bool take_rate(const char *action, char *argument, struct fg_details *details)
{
    static struct fg_settings settings;
    struct fg_value_context context = {};

    if (!strcasecmp(argument, "off"))
        return true;
    if (!fg_setting_parse(fg_setting_find("fps_limit"), argument, &settings, &context) || settings.pace.limit_count > 1)
        return !fg_misuse("%s takes next, off, or one rate from 1 to 10000, not '%s'", action, argument);
    details->rate_fps = settings.pace.limits_fps[0];
    return true;
}

static bool take_marker(const char *, char *argument, struct fg_details *details)
{
    if (fg_marker_fault(argument))
        return !fg_misuse("%s", fg_marker_fault(argument));
    return fg_format(details->text, sizeof details->text, "%s", argument);
}

/* The first that fits is taken. */
static const struct action {
    const char *words;
    enum fg_verb verb;
    const char *text; /* the details' own; or with `take`, what it needs */
    bool (*take)(const char *action, char *argument, struct fg_details *details);
} actions[] = {
    {"hud show", FG_CHANGE_SETTING, "hidden=no", nullptr},
    {"hud hide", FG_CHANGE_SETTING, "hidden=yes", nullptr},
    {"hud toggle", FG_TOGGLE_HUD, "", nullptr},
    {"preset next", FG_NEXT_PRESET, "", nullptr},
    {"preset", FG_CHANGE_SETTING, "next or a name", take_choice},
    {"position next", FG_NEXT_POSITION, "", nullptr},
    {"position", FG_CHANGE_SETTING, "next or a name", take_choice},
    {"limit next", FG_NEXT_LIMIT, "", nullptr},
    {"limit", FG_SET_LIMIT, "next, off or a rate", take_rate},
    {"reset", FG_RESET_STATISTICS, "", nullptr},
    {"log start", FG_START_LOG, "", nullptr},
    {"log stop", FG_STOP_LOG, "", nullptr},
    {"log toggle", FG_TOGGLE_LOG, "", nullptr},
    {"log wait", FG_AWAIT_LOG, "", nullptr},
    {"mark", FG_PUT_MARKER, "a name", take_marker},
    {"save", FG_SAVE_RECORDER, "", nullptr},
    {"set", FG_CHANGE_SETTING, "KEY=VALUE", take_assignment},
    {"status", FG_TELL_STATUS, "", nullptr},
};

#define ACTIONS                                                                                                        \
    "hud show, hide or toggle; preset; position; limit; reset; log start, stop, toggle or wait; mark; save; set; "     \
    "status"

/* nullptr if the words are wrong, which it reports. */
static const struct action *take_action(char *words, struct fg_details *details)
{
    for (const struct action *action = actions; action < actions + FG_COUNT(actions); action++) {
        char *rest = fg_starts_with(words, action->words) ? words + strlen(action->words) : nullptr;
        if (!rest || (*rest && (*rest != ' ' || !action->take)))
            continue;
        if (action->take && *rest)
            return action->take(action->words, rest + 1, details) ? action : nullptr;
        if (action->take) {
            fg_misuse("%s needs %s", action->words, action->text);
            return nullptr;
        }
        fg_format(details->text, sizeof details->text, "%s", action->text);
        return action;
    }
    if (*words)
        fg_misuse("unknown action '%s'; there are " ACTIONS, words);
    else
        fg_misuse("ctl needs an action: " ACTIONS);
    return nullptr;
}

static bool take_time(int option, struct fg_details *details)
{
    static struct fg_settings settings;
    const bool is_delay = option == 'w';
    struct fg_value_context context = {};
    const struct fg_setting *setting = fg_setting_find(is_delay ? "log_delay" : "log_duration");

    if (!fg_setting_parse(setting, optarg, &settings, &context))
        return !fg_misuse("--%s takes %s, not '%s'", is_delay ? "delay" : "duration", setting->form, optarg);
    details->flags |= is_delay ? FG_HAS_DELAY : FG_HAS_DURATION;
    details->delay_ns = settings.log_timing.delay_ns;
    details->duration_ns = settings.log_timing.duration_ns;
    return true;
}

static int ask(const char *feed_name, enum fg_verb verb, const struct fg_details *details, struct fg_answer *answer)
{
    const int64_t start_ns = fg_now();
    struct fg_command command;
    int error;

    while ((error = fg_command_send_with(&command, feed_name, (struct fg_request){.verb = verb}, details)) == -EBUSY &&
           fg_now() < start_ns + SLOT_PATIENCE_NS)
        usleep(RETRY_US);
    if (!error && verb == FG_AWAIT_LOG) /* seldom, since the game is being measured */
        while ((error = fg_command_poll(&command, answer)) == -EAGAIN)
            usleep(AWAIT_US);
    else if (!error)
        error = fg_command_wait(&command, answer, start_ns + PATIENCE_NS);
    fg_command_finish(&command);
    return error;
}

/* Only a path or the status goes to stdout, for scripts. */
static int tell(enum fg_verb verb, struct fg_answer *answer)
{
    if (answer->outcome == FG_ANSWER_FAILED)
        return fg_fail("%s", answer->text);
    if (verb == FG_TELL_STATUS)
        return printf("%s\nlog_path = %s\n", answer->words, answer->text) < 0;
    for (char *rest = answer->words, *line; (line = strsep(&rest, "\n"));)
        fg_tell("%s", line);
    if (*answer->text)
        puts(answer->text);
    return answer->lost_rows ? fg_fail("rows missing from it: %" PRIu64, answer->lost_rows) : 0;
}

static int act(pid_t pid, enum fg_verb verb, const struct fg_details *details)
{
    struct fg_view *view = fg_find_game(pid);
    char feed_name[FG_FEED_NAME_SIZE] = "";
    struct fg_answer answer;

    if (!view)
        return FG_EXIT_FAILURE;
    if (view->games)
        fg_format(feed_name, sizeof feed_name, "%s", view->games->feed_name);
    fg_view_destroy(view);
    if (!*feed_name && pid)
        return fg_fail("process %d is no game of this user's that presents frames under frameglass run", (int)pid);
    if (!*feed_name)
        return fg_fail("no game of this user's is presenting frames under frameglass run");
    const int error = ask(feed_name, verb, details, &answer);
    return error ? fg_fail("%s", fg_command_error(error)) : tell(verb, &answer);
}

static int run_command(int argc, char **argv)
{
    struct fg_scope scope = {};
    struct fg_details details = {};
    char words[2 * FG_DETAIL_TEXT_SIZE] = "";

    for (int option; (option = fg_next_argument(argc, argv, &fg_ctl_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_ctl_command);
        if (option == FG_OPERAND &&
            !fg_format(words + strlen(words), sizeof words - strlen(words), "%s%s", *words ? " " : "", optarg))
            return fg_misuse("an action has %zu bytes at most", sizeof words - 1);
        if (((option == 'w' || option == 'd') && !take_time(option, &details)) || !fg_take_scope_option(option, &scope))
            return FG_EXIT_USAGE;
    }
    const struct action *action = take_action(words, &details);
    if (action && details.flags && action->verb != FG_START_LOG && action->verb != FG_TOGGLE_LOG)
        return fg_misuse("--delay and --duration are for log start and log toggle");
    return action ? act(scope.pid, action->verb, &details) : FG_EXIT_USAGE;
}

static void offer_actions(struct fg_typing *typing)
{
    const size_t length = strlen(typing->operands);
    char offered[16] = "";

    for (const struct action *action = actions; action < actions + FG_COUNT(actions); action++) {
        const char *rest = fg_starts_with(action->words, typing->operands) ? action->words + length : nullptr;
        if (rest && (!length || *rest == ' ') && !(*offered && fg_has_word(rest, ' ', offered))) {
            rest += *rest == ' ';
            fg_format(offered, sizeof offered, "%.*s", (int)strcspn(rest, " "), rest);
            fg_offer(typing, offered, "");
        }
        if (rest && !*rest && action->take == take_choice)
            fg_offer_values(typing, action->words);
        if (rest && !*rest && action->take == take_rate)
            fg_offer(typing, "off", "");
        if (rest && !*rest && action->take == take_assignment)
            fg_offer_settings(typing);
    }
}

static const struct fg_usage_entry entries[] = {
    {.help = "Does to a game under frameglass run what its keys do, and more."},
    {"hud", "show|hide|toggle", .help = "a hidden HUD still logs"},
    {"preset", "next|NAME", .help = "auto (your own rows), fps, bar, default, detailed or developer"},
    {"position", "next|NAME", .help = "such as top-right or bottom-centre"},
    {"limit", "next|FPS|off", .help = "next steps through fps_limit"},
    {"reset", .help = "forget the averages, lows and hitches so far"},
    {"log", "start", .help = "start a log, unless one is running, and print its path"},
    {"log", "stop", .help = "end it, and print its summary and path"},
    {"log", "toggle", .help = "do whichever applies"},
    {"log", "wait", .help = "wait for its end, and print the same"},
    {"mark", "NAME", .help = "put a marker of up to 100 bytes on the next frame's row"},
    {"save", .help = "save the last 60 s of frames as a log, and print its path"},
    {"set", "KEY=VALUE", .help = "change a setting until the game ends"},
    {"status", .help = "print what is in force"},
    {"--pid", "PID", 'p', "the game or its launcher, if several are running", fg_offer_processes},
    {"--delay", "TIME", 'w', .help = "of a log that starts, in place of log_delay, such as 5s"},
    {"--duration", "TIME", 'd', .help = "of such a log, in place of log_duration; 0 is until it is stopped"},
    {.help = "Files go to the game's log_folder, by default ~/.local/share/frameglass."},
    {},
};

const struct fg_subcommand fg_ctl_command = {
    .name = "ctl",
    .run = run_command,
    .summary = "control a running game: its HUD, its limit and its logs",
    .forms = "frameglass ctl ACTION [OPTION]...\n",
    .examples = "frameglass ctl save    # after a stutter\n"
                "frameglass ctl log start --delay 5s --duration 1m && frameglass ctl log wait\n"
                "frameglass ctl mark \"boss fight\"\n"
                "frameglass ctl limit 60\n",
    .entries = entries,
    .offer = offer_actions,
};
