/* A library whose work is in a function that it does not export, right after one that it does. */
#include "tests/hosts/profile/burn.h"

void load_level(void);
void innocent(void);

void innocent(void)
{
}

PLANTED static void WORK(void)
{
    burn(40);
}

void load_level(void)
{
    WORK();
    NO_TAIL_CALL();
}
