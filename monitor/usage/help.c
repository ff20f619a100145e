#include "collector/text.h"
#include "monitor/usage/usage.h"

#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 79, GAP = 3, MOST_INDENT = 28, COMMAND_INDENT = 14, HEAD_SIZE = 64 };

/* `column` is where the cursor is. */
static void print_wrapped(const char *text, int column, int indent)
{
    for (bool is_first = true; *(text += strspn(text, " ")); is_first = false) {
        const int length = (int)strcspn(text, " ");
        if (is_first ? column && column + 2 > indent : column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < indent ? indent - column : column > 0, "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_lines(const char *lines, const char *first_margin)
{
    for (const char *line = lines; *line; line = fg_next_line(line))
        printf("%*s%.*s\n", (int)strlen(first_margin), line == lines ? first_margin : "", (int)strcspn(line, "\n"),
               line);
}

static int format_head(const struct fg_usage_entry *entry, char head[HEAD_SIZE])
{
    fg_format(head, HEAD_SIZE, "  %s%s%s", entry->name, entry->value ? " " : "", entry->value ? entry->value : "");
    return (int)strlen(head);
}

static void print_entries(const struct fg_usage_entry *entries)
{
    char head[HEAD_SIZE];
    int indent = 0;

    for (const struct fg_usage_entry *entry = entries; entry->help; entry++)
        if (entry->name && format_head(entry, head) + GAP <= MOST_INDENT)
            indent = FG_MAX(indent, (int)strlen(head) + GAP);
    for (const struct fg_usage_entry *entry = entries; entry->help; entry++) {
        if (entry == entries || !entry->name || !entry[-1].name || !entry->option != !entry[-1].option)
            putchar('\n');
        if (entry->name && format_head(entry, head))
            print_wrapped(entry->help, printf("%s", head), indent);
        else
            print_wrapped(entry->help, 0, 0);
    }
}

int fg_print_help(const struct fg_subcommand *command)
{
    print_lines(command->forms, "usage: ");
    print_entries(command->entries);
    if (command == &fg_overview) {
        puts("\ncommands:");
        for (const struct fg_subcommand *const *each = fg_subcommands; *each; each++)
            print_wrapped((*each)->summary, printf("  %s", (*each)->name), COMMAND_INDENT);
    }
    puts("\nexample:");
    print_lines(command->examples, "  ");
    return 0;
}
