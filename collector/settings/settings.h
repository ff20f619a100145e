/* Settings: what the user has chosen. table.h describes each key. Plain data, used by one thread at a time. */
#pragma once

#include "collector/perf/counts.h"
#include "collector/settings/blocklist.h"
#include "collector/settings/controls.h"
#include "collector/settings/look.h"
#include "collector/settings/trigger.h"

#include <limits.h>
#include <stddef.h>

/* How `frameglass run` passes its options to the overlay: an absolute path, and KEY=VALUE lines. */
#define FG_LOG_VARIABLE "FRAMEGLASS_LOG"
#define FG_SET_VARIABLE "FRAMEGLASS_SET"

enum { FG_SET_SIZE = 8 * PATH_MAX, FG_LINE_SIZE = 8192, FG_SETTING_ERROR_SIZE = 512 };

#define FG_LINE_TOO_LONG "a line has 8191 bytes at most"

#define FG_DEFAULT_HDR_WHITE_NITS 203 /* the reference white of ITU-R BT.2408 */

/* Starts with fg_settings_init. The long texts come last, so that their pages stay untouched while they are empty. */
struct fg_settings {
    bool hidden, no_gpu_timing, nvidia_per_process, gpu_counters, profile;
    enum fg_cpu_counters cpu_counters;
    double scale; /* 0 follows the window */
    double hdr_white_nits;
    char gpu[16]; /* the PCI address of the GPU that is shown; empty for the one that the game presents on */
    char keys[FG_ACTION_COUNT][FG_CHORD_TEXT_SIZE]; /* such as "Shift_R+F12"; empty for none */
    struct fg_pace pace;
    struct fg_log_timing log_timing;
    struct fg_look look;
    char events[FG_NAMED_LIST_SIZE], gpu_events[FG_NAMED_LIST_SIZE]; /* as fg_named_format writes them */
    char font_file[PATH_MAX];                                        /* absolute; empty for the built-in font */
    char blocklist[FG_BLOCKLIST_SIZE];                               /* in its plain form; empty for the default */
    char log_folder[PATH_MAX];                                       /* absolute; empty for the default */
    char trigger[FG_TRIGGER_SIZE];                                   /* what fg_trigger_parse reads */
};

/* Sets the defaults. LC_NUMERIC must be C. */
void fg_settings_init(struct fg_settings *settings);

/* The same for storage that is zeroed already, of which it touches only the start. */
void fg_settings_init_zeroed(struct fg_settings *settings);

/* Applies one KEY=VALUE; a row is added to those there are. On failure it changes nothing and says why in `error`. */
bool fg_settings_apply(struct fg_settings *settings, const char *assignment, char error[FG_SETTING_ERROR_SIZE]);
