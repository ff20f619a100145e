#include "collector/perf/cover.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

int fg_perf_cover_reserve(struct fg_perf_cover *cover, size_t bundles, unsigned sixteenths, unsigned most)
{
    struct rlimit limit = {};

    getrlimit(RLIMIT_NOFILE, &limit);
    cover->budget = (unsigned)FG_MIN(limit.rlim_cur / 16 * sixteenths, most);
    cover->bundles = calloc(FG_MAX(FG_MIN(bundles, cover->budget), 1), sizeof *cover->bundles);
    return cover->bundles ? 0 : -ENOMEM;
}

int fg_perf_cover_add(struct fg_perf_cover *cover, const struct fg_perf_program *program, struct fg_perf_target target,
                      uint64_t pmus)
{
    const int error = fg_perf_bundle_open(&cover->bundles[cover->count], program, target, pmus);

    if (!error)
        cover->held += cover->bundles[cover->count++].held;
    return error;
}

void fg_perf_cover_close(struct fg_perf_cover *cover, const struct fg_perf_program *program)
{
    while (cover->count)
        fg_perf_bundle_close(&cover->bundles[--cover->count], program);
    free(cover->bundles);
    cover->bundles = nullptr;
    cover->held = 0;
}

void fg_perf_cover_finish(struct fg_perf_cover *cover, const struct fg_perf_program *program)
{
    fg_perf_cover_close(cover, program);
    free(cover->threads);
    fg_file_finish(&cover->stat);
    *cover = (struct fg_perf_cover){};
}
