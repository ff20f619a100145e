#include "collector/settings/load.h"

#include "collector/settings/layout.h"
#include "collector/text.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

enum { SHOWN_PATH_LIMIT = 256 };

struct reading {
    struct fg_load *load;
    char path[PATH_MAX];
};

void fg_describe_problem(const char *path, struct fg_origin where, const char *message, char out[FG_PROBLEM_SIZE])
{
    const size_t cut = strlen(path) - FG_MIN(strlen(path), SHOWN_PATH_LIMIT);

    if (where.place > FG_FROM_SECTION)
        fg_format(out, FG_PROBLEM_SIZE, "%s: %s", where.place == FG_FROM_OPTION ? "--set" : FG_CONFIG_VARIABLE,
                  message);
    else if (where.line)
        fg_format(out, FG_PROBLEM_SIZE, "%s%s:%u: %s", cut ? "..." : "", path + cut, where.line, message);
    else
        fg_format(out, FG_PROBLEM_SIZE, "cannot read %s%s: %s", cut ? "..." : "", path + cut, message);
}

/* Notes a problem by its FNV-1a hash, and returns whether it is news. A repeated one gets a mark of its own. */
static bool mark(struct fg_load *load, const char *message)
{
    char *marks = load->record.marks;
    char word[sizeof "12345678"];
    uint32_t hash = 2166136261U;

    for (; *message; message++)
        hash = (hash ^ (unsigned char)*message) * 16777619U;
    do
        fg_format(word, sizeof word, "%08x", hash++);
    while (fg_has_word(marks, ',', word));
    if (strlen(marks) + sizeof word < FG_MARKS_SIZE)
        fg_format(marks + strlen(marks), sizeof word + 1, "%s,", word);
    return !load->known || !fg_has_word(load->known, ',', word);
}

static void take_problem(struct fg_origin where, const char *message, void *user)
{
    const struct reading *reading = user;
    struct fg_load *load = reading->load;
    char line[FG_PROBLEM_SIZE];

    fg_describe_problem(reading->path, where, message, line);
    if (!*load->first_problem)
        memcpy(load->first_problem, line, strlen(line) + 1);
    if (!mark(load, message))
        return;
    if (!load->new_problems++)
        memcpy(load->first_problem, line, strlen(line) + 1);
    if (load->report)
        load->report(where, line, load->user);
}

static struct fg_settings_file read_file(struct reading *reading)
{
    const struct fg_surroundings *around = reading->load->around;
    const bool is_named = fg_variable_names_file(around);

    if (!fg_settings_path(around, reading->path)) {
        *reading->path = 0;
        if (is_named)
            take_problem((struct fg_origin){FG_FROM_VARIABLE, 0}, "its path is too long, or needs HOME", reading);
        return (struct fg_settings_file){};
    }
    const struct fg_settings_file file = fg_settings_file_read(reading->path, false);
    /* A folder that cannot be searched, as under another user's HOME, shows no file. */
    if (file.fault && (is_named || (file.stamp.error != ENOENT && file.stamp.error != EACCES)))
        take_problem((struct fg_origin){FG_FROM_FILE, 0}, file.fault, reading);
    return file;
}

void fg_settings_load(struct fg_settings *settings, struct fg_load *load)
{
    const struct fg_surroundings *around = load->around;
    const locale_t locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); /* built in: nothing to free */
    struct reading reading;
    char message[FG_SETTING_ERROR_SIZE];

    reading.load = load;
    struct fg_settings_file file = read_file(&reading);
    if (around->too_long) {
        fg_format(message, sizeof message, "the variable %s is too long, and is left out", around->too_long);
        take_problem((struct fg_origin){FG_FROM_VARIABLE, 0}, message, &reading);
    }
    fg_settings_init_zeroed(settings);
    fg_settings_merge(settings,
                      &(struct fg_merge){.file = file.text,
                                         .variable = fg_variable_names_file(around) ? nullptr : around->variable,
                                         .options = around->options,
                                         .program = around->program,
                                         .app_id = around->app_id,
                                         .home = around->home,
                                         .path = reading.path,
                                         .folder = around->folder,
                                         .origins = load->origins,
                                         .report = take_problem,
                                         .user = &reading});
    /* Here, since they are read only at the start. The CPU's follow the rows in force. */
    if (*settings->look.rows)
        fg_layout_add_named(settings->look.rows, FG_NAMED_GPU, settings->gpu_events);
    load->record.stamp = file.stamp;
    fg_settings_file_finish(&file);
    uselocale(locale);
}

void fg_load_summarise(const struct fg_load *load, char out[FG_PROBLEM_SIZE])
{
    if (load->new_problems > 1)
        fg_format(out, FG_PROBLEM_SIZE, "%s (frameglass config --check lists %u more)", load->first_problem,
                  load->new_problems - 1);
    else
        fg_format(out, FG_PROBLEM_SIZE, "%s", load->new_problems ? load->first_problem : "");
}
