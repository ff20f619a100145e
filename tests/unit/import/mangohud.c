/* Imports texts, and reads what is printed back as a file of settings. */
#include "collector/settings/merge.h"
#include "collector/text.h"
#include "monitor/import/commands.h"
#include "monitor/import/import.h"
#include "monitor/import/notes.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GPU "gpu_load_pct label=\"GPU\""
#define CPU "cpu_load_pct label=\"CPU\""
#define FPS "fps label=\"FPS\" colour=eb5b5b"
#define RAM "ram_used_mib label=\"RAM\""
#define OWN_ORDER "legacy_layout=0\n"

static char printed[1 << 16], told[1 << 18];
static struct fg_settings settings;

static void take_output(FILE *file, int fd, int saved, char *out, size_t size)
{
    dup2(saved, fd);
    close(saved);
    const ssize_t length = pread(fileno(file), out, size - 1, 0);
    assert_in_range(length, 0, size - 2);
    out[length] = 0;
    fclose(file);
}

static void assert_is_text(const char *text)
{
    for (char line[16384]; *text; text = fg_next_line(text)) {
        assert_true(fg_format(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text));
        fg_mango_clean(line);
        assert_memory_equal(line, text, strlen(line));
    }
}

static void reject(struct fg_origin where, const char *message, void *user)
{
    fail_msg("line %u: %s\n%s", where.line, message, printed);
}

static void import(const char *text)
{
    FILE *out = tmpfile();
    FILE *err = tmpfile();

    scratch_write("/in.conf", text);
    setenv("HOME", scratch, 1);
    unsetenv("XDG_CONFIG_HOME");
    unsetenv("MANGOHUD_PRESETSFILE");
    fflush(stdout);
    const int saved_out = dup(STDOUT_FILENO);
    const int saved_err = dup(STDERR_FILENO);
    dup2(fileno(out), STDOUT_FILENO);
    dup2(fileno(err), STDERR_FILENO);
    const int status = fg_import_mangohud(scratch_path("/in.conf"));
    take_output(out, STDOUT_FILENO, saved_out, printed, sizeof printed);
    take_output(err, STDERR_FILENO, saved_err, told, sizeof told);
    assert_int_equal(status, 0);
    assert_is_text(printed);
    assert_is_text(told);
    fg_settings_parse(&settings, printed, nullptr, reject, nullptr);
}

static void assert_told(const char *words)
{
    if (words ? !strstr(told, words) : *told)
        fail_msg("wanted '%s' in: %s", words ? words : "nothing", told);
}

static void rows_are_what_mangohud_drew(void **state)
{
    static const struct {
        const char *text, *rows, *note;
    } cases[] = {
        {"", GPU "\n" CPU "\n" FPS " | frame_ms\nframes\n", nullptr},
        {"ram\ncpu_stats=0\nframetime=0\nframe_timing=0", GPU "\n" RAM "\n" FPS "\n", nullptr},
        {"\xef\xbb\xbflegacy_layout=false\r\n fps # why\r\nram#\r\nfps\r\n",
         FPS " | frame_ms\n" RAM "\n" FPS " | frame_ms\n", nullptr},
        {OWN_ORDER "ram=true\ncpu_stats", CPU "\n", ":2: ram: MangoHud read 'true' as off"},
        {OWN_ORDER "ram\ncpu_stats\nram=0", CPU "\n", ":2: ram: line 4 replaces it"},
        {OWN_ORDER "gpu_temp\nram", RAM "\n", ":2: gpu_temp: left out: MangoHud showed it only with gpu_stats"},
        {OWN_ORDER "cpu_power\ncpu_mhz\ncpu_temp\ncpu_stats",
         CPU " | cpu_temp_c\ncpu_clock_mhz label=\"\" | cpu_power_w\n", nullptr},
        {OWN_ORDER "cpu_mhz\ncpu_temp\ncpu_stats\ntable_columns=4", CPU " | cpu_temp_c | cpu_clock_mhz\n", nullptr},
        {OWN_ORDER "cpu_stats\ncpu_load_change\ncpu_load_value=50+80\ncpu_load_color=111111:222222",
         CPU " warn=50,80 colours=111111,222222,ffffff\n", nullptr},
        {OWN_ORDER "cpu_stats\ncpu_load_change\ncpu_load_value=90,90", CPU " warn=60,90 colours=39f900,fdfd09,b22222\n",
         "two rising numbers"},
        {"fps_only\nfps_color_change\nfps_value=40,120\nfps_color=aa0000,bbbb00,00cc00",
         "fps label=\"\" warn=120,40 colours=00cc00,bbbb00,aa0000\n", nullptr},
        {"preset=1", "fps label=\"\"\n", nullptr},
        {OWN_ORDER "gpu_stats\ngpu_temp\ngpu_list=1,0\ngpu_text=big",
         "gpu_load_pct gpu=1 label=\"big\" | gpu_temp_c gpu=1\ngpu_load_pct gpu=0 label=\"GPU1\" | gpu_temp_c gpu=0\n",
         nullptr},
        {OWN_ORDER "fps_metrics=AVG+0.01+1",
         "avg_fps label=\"AVG\" colour=eb5b5b\nlow_1pct_fps label=\"1%\" colour=eb5b5b\n", "ignored '1'"},
        {OWN_ORDER "io_write\nio_read", "game_read_mib_per_s label=\"IO RW\" colour=a491d3 | game_write_mib_per_s\n",
         nullptr},
        {OWN_ORDER "frame_timing\nframe_timing", "frames\n", ":3: frame_timing: a HUD has this graph once"},
        {OWN_ORDER "core_load\ncore_bars\ngraphs=ram", "cores bar\nram_used_mib graph\n", nullptr},
        {OWN_ORDER "custom_text=a \"b\" | fps ; \\\nexec=echo 'x  y'\nexec=cat ~/f\nexec=uname -r",
         "text=\"a \\\"b\\\" | fps ; \\\\\"\ntext=\"x  y\"\nfile=\"~/f\"\n", ":5: exec: no equal"},
        {"custom_text=hi\ngpu_stats=0\nfps=0\nframe_timing=0", CPU "\n", "only with legacy_layout=0"},
    };

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        import(cases[i].text);
        assert_string_equal(settings.look.rows, cases[i].rows);
        assert_told(cases[i].note);
    }
}

static void values_have_their_equals(void **state)
{
    static const struct {
        const char *text, *equal, *note;
    } cases[] = {
        {"vsync=0\ngl_vsync=-1", "vsync=adaptive", nullptr},
        {"vsync=1", "vsync=off", "OpenGL too"},
        {"vsync=2\ngl_vsync=2", "gl_vsync=2", nullptr},
        {"vsync=3\ngl_vsync=n", "gl_vsync=0", ":2: gl_vsync: MangoHud read 'n' as 0"},
        {"vsync=4", "vsync=game", "ignored 4"},
        {"vsync=3\nvulkan_present_mode=Mailbox\ngl_vsync=0", "vsync=mailbox", nullptr},
        {"fps_limit=0+59.94:x,30", "fps_limit=0,59.94,30", "ignored 'x'"},
        {"fps_limit=1,2,3,4,5,6,7,8,9", "fps_limit=1,2,3,4,5,6,7,8", "first 8"},
        {"fps_limit_method=early", "fps_limit_method=early", nullptr},
        {"position=bottom-center", "position=bottom-centre", nullptr},
        {"position=Top-Right", "position=top-left", "as top-left"},
        {"font_size=20\nfont_scale=2", "scale=2", nullptr},
        {"font_size=2", "scale=0.5", "nearest scale"},
        {"font_size=40\nposition=top-right\noffset_x=-100", "offset_x=50", nullptr},
        {"offset_y=40", "margin=0", nullptr},
        {"text_color=#FF0000", "text_colour=000000", "# starts a comment"},
        {"background_alpha=0,4", "opacity=0", "as 0"},
        {"preset=0", "hidden=yes", nullptr},
        {"preset=0\nno_display=0", "hidden=no", nullptr},
        {"preset=2,3", "horizontal=yes", "only the first"},
        {OWN_ORDER, "hidden=yes", nullptr},
        {"toggle_hud=Control_L + F1", "key_hud=Control_L+F1", nullptr},
        {"toggle_hud=", "key_hud=none", nullptr},
        {"toggle_logging=Shift_L+F3", "key_save=none", nullptr},
        {"autostart_log=5", "log_delay=5s", nullptr},
        {"autostart_log=0", "log_autostart=no", nullptr},
        {"log_interval=100", "log_interval=100ms", nullptr},
        {"output_folder=~/my logs ;x", "log_folder=~/my logs ;x", nullptr},
        {"output_folder=logs", "log_folder=", "neither / nor ~"},
        {"pci_dev=0:0a:0.0", "gpu=0000:0a:00.0", nullptr},
        {"pci_dev=0:0a:0.0\ngpu_list=0", "gpu=auto", "beside gpu_list"},
        {"blacklist=a b.exe+c,-steam", "blocklist=default,a b.exe,c", "'-steam' is left out"},
        {"\n\ngpu_tmep", "hidden=no",
         ":3: gpu_tmep: MangoHud has no such option, and ignored it; did you mean gpu_temp"},
    };
    char error[FG_SETTING_ERROR_SIZE];

    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        import(cases[i].text);
        struct fg_settings wanted = settings;
        assert_true(fg_settings_apply(&wanted, cases[i].equal, error));
        for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
            if (!fg_setting_is_same(setting, &wanted, &settings))
                fail_msg("wanted %s in:\n%s", cases[i].equal, printed);
        assert_told(cases[i].note);
    }
}

static void full_turns_on_what_no_line_turns_off(void **state)
{
    import("swap=0\nfull");
    assert_non_null(strstr(settings.look.rows, "\n" RAM "\n"));
    assert_non_null(strstr(settings.look.rows, "\nresolution"));
    assert_null(strstr(settings.look.rows, "throttling"));
    assert_false(settings.look.horizontal || settings.hidden);
    import("preset=4");
    assert_non_null(strstr(settings.look.rows, RAM " | swap_used_mib\n"));
    assert_null(strstr(settings.look.rows, "resolution"));
}

static void the_users_presets_replace_or_inherit_the_built_in_ones(void **state)
{
    scratch_write("/.config/MangoHud/presets.conf",
                  "[preset 1]\n" OWN_ORDER "ram\n\n [preset 2]\r\ninherit\r\ngamemode\n");
    import("preset=1\ncpu_stats");
    assert_string_equal(settings.look.rows, RAM "\n" CPU "\n");
    assert_told(nullptr);
    import("preset=2");
    assert_true(settings.look.horizontal);
    assert_told("presets.conf:7: gamemode: no equal");
}

static void only_plain_commands_have_an_equal(void **state)
{
    static const char *const others[] = {"echo $USER", "echo \"$(id)\"",
                                         "echo a; b",  "echo a > b",
                                         "echo `a`",   "echo *",
                                         "echo -e a",  "echo 'a",
                                         "echoes",     "cat",
                                         "cat a",      "cat /a /b",
                                         "cat /a | b", "cat /a*",
                                         "cat -n /a",  ""};
    char operand[FG_MANGO_VALUE_SIZE];

    for (size_t i = 0; i < FG_COUNT(others); i++)
        assert_int_equal(fg_mango_read_command(others[i], operand), FG_MANGO_OTHER);
    assert_int_equal(fg_mango_read_command("echo  a  \"b; c\"'$'", operand), FG_MANGO_ECHO);
    assert_string_equal(operand, "a b; c$");
    assert_int_equal(fg_mango_read_command("cat $HOME/'a b'", operand), FG_MANGO_CAT);
    assert_string_equal(operand, "~/a b");
}

/* import() checks that the output is valid, and text. */
static void no_text_breaks_the_output_or_adds_a_setting(void **state)
{
    static const char *const keys[] = {"custom_text=",
                                       "exec=echo ",
                                       "exec=cat /",
                                       "cpu_text=",
                                       "gpu_text=",
                                       "time\ntime_format=",
                                       "output_folder=/",
                                       "blacklist=",
                                       "toggle_hud=",
                                       "fps_limit=",
                                       "font_size=",
                                       "alpha=",
                                       "offset_x=",
                                       "gpu_list=",
                                       "preset=",
                                       "fps_metrics=",
                                       "graphs=",
                                       "gpu_load_value=",
                                       "fps_color=",
                                       "table_columns=",
                                       "log_duration=",
                                       "pci_dev=",
                                       "gl_vsync=",
                                       "round_corners=",
                                       "position=",
                                       "full=",
                                       "gpu_stats\nfps\ncpu_stats\n",
                                       ""};
    static const char *const pieces[] = {"\"",
                                         "'",
                                         "\\",
                                         " ;",
                                         ";",
                                         "|",
                                         " ",
                                         "\r",
                                         "\t",
                                         "\x1b[2J",
                                         "\x9b",
                                         "\xc2\x9b",
                                         "\xe2\x80\x9c",
                                         "\xe2\x80\x9d",
                                         "\xc2\xa0",
                                         "\xe6\x97\xa5",
                                         "\xff",
                                         "=",
                                         ",",
                                         "+",
                                         "%",
                                         "%n",
                                         "[x]",
                                         "\rprofile=yes\r",
                                         "0",
                                         "1",
                                         "-1",
                                         "0.01",
                                         "1e999",
                                         "-nan",
                                         "99999999999999999999",
                                         "a"};
    char text[1 << 15];

    for (int round = 0; round < 200; round++) {
        char *end = stpcpy(text, round % 4 ? OWN_ORDER : "");
        for (int line = 0; line < 12; line++) {
            end = stpcpy(end, keys[random_below(FG_COUNT(keys))]);
            for (uint32_t left = random_below(random_below(20) ? 6 : 120); left; left--)
                end = stpcpy(end, pieces[random_below(FG_COUNT(pieces))]);
            end = stpcpy(end, "\n");
        }
        if (round % 5 == 0)
            mutate(text);
        import(text);
        assert_false(settings.profile);
        assert_null(strstr(printed, "\n["));
    }
}

static void rows_past_the_limit_are_named(void **state)
{
    char text[1 << 15];
    char *end = stpcpy(text, OWN_ORDER);

    for (int i = 0; i < 40; i++)
        end += sprintf(end, "custom_text=%0300d\n", i);
    import(text);
    assert_told(":2: custom_text: the text is cut");
    assert_told(":41: custom_text: left out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(rows_are_what_mangohud_drew),
        scratch_test(values_have_their_equals),
        scratch_test(full_turns_on_what_no_line_turns_off),
        scratch_test(the_users_presets_replace_or_inherit_the_built_in_ones),
        cmocka_unit_test(only_plain_commands_have_an_equal),
        scratch_test(no_text_breaks_the_output_or_adds_a_setting),
        scratch_test(rows_past_the_limit_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
