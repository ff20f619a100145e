#include "collector/text.h"
#include "monitor/logs/header.h"
#include "monitor/logs/words.h"

#include <ctype.h>
#include <time.h>

enum { OS, CPU, GPU, RAM, KERNEL, DRIVER, GOVERNOR }; /* MangoHud's second line */

int fg_log_find_fact(struct fg_csv_text name)
{
    static const struct {
        char name[23];
        uint8_t fact;
    } facts[] = {
        {"OS", FG_FACT_OS},           {"Processor", FG_FACT_CPU},         {"System RAM", FG_FACT_RAM},
        {"GPU", FG_FACT_GPU},         {"Driver Package", FG_FACT_DRIVER}, {"Resolution", FG_FACT_RESOLUTION},
        {"Comment", FG_FACT_COMMENT},
    };

    for (size_t i = 0; i < FG_COUNT(facts); i++)
        if (fg_csv_is(name, facts[i].name))
            return facts[i].fact;
    return -1;
}

static double read_kib(const struct fg_csv_cells *cells, unsigned column)
{
    const struct fg_csv_text text = fg_csv_cell(cells, column);
    double kib;

    return fg_csv_number(text, fg_csv_decimal_mark(text) == ',' ? ',' : '.', &kib) && isfinite(kib) ? kib : -1;
}

/* MangoHud quotes nothing, and a GPU's name may have commas. The RAM's size shows where that ends. */
static void read_machine(const struct fg_csv_cells *cells, struct fg_run *run)
{
    char gpu[256] = "";
    unsigned ram = RAM;

    while (ram < cells->count && read_kib(cells, ram) < 0)
        ram++;
    if (ram >= cells->count)
        ram = RAM;
    for (unsigned i = GPU; i < ram; i++) {
        const struct fg_csv_text part = fg_csv_trim(fg_csv_cell(cells, i));
        fg_format(gpu + strlen(gpu), sizeof gpu - strlen(gpu), "%s%.*s", i > GPU ? ", " : "", (int)fg_csv_length(part),
                  part.start);
    }
    fg_run_format_fact(run, FG_FACT_GPU, "%s", gpu);
    if (read_kib(cells, ram) > 0)
        fg_run_format_fact(run, FG_FACT_RAM, "%.1f GiB", read_kib(cells, ram) / 0x1p20);
    fg_run_set_fact(run, FG_FACT_OS, fg_csv_trim(fg_csv_cell(cells, OS)));
    fg_run_set_fact(run, FG_FACT_CPU, fg_csv_trim(fg_csv_cell(cells, CPU)));
    fg_run_set_fact(run, FG_FACT_KERNEL, fg_csv_trim(fg_csv_cell(cells, ram - RAM + KERNEL)));
    fg_run_set_fact(run, FG_FACT_DRIVER, fg_csv_trim(fg_csv_cell(cells, ram - RAM + DRIVER)));
    fg_run_set_fact(run, FG_FACT_GOVERNOR, fg_csv_trim(fg_csv_cell(cells, ram - RAM + GOVERNOR)));
}

/* The line without the separators and quotes that a spreadsheet has put around its only cell. */
static struct fg_csv_text only_cell(struct fg_csv_text line)
{
    while (line.end > line.start && strchr(FG_CSV_SEPARATORS "\"", line.end[-1]))
        line.end--;
    line.start += line.start < line.end && *line.start == '"';
    return fg_csv_trim(line);
}

/* CapFrameX's "//Name=value". */
static void read_pair(struct fg_csv_text name, struct fg_csv_text value, struct fg_run *run)
{
    if (fg_log_find_fact(name) >= 0)
        fg_run_set_fact(run, (enum fg_fact)fg_log_find_fact(name), value);
    else if (fg_csv_is(name, "CreationDate"))
        fg_run_set_fact(run, FG_FACT_STARTED, value);
    else if (fg_csv_is(name, "CreationTime") && run->facts[FG_FACT_STARTED])
        fg_run_format_fact(run, FG_FACT_STARTED, "%s %.*s", run->facts[FG_FACT_STARTED], FG_CSV_QUOTE(value));
}

void fg_log_read_preamble(struct fg_log_preamble *preamble, struct fg_csv_text line, struct fg_csv_cells *cells,
                          struct fg_run *run)
{
    const struct fg_csv_text text = only_cell(line);
    const char *equals = memchr(text.start, '=', fg_csv_length(text));

    if (!fg_csv_length(text))
        return;
    if (preamble->separator) {
        fg_csv_split(cells, line, preamble->separator, true);
        read_machine(cells, run);
        preamble->separator = 0;
    } else if (equals && fg_starts_with(text.start, "//")) {
        preamble->is_capframex = true;
        read_pair((struct fg_csv_text){text.start + 2, equals}, fg_csv_trim((struct fg_csv_text){equals + 1, text.end}),
                  run);
    } else if (fg_csv_length(text) > 3 && *text.start == 'v' && isdigit((unsigned char)text.start[1]) &&
               text.start[2] == '.') {
        fg_run_set_fact(run, FG_FACT_VERSION, (struct fg_csv_text){text.start + 1, text.end});
    }
    for (const char *separator = FG_CSV_SEPARATORS; *separator; separator++) {
        fg_csv_split(cells, line, *separator, true);
        if (fg_csv_is(fg_csv_cell(cells, OS), "os") && fg_csv_is(fg_csv_cell(cells, RAM), "ram"))
            preamble->separator = *separator;
    }
}

void fg_log_read_file_name(const char *path, struct fg_run *run)
{
    const size_t ending = strlen("_2026-05-01_12-00-00.csv");
    const char *name = basename(path);
    char text[32];
    struct tm time = {};

    if (strlen(name) <= ending)
        return;
    const char *end = name + strlen(name) - ending;
    if (!strptime(end, "_%Y-%m-%d_%H-%M-%S.csv", &time) || !strftime(text, sizeof text, "%F %T", &time))
        return;
    run->program = fg_run_text((struct fg_csv_text){name, end});
    fg_run_format_fact(run, FG_FACT_STARTED, "%s", text);
}
