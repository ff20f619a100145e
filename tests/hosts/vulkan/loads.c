/*
 * loads API STEP [WAIT]
 *
 * Plays light frames at 50 FPS for 2 s, prints the number of the next frame, and plays 2.5 s with one STEP up: `shader`
 * (a longer fragment shader), `work` (30 ms of the CPU's, between two draws that are sent off), `sleep` (the same
 * asleep) or `unlimited` (no limiter). API is vulkan, glx or pbuffer. In GL, WAIT is when glFinish is called: before or
 * after the swap, or never.
 */
#include "tests/hosts/vulkan/player.h"

int main(int argc, char **argv)
{
    CHECK(argc > 2);
    const struct player api = player_open(argv[1]);
    const char *step = argv[2];
    const double start = seconds();

    wait_at = argc > 3 ? argv[3] : wait_at;
    for (int frame = 1; frame <= 100; frame++) {
        api.draw();
        api.draw_and_present();
        sleep_ms((start + frame * 0.02 - seconds()) * 1000);
    }
    puts("100");
    turns = strcmp(step, "shader") ? turns : 200;
    for (const double end = seconds() + 2.5; seconds() < end;) {
        api.draw();
        work_ms(strcmp(step, "work") ? 0 : 30);
        sleep_ms(strcmp(step, "sleep") ? 0 : 30);
        api.draw_and_present();
    }
    api.finish();
    return 0;
}
