/* Prints the results of many lookups, which must be the same with the overlay as without it. */
#include "tests/hosts/check.h"
#include "tests/hosts/lookup.h"

static void from_program(void)
{
    print_lookups("default", RTLD_DEFAULT);
    print_lookups("next", RTLD_NEXT);
    print_lookups("program", dlopen(nullptr, RTLD_NOW));
}

int main(void)
{
    from_program();
    void *plugin = dlopen("libplugin.so", RTLD_NOW | RTLD_LOCAL);
    CHECK(plugin);
    print_lookups("handle", plugin);
    ((void (*)(void))dlsym(plugin, "plugin_look_up"))();
    from_program();
    CHECK(dlopen("libGL.so.1", RTLD_NOW | RTLD_GLOBAL));
    from_program();
    return 0;
}
