#include "collector/gpu/devices.h"

#include "collector/text.h"

#include <ctype.h>
#include <string.h>

static void copy_field(const char *uevent, const char *key, char *out, size_t size)
{
    const char *value = fg_find_line(uevent, key);

    fg_format(out, size, "%.*s", value ? (int)strcspn(value, "\n") : 0, value ? value : "");
    fg_make_printable(out);
}

unsigned fg_gpus_list(const struct fg_scope *scope, struct fg_gpu gpus[FG_GPU_LIMIT])
{
    struct fg_file uevent = {0};
    unsigned count = 0;

    for (int card = 0; card < FG_GPU_LIMIT; card++) {
        if (fg_file_read(&uevent, scope, "/sys/class/drm/card%d/device/uevent", card))
            continue;
        struct fg_gpu *gpu = &gpus[count];
        copy_field(uevent.text, "DRIVER=", gpu->driver, sizeof gpu->driver);
        copy_field(uevent.text, "PCI_ID=", gpu->pci_id, sizeof gpu->pci_id);
        for (char *at = gpu->pci_id; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        count += gpu->driver[0] != 0;
    }
    fg_file_finish(&uevent);
    return count;
}
