/* The report's tables: markers' sections, sensors, and several logs side by side. */
#include "collector/text.h"
#include "monitor/report/entry.h"
#include "monitor/report/sheet.h"
#include "monitor/tui/figures.h"

#include <string.h>

enum { SECTION_LIMIT = 30, SLOWEST_SECTIONS = 10, NAME_WIDTH = 18, CELL_WIDTH = 9 };

static const struct {
    enum fg_statistic_id id;
    char heading[CELL_WIDTH];
    int width;
} section_columns[] = {
    {FG_STAT_DURATION_S, "for (s)", 9},  {FG_STAT_AVG_FPS, "avg FPS", 9},     {FG_STAT_LOW_1PCT_FPS, "1% low", 8},
    {FG_STAT_P99_FRAME_MS, "p99 ms", 9}, {FG_STAT_MAX_FRAME_MS, "max ms", 9}, {FG_STAT_HITCHES, "hitches", 8},
};

static struct fg_figure number_of(const struct fg_figures *figures, enum fg_statistic_id id)
{
    return fg_number_text(figures->values[id], fg_statistics[id].decimals);
}

static void print_section(const struct fg_run *run, const struct fg_run_section *section)
{
    const struct fg_figures figures = fg_figures_of(run, section);
    const char *name = section->name ? section->name : "(before)";
    struct fg_area line = fg_sheet_indented();

    if (fg_text_cells(name) > NAME_WIDTH) { /* long names often differ only at their ends */
        fg_sheet_paragraph("", 0, FG_INK_PLAIN, name);
        line = fg_sheet_indented();
        name = "";
    }
    fg_paint_left(&line, NAME_WIDTH, section->name ? FG_INK_PLAIN : FG_INK_DIM, name);
    fg_paint_right(&line, 8, FG_INK_PLAIN, fg_number_text(section->start_s, 1).text);
    for (size_t i = 0; i < FG_COUNT(section_columns); i++)
        fg_paint_right(&line, section_columns[i].width, FG_INK_PLAIN, number_of(&figures, section_columns[i].id).text);
}

static double mean_frame_s(const struct fg_run_section *section)
{
    return (section->end_s - section->start_s) / (double)(section->frame_count + section->unlogged_frames);
}

/* Among equals the earlier is the slower, so that the order is total. */
static bool is_slower(const struct fg_run_section *a, const struct fg_run_section *b)
{
    return mean_frame_s(a) > mean_frame_s(b) || (mean_frame_s(a) >= mean_frame_s(b) && a < b);
}

static void print_slowest_sections(const struct fg_run *run)
{
    const struct fg_run_section *last = nullptr;

    for (int i = 0; i < SLOWEST_SECTIONS; i++) {
        const struct fg_run_section *next = nullptr;
        for (size_t j = 0; j < run->section_count; j++) {
            const struct fg_run_section *at = &run->sections[j];
            if ((!last || is_slower(last, at)) && (!next || is_slower(at, next)))
                next = at;
        }
        if (!next)
            return;
        print_section(run, last = next);
    }
}

void fg_report_print_sections(const struct fg_run *run)
{
    const bool are_many = run->section_count > SECTION_LIMIT;
    char text[FG_SHEET_WIDTH];

    if (!run->section_count)
        return;
    struct fg_area line = fg_sheet_heading("Sections");
    fg_paint_right(&line, 2 + NAME_WIDTH + 8 - line.x, FG_INK_DIM, "at (s)");
    for (size_t i = 0; i < FG_COUNT(section_columns); i++)
        fg_paint_right(&line, section_columns[i].width, FG_INK_DIM, section_columns[i].heading);
    if (are_many) {
        print_slowest_sections(run);
        fg_format(text, sizeof text, "These are the slowest of %zu sections; --json has them all.", run->section_count);
        fg_sheet_paragraph("", 0, FG_INK_DIM, text);
    }
    for (size_t i = 0; i < run->section_count && !are_many; i++)
        print_section(run, &run->sections[i]);
}

/* What a reviewer quotes, in this order. */
static const enum fg_metric_id main_sensors[] = {
    FG_CPU_LOAD_PCT,      FG_CPU_CLOCK_MHZ,      FG_CPU_TEMP_C,        FG_CPU_POWER_W,   FG_GPU_LOAD_PCT,
    FG_GPU_SEEN_LOAD_PCT, FG_GPU_CLOCK_MHZ,      FG_GPU_MEM_CLOCK_MHZ, FG_GPU_TEMP_C,    FG_GPU_HOTSPOT_TEMP_C,
    FG_GPU_MEM_TEMP_C,    FG_GPU_POWER_W,        FG_GPU_FAN_RPM,       FG_VRAM_USED_MIB, FG_RAM_USED_MIB,
    FG_GAME_CPU_PCT,      FG_BUSIEST_THREAD_PCT, FG_GAME_GPU_LOAD_PCT, FG_GAME_RAM_MIB,  FG_GAME_VRAM_MIB,
    FG_GAME_IPC,          FG_BATTERY_POWER_W,    FG_FAN_RPM,
};

/* What explains a slow run, and is worth a line only if it happened. */
static const enum fg_metric_id trouble_sensors[] = {
    FG_GPU_POWER_THROTTLED,    FG_GPU_THERMAL_THROTTLED, FG_GPU_OTHER_THROTTLED,
    FG_CPU_THROTTLED_MS_PER_S, FG_CPU_STEAL_PCT,         FG_SWAP_USED_MIB,
};

static struct fg_figure reading_text(const struct fg_run_series *series, double number)
{
    return series->metric < 0 ? fg_quantity_text(number, "", 1)
                              : fg_metric_text(number, (enum fg_metric_id)series->metric);
}

static void print_sensor(const struct fg_run *run, int index, bool *is_first)
{
    const struct fg_sensor_figures sensor = fg_sensor_figures_of(&run->whole, index);

    if (isnan(sensor.mean))
        return;
    if (*is_first) {
        struct fg_area line = fg_sheet_heading("Sensors");
        fg_paint_right(&line, 2 + 30 + 13 - line.x, FG_INK_DIM, "mean");
        fg_paint_right(&line, 13, FG_INK_DIM, "peak");
    }
    *is_first = false;

    const struct fg_run_series *series = &run->series[index];
    const bool by_name = series->metric < 0 || run->kind == FG_NO_FRAMES; /* several metrics share a label */
    struct fg_area line = fg_sheet_indented();
    fg_paint_left(&line, 30, FG_INK_DIM, by_name ? series->name : fg_metrics[series->metric].label);
    if (series->metric >= FG_GPU_POWER_THROTTLED && series->metric <= FG_GPU_OTHER_THROTTLED) {
        fg_paint_right(&line, 13, FG_INK_PLAIN, fg_quantity_text(100 * sensor.mean, "%", 1).text);
        fg_paint_left(&line, 13, FG_INK_DIM, " of the time");
    } else {
        fg_paint_right(&line, 13, FG_INK_PLAIN, reading_text(series, sensor.mean).text);
        fg_paint_right(&line, 13, FG_INK_PLAIN, reading_text(series, sensor.peak).text);
    }
    if (sensor.covered_pct < FG_LEAST_COVERED_PCT)
        fg_paint_format(&line, FG_INK_WARN, "  in %.0f%% of the time", floor(sensor.covered_pct));
}

void fg_report_print_sensors(const struct fg_run *run)
{
    const bool wants_all = run->kind == FG_NO_FRAMES;
    bool is_first = true;

    for (size_t i = 0; i < FG_COUNT(main_sensors) && !wants_all; i++)
        print_sensor(run, fg_run_find_series(run, main_sensors[i]), &is_first);
    for (size_t i = 0; i < FG_COUNT(trouble_sensors) && !wants_all; i++) {
        const int index = fg_run_find_series(run, trouble_sensors[i]);
        if (fg_sensor_figures_of(&run->whole, index).peak > 0)
            print_sensor(run, index, &is_first);
    }
    for (size_t i = 0; i < run->series_count; i++)
        if (wants_all || (run->series[i].metric < 0 && strstr(run->series[i].name, "_per_")))
            print_sensor(run, (int)i, &is_first);
}

enum { LABEL_WIDTH = 24, LOGS_ACROSS = 5 };

static void print_across(const struct fg_report_column *columns, size_t first, size_t end)
{
    const int width = (FG_SHEET_WIDTH - 2 - LABEL_WIDTH) / LOGS_ACROSS;
    struct fg_area line = fg_sheet_heading("");
    char text[FG_SHEET_WIDTH];

    fg_take_left(&line, 2 + LABEL_WIDTH);
    for (size_t i = first; i < end; i++) {
        fg_format(text, sizeof text, "[%zu]", i + 1);
        fg_paint_right(&line, width, FG_INK_KEY, text);
    }
    for (enum fg_statistic_id id = 0; id < FG_STAT_COUNT; id++) {
        const char *unit = id == FG_STAT_HITCHES_PER_MIN ? "" : fg_statistics[id].unit;
        bool is_known = false;
        for (size_t i = first; i < end; i++)
            is_known |= !columns[i].figures.missing[id];
        if (!is_known)
            continue;
        line = fg_sheet_indented();
        fg_format(text, sizeof text, "%s%s%s", fg_statistics[id].label, *unit ? ", " : "", unit);
        fg_paint_left(&line, LABEL_WIDTH, FG_INK_DIM, text);
        for (size_t i = first; i < end; i++)
            fg_paint_right(&line, width, FG_INK_PLAIN, number_of(&columns[i].figures, id).text);
    }
}

void fg_report_print_side_by_side(const struct fg_report_column *columns, size_t count)
{
    char number[FG_VALUE_TEXT_SIZE];

    fg_sheet_heading("Side by side");
    for (size_t i = 0; i < count; i++) {
        fg_format(number, sizeof number, "[%zu]", i + 1);
        fg_sheet_paragraph(number, (int)strlen(number) + 1, FG_INK_PLAIN, columns[i].path);
    }
    for (size_t first = 0; first < count; first += LOGS_ACROSS)
        print_across(columns, first, FG_MIN(first + LOGS_ACROSS, count));
}
