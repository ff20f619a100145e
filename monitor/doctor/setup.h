/* Checks what the overlay needs of this machine and of its install. Main thread only. */
#pragma once

/* Prints a line for each check, and the remedy for any that fails. */
void fg_setup_check(void);
