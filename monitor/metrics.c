#include "collector/metrics.h"
#include "collector/perf/program.h"
#include "monitor/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_WIDTH = 26 };

/* The counting of a process, or of the machine. */
struct way {
    struct fg_perf_program program;
    struct fg_value refusal; /* of everything, unless it `is_open` */
    bool is_open;
};

struct listing {
    const char *word;
    unsigned matches;
    struct way process, machine;
    struct fg_value why; /* of the latest heading */
};

static bool can_count(struct way *way, const char *name, struct fg_value *why)
{
    *why = way->refusal;
    return way->is_open && fg_perf_program_can_count(&way->program, &(struct fg_scope){}, name, why);
}

/* Neighbours mostly share their fate, so it stands above them. */
static void list_event(const char *name, const char *description, void *context)
{
    struct listing *listing = context;
    struct fg_value why;

    if (!strcasestr(name, listing->word) && !strcasestr(description, listing->word))
        return;
    if (can_count(&listing->process, name, &why) ||
        (!strcmp(why.reason, FG_REASON_OF_MACHINE) && can_count(&listing->machine, name, &why)))
        why.reason[0] = 0;
    if (!listing->matches || strcmp(why.reason, listing->why.reason) != 0)
        printf("%s%s%s\n", listing->matches ? "\n" : "", *why.reason ? "Not counted here: " : "Counted here",
               why.reason);
    listing->why = why;
    listing->matches++;
    printf("  %-*s %s\n", NAME_WIDTH, name, description);
}

static int list_events(const char *word)
{
    struct listing *listing = calloc(1, sizeof *listing);

    if (!listing)
        return fg_fail("out of memory");
    listing->word = word;
    listing->process.is_open =
        fg_perf_program_init(&listing->process.program, &(struct fg_scope){}, false, &listing->process.refusal);
    listing->machine.is_open =
        fg_perf_program_init(&listing->machine.program, &(struct fg_scope){}, true, &listing->machine.refusal);
    if (!fg_events_visit(list_event, listing))
        fg_fail("libpfm4 is not installed, so the CPU's own events are left out");
    const bool found = listing->matches;
    free(listing);
    return found ? 0 : fg_fail("no event has '%s' in its name or meaning", word);
}

static void list_metrics(bool markdown)
{
    if (markdown)
        puts("| Name | Shown as | Meaning |\n|---|---|---|");
    for (const struct fg_metric *metric = fg_metrics; metric < fg_metrics + FG_METRIC_COUNT; metric++) {
        if (markdown)
            printf("| `%s` | %s | %s |\n", metric->name, metric->label, metric->help);
        else
            printf("%-*s %s\n", NAME_WIDTH, metric->name, metric->help);
    }
}

static int run_command(int argc, char **argv)
{
    const char *word = nullptr;
    bool markdown = false;

    for (int option; (option = fg_next_option(argc, argv, &fg_metrics_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_metrics_command);
        if (option == 'm')
            markdown = true;
        else if (option == 'e')
            word = optarg ? optarg : "";
        else
            return FG_EXIT_USAGE;
    }
    if (word && !*word && optind < argc)
        word = argv[optind++];
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (word && markdown)
        return fg_misuse("--markdown and --events do not go together");
    if (word)
        return list_events(word);
    list_metrics(markdown);
    return 0;
}

static const struct fg_usage_entry entries[] = {
    {.help = "Lists every metric with its meaning."},
    {"--markdown", .option = 'm', .help = "as a Markdown table"},
    {"--events", "[WORD]", 'e',
     .help = "the CPU events that --events takes, or those with WORD in their name or meaning; it says which cannot be "
             "counted here"},
    {},
};

const struct fg_subcommand fg_metrics_command = {
    .name = "metrics",
    .run = run_command,
    .summary = "list every metric and what it means",
    .forms = "frameglass metrics [--markdown | --events [WORD]]\n",
    .examples = "frameglass metrics | grep fps\n"
                "frameglass metrics --events tlb\n",
    .entries = entries,
};
