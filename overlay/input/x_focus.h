/* Asks an X server whether keys now go to the game. On the connection's thread. */
#pragma once

#include "overlay/input/windows.h"
#include "overlay/input/x_server.h"

/* They do if the window that gets them is of this process, or holds one that the game presents to. */
bool fg_x_has_focus(const struct fg_x_server *server, const struct fg_windows *windows);
