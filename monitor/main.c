#include "monitor/cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"monitor", fg_monitor_command, "show the system and every running game, live (the default)"},
    {"run", fg_run_command, "start a game with the HUD, and log its frames if asked"},
    {"snapshot", fg_snapshot_command, "print one sample, as text or JSON"},
    {"record", fg_record_command, "log the system, a process or a running game as CSV"},
    {"ctl", fg_ctl_command, "save a running game's last minute, or start or stop its log"},
    {"report", fg_report_command, "sum up logs: frame rates, hitches and their causes, sensors"},
    {"bench", fg_bench_command, "run a game several times, and log each run"},
    {"compare", fg_compare_command, "tell whether two sets of runs differ, and fail a job if so"},
    {"convert", fg_convert_command, "write a log as MangoHud's CSV, or as a trace for Perfetto"},
    {"config", fg_config_command, "print, check, preview or import the settings"},
    {"metrics", fg_metrics_command, "list every metric and what it means"},
    {"doctor", fg_doctor_command, "say what is missing, why, and what would fix it"},
};

static int print_help(void)
{
    puts("usage: frameglass [COMMAND] [OPTION]...\n\nA performance HUD and system monitor.\n");
    for (size_t i = 0; i < FG_COUNT(commands); i++)
        printf("  %-10s %s\n", commands[i].name, commands[i].summary);
    puts("\n'frameglass COMMAND --help' lists a command's options, and --version prints the version.\n\n"
         "example:\n"
         "  frameglass run --log run.csv -- neverball\n"
         "  frameglass                                  # in another terminal");
    return 0;
}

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

    if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help"))
        return print_help();
    if (!strcmp(first, "--version"))
        return puts("frameglass " FG_VERSION) < 0;
    if (strcmp(first, "run") != 0 && strcmp(first, "bench") != 0) /* a game keeps the limits that it would have had */
        allow_more_files();
    if (argc < 2 || first[0] == '-')
        return fg_monitor_command(argc, argv);
    for (size_t i = 0; i < FG_COUNT(commands); i++)
        if (!strcmp(first, commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    return fg_misuse("unknown command '%s'; to start a game, use: frameglass run %s", first, first);
}

int main(int argc, char **argv)
{
    const int status = dispatch(argc, argv);

    if (!status && (fflush(stdout) || ferror(stdout)))
        return fg_fail("cannot write the output: %s", strerror(errno));
    return status;
}
