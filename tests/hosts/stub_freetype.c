/* A game's own libfreetype.so.6, which has nothing that the overlay could use. */
#include <stdlib.h>

int FT_New_Library(void);
int stub_freetype_answer(void);

int FT_New_Library(void)
{
    abort();
}

int stub_freetype_answer(void)
{
    return 42;
}
