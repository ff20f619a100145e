#include "overlay/core/builds.h"

#include "collector/clock.h"
#include "overlay/core/stream.h"

#include <errno.h>

struct fg_building fg_build_begin(struct fg_builds *builds, pid_t thread)
{
    struct fg_building building = {thread, fg_now(), 0};

    for (; building.place < FG_BUILDS_AT_ONCE; building.place++) {
        if (atomic_compare_exchange_strong(&builds->under_way[building.place].thread, &(pid_t){0}, thread)) {
            builds->under_way[building.place].begin_ns = building.begin_ns;
            break;
        }
    }
    return building;
}

static void keep(struct fg_builds *builds, const struct fg_building *building)
{
    const int saved_errno = errno;

    fg_flag_lock(&builds->writing);
    const uint32_t index = builds->started++ % FG_BUILDS_KEPT;
    builds->ended[index].thread = building->thread;
    builds->ended[index].begin_ns = building->begin_ns;
    builds->ended[index].end_ns = fg_now();
    builds->written++;
    fg_flag_unlock(&builds->writing);
    errno = saved_errno;
}

void fg_build_end(struct fg_builds *builds, const struct fg_building *building, int64_t least_ns)
{
    if (!least_ns || fg_now() - building->begin_ns >= least_ns)
        keep(builds, building);
    if (building->place < FG_BUILDS_AT_ONCE) {
        builds->under_way[building->place].begin_ns = 0;
        builds->under_way[building->place].thread = 0;
    }
}

bool fg_builds_next(const struct fg_builds *builds, struct fg_builds_reader *reader, struct fg_build *build)
{
    for (const uint32_t written = builds->written; (int32_t)(written - reader->next) > 0;) {
        const uint32_t index = reader->next % FG_BUILDS_KEPT;
        *build =
            (struct fg_build){builds->ended[index].thread, builds->ended[index].begin_ns, builds->ended[index].end_ns};
        const uint32_t behind = builds->started - reader->next;
        if (behind <= FG_BUILDS_KEPT) {
            reader->next++;
            return true;
        }
        reader->lost += behind - FG_BUILDS_KEPT;
        reader->next += behind - FG_BUILDS_KEPT;
    }
    return false;
}

size_t fg_builds_under_way(const struct fg_builds *builds, struct fg_build out[FG_BUILDS_AT_ONCE])
{
    size_t count = 0;

    for (size_t place = 0; place < FG_BUILDS_AT_ONCE; place++) {
        const int64_t begin_ns = builds->under_way[place].begin_ns;
        const pid_t thread = builds->under_way[place].thread;
        if (begin_ns && begin_ns == builds->under_way[place].begin_ns)
            out[count++] = (struct fg_build){thread, begin_ns, FG_NEVER};
    }
    return count;
}
