#include "collector/text.h"
#include "collector/settings/load.h"
#include "collector/settings/write.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A value for each key that is not its default, as it is written. */
static const char every_key[] =
    "hidden = yes\npreset = bar\nrow = fps label=\"a #b\" | text=\"x\\\" ; y\"\nrow = frames\nhorizontal = yes\n"
    "position = middle-left\nmargin = 3\noffset_x = -4\noffset_y = 5\nscale = 1.25\ncorners = 0\nopacity = 0.35\n"
    "text_opacity = 0.5\nfont_file = /proc/self/status\nhdr_white_nits = 100.5\ntext_colour = 000001\n"
    "label_colour = 000002\nbackground_colour = 000003\nframe_colour = 000004\ncpu_colour = 000005\n"
    "gpu_colour = 000006\nram_colour = 000007\nvram_colour = 000008\nwarning_colour = 000009\n"
    "critical_colour = 00000a\nfps_limit = 59.94,0,30\nfps_limit_method = early\nvsync = mailbox\ngl_vsync = -1\n"
    "key_hud = F1\nkey_position = F2\nkey_preset = F3\nkey_reset = F4\nkey_limit = F5\nkey_log = Alt+l\n"
    "key_save = none\nlog_folder = \"/no/such #1\"\nlog_autostart = yes\nlog_delay = 1.5s\nlog_duration = 120s\n"
    "log_interval = 100ms\ntrigger = cs_per_s > 9, fps < 20\nprofile = yes\ngpu = 0000:0a:00.1\ngpu_timing = no\n"
    "nvidia_per_process = yes\ncpu_counters = no\nevents = cs,page-faults\ngpu_counters = yes\ngpu_events = A b\n"
    "blocklist = default,my game\n";

static struct fg_settings settings, defaults;
static char said[4096];

static void note(struct fg_origin where, const char *message, void *user)
{
    fg_format(said + strlen(said), sizeof said - strlen(said), "%u: %s\n", where.line, message);
}

/* The lines of what is not a default. Valid until the next call. */
static const char *changes(void)
{
    static char text[2 * FG_SET_SIZE];
    FILE *out = fmemopen(text, sizeof text, "w");

    *text = 0;
    fg_settings_write(&settings, &defaults, out);
    fclose(out);
    return text;
}

static const char *merged(struct fg_merge merge)
{
    *said = 0;
    merge.home = "/home/me";
    merge.path = "/etc/f.ini";
    merge.report = note;
    settings = defaults;
    fg_settings_merge(&settings, &merge);
    return changes();
}

static const char *from_file(const char *text)
{
    return merged((struct fg_merge){.file = text, .program = "Game.exe", .app_id = "570"});
}

static void each_default_is_a_valid_value(void **state)
{
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        char line[256];
        fg_format(line, sizeof line, "%s=%s", setting->key, setting->initial);
        assert_string_equal(from_file(line), "");
        assert_string_equal(said, "");
    }
    assert_true(defaults.pace.limit_count == 1 && defaults.pace.gl_interval == FG_GL_INTERVAL_AS_VSYNC);
    assert_true(defaults.look.colours[FG_COLOUR_CPU] == FG_DEFAULT_CPU_COLOUR && defaults.look.margin == 10);
    assert_true(!defaults.no_gpu_timing && defaults.scale == 0 && !*defaults.gpu && !*defaults.blocklist);
}

static void every_key_reads_back(void **state)
{
    assert_string_equal(from_file(every_key), every_key);
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        assert_false(fg_setting_is_same(setting, &settings, &defaults));
    assert_true(settings.look.position == FG_MIDDLE_LEFT && settings.look.preset == FG_PRESET_BAR);
    assert_true(settings.pace.vsync == FG_WISH_MAILBOX && settings.pace.waits_before_present);
    assert_true(settings.log_timing.interval_ns == 100000000 && settings.cpu_counters == FG_COUNTERS_OFF);
    assert_string_equal(settings.keys[FG_ACTION_LOG], "Alt+l");
    assert_string_equal(merged((struct fg_merge){.options = every_key}), every_key);
    assert_string_equal(merged((struct fg_merge){.variable = every_key}), every_key);
}

static void a_file_means_what_was_meant(void **state)
{
    static const char *const cases[][2] = {
        {"\xef\xbb\xbfSCALE=2\r\n", "scale = 2\n"},
        {"margin=1\r    scale: 1,5\r", "margin = 1\nscale = 1.5\n"},
        {"hidden\n\tGPU-Timing = Off ; why", "hidden = yes\ngpu_timing = no\n"},
        {"scale\u00a0=\u00a0\u201c2\u201d # big", "scale = 2\n"},
        {"position = 'Top Center';", "position = top-centre\n"},
        {"text color = #FF8000 # orange\ncpu_colour=0xabcdef\nram_colour=#f80",
         "text_colour = ff8000\ncpu_colour = abcdef\nram_colour = ff8800\n"},
        {"opacity = 50 %\ntext_opacity=75\nmargin=4px", "margin = 4\nopacity = 0.5\ntext_opacity = 0.75\n"},
        {"fps_limit = 60, 30+0\nvsync = false", "fps_limit = 60,30,0\nvsync = off\n"},
        {"fps_limit = 141,120,23.976,1,60", "fps_limit = 141,120,23.976,1,60\n"},
        {"log_duration = 2 min\nlog_delay=0,5", "log_delay = 500ms\nlog_duration = 120s\n"},
        {"log_folder = ~/my logs/", "log_folder = /home/me/my logs\n"},
        {"log_folder = it's here # there", "log_folder = /etc/it's here\n"},
        {"gpu = 3:0.0", "gpu = 0000:03:00.0\n"},
        {"gpu = 0:0A:00.0", "gpu = 0000:0a:00.0\n"},
        {"row = fps label=\u201ca ; b\u201d colour=#ff0000 # red", "row = fps label=\"a ; b\" colour=#ff0000\n"},
        {"row = \"fps | frame_ms\"\nrow=text='a b'", "row = fps | frame_ms\nrow = text=\"a b\"\n"},
        {"trigger = cs_per_s > 1\nevents = cs", "trigger = cs_per_s > 1\nevents = cs\n"},
        {"[ GAME ] # mine\nscale=2\n[General]\nscale=3\nmargin=1", "margin = 1\nscale = 2\n"},
        {"[570]\nscale=2\n[game.EXE]\nmargin=1\n[gamer]\nscale=9\n[57]\nmargin=2", "margin = 1\nscale = 2\n"},
        {"row=fps\nrow=api\n[game]\nrow=arch\n[570]\nrow=wine", "row = arch\nrow = wine\n"},
        {"row=fps\n[game]\nrow=", ""},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        assert_string_equal(from_file(cases[i][0]), cases[i][1]);
        assert_string_equal(said, "");
    }
}

static void a_bad_line_is_named_and_left_out(void **state)
{
    static const char *const cases[][2] = {
        {"postion = top-right", "did you mean position?"},
        {"position = top-rihgt", "did you mean top-right"},
        {"cpu_temp", "--import-mangohud"},
        {"exec = date", "--import-mangohud"},
        {"vsync = 1", "not '1'"},
        {"scale 2", "not KEY = VALUE"},
        {"= 2", "not KEY = VALUE"},
        {"offset_x = 1,000", "not '1,000'"},
        {"offset_x = 1.000", "not '1.000'"},
        {"log_duration = 1,500", "not '1,500'"},
        {"log_interval = 100", "with its unit"},
        {"fps_limit = 1,000", "not '1,000'"},
        {"fps_limit = 60, 1.200", "not '60, 1.200'"},
        {"log_folder = $XDG_DATA_HOME/logs", "only ~ and $HOME"},
        {"log_folder = /home/${USER}/logs", "only ~ and $HOME"},
        {"log_folder = ~me/logs", "only ~ and $HOME"},
        {"opacity = 1.5", "from 0 to 1"},
        {"text_colour = 123", "RRGGBB"},
        {"fps_limit = 1,2,3,4,5,6,7,8,9", "up to 8"},
        {"key_hud = Shift+F122", "F122"},
        {"gpu = 03:00", "PCI address"},
        {"log_folder = a\033[2J", "a folder"},
        {"[game]\nrow = fsp", "4: row: 'fsp'"},
        {"[other\nscale = 2", "left out"},
        {"[a name that is longer than any that inih would keep whole]\nscale = 2", "49 bytes"},
    };
    char text[256];

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        fg_format(text, sizeof text, "row = fps\r\n\n%s\n[game]\nmargin = 1", cases[i][0]);
        assert_string_equal(from_file(text), "row = fps\nmargin = 1\n");
        assert_non_null(strstr(said, cases[i][1]));
        assert_true(strchr("34", *said) && !strchr(said, '\n')[1]);
    }
}

static void a_long_line_is_whole_or_refused(void **state)
{
    static char text[3 * FG_LINE_SIZE];

    fg_format(text, sizeof text, "scale =%*s\n#%*s", FG_LINE_SIZE - 8, "2", FG_LINE_SIZE, "scale=3");
    assert_string_equal(from_file(text), "scale = 2\n");
    assert_string_equal(said, "");
    fg_format(text, sizeof text, "scale =%*s\nmargin=1", FG_LINE_SIZE - 7, "2.5");
    assert_string_equal(from_file(text), "margin = 1\n");
    assert_string_equal(said, "1: " FG_LINE_TOO_LONG "\n");
}

static void the_variable_is_split_before_each_key(void **state)
{
    static const char *const cases[][2] = {
        {"fps_limit=60,30,hidden,scale=1,5;margin = 1,", "hidden = yes\nmargin = 1\nscale = 1.5\nfps_limit = 60,30\n"},
        {"row=fps warn=60,30 label=\"a,scale=2\";row=api\nprofile",
         "row = fps warn=60,30 label=\"a,scale=2\"\nrow = api\nprofile = yes\n"},
        {"events=cs,faults, trigger=fps<9,frame_ms=5", "trigger = fps<9,frame_ms=5\nevents = cs,faults\n"},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        assert_string_equal(merged((struct fg_merge){.variable = cases[i][0]}), cases[i][1]);
        assert_string_equal(said, "");
    }
    assert_string_equal(merged((struct fg_merge){.variable = "fps_limit=60,cpu_temp,events=cs,scael=2"}),
                        "fps_limit = 60\nevents = cs\n");
    assert_true(strstr(said, "MangoHud") && strstr(said, "did you mean scale?"));
}

static void each_place_overrides_those_before_it_key_by_key(void **state)
{
    struct fg_origin origins[FG_SETTING_LIMIT] = {};
    const struct fg_merge merge = {.file = "margin=1\noffset_x=1\noffset_y=1\ncorners=1\n"
                                           "[game]\noffset_x=2\noffset_y=2\ncorners=2",
                                   .variable = "offset_y=3,corners=3",
                                   .options = "corners=4",
                                   .program = "game",
                                   .origins = origins};

    assert_string_equal(merged(merge), "margin = 1\noffset_x = 2\noffset_y = 3\ncorners = 4\n");
    const struct fg_origin *origin = origins + (fg_setting_find("offset_x") - fg_setting_table);
    assert_true(origin->place == FG_FROM_SECTION && origin->line == 6 && origin[1].place == FG_FROM_VARIABLE);
}

static void whatever_damaged_text_sets_reads_back(void **state)
{
    static char first[2 * FG_SET_SIZE];

    for (int round = 0; round < 3000; round++) {
        const char *start = fg_next_line(every_key + random_below(sizeof every_key - 100));
        char text[128];
        fg_format(text, sizeof text, "%.*s", (int)(fg_next_line(fg_next_line(start)) - start), start);
        mutate(text);
        const struct fg_merge merge = {.file = round % 2 ? text : nullptr, .variable = round % 2 ? nullptr : text};
        fg_format(first, sizeof first, "%s", merged(merge));
        assert_true(settings.look.opacity >= 0 && settings.look.opacity <= 1 && settings.pace.limit_count);
        assert_string_equal(from_file(first), first);
        assert_string_equal(said, "");
    }
}

static const char *problem_with(struct fg_surroundings around)
{
    static struct fg_load load;

    load = (struct fg_load){.around = &around};
    memset(&settings, 0, sizeof settings);
    fg_settings_load(&settings, &load);
    return load.first_problem;
}

static void the_file_is_found_or_its_fault_is_named(void **state)
{
    scratch_write("/.config/frameglass/frameglass.ini", "margin=1");
    scratch_write("/frameglass/frameglass.ini", "margin=2");
    scratch_write("/wide.ini", "\xff\xfem");
    assert_true(!*problem_with((struct fg_surroundings){}) && settings.look.margin == 10);
    assert_true(!*problem_with((struct fg_surroundings){.home = scratch, .config_home = "relative"}));
    assert_int_equal(settings.look.margin, 1);
    assert_true(!*problem_with((struct fg_surroundings){.home = scratch, .config_home = scratch}));
    assert_int_equal(settings.look.margin, 2);
    assert_true(!*problem_with((struct fg_surroundings){.home = scratch, .variable = "/dev/null"}));
    assert_int_equal(settings.look.margin, 10);
    assert_non_null(
        strstr(problem_with((struct fg_surroundings){.home = scratch, .variable = "~/wide.ini"}), "UTF-16"));
    assert_non_null(strstr(problem_with((struct fg_surroundings){.folder = scratch, .variable = "x.ini"}), "No such"));
    assert_int_equal(mkfifo(scratch_path("/pipe"), 0600), 0);
    assert_non_null(strstr(problem_with((struct fg_surroundings){.variable = scratch_path("/pipe")}), "a pipe"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_default_is_a_valid_value),
        cmocka_unit_test(every_key_reads_back),
        cmocka_unit_test(a_file_means_what_was_meant),
        cmocka_unit_test(a_bad_line_is_named_and_left_out),
        cmocka_unit_test(a_long_line_is_whole_or_refused),
        cmocka_unit_test(the_variable_is_split_before_each_key),
        cmocka_unit_test(each_place_overrides_those_before_it_key_by_key),
        cmocka_unit_test(whatever_damaged_text_sets_reads_back),
        scratch_test(the_file_is_found_or_its_fault_is_named),
    };

    fg_settings_init(&defaults);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
