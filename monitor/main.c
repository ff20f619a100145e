#include "monitor/cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

/* Counters on many CPUs or threads take a descriptor each. */
static void allow_more_files(void)
{
    struct rlimit limit;

    if (!getrlimit(RLIMIT_NOFILE, &limit))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static int dispatch(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : "";

    if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help")) {
        const struct fg_subcommand *topic = argc > 2 ? fg_subcommand_find(argv[2]) : &fg_overview;
        return topic ? fg_print_help(topic) : fg_misuse("unknown command '%s'", argv[2]);
    }
    if (!strcmp(first, "complete"))
        return fg_complete(argc - 2, argv + 2);
    if (!strcmp(first, "--version"))
        return puts("frameglass " FG_VERSION) < 0;

    const bool has_name = argc > 1 && first[0] != '-';
    const struct fg_subcommand *command = has_name ? fg_subcommand_find(first) : &fg_monitor_command;
    if (!command)
        return fg_misuse("unknown command '%s'; to start a game, use: frameglass run %s", first, first);
    if (command != &fg_run_command && command != &fg_bench_command) /* a game keeps the limits that it would have had */
        allow_more_files();
    return command->run(argc - has_name, argv + has_name);
}

int main(int argc, char **argv)
{
    const int status = dispatch(argc, argv);

    if (!status && (fflush(stdout) || ferror(stdout)))
        return fg_fail("cannot write the output: %s", strerror(errno));
    return status;
}
