#include "monitor/cli.h"
#include "monitor/html/page.h"
#include "monitor/report/entry.h"
#include "monitor/report/sheet.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct request {
    struct fg_run_options reading;
    const char *html, *folded;
    bool json;
    const char **paths;
    size_t count;
};

/* Of the logs that could be read. */
struct results {
    struct fg_report_column *columns;
    struct fg_run **runs; /* nullptr each, unless the page needs them */
    size_t count;
    bool has_lows;
};

static bool prints_folded(const struct request *request)
{
    return request->folded && !strcmp(request->folded, "-");
}

static int write_folded(const struct fg_profile_report *profile, const char *path)
{
    FILE *out = fopen(path, "wxe");

    if (!out)
        return fg_fail("cannot create %s: %s", path, strerror(errno));
    const bool written = fg_profile_report_fold(profile, out) && !ferror(out);
    if (!fclose(out) && written)
        return 0;
    const int status = fg_fail("cannot write %s: %s", path, strerror(errno));
    unlink(path);
    return status;
}

static int print_folded(const char *log_path)
{
    struct fg_profile_report *profile = fg_profile_report_create(log_path);

    if (!profile)
        return FG_EXIT_FAILURE;
    const bool printed = fg_profile_report_fold(profile, stdout);
    fg_profile_report_destroy(profile);
    return printed ? 0 : fg_fail("out of memory");
}

static int print_entry(const struct request *request, const struct fg_report_entry *entry, bool is_first)
{
    if (request->json) {
        fputs(is_first ? "[" : ", ", stdout);
        return fg_report_print_json(entry) ? 0 : fg_fail("out of memory");
    }
    if (!is_first)
        fputs("\n\n", stdout);
    fg_report_print(entry);
    fg_sheet_flush();
    fflush(stdout); /* the next log's errors and progress come after it */
    return 0;
}

/* A profile that cannot be read is a failure, but the log's own figures are still printed. */
static int report_on(const struct request *request, const char *path, struct results *results)
{
    struct fg_run *run = fg_run_load(path, &request->reading);

    if (!run)
        return FG_EXIT_FAILURE;
    const bool wants_profile = request->folded || fg_log_has_profile(path);
    struct fg_profile_report *profile = wants_profile ? fg_profile_report_create(path) : nullptr;
    const struct fg_report_entry entry = {run, fg_figures_of(run, &run->whole), profile};
    int status = wants_profile && !profile ? FG_EXIT_FAILURE : 0;

    if (profile && request->folded)
        status = write_folded(profile, request->folded);
    status |= print_entry(request, &entry, !results->count);
    fg_profile_report_destroy(profile);
    results->has_lows |= !entry.figures.missing[FG_STAT_LOW_1PCT_FPS];
    results->columns[results->count] = (struct fg_report_column){path, entry.figures};
    results->runs[results->count++] = request->html ? run : nullptr;
    if (!request->html)
        fg_run_free(run);
    return status;
}

static int report_on_all(const struct request *request, struct results *results)
{
    int status = 0;

    for (size_t i = 0; i < request->count; i++)
        status |= report_on(request, request->paths[i], results);
    if (request->json && results->count)
        puts("]");
    if (!request->json && results->count > 1) {
        putchar('\n');
        fg_report_print_side_by_side(results->columns, results->count);
    }
    if (!request->json && results->has_lows)
        fg_report_print_definitions();
    fg_sheet_flush();
    fflush(stdout);
    if (request->html && results->count)
        status |= fg_html_write(request->html, (const struct fg_run *const *)results->runs, results->count);
    return status;
}

static int report(const struct request *request)
{
    if (!request->count)
        return fg_misuse("report needs a log");
    if (request->folded && request->count > 1)
        return fg_misuse("--folded takes one log");
    if (request->folded && (request->reading.from || request->reading.to))
        return fg_misuse("--folded is of the whole log, and takes no --from or --to");
    if (prints_folded(request) && (request->json || request->html))
        return fg_misuse("--folded - is in place of the report, and takes no %s", request->json ? "--json" : "--html");
    if (prints_folded(request))
        return print_folded(request->paths[0]);
    if (request->html && !fg_html_may_write(request->html))
        return FG_EXIT_FAILURE;
    if (!fg_sheet_open())
        return fg_fail("out of memory");

    struct results results = {.columns = calloc(request->count, sizeof(struct fg_report_column)),
                              .runs = (struct fg_run **)calloc(request->count, sizeof(struct fg_run *))};
    const int status = results.columns && results.runs ? report_on_all(request, &results) : fg_fail("out of memory");
    for (size_t i = 0; i < results.count; i++)
        fg_run_free(results.runs[i]);
    free((void *)results.runs);
    free(results.columns);
    fg_sheet_close();
    return status;
}

/* Returns the exit status, or -1 to go on. */
static int parse(int argc, char **argv, struct request *request)
{
    for (int option; (option = fg_next_argument(argc, argv, &fg_report_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_report_command);
        if (!fg_take_run_option(option, &request->reading))
            return FG_EXIT_USAGE;
        request->json |= option == 'j';
        request->html = option == 'p' ? optarg : request->html;
        request->folded = option == 'f' ? optarg : request->folded;
        if (option == FG_OPERAND)
            request->paths[request->count++] = optarg;
    }
    request->reading.keep = request->html ? FG_HTML_KEEP : 0;
    return -1;
}

static int run_command(int argc, char **argv)
{
    struct request request = {.paths = (const char **)calloc((size_t)argc, sizeof(char *))};
    int status = request.paths ? parse(argc, argv, &request) : fg_fail("out of memory");

    if (status < 0)
        status = report(&request);
    free((void *)request.paths);
    return status;
}

static const struct fg_usage_entry entries[] = {
    {.help = "Sums up logs of Frameglass, MangoHud, PresentMon, OCAT or CapFrameX: frame rates, hitches and their "
             "causes, sensors, each marker's section, and with a profile the code that ran in the hitches. A LOG of - "
             "is read from stdin."},
    {"--json", .option = 'j', .help = "print a list with an object for each log"},
    {"--html", "FILE", 'p', "also write a page with plots, which works offline", fg_offer_files},
    {"--folded", "FILE", 'f',
     "also write the profile's folded stacks to a new file, for flame-graph tools; with -, print them in place "
     "of the report",
     fg_offer_files},
    FG_RUN_OPTIONS,
    {},
};

const struct fg_subcommand fg_report_command = {
    .name = "report",
    .run = run_command,
    .summary = "sum up logs: frame rates, hitches and their causes, sensors",
    .forms = "frameglass report [OPTION]... LOG...\n",
    .examples = "frameglass run --log run.csv -- neverball\n"
                "frameglass report --from 5s run.csv\n",
    .entries = entries,
    .offer = fg_offer_files,
};
