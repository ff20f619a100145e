/* A game with its own FreeType, either linked or opened after the HUD is up. It must get that one. */
#include "tests/hosts/stage.h"

#include <dlfcn.h>

int stub_freetype_answer(void);

int main(void)
{
#ifdef LINKED
    CHECK(stub_freetype_answer() == 42);
#endif
    const struct stage stage = stage_open((struct stage_options){});

    stage_await_hud(&stage);
    void *freetype = dlopen("libfreetype.so.6", RTLD_NOW);
    CHECK(freetype);
    int (*answer)(void) = dlsym(freetype, "stub_freetype_answer");
    CHECK(answer && answer() == 42);
    stage_await_hud(&stage);
    return 0;
}
