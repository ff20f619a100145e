#include "monitor/cli.h"

#include "collector/settings/values.h"
#include "collector/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

FG_PRINTF(2, 0) static void complain(const char *ending, const char *format, va_list arguments)
{
    char line[2 * PATH_MAX];

    vsnprintf(line, sizeof line, format, arguments);
    fg_make_printable(line);
    fprintf(stderr, "frameglass: %s%s\n", line, ending);
}

void fg_tell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    complain("", format, arguments);
    va_end(arguments);
}

int fg_fail(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    complain("", format, arguments);
    va_end(arguments);
    return FG_EXIT_FAILURE;
}

int fg_misuse(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    complain(" (see --help)", format, arguments);
    va_end(arguments);
    return FG_EXIT_USAGE;
}

bool fg_wants_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *type = getenv("TERM");

    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && type && strcmp(type, "dumb") != 0;
}

enum { OPTION_LIMIT = 32 };

static void list_options(const struct fg_usage_entry *entry, struct option options[OPTION_LIMIT])
{
    size_t count = 0;

    options[count++] = (struct option){"help", no_argument, nullptr, 'h'};
    for (; entry->help && count < OPTION_LIMIT - 1; entry++) {
        const int argument = !entry->value ? no_argument : *entry->value == '[' ? optional_argument : required_argument;
        if (entry->option)
            options[count++] = (struct option){entry->name + strlen("--"), argument, nullptr, entry->option};
    }
    options[count] = (struct option){};
}

int fg_next_option(int argc, char **argv, const struct fg_subcommand *command)
{
    struct option options[OPTION_LIMIT];

    list_options(command->entries, options);
    const char *word = argv[optind];
    const int option = getopt_long(argc, argv, "+:h", options, nullptr);
    /* In "--html --json", the second is no file's name. */
    const bool lacks_value =
        option == ':' || (option != -1 && optarg == argv[optind - 1] && fg_starts_with(optarg, "--"));

    if (lacks_value)
        fg_misuse("%s needs a value", word);
    else if (option == '?')
        fg_misuse("unknown option %s", word);
    return lacks_value ? '?' : option;
}

int fg_next_argument(int argc, char **argv, const struct fg_subcommand *command)
{
    static bool has_only_operands;

    if (!has_only_operands && optind < argc && !strcmp(argv[optind], "--")) {
        has_only_operands = true;
        optind++;
    }
    if (optind >= argc) {
        has_only_operands = false;
        return -1;
    }
    const int option = has_only_operands ? -1 : fg_next_option(argc, argv, command);
    if (option != -1)
        return option;
    optarg = argv[optind++];
    return FG_OPERAND;
}

bool fg_refuse_operands(int argc, char **argv)
{
    return optind < argc && fg_misuse("unexpected argument '%s'", argv[optind]);
}

bool fg_parse_pid(const char *text, pid_t *pid)
{
    uint64_t number;

    if (!fg_scan_u64(&text, &number) || *text || !number || number > INT_MAX)
        return false;
    *pid = (pid_t)number;
    return true;
}

bool fg_parse_duration(const char *text, int64_t *ns)
{
    const double seconds = fg_read_seconds(text);

    if (seconds < 1e-9 || seconds >= 365 * 86400.0)
        return false;
    *ns = (int64_t)(seconds * 1e9 + 0.5);
    return true;
}

bool fg_take_scope_option(int option, struct fg_scope *scope)
{
    if (option == 'p' && !fg_parse_pid(optarg, &scope->pid))
        return !fg_misuse("--pid takes a process id, not '%s'", optarg);
    if (option == 'r' && !*(scope->root = optarg))
        return !fg_misuse("--root needs a folder");
    return option != '?';
}
