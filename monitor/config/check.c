#include "monitor/config/check.h"

#include "collector/settings/syntax.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/config/gather.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct check {
    struct fg_surroundings around;
    char room[FG_SURROUNDINGS_SIZE];
    const char *path;
    struct fg_settings top, scratch;
    unsigned problems;

    /* The entries in a row that have one heading. Their text starts after the entry before them. */
    struct {
        char section[FG_SECTION_SIZE];
        const char *start, *end;
        unsigned lines_before, last_line;
    } run;
};

static void tell(struct fg_origin where, const char *message, void *user)
{
    struct check *check = user;
    char problem[FG_PROBLEM_SIZE];

    if (*check->run.section && where.place != FG_FROM_SECTION) /* a broken line, which was told of with the top */
        return;
    where.line += check->run.lines_before;
    fg_describe_problem(check->path, where, message, problem);
    fg_fail("%s", problem);
    check->problems++;
}

static void check_text(struct check *check, struct fg_settings *settings, const char *text, const char *variable)
{
    struct fg_origin origins[FG_SETTING_LIMIT] = {};
    const struct fg_origin *events = origins + (fg_setting_find("events") - fg_setting_table);
    char message[FG_SETTING_ERROR_SIZE];

    fg_settings_merge(settings, &(struct fg_merge){.file = text,
                                                   .variable = variable,
                                                   .program = check->run.section,
                                                   .home = check->around.home,
                                                   .path = check->path,
                                                   .origins = origins,
                                                   .report = tell,
                                                   .user = check});
    if (events->place && !fg_check_events(settings, message))
        tell(*events, message, check);
}

static void check_run(struct check *check)
{
    if (fg_is_top_section(check->run.section))
        return;
    char *text = strndup(check->run.start, (size_t)(check->run.end - check->run.start));
    check->scratch = check->top;
    if (text)
        check_text(check, &check->scratch, text, nullptr);
    else
        tell((struct fg_origin){FG_FROM_SECTION, 1}, strerror(errno), check);
    free(text);
}

static void take_entry(const struct fg_entry *entry, void *user)
{
    struct check *check = user;

    if (entry->fault)
        return;
    if (strcmp(entry->section, check->run.section) != 0) {
        check_run(check);
        fg_format(check->run.section, sizeof check->run.section, "%s", entry->section);
        check->run.start = check->run.end;
        check->run.lines_before = check->run.last_line;
    }
    check->run.end = entry->end;
    check->run.last_line = entry->line;
}

int fg_check_settings(const char *path)
{
    static struct check check;
    char usual[PATH_MAX] = "";

    memset(&check, 0, sizeof check);
    fg_surroundings_take(&check.around, check.room);
    const bool is_named = path || fg_variable_names_file(&check.around);
    if (!path && check.around.too_long)
        return fg_fail("the variable %s is too long", check.around.too_long);
    if (!path && !fg_settings_path(&check.around, usual) && is_named)
        return fg_fail("the path in " FG_CONFIG_VARIABLE " is too long, or needs HOME");
    check.path = !path ? usual : strcmp(path, "-") ? path : "/dev/stdin";
    struct fg_settings_file file = fg_settings_file_read(check.path, path);
    if (file.fault && (is_named || file.stamp.error != ENOENT))
        tell((struct fg_origin){FG_FROM_FILE, 0}, file.fault, &check);

    fg_settings_init(&check.top);
    check_text(&check, &check.top, file.text, is_named ? nullptr : check.around.variable);
    check.run.end = file.text;
    fg_split_file(file.text ? file.text : "", take_entry, &check);
    check_run(&check);
    if (!check.problems)
        puts(file.text ? "No problems." : "No problems, and no file: frameglass config --init writes one.");
    fg_settings_file_finish(&file);
    return check.problems ? FG_EXIT_FAILURE : 0;
}
