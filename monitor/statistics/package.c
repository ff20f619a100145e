/* No log format says it, so it follows from the GPU's name, or from sensors that only a card has. */
#include "monitor/statistics/package.h"

#include <string.h>

enum { WORD_SIZE = 12 };

/* Mesa puts the chip's family into the device's name, and has renamed some. The rest are from PCI's list of devices. */
static const char apus[][WORD_SIZE] = {
    "kaveri",    "kabini",  "mullins",  "carrizo", "stoney",    "raven",    "renoir",     "vangogh",    "yellow_carp",
    "rembrandt", "gfx1036", "raphael",  "gfx1103", "phoenix",   "gfx115",   "strix1",     "strix_halo", "krackan",
    "picasso",   "cezanne", "lucienne", "barcelo", "mendocino", "van gogh", "custom gpu",
};
static const char cards[][WORD_SIZE] = {
    "polaris",    "vega10",  "vega12",     "vega20",  "navi",   "cichlid", "flounder", "cavefish",
    "beige_goby", "gfx1100", "gfx1101",    "gfx1102", "gfx120", "(dg2)",   "(bmg",     "nvidia",
    "geforce",    "quadro",  "radeon pro", "rx 4",    "rx 5",   "rx 6",    "rx 7",     "rx 9",
};

static bool has_any(const char *name, const char (*words)[WORD_SIZE], size_t count)
{
    for (size_t i = 0; name && i < count; i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

enum fg_package fg_package_of(const struct fg_run *run)
{
    static const enum fg_metric_id of_cards[] = {FG_GPU_FAN_RPM, FG_GPU_FAN_PCT, FG_GPU_MEM_TEMP_C};

    if (has_any(run->facts[FG_FACT_GPU], apus, FG_COUNT(apus)))
        return FG_PACKAGE_APU;
    for (size_t i = 0; i < FG_COUNT(of_cards); i++)
        if (fg_run_find_series(run, of_cards[i]) >= 0)
            return FG_PACKAGE_CARD;
    return has_any(run->facts[FG_FACT_GPU], cards, FG_COUNT(cards)) ? FG_PACKAGE_CARD : FG_PACKAGE_UNKNOWN;
}
