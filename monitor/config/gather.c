#include "monitor/config/gather.h"

#include "collector/perf/names.h"
#include "collector/text.h"
#include "monitor/cli.h"

#include <string.h>

bool fg_gather_option(struct fg_gathered *gathered, const char *assignment)
{
    const size_t used = strlen(gathered->options);

    if (!assignment[strspn(assignment, " \t\r")] || strchr(assignment, '\n'))
        return !fg_misuse("--set takes one KEY=VALUE, not '%.64s'", assignment);
    if (!fg_format(gathered->options + used, sizeof gathered->options - used, "%s\n", assignment))
        return !fg_misuse("the --set options have %d bytes at most in all", FG_SET_SIZE - 1);
    return true;
}

static void tell(struct fg_origin where, const char *problem, void *user)
{
    struct fg_gathered *gathered = user;

    if (where.place != FG_FROM_OPTION)
        fg_fail("%s", problem);
    else if (!gathered->is_misused)
        gathered->is_misused = fg_misuse("%s", problem);
}

bool fg_check_events(const struct fg_settings *settings, char message[FG_SETTING_ERROR_SIZE])
{
    struct fg_named_list list = {};

    return !*settings->events || (fg_named_parse(&list, settings->events, message) && fg_events_check(&list, message));
}

struct fg_origin fg_gathered_origin(const struct fg_gathered *gathered, const char *key)
{
    return gathered->origins[fg_setting_find(key) - fg_setting_table];
}

bool fg_gather(struct fg_gathered *gathered, const char *program, const char *app_id)
{
    char message[FG_SETTING_ERROR_SIZE];
    char problem[FG_PROBLEM_SIZE];
    char path[PATH_MAX] = "";

    fg_surroundings_take(&gathered->around, gathered->room);
    gathered->around.program = program;
    if (app_id)
        gathered->around.app_id = app_id;
    if (*gathered->options)
        gathered->around.options = gathered->options;
    gathered->load =
        (struct fg_load){.around = &gathered->around, .origins = gathered->origins, .report = tell, .user = gathered};
    fg_settings_load(&gathered->settings, &gathered->load);
    if (!fg_check_events(&gathered->settings, message)) {
        fg_settings_path(&gathered->around, path);
        fg_describe_problem(path, fg_gathered_origin(gathered, "events"), message, problem);
        tell(fg_gathered_origin(gathered, "events"), problem, gathered);
    }
    return !gathered->is_misused;
}
