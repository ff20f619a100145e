/* `frameglass config --import-mangohud`. Main thread only. */
#pragma once

/*
 * Prints the settings that equal a MangoHud file on stdout, and what has no equal on stderr. With no path it takes what
 * MangoHud itself would read. Writes no file and runs no command. Returns the exit status.
 */
int fg_import_mangohud(const char *path_or_null);
