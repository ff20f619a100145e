/*
 * A connection of our own to the game's X server, through the game's libxcb. Xlib would not do, since its error
 * handlers are the whole process's. One thread at a time, which any answer may keep waiting.
 */
#pragma once

#include "overlay/input/library.h"

#include <stdio.h>
#include <xcb/xcb.h>
#include <xcb/xcbext.h>

#define FG_XCB_FUNCTIONS(F)                                                                                            \
    F(xcb_connect_to_fd)                                                                                               \
    F(xcb_connection_has_error)                                                                                        \
    F(xcb_disconnect)                                                                                                  \
    F(xcb_get_setup) F(xcb_setup_roots_iterator) F(xcb_send_request) F(xcb_wait_for_reply) F(xcb_wait_for_event)

struct fg_x_server {
    struct {
        FG_XCB_FUNCTIONS(FG_LIBRARY_MEMBER)
    } calls;
    xcb_connection_t *connection;
    const xcb_setup_t *setup;
    xcb_window_t root; /* of the first screen */
};

enum { FG_X_COOKIE_SIZE = 16 };

/* The number of a display on this machine, from a name such as ":1.0"; -1 for any other. */
int fg_x_display_number(const char *name);

/* Finds the secret that an Xauthority file has for that display of `host`. */
bool fg_x_find_cookie(FILE *file, const char *host, int number, char cookie[FG_X_COOKIE_SIZE]);

/* A socket that leads to the display, or -1. Never blocks. */
int fg_x_dial(int number);

/* Works on a copy of the socket, so that another thread can end every wait by shutting the socket down. */
bool fg_x_open(struct fg_x_server *server, int socket, int number, const char *authority_path);

void fg_x_close(struct fg_x_server *server);

/* Each takes a request that has its opcodes and a size that 4 divides, and sets its length. */
void fg_x_tell(const struct fg_x_server *server, void *request, size_t size);

/* The reply, of at least 32 bytes and from malloc; nullptr after any error. */
void *fg_x_ask(const struct fg_x_server *server, void *request, size_t size);

/* An extension's major opcode, or 0. Its name has at most 32 letters. */
uint8_t fg_x_extension(const struct fg_x_server *server, const char *name);
