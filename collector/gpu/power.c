#include "collector/gpu/power.h"

#include "collector/clock.h"
#include "collector/gauge.h"
#include "collector/text.h"

#include <string.h>

#define USUAL_DELAY_MS 5000
#define NVIDIA_DELAY_MS 20000 /* its driver keeps a time of its own, which no file shows */
#define MARGIN_MS 2000

void fg_gpu_device_folder(const struct fg_gpu_identity *identity, char *out, size_t size)
{
    if (identity->card >= 0)
        fg_format(out, size, "/sys/class/drm/card%d/device", (int)identity->card);
    else
        fg_format(out, size, "/sys/bus/pci/drivers/nvidia/%s", identity->address);
}

static void read_power_file(const struct fg_scope *scope, const struct fg_gpu_identity *identity, const char *name,
                            char *out, size_t size)
{
    char device[96];

    fg_gpu_device_folder(identity, device, sizeof device);
    fg_read_line(nullptr, scope, out, size, "%s/power/%s", device, name);
}

bool fg_gpu_is_asleep(const struct fg_scope *scope, const struct fg_gpu_identity *identity)
{
    char status[16];

    read_power_file(scope, identity, "runtime_status", status, sizeof status);
    return fg_has_word("suspended suspending resuming error", ' ', status);
}

static bool drives_a_display(const struct fg_scope *scope, int card)
{
    struct fg_names connectors = {};
    char state[16] = "";

    fg_names_read(&connectors, scope, "card*-*", "/sys/class/drm/card%d", card);
    for (size_t i = 0; i < connectors.count && strcmp(state, "enabled") != 0; i++)
        fg_read_line(nullptr, scope, state, sizeof state, "/sys/class/drm/card%d/%s/enabled", card,
                     connectors.names[i]);
    fg_names_finish(&connectors);
    return !strcmp(state, "enabled");
}

int64_t fg_gpu_time_to_sleep(const struct fg_scope *scope, const struct fg_gpu_identity *identity)
{
    char word[24];
    uint64_t delay_ms;

    read_power_file(scope, identity, "runtime_status", word, sizeof word);
    if (!strcmp(word, "unsupported"))
        return 0;
    read_power_file(scope, identity, "control", word, sizeof word);
    if (strcmp(word, "auto") != 0 || drives_a_display(scope, identity->card))
        return 0;
    read_power_file(scope, identity, "autosuspend_delay_ms", word, sizeof word);
    if (*word == '-')
        return 0;
    if (!fg_find_number(word, "", &delay_ms) || delay_ms > 3600000)
        delay_ms = fg_gpu_has_nvml(identity) ? NVIDIA_DELAY_MS : USUAL_DELAY_MS;
    /* An SoC's GPU naps between frames, long before our next read. */
    return delay_ms < 100 && identity->card >= 0 && !*identity->address ? 0 : (int64_t)(delay_ms + MARGIN_MS) * FG_MS;
}
