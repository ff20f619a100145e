#include "monitor/logs/header.h"

#include "collector/named.h"
#include "collector/text.h"
#include "monitor/logs/words.h"

#include <ctype.h>

#define OURS FG_FORMAT_FRAMEGLASS
#define MANGOHUD FG_FORMAT_MANGOHUD
#define PRESENTMON FG_FORMAT_PRESENTMON
#define EACH(metric) (FG_ROLE_COLUMNS + FG_COLUMN(FG_##metric))

/* Where two have one role, the earlier is used. */
static const struct {
    char name[24];
    uint8_t format, role;
} roles[] = {
    {"frame_ms", OURS, FG_ROLE_LENGTH},
    {"time_s", OURS, FG_ROLE_TIME},
    {"frame", OURS, FG_ROLE_FRAME},
    {"stream", OURS, FG_ROLE_STREAM},
    {"bound", OURS, FG_ROLE_BOUND},
    {"cause", OURS, FG_ROLE_CAUSE},
    {"culprit", OURS, FG_ROLE_CULPRIT},
    {"running_ms", OURS, FG_ROLE_RUNNING},
    {"waiting_ms", OURS, FG_ROLE_WAITING},
    {"blocked_ms", OURS, FG_ROLE_BLOCKED},
    {"marker", OURS, FG_ROLE_MARKER},
    {"frametime", MANGOHUD, FG_ROLE_LENGTH},
    {"fps", MANGOHUD, FG_ROLE_RATE},
    {"elapsed", MANGOHUD, FG_ROLE_TIME},
    {"MsBetweenPresents", PRESENTMON, FG_ROLE_LENGTH},
    {"FrameTime", PRESENTMON, FG_ROLE_LENGTH},
    {"MsBetweenAppStart", PRESENTMON, FG_ROLE_LENGTH},
    {"TimeInSeconds", PRESENTMON, FG_ROLE_TIME},
    {"TimeInQPC", PRESENTMON, FG_ROLE_ORDER},
    {"TimeInMs", PRESENTMON, FG_ROLE_ORDER},
    {"QPCTime", PRESENTMON, FG_ROLE_ORDER},
    {"CPUStartQPC", PRESENTMON, FG_ROLE_ORDER},
    {"CPUStartTime", PRESENTMON, FG_ROLE_ORDER},
    {"CPUStartQPCTime", PRESENTMON, FG_ROLE_ORDER},
    {"Application", PRESENTMON, FG_ROLE_PROGRAM},
    {"ProcessID", PRESENTMON, FG_ROLE_PROCESS},
    {"SwapChainAddress", PRESENTMON, FG_ROLE_STREAM},
    {"MsCPUBusy", PRESENTMON, EACH(CPU_MS)},
    {"CPUBusy", PRESENTMON, EACH(CPU_MS)},
    {"MsInPresentAPI", PRESENTMON, EACH(PRESENT_MS)},
    {"CPUWait", PRESENTMON, EACH(PRESENT_MS)},
    {"MsGPUBusy", PRESENTMON, EACH(GPU_MS)},
    {"GPUBusy", PRESENTMON, EACH(GPU_MS)},
    {"MsGPUActive", PRESENTMON, EACH(GPU_MS)},
    {"MsGPUTime", PRESENTMON, EACH(GPU_SPAN_MS)},
    {"GPUTime", PRESENTMON, EACH(GPU_SPAN_MS)},
    {"Runtime", PRESENTMON, FG_FACT_ROLE(FG_FACT_API)},
    {"PresentRuntime", PRESENTMON, FG_FACT_ROLE(FG_FACT_API)},
    {"PresentMode", PRESENTMON, FG_FACT_ROLE(FG_FACT_PRESENT_MODE)},
};

/* MangoHud's. Its memory is in GiB. */
static const struct {
    char name[16];
    uint16_t metric, scale;
    uint8_t zero;
} sensors[] = {
    {"cpu_load", FG_CPU_LOAD_PCT, 1, FG_ZERO_IS_MISSING_IF_ALL},
    {"cpu_power", FG_CPU_POWER_W, 1, FG_ZERO_IS_MISSING},
    {"cpu_temp", FG_CPU_TEMP_C, 1, FG_ZERO_IS_MISSING},
    {"cpu_mhz", FG_CPU_CLOCK_MHZ, 1, FG_ZERO_IS_MISSING},
    {"gpu_load", FG_GPU_LOAD_PCT, 1, FG_ZERO_IS_MISSING_IF_ALL},
    {"gpu_temp", FG_GPU_TEMP_C, 1, FG_ZERO_IS_MISSING},
    {"gpu_core_clock", FG_GPU_CLOCK_MHZ, 1, FG_ZERO_IS_MISSING},
    {"gpu_mem_clock", FG_GPU_MEM_CLOCK_MHZ, 1, FG_ZERO_IS_MISSING},
    {"gpu_vram_used", FG_VRAM_USED_MIB, 1024, FG_ZERO_IS_MISSING},
    {"gpu_power", FG_GPU_POWER_W, 1, FG_ZERO_IS_MISSING},
    {"ram_used", FG_RAM_USED_MIB, 1024, FG_ZERO_IS_MISSING},
    {"swap_used", FG_SWAP_USED_MIB, 1024, FG_ZERO_IS_MISSING_IF_ALL},
    {"process_rss", FG_GAME_RAM_MIB, 1024, FG_ZERO_IS_MISSING},
};

static bool is_named_counter(struct fg_csv_text name)
{
    name = fg_csv_trim(name);
    for (enum fg_named_kind kind = 0; kind < FG_NAMED_KINDS; kind++) {
        for (enum fg_named_part part = 0; part < FG_NAMED_PARTS; part++) {
            const char *ending = fg_named_ending(kind, part);
            if (!ending || fg_csv_length(name) <= strlen(ending) + 1)
                continue;
            const char *start = name.end - strlen(ending);
            if (start[-1] == '_' && !memcmp(start, ending, strlen(ending)))
                return true;
        }
    }
    return false;
}

struct meaning {
    bool is_known;
    int role; /* or -1 if it is sampled */
    size_t rank;
    struct fg_sampled_column sampled;
};

static struct meaning find_meaning(struct fg_csv_text name, enum fg_log_format format)
{
    name = fg_csv_trim(name);
    if (!fg_csv_length(name) || !isalnum((unsigned char)*name.start))
        return (struct meaning){};
    for (size_t i = 0; i < FG_COUNT(roles); i++)
        if (roles[i].format == format && fg_csv_is(name, roles[i].name))
            return (struct meaning){.is_known = true, .role = roles[i].role, .rank = i};
    for (size_t i = 0; i < FG_COUNT(sensors) && format == MANGOHUD; i++)
        if (fg_csv_is(name, sensors[i].name))
            return (struct meaning){true, -1, 0, {0, sensors[i].metric, sensors[i].scale, sensors[i].zero}};
    if (format == PRESENTMON && fg_log_find_fact(name) >= 0)
        return (struct meaning){.is_known = true, .role = FG_ROLE_FACTS + fg_log_find_fact(name)};
    if (format != OURS)
        return (struct meaning){};
    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        if (fg_csv_length(name) != strlen(fg_metrics[id].name) || !fg_csv_is(name, fg_metrics[id].name))
            continue;
        const bool is_of_each = id >= FG_CPU_MS && id <= FG_BUILDS_PER_FRAME;
        return (struct meaning){true, is_of_each ? FG_ROLE_COLUMNS + FG_COLUMN(id) : -1, 0, {.metric = id, .scale = 1}};
    }
    return (struct meaning){is_named_counter(name), -1, 0, {.metric = -1, .scale = 1}};
}

/* How well a line fits a format's header. */
struct fit {
    enum fg_log_format format;
    unsigned known;
    bool is_usable;
};

static struct fit fit_format(const struct fg_csv_cells *cells, enum fg_log_format format)
{
    bool has[FG_ROLE_COUNT] = {};
    unsigned known = 0;
    unsigned sampled = 0;

    for (unsigned i = 0; i < cells->count; i++) {
        const struct meaning meaning = find_meaning(fg_csv_cell(cells, i), format);
        known += meaning.is_known && meaning.role < FG_ROLE_FACTS;
        sampled += meaning.is_known && meaning.role < 0;
        if (meaning.is_known && meaning.role >= 0)
            has[meaning.role] = true;
    }
    const bool of_samples = format == OURS && has[FG_ROLE_TIME] && sampled && known == sampled + 1;
    return (struct fit){format, known, has[FG_ROLE_LENGTH] || (has[FG_ROLE_RATE] && known > 1) || of_samples};
}

static bool is_better(struct fit fit, struct fit than)
{
    return fit.is_usable != than.is_usable ? fit.is_usable : fit.known > than.known;
}

static struct fit fit_cells(const struct fg_csv_cells *cells)
{
    struct fit best = {};

    /* A row of some table may have such a name in it, but a header has few numbers. */
    unsigned numbers = 0;
    for (unsigned i = 0; i < cells->count; i++) {
        double number;
        numbers += fg_csv_number(fg_csv_cell(cells, i), '.', &number) && !isnan(number);
    }
    for (enum fg_log_format format = OURS; format <= PRESENTMON; format++) {
        const struct fit fit = fit_format(cells, format);
        best = fit.known > numbers && is_better(fit, best) ? fit : best;
    }
    return best;
}

bool fg_log_starts_again(const struct fg_csv_cells *cells)
{
    const struct fg_csv_text first = fg_csv_trim(fg_csv_cell(cells, 0));

    return fit_cells(cells).is_usable || fg_csv_is(first, "os") || fg_csv_is(first, "v1") ||
           (fg_csv_length(first) > 2 && fg_starts_with(first.start, "//"));
}

/* Leaves the cells split by the separator that fits best. */
static struct fit fit_line(struct fg_log_header *header, struct fg_csv_text line, struct fg_csv_cells *cells)
{
    struct fit best = {};

    header->separator = ',';
    for (const char *separator = FG_CSV_SEPARATORS; *separator; separator++) {
        fg_csv_split(cells, line, *separator, true);
        const struct fit fit = fit_cells(cells);
        if (is_better(fit, best) || (!best.known && cells->count > FG_CSV_COLUMN_LIMIT)) {
            best = fit;
            header->separator = *separator;
        }
    }
    fg_csv_split(cells, line, header->separator, true);
    return best;
}

static bool take_columns(struct fg_log_header *header, struct fg_csv_lines *lines, const struct fg_csv_cells *cells)
{
    size_t ranks[FG_ROLE_COUNT] = {};

    for (size_t role = 0; role < FG_ROLE_COUNT; role++)
        header->columns[role] = FG_NO_COLUMN;
    for (unsigned i = 0; i < cells->count; i++) {
        struct meaning meaning = find_meaning(fg_csv_cell(cells, i), header->format);
        header->names[header->count++] = fg_run_text(fg_csv_trim(fg_csv_cell(cells, i)));
        if (!meaning.is_known)
            continue;
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (!strcmp(header->names[earlier], header->names[i]))
                return fg_csv_refuse_line(lines, "two columns are named %s; keep one", header->names[i]);
        if (meaning.role < 0) {
            meaning.sampled.column = i;
            header->sampled[header->sampled_count++] = meaning.sampled;
        } else if (header->columns[meaning.role] == FG_NO_COLUMN || meaning.rank < ranks[meaning.role]) {
            header->columns[meaning.role] = i;
            ranks[meaning.role] = meaning.rank;
        }
    }
    return true;
}

static bool refuse_summary(struct fg_csv_lines *lines)
{
    const char *ending = strstr(lines->name, "_summary.csv");

    if (!ending)
        return fg_csv_refuse(lines,
                             "is MangoHud's summary, which has no frames; give the log whose name lacks _summary");
    return fg_csv_refuse(lines, "is MangoHud's summary, which has no frames; the log is %.*s.csv",
                         (int)(ending - lines->name), lines->name);
}

bool fg_log_read_header(struct fg_log_header *header, struct fg_csv_lines *lines, struct fg_csv_cells *cells,
                        struct fg_run *run)
{
    static const char wanted[][32] = {"frame_ms", "frametime", "MsBetweenPresents or FrameTime"};
    struct fg_log_preamble preamble = {};
    struct fg_csv_text line;
    struct fit nearest = {};
    bool is_blank = true;

    while (lines->number <= FG_CSV_PREAMBLE_LIMIT && fg_csv_next(lines, &line)) {
        const struct fit fit = fit_line(header, line, cells);
        if (cells->count > FG_CSV_COLUMN_LIMIT)
            return fg_csv_refuse_line(lines, "it has more columns than the limit of %d", FG_CSV_COLUMN_LIMIT);
        if (fit.is_usable) {
            header->format = fit.format;
            if (!take_columns(header, lines, cells))
                return false;
            if (fit.format == PRESENTMON && preamble.is_capframex)
                header->format = FG_FORMAT_CAPFRAMEX;
            else if (fg_log_has(header, FG_FACT_ROLE(FG_FACT_CPU)))
                header->format = FG_FORMAT_OCAT;
            return fg_log_find_units(header, lines, cells);
        }
        if (memmem(line.start, fg_csv_length(line), "1% Min FPS", strlen("1% Min FPS")))
            return refuse_summary(lines);
        nearest = is_better(fit, nearest) ? fit : nearest;
        is_blank &= !fg_csv_count_filled(cells);
        fg_log_read_preamble(&preamble, line, cells, run);
    }
    if (nearest.known >= 2)
        return fg_csv_refuse(lines, "has columns of a %s log, but not %s, which holds the frame times",
                             fg_log_format_name(nearest.format), wanted[nearest.format]);
    if (is_blank && lines->number <= FG_CSV_PREAMBLE_LIMIT)
        return fg_csv_refuse(lines, "is empty");
    return fg_csv_refuse(lines,
                         "is not a log of Frameglass, MangoHud, PresentMon, OCAT or CapFrameX: no header in its first "
                         "%d lines names frame_ms, frametime or MsBetweenPresents",
                         FG_CSV_PREAMBLE_LIMIT);
}

void fg_log_finish_header(struct fg_log_header *header)
{
    for (unsigned i = 0; i < header->count; i++)
        free(header->names[i]);
}
