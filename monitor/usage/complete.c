#include "collector/text.h"
#include "monitor/usage/usage.h"

#include <string.h>

/* What the words before the last one come to. */
struct line {
    const struct fg_subcommand *command;
    const struct fg_usage_entry *waiting; /* the option whose value may come next */
    bool has_only_operands;
    char operands[64];
};

/* As getopt does, it also takes the start of a name. */
static const struct fg_usage_entry *find_option(const struct fg_subcommand *command, const char *word)
{
    const size_t length = strcspn(word, "=");
    const struct fg_usage_entry *found = nullptr;

    for (const struct fg_usage_entry *entry = command->entries; entry->help; entry++)
        if (entry->option && !strncmp(entry->name, word, length) && (!found || !entry->name[length]))
            found = entry;
    return found;
}

static bool is_value(const struct line *line, const char *word)
{
    return line->waiting && (*line->waiting->value != '[' || *word != '-');
}

static bool is_operand(const struct line *line, const char *word)
{
    return !is_value(line, word) && (line->has_only_operands || *word != '-');
}

static void take_word(struct line *line, const char *word)
{
    const size_t used = strlen(line->operands);
    const struct fg_usage_entry *option = nullptr;

    if (is_operand(line, word))
        fg_format(line->operands + used, sizeof line->operands - used, "%s%s", used ? " " : "", word);
    else if (!strcmp(word, "--"))
        line->has_only_operands = true;
    else if (!is_value(line, word) && fg_starts_with(word, "--") && !strchr(word, '='))
        option = find_option(line->command, word);
    line->waiting = option && option->value ? option : nullptr;
}

static void offer_options(struct fg_typing *typing, const struct fg_subcommand *command)
{
    for (const struct fg_usage_entry *entry = command->entries; entry->help; entry++)
        if (entry->option)
            fg_offer(typing, entry->name, entry->help);
}

static void offer_commands(struct fg_typing *typing)
{
    for (const struct fg_subcommand *const *command = fg_subcommands; *command; command++)
        fg_offer(typing, (*command)->name, (*command)->summary);
}

static void offer_next(struct fg_typing *typing, const struct line *line)
{
    const char *equals = strchr(typing->word, '=');
    fg_offerer *offer = nullptr;

    if (is_value(line, typing->word)) {
        offer = line->waiting->offer;
    } else if (is_operand(line, typing->word) && line->command->offer) {
        offer = line->command->offer;
    } else if (equals) {
        const struct fg_usage_entry *option = find_option(line->command, typing->word);
        typing->rest = equals + 1;
        offer = option ? option->offer : nullptr;
    } else {
        offer_options(typing, line->command);
        if (typing->place)
            fg_offer(typing, "--help", "print the options and an example");
        else
            offer_options(typing, &fg_overview);
    }
    if (offer)
        offer(typing);
}

int fg_complete(int count, char **words)
{
    if (count < 1 || strchr(words[count - 1], '\n'))
        return 0;
    const bool has_name = *words[0] != '-';
    struct line line = {.command = has_name ? fg_subcommand_find(words[0]) : &fg_monitor_command};
    struct fg_typing typing = {words[count - 1], words[count - 1], line.operands, .place = has_name};

    if ((has_name && count == 1) || (count == 2 && !strcmp(words[0], "help"))) {
        offer_commands(&typing);
    } else if (line.command) {
        const bool starts_program = line.command->offer == fg_offer_program;
        while (typing.place < count - 1 && !(starts_program && is_operand(&line, words[typing.place])))
            take_word(&line, words[typing.place++]);
        if (typing.place < count - 1)
            fg_offer_program(&typing);
        else
            offer_next(&typing, &line);
    }
    return 0;
}
