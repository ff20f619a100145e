/* What derives from the table of settings for people to read. Each returns the exit status. Main thread only. */
#pragma once

/* The manual's table. */
int fg_print_settings_markdown(void);

/* Writes a file in which every setting is a comment, where games look for it. It never replaces one. */
int fg_write_starter(void);
