#include "collector/log/claim.h"
#include "monitor/cli.h"
#include "monitor/convert/formats.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

static const struct format {
    char name[12], ending[8];
    uint32_t keep;
    bool needs_frames;
    void (*write)(struct fg_sink *sink, const struct fg_run *run);
} formats[] = {
    {"mangohud", ".csv", FG_KEEP_TIMES | FG_KEEP_SERIES, true, fg_write_mangohud},
    {"perfetto", ".json", FG_KEEP_ALL, false, fg_write_trace},
};

/* By its name, or with `is_path` by the ending. nullptr if there is none. */
static const struct format *find_format(const char *text, bool is_path)
{
    const char *word = is_path ? strrchr(text, '.') : text;

    for (size_t i = 0; i < FG_COUNT(formats) && word; i++)
        if (!strcasecmp(word, is_path ? formats[i].ending : formats[i].name))
            return &formats[i];
    return nullptr;
}

/* `path` is nullptr for stdout. A file that could not be finished is removed. */
static int write_run(const struct fg_run *run, const struct format *format, const char *path)
{
    static struct fg_sink sink;

    if (format->needs_frames && run->kind == FG_NO_FRAMES)
        return fg_fail("%s has samples and no frames, and MangoHud's CSV is of frames; --format perfetto takes it",
                       run->path);
    sink.fd = path ? fg_log_create_file(path) : STDOUT_FILENO;
    if (sink.fd < 0)
        return fg_fail("cannot create %s: %s", path, strerror(-sink.fd));
    for (size_t i = 0; i < run->note_count; i++)
        fg_tell("%s: %s", run->path, run->notes[i]);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like any other */
    format->write(&sink, run);
    fg_sink_flush(&sink);
    if (path && close(sink.fd) && !sink.error)
        sink.error = errno;
    if (path && sink.error)
        unlink(path);
    return sink.error ? fg_fail("cannot write %s: %s", path ? path : "the output", strerror(sink.error)) : 0;
}

static int convert(const char *log, struct fg_run_options *chosen, const struct format *format, const char *output)
{
    const int error = output ? fg_log_check(output) : 0; /* before a long log is read in vain */

    if (error)
        return fg_fail("cannot create %s: %s", output, strerror(-error));
    chosen->keep = format->keep;
    struct fg_run *run = fg_run_load(log, chosen);
    const int status = run ? write_run(run, format, output) : FG_EXIT_FAILURE;
    fg_run_free(run);
    return status;
}

static int run_command(int argc, char **argv)
{
    struct fg_run_options chosen = {};
    const struct format *format = nullptr;
    const char *output = nullptr;
    const char *log = nullptr;

    for (int option; (option = fg_next_argument(argc, argv, &fg_convert_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_convert_command);
        if (option == FG_OPERAND && log)
            return fg_misuse("unexpected argument '%s'", optarg);
        if (option == 'f' && !(format = find_format(optarg, false)))
            return fg_misuse("--format takes mangohud or perfetto, not '%s'", optarg);
        if (!fg_take_run_option(option, &chosen))
            return FG_EXIT_USAGE;
        if (option == FG_OPERAND)
            log = optarg;
        if (option == 'o')
            output = strcmp(optarg, "-") ? optarg : nullptr;
    }
    if (!log)
        return fg_misuse("convert needs a log");

    if (!format && output)
        format = find_format(output, true);
    if (!format)
        return fg_misuse("convert needs --format mangohud or perfetto, or an --output that ends in .csv or .json");
    return convert(log, &chosen, format, output);
}

static void offer_formats(struct fg_typing *typing)
{
    for (size_t i = 0; i < FG_COUNT(formats); i++)
        fg_offer(typing, formats[i].name, "");
}

static const struct fg_usage_entry entries[] = {
    {.help = "Writes a log, ours or another tool's, in a format that other programs read."},
    {"--format", "NAME", 'f',
     "mangohud, a CSV for FlightlessSomething, CapFrameX and mangoplot; or perfetto, a trace for ui.perfetto.dev",
     offer_formats},
    {"--output", "FILE", 'o', "a new file, in place of stdout; .csv or .json at its end gives the format",
     fg_offer_files},
    FG_RUN_OPTIONS,
    {},
};

const struct fg_subcommand fg_convert_command = {
    .name = "convert",
    .run = run_command,
    .summary = "write a log as MangoHud's CSV, or as a trace for Perfetto",
    .forms = "frameglass convert [OPTION]... LOG\n",
    .examples = "frameglass convert run.csv --output upload.csv\n"
                "frameglass convert run.csv --from 10s --to 1m --format perfetto > trace.json\n",
    .entries = entries,
    .offer = fg_offer_files,
};
