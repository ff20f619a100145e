/* What the subcommands share. Main thread only. */
#pragma once

#include "collector/root.h"
#include "monitor/usage/usage.h"

#include <getopt.h>
#include <stdint.h>
#include <sys/types.h>

enum { FG_EXIT_FAILURE = 1, FG_EXIT_USAGE = 2, FG_EXIT_GATE = 3 };

/* Prints one sample as text; for the monitor when it has no terminal. */
int fg_print_snapshot(const struct fg_scope *scope, const char *events);

/* Prints one line to stderr. Any thread. */
void fg_tell(const char *format, ...) FG_PRINTF(1, 2);

/* Print one line to stderr and return FG_EXIT_FAILURE or FG_EXIT_USAGE. */
int fg_fail(const char *format, ...) FG_PRINTF(1, 2);
int fg_misuse(const char *format, ...) FG_PRINTF(1, 2);

/* Whether what is printed to stdout may have colours. */
bool fg_wants_colour(void);

/* getopt_long that stops at the first operand. --help and -h are 'h', and a wrong option, which it reports, is '?'. */
int fg_next_option(int argc, char **argv, const struct fg_subcommand *command);

enum { FG_OPERAND = 1 };

/* The same where options may follow operands. Each operand comes as FG_OPERAND, in `optarg`; after "--" all are. */
int fg_next_argument(int argc, char **argv, const struct fg_subcommand *command);

/* Reports an operand that is left over, and returns whether there was one. */
bool fg_refuse_operands(int argc, char **argv);

#define FG_ROOT_OPTION                                                                                                 \
    {"--root", "DIR", 'r', "read DIR/proc and DIR/sys, and ask this machine nothing", fg_offer_folders}

/* Takes --pid as 'p' and --root as 'r'. False for '?', and for a wrong value, which it reports. */
bool fg_take_scope_option(int option, struct fg_scope *scope);

bool fg_parse_pid(const char *text, pid_t *pid);

/* "500ms", "1.5s", "2m", or seconds with no unit; positive and under a year. */
bool fg_parse_duration(const char *text, int64_t *ns);
