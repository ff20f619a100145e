/* The overlay's four libraries, which lie in one folder. */
#pragma once

#define FG_SHIM_FILE "libframeglass.so"
#define FG_CORE_FILE "libframeglass-core.so"
#define FG_GL_FILE "libframeglass-gl.so"
#define FG_VULKAN_FILE "libframeglass-vulkan.so"

/* A copy that an install may carry there, for systems and containers that have none. */
#define FG_BUNDLED_EPOXY_FILE "bundled/libepoxy.so.0"
