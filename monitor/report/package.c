/* No log format says it, so it follows from the GPU's name, or from sensors that only a card has. */
#include "monitor/report/package.h"

#include <string.h>

enum { WORD_SIZE = 12 };

/* Mesa puts the chip's name into the device's. */
static const char apus[][WORD_SIZE] = {
    "kaveri",  "kabini",  "carrizo",   "stoney",  "raven",   "picasso", "renoir", "cezanne",    "lucienne",  "barcelo",
    "vangogh", "raphael", "rembrandt", "phoenix", "gfx1103", "gfx115",  "strix",  "custom gpu", "mendocino", "van gogh",
};
static const char cards[][WORD_SIZE] = {
    "nvidia",     "geforce", "quadro", "navi", "polaris", "vega10", "vega20", "gfx120",
    "radeon pro", "rx 4",    "rx 5",   "rx 6", "rx 7",    "rx 9",   "(dg2)",  "(bmg",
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
