/* What people type: settings, layouts, conditions and MangoHud's files. */
#include "collector/perf/names.h"
#include "collector/settings/chord.h"
#include "collector/settings/merge.h"
#include "collector/settings/write.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/compare/gate.h"
#include "tests/fuzz/fuzz.h"

static void reject(struct fg_origin where, const char *message, void *text)
{
    fail_msg("line %u: %s, in:\n%s", where.line, message, (const char *)text);
}

static struct fg_settings *read_back(const char *text)
{
    struct fg_settings *settings = room(sizeof *settings);

    fg_settings_parse(settings, text, "game", reject, (void *)text);
    return settings;
}

/* A file, FRAMEGLASS_CONFIG, and the lines of --set. What comes of them is written, and must read back the same. */
void fuzz_settings(struct input input)
{
    const struct input file = take_part(&input);
    const char *path = write_file("frameglass.ini", file);
    struct fg_settings *settings = room(sizeof *settings);
    struct fg_merge merge = {
        .file = text_of(file), .program = "game", .app_id = "70", .path = path, .home = scratch, .folder = scratch};

    merge.variable = text_of(take_part(&input));
    merge.options = text_of(input);
    fg_settings_init(settings);
    fg_settings_merge(settings, &merge);
    capture_begin();
    fg_settings_write(settings, nullptr, stdout);
    const char *written = capture_end();
    const struct fg_settings *again = read_back(written);
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        if (!fg_setting_is_same(setting, settings, again))
            fail_msg("%s does not read back from:\n%s", setting->key, written);
    assert_in_range(RUN(fg_config_command, "--check", path).status, 0, 1);
}

static void try_trigger(const char *text)
{
    static const char *const names[FG_NAMED_KINDS] = {"page-faults,cycles:u", "num draws"};
    char error[FG_TRIGGER_ERROR_SIZE] = "";
    struct fg_trigger trigger = {};

    assert_true(fg_trigger_parse(&trigger, text, names, error) || (*error && !trigger.count));
    for (const struct fg_condition *condition = trigger.conditions; condition < trigger.conditions + trigger.count;
         condition++)
        assert_true(condition->reading < FG_READING_COUNT && condition->orders && isfinite(condition->limit));
    fg_trigger_sources(&trigger);
    fg_trigger_fires_on_frame(&trigger, &(struct fg_frame){.frame_ns = 60000000});
    fg_trigger_fires_on_sample(&trigger, room(sizeof(struct fg_readings)));
}

static void try_gates(const char *text)
{
    char error[FG_GATE_ERROR_SIZE] = "";
    struct fg_gates gates = {};

    assert_true(fg_gates_parse(&gates, text, error) || *error);
    for (const struct fg_gate *gate = gates.list; gate < gates.list + gates.count; gate++)
        assert_true(gate->id < FG_STAT_COUNT && abs(gate->direction) == 1 && isfinite(gate->limit));
}

static void try_events(const char *text)
{
    struct fg_named_list *lists = room(2 * sizeof *lists);
    char formatted[FG_NAMED_LIST_SIZE];
    char error[FG_NAMED_ERROR_SIZE];

    if (!fg_named_parse(&lists[0], text, error))
        return;
    fg_named_format(&lists[0], formatted);
    assert_true(fg_named_parse(&lists[1], formatted, error) && lists[1].count == lists[0].count &&
                !strchr(formatted, '"'));
    assert_printable(formatted);
    fg_events_check(&lists[0], error);
}

static bool has_library(const char *file)
{
    return *file == 'l';
}

/* One text as each of: triggers, --fail-if, events, a chord, a blocklist and a time. */
void fuzz_expressions(struct input input)
{
    const char *text = text_of(input);
    char list[FG_BLOCKLIST_SIZE];
    char words[FG_BLOCKLIST_ENTRY_SIZE] = "";
    struct fg_chord chord;
    int64_t ns;

    try_trigger(text);
    try_gates(text);
    try_events(text);
    assert_true(fg_chord_parse(text, &chord, words, sizeof words) ? chord.count <= FG_CHORD_KEY_LIMIT
                                                                  : *words && !chord.count);
    if (fg_blocklist_parse(text, list))
        fg_blocklist_blocks(list, &(struct fg_suspect){"My Game.exe", has_library}, words);
    assert_true(!fg_parse_duration(text, &ns) || ns > 0);
}

/* MangoHud.conf, presets.conf, a game's own file and MANGOHUD_CONFIG. What is printed must be settings with no fault.
 */
void fuzz_mangohud(struct input input)
{
    write_file(".config/MangoHud/MangoHud.conf", take_part(&input));
    write_file(".config/MangoHud/presets.conf", take_part(&input));
    write_file(".config/MangoHud/game.conf", take_part(&input));
    if (input.size)
        setenv("MANGOHUD_CONFIG", text_of(input), 1);
    const struct outcome imported = RUN(fg_config_command, "--import-mangohud");
    unsetenv("MANGOHUD_CONFIG");
    assert_in_range(imported.status, 0, 1);
    read_back(imported.printed);
}
