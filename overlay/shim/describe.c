#include "overlay/shim/describe.h"

#include "collector/text.h"
#include "overlay/core/frame.h"
#include "overlay/shim/boot.h"
#include "overlay/shim/interval.h"

#include <string.h>

enum { GL_VENDOR = 0x1f00, GL_RENDERER = 0x1f01, GL_VERSION = 0x1f02 };

/* In Vulkan's words, so that logs can be compared. */
static void describe_mode(const struct fg_present *present, struct fg_graphics *graphics)
{
    int interval;
    const enum fg_gl_pacing pacing = fg_interval_enforce(present, &interval);
    const char *mode = pacing == FG_GL_OFFSCREEN ? "offscreen" : "driver default";

    graphics->vsync = pacing == FG_GL_OFFSCREEN ? FG_VSYNC_OFF : FG_VSYNC_UNKNOWN;
    if (pacing == FG_GL_INTERVAL) {
        graphics->vsync = interval ? FG_VSYNC_ON : FG_VSYNC_OFF;
        mode = interval ? "fifo" : "immediate";
    }
    if (pacing == FG_GL_INTERVAL && interval < 0)
        mode = "fifo_relaxed";
    fg_format(graphics->present_mode, sizeof graphics->present_mode, "%s", mode);
}

/* GL_VERSION is "[OpenGL ES ]NUMBER DRIVER", where Mesa puts a profile in brackets before its name. */
static void describe_version(const char *version, struct fg_graphics *graphics)
{
    const bool es = !strncmp(version, "OpenGL ES", strlen("OpenGL ES"));
    const char *number = version + strcspn(version, "0123456789");
    const int length = (int)strspn(number, "0123456789.");
    const char *driver = number + length;
    const char *bracket = strstr(driver, "Profile) ");

    driver = bracket ? bracket + strlen("Profile) ") : driver + strspn(driver, " ");
    fg_format(graphics->api, sizeof graphics->api, "OpenGL %s%.*s", es ? "ES " : "", FG_MIN(length, 3), number);
    fg_format(graphics->driver, sizeof graphics->driver, "%s", driver);
}

/* GL has no standard way to name its device. The collector tells GPUs of one vendor apart by the game's descriptors. */
static void describe_vendor(const char *vendor, struct fg_graphics *graphics)
{
    static const struct {
        const char *mark;
        uint32_t vendor_id; /* 0 for software */
    } marks[] = {{"llvmpipe", 0},
                 {"softpipe", 0},
                 {"SwiftShader", 0},
                 {"NVIDIA", FG_VENDOR_NVIDIA},
                 {"nouveau", FG_VENDOR_NVIDIA},
                 {"AMD", FG_VENDOR_AMD},
                 {"ATI ", FG_VENDOR_AMD},
                 {"Intel", FG_VENDOR_INTEL}};

    for (size_t i = 0; i < FG_COUNT(marks); i++) {
        if (strstr(graphics->device, marks[i].mark) || (vendor && strstr(vendor, marks[i].mark))) {
            graphics->vendor_id = marks[i].vendor_id;
            graphics->is_software = !marks[i].vendor_id;
            return;
        }
    }
}

FG_COLD void fg_gl_describe(const struct fg_counted *counted, const struct fg_present *present)
{
    struct fg_graphics graphics = {.family = FG_API_GL, .api = "OpenGL"};
    const void *context;
    int width;
    int height;

    if (fg_window_context(present, &context) == FG_GL_CURRENT) {
        const char *version = fg_window_gl_string(present, GL_VERSION);
        const char *device = fg_window_gl_string(present, GL_RENDERER);
        if (version)
            describe_version(version, &graphics);
        fg_format(graphics.device, sizeof graphics.device, "%s", device ? device : "");
        describe_vendor(fg_window_gl_string(present, GL_VENDOR), &graphics);
        describe_mode(present, &graphics);
        if (!counted->stream->size && fg_window_size(present, &width, &height))
            fg_frame_set_size(&fg_link, counted->stream, (uint32_t)width, (uint32_t)height);
    }
    fg_frame_describe(&fg_link, counted, &graphics);
}
