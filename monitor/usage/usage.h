/*
 * How each subcommand is used, as one table. Its parser, its --help, its man page and the shells' completions all
 * derive from that. Constant.
 */
#pragma once

#include "monitor/usage/offers.h"

/* An option, a term such as ctl's "log start", or with no name a paragraph. A list ends with one that has no help. */
struct fg_usage_entry {
    const char *name;  /* an option's starts with "--" */
    const char *value; /* "FILE", "[FILE]" if it may be left out, or nullptr */
    int option;        /* what fg_next_option returns for it; 0 if it is no option */
    const char *help;
    fg_offerer *offer; /* for its value */
};

struct fg_subcommand {
    const char *name;
    int (*run)(int argc, char **argv); /* takes its own name as argv[0], and returns the exit status */
    const char *summary;
    const char *forms, *examples; /* command lines, each with its newline */
    const struct fg_usage_entry *entries;
    fg_offerer *offer; /* for its operands */
};

extern const struct fg_subcommand fg_monitor_command, fg_run_command, fg_snapshot_command, fg_record_command,
    fg_ctl_command, fg_report_command, fg_bench_command, fg_compare_command, fg_convert_command, fg_config_command,
    fg_metrics_command, fg_doctor_command;

/* Ends with nullptr. */
extern const struct fg_subcommand *const fg_subcommands[];

/* The command as a whole, which has no name and does not run. */
extern const struct fg_subcommand fg_overview;

/* nullptr if there is none. */
const struct fg_subcommand *fg_subcommand_find(const char *name);

/* Prints to stdout, and returns the exit status. */
int fg_print_help(const struct fg_subcommand *command);

/* Answers a shell, as offers.h describes. `words` follow "frameglass", and end with the one that is being typed. */
int fg_complete(int count, char **words);
