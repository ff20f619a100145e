#include "monitor/cli.h"
#include "monitor/profile/report.h"
#include "monitor/report/json_text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char help[] = "usage: frameglass report [--json] [--folded FILE] LOG\n\n"
                           "Names the threads, modules and functions that ran in the hitches of a log\n"
                           "that was made with `frameglass run --profile`.\n\n"
                           "  --json          as JSON\n"
                           "  --folded FILE   also write folded stacks for flame-graph tools to a new file;\n"
                           "                  with -, print them in place of the report\n\n"
                           "example:\n  frameglass run --profile --log run.csv -- neverball\n"
                           "  frameglass report run.csv";

static int write_folded(const struct fg_profile_report *report, const char *path)
{
    FILE *out = fopen(path, "wxe");

    if (!out)
        return fg_fail("cannot create %s: %s", path, strerror(errno));
    const bool written = fg_profile_report_fold(report, out) && !ferror(out);
    if (!fclose(out) && written)
        return 0;
    const int status = fg_fail("cannot write %s: %s", path, strerror(errno));
    unlink(path);
    return status;
}

static int print_json(const struct fg_profile_report *report, const char *log_path)
{
    json_t *list = json_pack("[{so so}]", "log", fg_json_text(log_path), "profile", fg_profile_report_json(report));

    if (!list)
        return fg_fail("out of memory");
    json_dumpf(list, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    json_decref(list);
    putchar('\n');
    return 0;
}

static int report_on(const char *log_path, bool json, const char *folded)
{
    struct fg_profile_report *report = fg_profile_report_create(log_path);
    int status;

    if (!report)
        return FG_EXIT_FAILURE;
    if (folded && !strcmp(folded, "-")) {
        status = fg_profile_report_fold(report, stdout) ? 0 : fg_fail("out of memory");
    } else {
        status = folded ? write_folded(report, folded) : 0;
        if (!status && json)
            status = print_json(report, log_path);
        else if (!status)
            fg_profile_report_print(report);
    }
    fg_profile_report_destroy(report);
    return status;
}

int fg_report_command(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, nullptr, 'j'},
                                            {"folded", required_argument, nullptr, 'f'},
                                            {"help", no_argument, nullptr, 'h'},
                                            {}};
    const char *folded = nullptr;
    bool json = false;

    for (int option; (option = fg_next_option(argc, argv, options)) != -1;) {
        if (option == 'h')
            return puts(help) < 0;
        if (option == '?')
            return FG_EXIT_USAGE;
        json |= option == 'j';
        folded = option == 'f' ? optarg : folded;
    }
    if (optind == argc)
        return fg_misuse("report needs a log");
    const char *log_path = argv[optind++];
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (json && folded && !strcmp(folded, "-"))
        return fg_misuse("--json and --folded - would both print");
    return report_on(log_path, json, folded);
}
