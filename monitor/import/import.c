#include "monitor/import/import.h"

#include "monitor/cli.h"

int fg_import_mangohud(const char *path_or_null)
{
    (void)path_or_null;
    return fg_fail("importing is not built yet");
}
