#include "overlay/gl/queries.h"

#include "overlay/gl/state.h"

#include <string.h>

/* Old games pick query names themselves, and a timestamp's must come from glGenQueries, so the low ones are skipped. */
enum { LOW_NAMES = 1024 };

void fg_gl_new_queries(uint32_t features, GLsizei count, GLuint *names)
{
    const GLsizei skipped = features & FG_GL_LEGACY ? LOW_NAMES : 0;
    GLuint all[LOW_NAMES + FG_GL_NEW_QUERY_LIMIT] = {};

    glGenQueries(skipped + count, all);
    glDeleteQueries(skipped, all);
    memcpy(names, all + skipped, (size_t)count * sizeof *names);
}

bool fg_gl_has_query_buffer(struct fg_gl_features features)
{
    return features.bits & FG_GL_DESKTOP &&
           (features.version >= 44 || epoxy_has_gl_extension("GL_ARB_query_buffer_object") ||
            epoxy_has_gl_extension("GL_AMD_query_buffer_object"));
}

bool fg_gl_unbind_query_buffer(bool has_query_buffer, GLuint *buffer)
{
    *buffer = has_query_buffer ? (GLuint)fg_gl_integer(GL_QUERY_BUFFER_BINDING) : 0;
    if (*buffer && !glIsBuffer(*buffer))
        return false;
    if (*buffer)
        glBindBuffer(GL_QUERY_BUFFER, 0);
    return true;
}

void fg_gl_rebind_query_buffer(GLuint buffer)
{
    if (buffer)
        glBindBuffer(GL_QUERY_BUFFER, buffer);
}
