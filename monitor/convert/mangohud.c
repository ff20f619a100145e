/* MangoHud's CSV, as version 0.8 writes it without `log_versioning`. */
#include "monitor/convert/formats.h"

#include "monitor/cli.h"

#include <stdlib.h>

enum {
    CAPFRAMEX_LEAST_ROWS = 18, /* it wants more than 20 lines, of which three are the header */
    MANGOPLOT_LEAST_ROWS = 10'000,
    MANGOPLOT_MOST_FPS = 1000,
    FLIGHTLESS_MOST_ROWS = 500'000,
};

/* Those between `frametime` and `elapsed`. */
static const struct {
    char name[16];
    enum fg_metric_id metric;
    bool in_gib;
} sensors[] = {
    {"cpu_load", FG_CPU_LOAD_PCT, false},
    {"cpu_power", FG_CPU_POWER_W, false},
    {"gpu_load", FG_GPU_LOAD_PCT, false},
    {"cpu_temp", FG_CPU_TEMP_C, false},
    {"gpu_temp", FG_GPU_TEMP_C, false},
    {"gpu_core_clock", FG_GPU_CLOCK_MHZ, false},
    {"gpu_mem_clock", FG_GPU_MEM_CLOCK_MHZ, false},
    {"gpu_vram_used", FG_VRAM_USED_MIB, true},
    {"gpu_power", FG_GPU_POWER_W, false},
    {"ram_used", FG_RAM_USED_MIB, true},
    {"swap_used", FG_SWAP_USED_MIB, true},
    {"process_rss", FG_GAME_RAM_MIB, true},
    {"cpu_mhz", FG_CPU_CLOCK_MHZ, false},
};

/*
 * FlightlessSomething splits at every comma, and mangoplot takes a quote for the start of a field and a cell "fps" for
 * the header. An apostrophe keeps a spreadsheet from running the text.
 */
static void put_fact(struct fg_sink *sink, const char *text, const char *ending)
{
    text = text ? text + strspn(text, " ,") : "";
    if ((*text && strchr("=+-@", *text)) || !strcmp(text, "fps"))
        fg_sink_text(sink, "'");
    for (; *text; text++)
        if (*text != ',' || text[1] != ' ')
            fg_sink_bytes(sink, *text == ',' ? " " : *text == '"' ? "'" : text, 1);
    fg_sink_text(sink, ending);
}

/* NaN if it is not known. */
static double ram_kib(const struct fg_run *run)
{
    const int total = fg_run_find_series(run, FG_RAM_TOTAL_MIB);
    char *unit = nullptr;

    if (total >= 0)
        return fg_run_mean(&run->whole.series[total]) * 1024;
    const double number = strtod(run->facts[FG_FACT_RAM] ? run->facts[FG_FACT_RAM] : "", &unit);
    unit += strspn(unit, " ");
    if (number <= 0 || (*unit != 'G' && *unit != 'M'))
        return NAN;
    return number * (*unit == 'G' ? 1024 * 1024 : 1024);
}

static void put_header(struct fg_sink *sink, const struct fg_run *run)
{
    char *const *facts = run->facts;
    const double ram = ram_kib(run);

    fg_sink_text(sink, "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n");
    put_fact(sink, !facts[FG_FACT_OS] && run->format == FG_FORMAT_FRAMEGLASS ? "Linux" : facts[FG_FACT_OS], ",");
    put_fact(sink, facts[FG_FACT_CPU], ",");
    put_fact(sink, facts[FG_FACT_GPU], ",");
    if (isfinite(ram))
        fg_sink_number(sink, ram, 0);
    fg_sink_text(sink, ",");
    put_fact(sink, facts[FG_FACT_KERNEL], ",");
    put_fact(sink, facts[FG_FACT_DRIVER], ",");
    put_fact(sink, facts[FG_FACT_GOVERNOR], "\nfps,frametime,");
    for (size_t i = 0; i < FG_COUNT(sensors); i++)
        put_fact(sink, sensors[i].name, ",");
    fg_sink_text(sink, "elapsed\n");
}

/* What is left of a series as the rows go by. */
struct reading {
    const struct fg_run_point *next, *end;
    double value;
};

static struct reading reading_of(const struct fg_run *run, enum fg_metric_id metric)
{
    const int place = fg_run_find_series(run, metric);

    if (place < 0)
        return (struct reading){.value = NAN};
    return (struct reading){run->series[place].points, run->series[place].points + run->series[place].count, NAN};
}

/* A missing value is an empty cell, which the tools pass over. MangoHud's own 0 would go into their means. */
static void put_sensors(struct fg_sink *sink, struct reading *readings, double end_s)
{
    for (size_t i = 0; i < FG_COUNT(sensors); i++) {
        struct reading *reading = &readings[i];
        for (; reading->next != reading->end && reading->next->time_s < end_s; reading->next++)
            reading->value = reading->next->value / (sensors[i].in_gib ? 1024 : 1);
        if (isfinite(reading->value))
            fg_sink_number(sink, reading->value, 6);
        fg_sink_text(sink, ",");
    }
}

static void tell_of_tools(const struct fg_run *run, size_t rows, size_t too_fast)
{
    if (rows < run->frame_count)
        fg_tell("frames of 0 ms have no frame rate, and are left out: %zu of %zu", run->frame_count - rows,
                run->frame_count);
    if (run->kind == FG_SAMPLED)
        fg_tell("the tools will take the sampled rows for all frames, so their lows will not be the game's");
    if (rows < CAPFRAMEX_LEAST_ROWS)
        fg_tell("CapFrameX will refuse the result: it needs %d rows, and there are %zu", CAPFRAMEX_LEAST_ROWS, rows);
    if (rows < MANGOPLOT_LEAST_ROWS)
        fg_tell("mangoplot will skip the result: it needs %d rows, and there are %zu", MANGOPLOT_LEAST_ROWS, rows);
    else if (too_fast)
        fg_tell("mangoplot will not draw the frames above %d FPS: %zu of %zu", MANGOPLOT_MOST_FPS, too_fast, rows);
    if (rows > FLIGHTLESS_MOST_ROWS)
        fg_tell("FlightlessSomething will refuse the result: it takes %d rows, and there are %zu; "
                "--from and --to choose a part",
                FLIGHTLESS_MOST_ROWS, rows);
}

/* As those of several swap chains do. In this format each follows the one before, so their lengths give their times. */
static bool frames_overlap(const struct fg_run *run)
{
    double sum_ms = 0;

    for (size_t i = 0; i < run->frame_count; i++)
        sum_ms += run->frame_ms[i];
    return run->kind == FG_PER_FRAME && sum_ms / 1000 > 1.01 * (run->whole.end_s - run->whole.start_s);
}

void fg_write_mangohud(struct fg_sink *sink, const struct fg_run *run)
{
    struct reading readings[FG_COUNT(sensors)];
    const bool overlap = frames_overlap(run);
    double sum_ms = 0;
    size_t rows = 0;
    size_t too_fast = 0;

    for (size_t i = 0; i < FG_COUNT(sensors); i++)
        readings[i] = reading_of(run, sensors[i].metric);
    put_header(sink, run);
    for (size_t i = 0; i < run->frame_count && !sink->error; i++) {
        const double ms = run->frame_ms[i];
        if (ms < 1e-6) /* mangoplot fails on a frame rate that is no number */
            continue;
        rows++;
        sum_ms += ms;
        too_fast += 1000 / ms > (double)MANGOPLOT_MOST_FPS;
        fg_sink_number(sink, 1000 / ms, ms > 1000 ? 6 : 4);
        fg_sink_text(sink, ",");
        fg_sink_number(sink, ms, 6);
        fg_sink_text(sink, ",");
        put_sensors(sink, readings, run->time_s[i]);
        fg_sink_number(sink, overlap ? sum_ms * 1e6 : (run->time_s[i] - run->whole.start_s) * 1e9, 0);
        fg_sink_text(sink, "\n");
    }
    if (!sink->error)
        tell_of_tools(run, rows, too_fast);
}
