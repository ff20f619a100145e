#include "collector/planted.h"
#include "collector/settings/write.h"
#include "collector/text.h"
#include "fonts/font.h"
#include "monitor/cli.h"
#include "monitor/config/check.h"
#include "monitor/config/gather.h"
#include "monitor/config/reference.h"
#include "monitor/import/import.h"
#include "monitor/preview/preview.h"

#include <errno.h>
#include <string.h>

enum { SHOW = 0, CHECK = 'c', INIT = 'i', MARKDOWN = 'm', IMPORT = 'I', PREVIEW = 'p' };

struct request {
    int action;
    const char *file, *game, *size;
};

static void print_heading(const struct fg_gathered *gathered)
{
    char path[PATH_MAX];

    if (!fg_settings_path(&gathered->around, path)) {
        puts("# There is no file, since HOME is not set.");
        return;
    }
    fg_make_printable(path);
    printf("# %s%s\n", path, gathered->load.record.stamp.error == ENOENT ? " does not exist; --init writes it." : "");
}

/* What it prints is a file of settings itself. */
static int show(const struct fg_gathered *gathered, const char *game)
{
    static const char *const places[] = {"default", "file", "game's section", FG_CONFIG_VARIABLE, "--set"};
    bool has_section = false;

    print_heading(gathered);
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++) {
        const struct fg_origin origin = gathered->origins[setting - fg_setting_table];
        char remark[64];
        fg_format(remark, sizeof remark, origin.line && !setting->type->repeats ? "%s, line %u" : "%s",
                  places[origin.place], origin.line);
        fg_setting_write(setting, &gathered->settings, remark, stdout);
        has_section |= origin.place == FG_FROM_SECTION;
    }
    if (game && !has_section)
        puts("# No value comes from a section for this game.");
    return 0;
}

static bool scan_side(const char **cursor, int *side)
{
    uint64_t pixels;

    if (!fg_scan_u64(cursor, &pixels) || pixels < FG_PREVIEW_LEAST_SIDE || pixels > FG_PREVIEW_MOST_SIDE)
        return false;
    *side = (int)pixels;
    return true;
}

static int preview(const struct fg_settings *settings, const struct request *request)
{
    const char *ending = strrchr(request->file, '.');
    const char *size = request->size ? request->size : "1920x1080";
    int width;
    int height;

    if (!ending || strcasecmp(ending, ".png") != 0) /* it may be the file of settings */
        return fg_misuse("--preview takes the name of the picture to write, which ends in .png, not '%s'",
                         request->file);
    if (!scan_side(&size, &width) || !strchr("xX", *size) || !*size++ || !scan_side(&size, &height) || *size)
        return fg_misuse("--size takes WxH, each from %d to %d, not '%s'", FG_PREVIEW_LEAST_SIDE, FG_PREVIEW_MOST_SIDE,
                         request->size);
    const int error = fg_preview_write(settings, request->file, width, height);
    if (*settings->font_file && (error == -EBADMSG || error == -EFBIG))
        return fg_fail("cannot load the font %s: %s", settings->font_file, fg_font_trouble(error));
    if (error == -EEXIST)
        return fg_fail("%s exists and is no earlier preview, so it is left as it is", request->file);
    return error ? fg_fail("cannot write %s: %s", request->file, fg_file_trouble(-error)) : 0;
}

/* Also takes the FILE that may follow as a word of its own. */
static bool take_action(struct request *request, int option, int argc, char **argv)
{
    const bool may_have_file = option == CHECK || option == IMPORT;

    if (request->action)
        return !fg_misuse("give only one of --check, --init, --import-mangohud, --preview and --markdown");
    request->action = option;
    request->file = optarg;
    if (may_have_file && !optarg && optind < argc && (argv[optind][0] != '-' || !argv[optind][1]))
        request->file = argv[optind++];
    if (request->file && (!*request->file || fg_starts_with(request->file, "--")))
        return !fg_misuse("a file's name is needed, not '%s'", request->file);
    return true;
}

static int run_command(int argc, char **argv)
{
    static struct fg_gathered gathered;
    struct request request = {};

    for (int option; (option = fg_next_option(argc, argv, &fg_config_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_config_command);
        if (option == 'g')
            request.game = basename(optarg);
        else if (option == 'z')
            request.size = optarg;
        else if (option == '?' ||
                 !(option == 's' ? fg_gather_option(&gathered, optarg) : take_action(&request, option, argc, argv)))
            return FG_EXIT_USAGE;
    }
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (request.size && request.action != PREVIEW)
        return fg_misuse("--size needs --preview");
    if (request.action == SHOW || request.action == PREVIEW) {
        if (!fg_gather(&gathered, request.game, request.game))
            return FG_EXIT_USAGE;
        return request.action == SHOW ? show(&gathered, request.game) : preview(&gathered.settings, &request);
    }
    if (request.game || *gathered.options)
        return fg_misuse("--game and --set go only with --preview, or alone");
    if (request.action == CHECK)
        return fg_check_settings(request.file);
    if (request.action == IMPORT)
        return fg_import_mangohud(request.file);
    return request.action == INIT ? fg_write_starter() : fg_print_settings_markdown();
}

static const struct fg_usage_entry entries[] = {
    {.help =
         "Prints the settings in force, and where each comes from. The file is ~/.config/frameglass/frameglass.ini."},
    {"--game", "NAME", 'g', .help = "with the section of this program or Steam app id"},
    {"--set", "KEY=VALUE", 's', "with this setting changed", fg_offer_settings},
    {"--preview", "FILE.png", PREVIEW, "draw the HUD with these settings into a picture", fg_offer_files},
    {"--size", "WxH", 'z', .help = "the picture's size, 1920x1080 by default"},
    {"--check", "[FILE]", CHECK, "list the mistakes in every section of a file; - is the standard input",
     fg_offer_files},
    {"--init", .option = INIT, .help = "write a file that explains every setting, unless there is one"},
    {"--import-mangohud", "[FILE]", IMPORT, "print the settings that equal those of MangoHud's file", fg_offer_files},
    {"--markdown", .option = MARKDOWN, .help = "print the manual's table of settings"},
    {},
};

const struct fg_subcommand fg_config_command = {
    .name = "config",
    .run = run_command,
    .summary = "print, check, preview or import the settings",
    .forms = "frameglass config [--game NAME] [--set KEY=VALUE]...\n"
             "frameglass config [OPTION]... --preview FILE.png [--size WxH]\n"
             "frameglass config --check [FILE] | --import-mangohud [FILE]\n"
             "frameglass config --init | --markdown\n",
    .examples = "frameglass config --init\n"
                "frameglass config --game supertuxkart --set preset=bar\n",
    .entries = entries,
};
