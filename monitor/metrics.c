#include "collector/metrics.h"
#include "monitor/cli.h"

#include <stdio.h>

static const char help[] = "usage: frameglass metrics [--markdown]\n\n"
                           "Lists every metric with its meaning.\n\n"
                           "  --markdown   as a Markdown table\n\n"
                           "example:\n  frameglass metrics | grep fps";

int fg_metrics_command(int argc, char **argv)
{
    static const struct option options[] = {
        {"markdown", no_argument, NULL, 'm'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool markdown = false;

    for (int option; (option = fg_next_option(argc, argv, options)) != -1; markdown = true) {
        if (option == 'h')
            return puts(help) < 0;
        if (option != 'm')
            return FG_EXIT_USAGE;
    }
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;

    if (markdown)
        puts("| Name | Shown as | Meaning |\n|---|---|---|");
    for (const struct fg_metric *metric = fg_metrics; metric < fg_metrics + FG_METRIC_COUNT; metric++) {
        if (markdown)
            printf("| `%s` | %s | %s |\n", metric->name, metric->label, metric->help);
        else
            printf("%-26s %s\n", metric->name, metric->help);
    }
    return 0;
}
