/*
 * What may complete a word on the command line. The shells' scripts run `frameglass complete WORD...`, which prints
 * nothing, or these lines. Main thread only.
 *
 *   1. "words"; or "files", "folders", "processes" or "program", which the shell finds itself.
 *   2. The start of the word, which stays, such as "--set=preset=". For "program", how many WORDs precede its name.
 *   3. From here on, for "words": an ending of the word, a tab, and what it means.
 */
#pragma once

struct fg_typing {
    const char *word;
    const char *rest;     /* the end of `word`, which an offer replaces */
    const char *operands; /* those before the word, between spaces */
    int place;            /* how many words precede it; or the program, if it is one of a program's */
    bool has_answered;
};

typedef void fg_offerer(struct fg_typing *typing);

/* Prints `ending` if it starts with what is typed, in any case. */
void fg_offer(struct fg_typing *typing, const char *ending, const char *help);

fg_offerer fg_offer_files, fg_offer_folders, fg_offer_processes, fg_offer_program;

/* For lists between commas. */
fg_offerer fg_offer_metrics, fg_offer_events;

/* For KEY=VALUE. */
fg_offerer fg_offer_settings;

void fg_offer_values(struct fg_typing *typing, const char *key);
