#include "collector/gpu/names.h"

#include "collector/frames/graphics.h"
#include "collector/text.h"

#include <string.h>

/* A vendor's line is "ID  NAME", and its devices follow as a tab and "ID  NAME". */
static void search_list(FILE *list, const struct fg_gpu_identity *identity, char *name, size_t size)
{
    char vendor[8];
    char device[8];
    char line[512];
    bool in_vendor = false;

    fg_format(vendor, sizeof vendor, "%04x  ", identity->vendor_id);
    fg_format(device, sizeof device, "\t%04x  ", identity->device_id);
    while (!*name && fgets(line, sizeof line, list)) {
        const bool is_vendor = !strchr("\t#\n", *line);
        if (is_vendor && in_vendor)
            return;
        if (is_vendor)
            in_vendor = fg_starts_with(line, vendor);
        else if (in_vendor)
            fg_find_text(line, device, name, size);
    }
}

static const char *vendor_name(uint32_t id)
{
    switch (id) {
    case FG_VENDOR_AMD:
        return "AMD";
    case FG_VENDOR_NVIDIA:
        return "NVIDIA";
    case FG_VENDOR_INTEL:
        return "Intel";
    default:
        return nullptr;
    }
}

void fg_gpu_name_from(struct fg_gpu_identity *identity, FILE *list)
{
    const char *vendor = vendor_name(identity->vendor_id) ? vendor_name(identity->vendor_id) : identity->driver;
    char listed[sizeof identity->name] = "";
    char name[sizeof identity->name];

    if (list)
        search_list(list, identity, listed, sizeof listed);
    /* The name in brackets is the one on the box. */
    char *product = strchr(listed, '[') ? strchr(listed, '[') + 1 : listed;
    product[strcspn(product, "]")] = 0;
    if (*product && fg_starts_with(product, vendor))
        fg_format(name, sizeof name, "%s", product);
    else if (*product)
        fg_format(name, sizeof name, "%s %s", vendor, product);
    else if (identity->device_id)
        fg_format(name, sizeof name, "%s %04x:%04x", vendor, identity->vendor_id, identity->device_id);
    else
        fg_format(name, sizeof name, "%s", vendor);
    fg_format(identity->name, sizeof identity->name, "%s", name);
}

void fg_gpu_find_name(struct fg_gpu_identity *identity, bool search)
{
    static const char *const lists[] = {"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids"};
    FILE *list = nullptr;

    for (size_t i = 0; i < FG_COUNT(lists) && search && identity->device_id && !list; i++)
        list = fopen(lists[i], "re");
    fg_gpu_name_from(identity, list);
    if (list)
        fclose(list);
}
