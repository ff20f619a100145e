/* States of the game in which an ordinary draw of ours would harm it. Runs on the presenting thread. */
#pragma once

#include "overlay/gl/features.h"
#include "overlay/gl/state.h"

/* False while the game records a display list or selects: any command of ours would be captured. */
bool fg_gl_may_issue_commands(uint32_t features);

/*
 * False if a draw would be counted by one of the game's queries or captured by its transform feedback, or if its
 * current program, `program`, could not be put back as it was.
 */
bool fg_gl_may_draw(struct fg_gl_features features, GLint program);

/* False if a buffer that we would unbind has been deleted by another context, and so could not be bound again. */
bool fg_gl_buffers_can_return(uint32_t features);

/*
 * Binds `texture`, with no sampler object, on a unit whose bindings can be put back, and leaves that unit active.
 * Returns the unit, or -1 if there is none.
 */
int fg_gl_borrow_texture_unit(struct fg_gl_changes *changes, GLuint texture);
