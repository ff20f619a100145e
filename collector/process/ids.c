#include "collector/process/ids.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static pid_t id_of(const void *item)
{
    return *(const pid_t *)item;
}

static int by_id(const void *left, const void *right)
{
    return (id_of(left) > id_of(right)) - (id_of(left) < id_of(right));
}

bool fg_ids_add(struct fg_ids *ids, pid_t id)
{
    if (ids->count == ids->capacity) {
        const size_t capacity = 2 * ids->capacity + 64;
        pid_t *more = reallocarray(ids->ids, capacity, sizeof *more);
        if (!more)
            return false;
        ids->ids = more;
        ids->capacity = capacity;
    }
    ids->ids[ids->count++] = id;
    return true;
}

int fg_ids_read(struct fg_ids *ids, const struct fg_scope *scope, const char *folder)
{
    DIR *entries = fg_open_folder(scope, folder);
    bool is_ordered = true;
    int error = 0;

    ids->count = 0;
    if (!entries)
        return -errno;
    for (int id; !error && (id = fg_next_numbered(entries, "")) >= 0;) {
        is_ordered &= !ids->count || ids->ids[ids->count - 1] < id;
        error = !id || fg_ids_add(ids, id) ? 0 : -ENOMEM;
    }
    closedir(entries);
    if (!is_ordered)
        qsort(ids->ids, ids->count, sizeof *ids->ids, by_id);
    return error;
}

void fg_ids_finish(struct fg_ids *ids)
{
    free(ids->ids);
    *ids = (struct fg_ids){};
}

void *fg_find_id(const void *items, size_t count, size_t size, pid_t id)
{
    return count ? bsearch(&id, items, count, size, by_id) : nullptr;
}

static void keep_new(const char *items, size_t count, size_t size, struct fg_ids *ids)
{
    size_t kept = 0;

    for (size_t i = 0, at = 0; i < ids->count; i++) {
        const pid_t id = ids->ids[i];
        while (at < count && id_of(items + at * size) < id)
            at++;
        if ((at == count || id_of(items + at * size) != id) && (!kept || ids->ids[kept - 1] != id))
            ids->ids[kept++] = id;
    }
    ids->count = kept;
}

void *fg_merge_ids(void *items, size_t *count, size_t size, struct fg_ids *ids, int *error)
{
    keep_new(items, *count, size, ids);
    if (!ids->count)
        return items;
    char *all = reallocarray(items, *count + ids->count, size);
    if (!all) {
        *error = -ENOMEM;
        return items;
    }
    for (size_t old = *count, new = ids->count; new;) {
        char *place = all + (old + new - 1) * size;
        if (old && id_of(all + (old - 1) * size) > ids->ids[new - 1]) {
            memcpy(place, all + --old * size, size);
        } else {
            memset(place, 0, size);
            memcpy(place, &ids->ids[--new], sizeof(pid_t));
        }
    }
    *count += ids->count;
    return all;
}
