#include "monitor/logs/run.h"

#include "collector/clock.h"
#include "monitor/cli.h"
#include "monitor/logs/reader.h"
#include "monitor/logs/words.h"

const struct fg_fact_words fg_fact_words[FG_FACT_COUNT] = {
    [FG_FACT_COMMAND] = {"command", "Command"},
    [FG_FACT_BUILD_ID] = {"build_id", "Build"},
    [FG_FACT_BITS] = {"bits", "Bits"},
    [FG_FACT_STARTED] = {"started", "Started"},
    [FG_FACT_OS] = {"os", "System"},
    [FG_FACT_KERNEL] = {"kernel", "Kernel"},
    [FG_FACT_ARCHITECTURE] = {"architecture", "Architecture"},
    [FG_FACT_CPU] = {"cpu", "CPU"},
    [FG_FACT_GOVERNOR] = {"governor", "Governor"},
    [FG_FACT_RAM] = {"ram", "RAM"},
    [FG_FACT_GPU] = {"gpu", "GPU"},
    [FG_FACT_DRIVER] = {"driver", "Driver"},
    [FG_FACT_API] = {"api", "API"},
    [FG_FACT_ENGINE] = {"engine", "Engine"},
    [FG_FACT_RESOLUTION] = {"resolution", "Resolution"},
    [FG_FACT_PRESENT_MODE] = {"present_mode", "Present mode"},
    [FG_FACT_TRIGGER] = {"trigger", "Trigger"},
    [FG_FACT_COMMENT] = {"comment", "Comment"},
    [FG_FACT_VERSION] = {"version", "Version"},
};

const char *fg_log_format_name(enum fg_log_format format)
{
    static const char names[][12] = {"Frameglass", "MangoHud", "PresentMon", "OCAT", "CapFrameX"};

    return names[format];
}

static struct fg_log_edge read_edge(const char *text, double otherwise_s)
{
    char *unit;
    int64_t ns;

    if (!text)
        return (struct fg_log_edge){nullptr, otherwise_s};
    if (fg_parse_duration(text, &ns))
        return (struct fg_log_edge){nullptr, (double)ns / FG_SECOND};
    if (strtod(text, &unit) == 0 && unit > text && (!*unit || !strcmp(unit, "s")))
        return (struct fg_log_edge){nullptr, -1};
    return (struct fg_log_edge){text, (double)INFINITY};
}

bool fg_take_run_option(int option, struct fg_run_options *options)
{
    static const char names[][8] = {"app", "stream", "from", "to"};
    const char **const values[] = {&options->app, &options->stream, &options->from, &options->to};

    if (option < FG_OPTION_APP || option > FG_OPTION_TO)
        return option != '?';
    if (!*optarg)
        return !fg_misuse("--%s needs a value", names[option - FG_OPTION_APP]);
    *values[option - FG_OPTION_APP] = optarg;

    const struct fg_log_edge from = read_edge(options->from, -1);
    const struct fg_log_edge to = read_edge(options->to, (double)INFINITY);
    if (!from.marker && from.time_s >= to.time_s)
        return !fg_misuse("--to %s is not after %s", options->to, options->from ? "--from" : "the start");
    return true;
}

struct fg_run *fg_run_load(const char *path, const struct fg_run_options *options)
{
    struct fg_log_reader *reader = fg_run_allocate(sizeof *reader);
    struct fg_run *run = nullptr;

    reader->options = options;
    reader->about = fg_run_allocate(sizeof *reader->about);
    reader->from = read_edge(options->from, -1);
    reader->to = read_edge(options->to, (double)INFINITY);
    reader->origin_s = (double)NAN;
    if (fg_csv_open(&reader->lines, path) &&
        (!reader->lines.is_capframex_json || fg_log_unpack_capframex(&reader->lines, reader->about)) &&
        fg_log_read_header(&reader->header, &reader->lines, &reader->cells, reader->about) &&
        fg_log_read_beside(reader, path) && fg_log_read_rows(reader)) {
        if (reader->header.format == FG_FORMAT_MANGOHUD)
            fg_log_read_file_name(path, reader->about);
        run = fg_log_choose(reader);
    }
    fg_csv_close(&reader->lines);
    fg_log_finish_tracks(reader);
    fg_log_finish_header(&reader->header);
    fg_run_free(reader->about);
    free(reader->beside.text);
    free(reader);
    return run;
}

void fg_run_free(struct fg_run *run)
{
    if (!run)
        return;
    for (size_t i = 0; i < FG_FACT_COUNT; i++)
        free(run->facts[i]);
    for (size_t i = 0; i < run->note_count; i++)
        free(run->notes[i]);
    for (size_t i = 0; i < FG_RUN_COLUMNS; i++)
        free(run->columns[i]);
    for (size_t i = 0; i < run->marker_count; i++)
        free(run->markers[i].name);
    for (size_t i = 0; i < run->series_count; i++) {
        free(run->series[i].name);
        free(run->series[i].points);
    }
    for (size_t i = 0; i < run->section_count; i++) {
        free(run->sections[i].name);
        free(run->sections[i].series);
    }
    void *const owned[] = {run->path,    run->program, run->notes,  run->frame_ms, run->time_s,       run->bound,
                           run->hitches, run->markers, run->series, run->sections, run->whole.series, run};
    for (size_t i = 0; i < FG_COUNT(owned); i++)
        free(owned[i]);
}

int fg_run_find_series(const struct fg_run *run, enum fg_metric_id metric)
{
    for (size_t i = 0; i < run->series_count; i++)
        if (run->series[i].metric == (int)metric)
            return (int)i;
    return -1;
}

double fg_run_value_at(const struct fg_run_series *series, double time_s)
{
    size_t low = 0;

    for (size_t high = series->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (series->points[middle].time_s <= time_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? series->points[low - 1].value : (double)NAN;
}
