/* The overlay's three libraries, which lie in one folder. */
#pragma once

#define FG_SHIM_FILE "libframeglass.so"
#define FG_CORE_FILE "libframeglass-core.so"
#define FG_GL_FILE "libframeglass-gl.so"
