#include "collector/clock.h"
#include "collector/text.h"
#include "monitor/cli.h"
#include "monitor/compare/folder.h"
#include "monitor/compare/play.h"
#include "monitor/compare/print.h"
#include "monitor/compare/progress.h"
#include "monitor/run.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LAST_LINES = 5 };

struct bench {
    unsigned runs, warmups;
    const char *output;
    struct fg_play play;
    struct fg_run_options reading;
    struct fg_gathered *gathered;
    struct fg_bench_folder folder;
    struct fg_progress progress;
    struct fg_side sides[2];
    bool has_worked, is_interrupted;
};

/* Such as "run-2" and "run 2 of 5". */
struct name {
    char file[24], words[48];
};

static bool take_count(const char *option, unsigned least, unsigned *count)
{
    const char *text = optarg;
    uint64_t number;

    if (!fg_scan_u64(&text, &number) || *text || number < least || number > FG_RUNS_LIMIT)
        return !fg_misuse("%s takes a number from %u to %d, not '%s'", option, least, FG_RUNS_LIMIT, optarg);
    *count = (unsigned)number;
    return true;
}

static bool take_time(const char *option, int64_t *ns)
{
    return fg_parse_duration(optarg, ns) || !fg_misuse("%s takes a time such as 30s or 2m, not '%s'", option, optarg);
}

static bool take_option(struct bench *bench, int option)
{
    switch (option) {
    case 'r':
        return take_count("--runs", 1, &bench->runs);
    case 'w':
        return take_count("--warmup", 0, &bench->warmups);
    case 'd':
        return take_time("--duration", &bench->play.duration_ns);
    case 't':
        return take_time("--wait", &bench->play.wait_ns);
    case 's':
        return fg_gather_option(bench->gathered, optarg);
    case 'o':
        bench->output = optarg;
        return *optarg || !fg_misuse("--output needs a folder");
    default:
        return fg_take_run_option(option, &bench->reading);
    }
}

static void tell_of_own_settings(struct fg_gathered *gathered)
{
    char path[PATH_MAX];

    fg_surroundings_take(&gathered->around, gathered->room);
    if (gathered->around.variable || (fg_settings_path(&gathered->around, path) && !access(path, F_OK)))
        fg_tell("a benchmark leaves your settings out, the limiter too; --set gives it any that you want");
}

static int prepare(struct bench *bench)
{
    const char *command = bench->play.command[0];
    char log[PATH_MAX];

    tell_of_own_settings(bench->gathered);
    if (setenv(FG_CONFIG_VARIABLE, bench->folder.settings, 1) || unsetenv(FG_SET_VARIABLE))
        return fg_fail("cannot set the environment: %s", strerror(errno));
    if (!fg_gather(bench->gathered, basename(command), nullptr))
        return FG_EXIT_USAGE;
    fg_bench_folder_path(&bench->folder, "run-1", ".csv", log);
    return fg_prepare_games(bench->gathered, log, command);
}

static void tell_last_words(const char *path)
{
    char lines[LAST_LINES][256];
    FILE *file = fopen(path, "re");
    size_t count = 0;

    if (!file)
        return;
    if (fseek(file, -(long)sizeof lines, SEEK_END))
        fseek(file, 0, SEEK_SET);
    while (fgets(lines[count % LAST_LINES], sizeof *lines, file))
        count++;
    fclose(file);
    if (count)
        fg_tell("its output is in %s, and ends:", path);
    for (size_t i = count - FG_MIN(count, LAST_LINES); i < count; i++)
        fg_tell("  %.*s", (int)strcspn(lines[i % LAST_LINES], "\r\n"), lines[i % LAST_LINES]);
}

/* Says what went wrong, if anything did. */
static bool has_ended_well(const struct fg_play *play, const struct name *name, struct fg_played played)
{
    if (played.was_forced)
        fg_tell("%s did not end when it was asked to, and was killed", name->words);
    if (played.end == FG_PLAY_INTERRUPTED)
        return !fg_fail("%s was interrupted, and does not count", name->words);
    if (played.end == FG_PLAY_NOT_STARTED)
        return !fg_fail("cannot run %s: %s", play->command[0], strerror(played.code));
    if (played.end == FG_PLAY_CRASHED)
        fg_tell("%s was ended by signal %d (%s), and does not count", name->words, played.code, strsignal(played.code));
    else if (played.end == FG_PLAY_FAILED)
        fg_tell("%s exited with status %d, and does not count", name->words, played.code);
    else if (played.end == FG_PLAY_NO_FRAMES)
        fg_tell("%s presented no frames in %g s; --wait gives it longer", name->words,
                (double)play->wait_ns / FG_SECOND);
    else if (access(play->log, F_OK))
        fg_tell("%s presented no frames; it must draw with OpenGL or Vulkan, in a process that it starts itself",
                name->words);
    else
        return true;
    tell_last_words(play->output);
    return false;
}

/* A launcher or a splash screen has a log too. Returns the one with most frames, or nullptr. */
static struct fg_run *load_main_log(const struct bench *bench, const struct name *name, size_t *count)
{
    struct fg_names names = {};
    struct fg_run *best = nullptr;
    char path[PATH_MAX];
    char pattern[sizeof name->file + 8];

    fg_bench_folder_path(&bench->folder, "", "", path);
    fg_format(pattern, sizeof pattern, "%s.*csv", name->file);
    fg_names_read(&names, &(struct fg_scope){}, pattern, "%s", path);
    for (size_t i = 0; i < names.count; i++) {
        fg_bench_folder_path(&bench->folder, names.names[i], "", path);
        struct fg_run *run = fg_run_load(path, &(struct fg_run_options){.app = bench->reading.app});
        const bool is_better = run && run->frame_count > (best ? best->frame_count : 0);
        fg_run_free(is_better ? best : run);
        best = is_better ? run : best;
    }
    *count = names.count;
    fg_names_finish(&names);
    return best;
}

static bool take_log(struct bench *bench, const struct name *name, bool counts)
{
    char kept[PATH_MAX];
    size_t log_count;
    struct fg_run *run = load_main_log(bench, name, &log_count);

    if (!run)
        return !fg_fail("%s left no log that can be used, and does not count", name->words);
    const struct fg_figures figures = fg_figures_of(run, &run->whole);
    fg_tell("%s: %.1f FPS for %.1f s", name->words, figures.values[FG_STAT_AVG_FPS],
            figures.values[FG_STAT_DURATION_S]);
    if (log_count > 1 && counts)
        fg_tell("%s made %zu logs; that of %s has the most frames and counts, and the others stay in %s/" FG_UNCOUNTED,
                name->words, log_count, run->program ? run->program : run->path, bench->folder.path);
    const bool is_taken = !counts || (fg_bench_folder_keep(&bench->folder, run->path, name->file, kept) &&
                                      fg_side_load(&bench->sides[0], &bench->sides[1], kept, &bench->reading));
    fg_run_free(run);
    return is_taken;
}

static bool play_once(struct bench *bench, unsigned number, bool counts)
{
    struct fg_play play = bench->play;
    struct name name;
    char log[PATH_MAX];
    char output[PATH_MAX];

    fg_format(name.file, sizeof name.file, "%s-%u", counts ? "run" : "warmup", number);
    fg_format(name.words, sizeof name.words, "%s %u of %u", counts ? "run" : "warm-up", number,
              counts ? bench->runs : bench->warmups);
    fg_bench_folder_path(&bench->folder, name.file, ".csv", log);
    fg_bench_folder_path(&bench->folder, name.file, ".txt", output);
    play.log = log;
    play.output = output;
    if (!fg_pass_log(log))
        return false;
    fg_progress_begin(&bench->progress, name.words);
    const struct fg_played played = fg_play(&play);
    fg_progress_end(&bench->progress, played.end == FG_PLAY_EXITED || played.end == FG_PLAY_TIME_UP);
    bench->is_interrupted = played.is_last_wanted;
    return has_ended_well(&play, &name, played) && take_log(bench, &name, counts);
}

/* A game that has worked once gets its other runs. One that never has is not tried again. */
static int play_all(struct bench *bench)
{
    struct fg_comparison comparison;

    bench->progress = (struct fg_progress){bench->warmups + bench->runs, .duration_ns = bench->play.duration_ns};
    fg_play_prepare();
    for (unsigned i = 0; i < bench->progress.total && !bench->is_interrupted && (!i || bench->has_worked); i++) {
        const bool counts = i >= bench->warmups;
        bench->has_worked |= play_once(bench, 1 + i - (counts ? bench->warmups : 0), counts);
    }
    const size_t count = bench->sides[0].count;
    if (!count)
        return FG_EXIT_FAILURE;
    fg_compare(&comparison, bench->sides, &(struct fg_gates){});
    if (!fg_print_comparison(&comparison, false))
        return fg_fail("out of memory");
    fflush(stdout);
    if (count < bench->runs)
        return fg_fail("only %zu of %u runs count; their logs are in %s", count, bench->runs, bench->folder.path);
    fg_tell("the logs are in %s, for frameglass compare", bench->folder.path);
    return 0;
}

static int run_command(int argc, char **argv)
{
    static struct fg_gathered gathered;
    struct bench bench = {.runs = 5,
                          .warmups = 1,
                          .gathered = &gathered,
                          .play = {.wait_ns = 30 * FG_SECOND, .watch = fg_progress_show, .context = &bench.progress}};

    for (int option; (option = fg_next_option(argc, argv, &fg_bench_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_bench_command);
        if (!take_option(&bench, option))
            return FG_EXIT_USAGE;
    }
    if (optind == argc)
        return fg_misuse("bench needs a command to run");
    bench.play.command = argv + optind;
    if (!fg_bench_folder_create(&bench.folder, bench.output, argv[optind]))
        return FG_EXIT_FAILURE;
    int status = prepare(&bench);
    if (!status)
        status = play_all(&bench);
    if (status)
        fg_bench_folder_discard(&bench.folder);
    fg_side_finish(&bench.sides[0]);
    return status;
}

static const struct fg_usage_entry entries[] = {
    {.help = "Runs a game several times, each to a log in a new folder, for frameglass compare. The HUD is hidden, and "
             "your settings are not read."},
    {"--runs", "N", 'r', .help = "how many runs count (default: 5)"},
    {"--warmup", "N", 'w', .help = "how many come before them, to fill caches (default: 1)"},
    {"--duration", "TIME", 'd', .help = "end the game that long after its first frame, such as 30s or 2m"},
    {"--wait", "TIME", 't', .help = "give up if there is no frame by then (default: 30s)"},
    {"--output", "FOLDER", 'o', "a new or empty one (default: bench_PROGRAM_DATE)", fg_offer_folders},
    {"--set", "KEY=VALUE", 's', "change a setting for these runs; frameglass config lists them", fg_offer_settings},
    {.help = "Of the summary, and not of the logs:"},
    FG_RUN_OPTIONS,
    {},
};

const struct fg_subcommand fg_bench_command = {
    .name = "bench",
    .run = run_command,
    .summary = "run a game several times, and log each run",
    .forms = "frameglass bench [OPTION]... [--] COMMAND...\n",
    .examples = "frameglass bench --runs 5 --duration 20s --output before -- glxgears\n",
    .entries = entries,
    .offer = fg_offer_program,
};
