/*
 * game FRAMES PATTERN [ENDING]
 *
 * Presents FRAMES frames (0: until it is killed) whose lengths in ms repeat the comma-separated PATTERN, then prints
 * "FRAMES SECONDS PANEL_WIDTH" by its own count and clock. ENDING is exit, _exit, abort, kill or hang.
 */
#include "tests/hosts/stage.h"

#include <signal.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    CHECK(argc > 2);
    const long frames = strtol(argv[1], nullptr, 10);
    const char *ending = argc > 3 ? argv[3] : "exit";
    const struct stage stage = stage_open((struct stage_options){});
    char *pattern = argv[2];
    double first = 0;
    double last = 0;

    for (long frame = 0; !frames || frame < frames; frame++) {
        draw_scene();
        const double due = last + strtod(pattern, &pattern) / 1000;
        pattern = *pattern ? pattern + 1 : argv[2];
        if (due > seconds())
            sleep_ms((due - seconds()) * 1000);
        last = seconds();
        first = frame ? first : last;
        CHECK(eglSwapBuffers(stage.display, stage.surface));
        glFinish(); /* as a window's swap would; otherwise the driver piles the frames up in memory */
    }
    printf("%ld %.6f %d\n", frames, last - first, read_hud(STAGE_WIDTH, STAGE_HEIGHT).width);
    fflush(stdout);
    if (!strcmp(ending, "_exit"))
        _exit(0);
    if (!strcmp(ending, "abort"))
        abort();
    if (!strcmp(ending, "kill"))
        raise(SIGKILL);
    while (!strcmp(ending, "hang"))
        pause();
    return 0;
}
