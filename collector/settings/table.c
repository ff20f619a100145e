#include "collector/settings/table.h"

#include "collector/settings/values.h"
#include "collector/util.h"

#define FIELD(type, name) &fg_##type##_type, offsetof(struct fg_settings, name), sizeof((struct fg_settings *)0)->name
#define SWITCH(name) FIELD(switch, name), "yes or no"
#define NAMES(name) FIELD(names, name), "up to 32 names of 95 bytes at most, between commas"
#define PIXELS(name, from, to) FIELD(whole, name), "pixels from " #from " to " #to, .least = (from), .most = (to)
#define SHARE(name) FIELD(share, name), "a number from 0 to 1, or a percentage"
#define TIME(name) FIELD(time, log_timing.name), "a time of up to 24h, such as 30, 30s, 100ms or 2m"
#define CHORD(action) FIELD(chord, keys[FG_ACTION_##action]), "names of keys joined by +, or none", .words = "none"

#define DIGITS_(colour) #colour
#define DIGITS(colour) DIGITS_(colour)
#define COLOUR(role) DIGITS(FG_DEFAULT_##role##_COLOUR), FIELD(colour, look.colours[FG_COLOUR_##role]), "RRGGBB"

const struct fg_setting fg_setting_table[] = {
    {"hidden", "no", SWITCH(hidden), .help = "Draws nothing. Logs and the monitor still work."},
    {"preset", "auto", FIELD(choice, look.preset), "auto, fps, bar, default, detailed or developer",
     .words = "auto,fps,bar,default,detailed,developer",
     .help = "What the HUD shows. auto is your rows if there are any, and else default."},
    {"row", "", FIELD(row, look.rows), "cells between |", .help = "One row of your own HUD. Repeat it for each row."},
    {"horizontal", "no", SWITCH(look.horizontal),
     .help = "Puts your rows side by side in one bar. With no rows, auto is then bar."},
    {"position", "top-left", FIELD(choice, look.position),
     "top-left, top-centre, top-right, middle-left, middle-right, bottom-left, bottom-centre or bottom-right",
     .words = "top-left,top-centre,top-right,middle-right,bottom-right,bottom-centre,bottom-left,middle-left",
     .help = "Where the HUD is in the window."},
    {"margin", "10", PIXELS(look.margin, 0, 1000), .help = "The gap to the window's edges, at scale 1."},
    {"offset_x", "0", PIXELS(look.offset_x, -10000, 10000),
     .help = "Moves the HUD away from its side, or right of the centre."},
    {"offset_y", "0", PIXELS(look.offset_y, -10000, 10000),
     .help = "Moves the HUD away from the top or bottom, or down from the middle."},
    {"scale", "auto", FIELD(number, scale), "auto, or a number from 0.5 to 4", .least = 0.5F, .most = 4,
     .words = "auto", .help = "The HUD's size. auto follows the window, and is 1 at 1080 lines."},
    {"corners", "10", PIXELS(look.corners, 0, 100), .help = "The radius of the HUD's corners, at scale 1."},
    {"opacity", "0.9", SHARE(look.opacity), .help = "How solid the background is."},
    {"text_opacity", "1", SHARE(look.text_opacity), .help = "How solid the text, bars and graphs are."},
    {"font_file", "", FIELD(file, font_file), "a readable file",
     .help = "A scalable font of up to 64 MiB that FreeType reads, in place of the built-in one."},
    {"hdr_white_nits", DIGITS(FG_DEFAULT_HDR_WHITE_NITS), FIELD(number, hdr_white_nits), "a number from 40 to 1000",
     .least = 40, .most = 1000, .help = "How bright the HUD's white is in an HDR game."},
    {"text_colour", COLOUR(TEXT), .help = "The colour of values."},
    {"label_colour", COLOUR(LABEL), .help = "The colour of labels and units."},
    {"background_colour", COLOUR(BACKGROUND), .help = "The colour of the panel."},
    {"frame_colour", COLOUR(FRAME), .help = "The colour of frame times."},
    {"cpu_colour", COLOUR(CPU), .help = "The colour of the CPU's readings."},
    {"gpu_colour", COLOUR(GPU), .help = "The colour of the GPU's readings."},
    {"ram_colour", COLOUR(RAM), .help = "The colour of memory."},
    {"vram_colour", COLOUR(VRAM), .help = "The colour of the GPU's memory."},
    {"warning_colour", COLOUR(WARNING), .help = "The colour of a value past its first threshold."},
    {"critical_colour", COLOUR(CRITICAL), .help = "The colour of a value past its second threshold."},

    {"fps_limit", "0", FIELD(limits, pace), "up to 8 rates between commas, each 0 or from 1 to 10000",
     .help = "The highest frame rate, 0 being no limit. key_limit steps through a list."},
    {"fps_limit_method", "late", FIELD(choice, pace.waits_before_present), "late or early", .words = "late,early",
     .help = "late waits after the present, for the least input lag. early waits before it, which is smoothest."},
    {"vsync", "game", FIELD(choice, pace.vsync), "game, off, on, mailbox or adaptive",
     .words = "game,off,on,mailbox,adaptive",
     .help = "Overrides the game's vsync. In Vulkan a change counts from the game's next swapchain."},
    {"gl_vsync", "same", FIELD(whole, pace.gl_interval), "same, or a whole number from -1 to 8", .least = -1, .most = 8,
     .words = "same", .unset = FG_GL_INTERVAL_AS_VSYNC,
     .help = "OpenGL's swap interval, -1 being adaptive. same follows vsync."},

    {"key_hud", "Shift_R+F12", CHORD(HUD), .help = "Shows or hides the HUD."},
    {"key_position", "Shift_R+F11", CHORD(POSITION), .help = "Moves the HUD to the next position."},
    {"key_preset", "Shift_R+F10", CHORD(PRESET), .help = "Steps to the next preset."},
    {"key_reset", "Shift_R+F9", CHORD(RESET), .help = "Resets the frame statistics."},
    {"key_limit", "Shift_L+F1", CHORD(LIMIT), .help = "Steps to the next rate of fps_limit."},
    {"key_log", "Shift_L+F2", CHORD(LOG), .help = "Starts or stops a log."},
    {"key_save", "Shift_L+F3", CHORD(SAVE), .help = "Saves the last minute as a log."},

    {"log_folder", "", FIELD(folder, log_folder), "a folder",
     .help = "Where keys, frameglass ctl and triggers put logs, in place of ~/.local/share/frameglass."},
    {"log_autostart", "no", SWITCH(log_timing.autostart), .flags = FG_AT_START,
     .help = "Starts a log in that folder when the game starts."},
    {"log_delay", "0", TIME(delay_ns), .help = "How long such a log waits before it starts."},
    {"log_duration", "0", TIME(duration_ns), .help = "How long such a log runs. 0 is until it is stopped."},
    {"log_interval", "0", FIELD(time, log_timing.interval_ns), "0, or a time with its unit, such as 100ms or 2s",
     .flags = FG_NEEDS_UNIT, .help = "The time between its rows. 0 is a row for every frame."},
    {"trigger", "", FIELD(trigger, trigger), "up to 8 conditions such as frame_ms > 50, between commas",
     .help = "Saves the last minute as a log when one comes true."},
    {"profile", "no", SWITCH(profile), .flags = FG_AT_START,
     .help = "With run --log: samples the game's code, and keeps what ran in hitches."},

    {"gpu", "auto", FIELD(address, gpu), "auto, or a PCI address such as 0000:03:00.0", .words = "auto",
     .help = "The GPU that is shown. auto is the one that the game presents on."},
    {"gpu_timing", "yes", FIELD(off_switch, no_gpu_timing), "yes or no", .flags = FG_AT_START,
     .help = "Times each frame on the GPU, with timestamps around the game's work."},
    {"nvidia_per_process", "no", SWITCH(nvidia_per_process),
     .help = "Asks NVIDIA's driver for the game's own load and VRAM, which can make it stutter."},
    {"cpu_counters", "auto", FIELD(choice, cpu_counters), "auto, yes or no", .words = "auto,yes,no",
     .help = "Counts the game's instructions, cycles and misses. auto is no in a virtual machine."},
    {"events", "", NAMES(events), .flags = FG_NAMES_OTHERS,
     .help = "CPU events to show and log. frameglass metrics --events lists them."},
    {"gpu_counters", "no", SWITCH(gpu_counters), .flags = FG_AT_START,
     .help = "Counts each frame's vertices, fragments and submits, and reads NVIDIA's GPM."},
    {"gpu_events", "", NAMES(gpu_events), .flags = FG_AT_START | FG_NAMES_OTHERS,
     .help = "Counters of the OpenGL driver to show and log."},
    {"blocklist", "default", FIELD(blocklist, blocklist),
     "names without folders, between commas, of 127 bytes each and 2047 in all at most", .words = "default",
     .flags = FG_AT_START,
     .help = "Programs that get no overlay. default,NAME adds to the built-in list, and -NAME takes from it."},
    {},
};

static_assert(FG_COUNT(fg_setting_table) <= FG_SETTING_LIMIT, "FG_SETTING_LIMIT is too low");
