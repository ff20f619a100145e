/* A game on gl_on_vulkan.c. Swaps until the HUD shows, and prints how often. */
#include "tests/hosts/check.h"

unsigned eglSwapBuffers(void *display, void *surface);
bool shows_panel(void);

int main(void)
{
    int frames = 0;

    for (const double deadline = seconds() + 20; !shows_panel(); frames++, sleep_ms(2))
        CHECK(eglSwapBuffers(&frames, &frames) && seconds() < deadline);
    printf("%d\n", frames);
    return 0;
}
