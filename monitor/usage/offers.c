#include "monitor/usage/offers.h"

#include "collector/metrics.h"
#include "collector/perf/names.h"
#include "collector/settings/values.h"
#include "collector/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { WORD_SIZE = 64 };

static void answer(struct fg_typing *typing, const char *kind)
{
    if (!typing->has_answered)
        printf("%s\n%.*s\n", kind, (int)(typing->rest - typing->word), typing->word);
    typing->has_answered = true;
}

void fg_offer(struct fg_typing *typing, const char *ending, const char *help)
{
    if (strncasecmp(ending, typing->rest, strlen(typing->rest)) != 0)
        return;
    answer(typing, "words");
    printf("%s\t%.*s\n", ending, (int)strcspn(help, "\n"), help);
}

void fg_offer_files(struct fg_typing *typing)
{
    answer(typing, "files");
}

void fg_offer_folders(struct fg_typing *typing)
{
    answer(typing, "folders");
}

void fg_offer_processes(struct fg_typing *typing)
{
    answer(typing, "processes");
}

void fg_offer_program(struct fg_typing *typing)
{
    printf("program\n%d\n", typing->place);
}

static void pass_commas(struct fg_typing *typing)
{
    const char *comma = strrchr(typing->rest, ',');

    typing->rest = comma ? comma + 1 : typing->rest;
}

void fg_offer_metrics(struct fg_typing *typing)
{
    pass_commas(typing);
    for (const struct fg_metric *metric = fg_metrics; metric < fg_metrics + FG_METRIC_COUNT; metric++)
        fg_offer(typing, metric->name, metric->help);
}

static void offer_event(const char *name, const char *description, void *typing)
{
    fg_offer(typing, name, description);
}

void fg_offer_events(struct fg_typing *typing)
{
    pass_commas(typing);
    fg_events_visit(offer_event, typing);
}

void fg_offer_values(struct fg_typing *typing, const char *key)
{
    const struct fg_setting *setting = fg_setting_find(key);
    char word[WORD_SIZE];

    if (!setting)
        return;
    if (setting->type == &fg_file_type)
        fg_offer_files(typing);
    if (setting->type == &fg_folder_type)
        fg_offer_folders(typing);
    if (setting == fg_setting_find("events"))
        fg_offer_events(typing);
    for (const char *words = setting->type->is_switch ? "yes,no" : setting->words; words && *words;) {
        const char *end = strchrnul(words, ',');
        fg_format(word, sizeof word, "%.*s", (int)(end - words), words);
        fg_offer(typing, word, "");
        words = *end ? end + 1 : end;
    }
}

void fg_offer_settings(struct fg_typing *typing)
{
    const char *equals = strchr(typing->rest, '=');
    char key[WORD_SIZE];

    if (equals) {
        fg_format(key, sizeof key, "%.*s", (int)(equals - typing->rest), typing->rest);
        typing->rest = equals + 1;
        fg_offer_values(typing, key);
        return;
    }
    for (const struct fg_setting *setting = fg_setting_table; setting->key; setting++)
        if (fg_format(key, sizeof key, "%s=", setting->key))
            fg_offer(typing, key, setting->help);
}
