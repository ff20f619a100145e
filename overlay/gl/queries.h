/* What our timestamps and our statistics both need of query objects. With the context current. */
#pragma once

#include "overlay/gl/features.h"

#include <epoxy/gl.h>

/* After this many thefts of its names, a user of queries gives up. */
enum { FG_GL_NEW_QUERY_LIMIT = 32, FG_GL_ROBBERY_LIMIT = 3 };

/* Up to FG_GL_NEW_QUERY_LIMIT names that a game which picks its own is unlikely to pick. */
void fg_gl_new_queries(uint32_t features, GLsizei count, GLuint *names);

/* Whether results may go into a buffer of the game's. */
bool fg_gl_has_query_buffer(struct fg_gl_features features);

/* Around reading results. False if the game's buffer could not be bound again, so that nothing may be read. */
bool fg_gl_unbind_query_buffer(bool has_query_buffer, GLuint *buffer);
void fg_gl_rebind_query_buffer(GLuint buffer);
