/* Settings: rows in one table, from which parsing and help derive. Plain data, used by one thread at a time. */
#pragma once

#include "collector/perf/counts.h"
#include "collector/settings/blocklist.h"
#include "collector/settings/controls.h"
#include "collector/settings/look.h"
#include "collector/settings/trigger.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* How `frameglass run` passes its options to the overlay: an absolute path, and KEY=VALUE lines. */
#define FG_LOG_VARIABLE "FRAMEGLASS_LOG"
#define FG_SET_VARIABLE "FRAMEGLASS_SET"

enum { FG_SET_SIZE = 5 * PATH_MAX, FG_SETTING_ERROR_SIZE = 384 };

#define FG_DEFAULT_HDR_WHITE_NITS 203 /* the reference white of ITU-R BT.2408 */

/* Zeroed storage holds the defaults. */
struct fg_settings {
    bool hidden, no_gpu_timing, nvidia_per_process, gpu_counters, profile;
    enum fg_cpu_counters cpu_counters;
    char events[FG_NAMED_LIST_SIZE], gpu_events[FG_NAMED_LIST_SIZE]; /* as fg_named_format writes them */
    double scale;                                                    /* 0 follows the window */
    char font_file[PATH_MAX];                                        /* absolute; empty for the built-in font */
    double hdr_white_nits;                                           /* 0 for the default */
    char blocklist[FG_BLOCKLIST_SIZE];                               /* in its plain form; empty for the default */
    char log_folder[PATH_MAX];                                       /* absolute; empty for the default */
    char trigger[FG_TRIGGER_SIZE];                                   /* what fg_trigger_parse reads */
    char gpu[16]; /* the PCI address of the GPU that is shown; empty for the one that the game presents on */
    char keys[FG_ACTION_COUNT][FG_CHORD_TEXT_SIZE]; /* such as "Shift_R+F12"; empty for none */
    struct fg_pace pace;
    struct fg_log_timing log_timing;
    struct fg_look look;
};

struct fg_setting {
    const char *key, *form, *help;
    size_t offset;
    bool (*parse)(const char *text, void *field);
    void (*format)(const void *field, char *out, size_t size);
};

/* Ends with a NULL key. */
extern const struct fg_setting fg_setting_table[];

/* Applies one KEY=VALUE. On failure it changes nothing and says why in `error`. LC_NUMERIC must be C. */
bool fg_settings_apply(struct fg_settings *settings, const char *assignment, char error[FG_SETTING_ERROR_SIZE]);

/* Writes every setting as a KEY=VALUE line that fg_settings_apply reads back. */
void fg_settings_format(const struct fg_settings *settings, char out[FG_SET_SIZE]);
