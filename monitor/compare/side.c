#include "monitor/compare/side.h"

#include "collector/text.h"
#include "monitor/cli.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* FNV-1a, by frames. Two runs never agree in every frame, so those that do are copies. */
static uint64_t fingerprint(const struct fg_run *run)
{
    uint64_t hash = UINT64_C(14695981039346656037);

    for (size_t i = 0; i < run->frame_count; i++) {
        uint32_t bits;
        memcpy(&bits, &run->frame_ms[i], sizeof bits);
        hash = (hash ^ bits) * UINT64_C(1099511628211);
    }
    return hash;
}

static char *describe_limit(const struct fg_run *run)
{
    const double limit = fg_sensor_figures_of(&run->whole, fg_run_find_series(run, FG_LIMIT_FPS)).peak;
    char text[32] = "none";

    if (limit > 0)
        fg_format(text, sizeof text, "%.4g FPS", limit);
    return run->format == FG_FORMAT_FRAMEGLASS ? strdup(text) : nullptr;
}

bool fg_side_add(struct fg_side *side, struct fg_run *run)
{
    struct fg_trial *trials = reallocarray(side->trials, side->count + 1, sizeof *trials);

    if (!trials)
        return false;
    side->trials = trials;
    struct fg_trial *trial = &trials[side->count++];
    *trial = (struct fg_trial){strdup(run->path), .notes = run->notes, .note_count = run->note_count,
                               .fingerprint = fingerprint(run), .figures = fg_figures_of(run, &run->whole)};
    fg_disturbances_of(run, &trial->figures, trial->disturbances);
    memcpy(trial->traits, run->facts, sizeof run->facts);
    trial->traits[FG_TRAIT_PROGRAM] = run->program;
    trial->traits[FG_TRAIT_FORMAT] = strdup(fg_log_format_name(run->format));
    trial->traits[FG_TRAIT_LIMIT] = describe_limit(run);
    memset(run->facts, 0, sizeof run->facts);
    run->program = nullptr;
    run->notes = nullptr;
    run->note_count = 0;
    if (trial->path)
        fg_make_printable(trial->path);
    return trial->path;
}

static const struct fg_trial *find_copy(const struct fg_side *side, uint64_t wanted)
{
    for (size_t i = 0; i < side->count; i++)
        if (side->trials[i].fingerprint == wanted)
            return &side->trials[i];
    return nullptr;
}

static bool take_run(struct fg_side *side, const struct fg_side *other, struct fg_run *run)
{
    if (run->kind == FG_NO_FRAMES)
        return !fg_fail("%s has samples but no frames, so there is nothing to compare", run->path);
    const uint64_t own = fingerprint(run);
    const struct fg_trial *copy = find_copy(other, own);
    if (copy)
        return !fg_fail("one run is on both sides: %s and %s have the very same frames", copy->path, run->path);
    copy = find_copy(side, own);
    if (copy)
        fg_tell("%s has the very same frames as %s, and they count as one run", run->path, copy->path);
    return copy || fg_side_add(side, run) || !fg_fail("out of memory");
}

static bool load_log(struct fg_side *side, const struct fg_side *other, const char *path,
                     const struct fg_run_options *options)
{
    struct fg_run *run = fg_run_load(path, options);
    const bool is_taken = run && take_run(side, other, run);

    fg_run_free(run);
    return is_taken;
}

static bool ends_with(const char *name, const char *ending)
{
    return strlen(name) > strlen(ending) && !strcasecmp(name + strlen(name) - strlen(ending), ending);
}

/* MangoHud writes a summary beside each log. */
static int is_named_as_log(const struct dirent *entry)
{
    const char *name = entry->d_name;

    return *name != '.' && entry->d_type != DT_DIR && !ends_with(name, "_summary.csv") &&
           (ends_with(name, ".csv") || ends_with(name, ".json"));
}

bool fg_side_load(struct fg_side *side, const struct fg_side *other, const char *path,
                  const struct fg_run_options *options)
{
    struct dirent **entries;
    char log[PATH_MAX + NAME_MAX];

    const int count = strcmp(path, "-") ? scandir(path, &entries, is_named_as_log, versionsort) : -1;
    if (count < 0)
        return load_log(side, other, path, options);
    bool is_whole = count || !fg_fail("the folder %s has no logs, whose names end in .csv or .json", path);
    for (int i = 0; i < count; i++) {
        fg_format(log, sizeof log, "%s%s%s", path, ends_with(path, "/") ? "" : "/", entries[i]->d_name);
        is_whole = is_whole && load_log(side, other, log, options);
        free(entries[i]);
    }
    free(entries);
    return is_whole;
}

struct fg_moments fg_side_moments(const struct fg_side *side, enum fg_statistic_id id, bool of_logarithms)
{
    struct fg_moments moments = {};

    for (size_t i = 0; i < side->count; i++) {
        const double value = side->trials[i].figures.values[id];
        fg_moments_add(&moments, of_logarithms ? log(value) : value);
    }
    return moments;
}

const struct fg_trial *fg_side_lacking(const struct fg_side *side, enum fg_statistic_id id)
{
    for (size_t i = 0; i < side->count; i++)
        if (isnan(side->trials[i].figures.values[id]))
            return &side->trials[i];
    return nullptr;
}

void fg_side_finish(struct fg_side *side)
{
    for (size_t i = 0; i < side->count; i++) {
        struct fg_trial *trial = &side->trials[i];
        for (size_t k = 0; k < FG_TRAIT_COUNT; k++)
            free(trial->traits[k]);
        for (size_t k = 0; k < trial->note_count; k++)
            free(trial->notes[k]);
        free(trial->notes);
        free(trial->path);
    }
    free(side->trials);
    *side = (struct fg_side){};
}
