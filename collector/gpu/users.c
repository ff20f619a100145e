#include "collector/gpu/users.h"

#include "collector/snapshot.h"

#include <stdlib.h>
#include <string.h>

void fg_gpu_users_reset(struct fg_gpu_users *users, const struct fg_value *missing)
{
    users->state = missing ? *missing : (struct fg_value){.status = FG_OK};
    users->is_partial = false;
    users->count = users->unseen_count = 0;
}

const struct fg_gpu_user *fg_gpu_users_find(const struct fg_gpu_users *users, pid_t pid)
{
    for (const struct fg_gpu_user *user = users->list; user < users->list + users->count; user++)
        if (user->pid == pid)
            return user;
    return nullptr;
}

struct fg_gpu_user *fg_gpu_users_add(struct fg_gpu_users *users, pid_t pid)
{
    const struct fg_gpu_user *listed = fg_gpu_users_find(users, pid);

    if (listed)
        return &users->list[listed - users->list];
    if (users->count == FG_GPU_USER_LIMIT) {
        users->is_partial = true;
        return nullptr;
    }
    users->list[users->count] = (struct fg_gpu_user){pid, NAN, NAN};
    return &users->list[users->count++];
}

/* Once there is no room, the last range grows, and so hides what is known of the processes in between. */
void fg_gpu_users_add_unseen(struct fg_gpu_users *users, pid_t pid, bool follows)
{
    if (!users->unseen_count || (!follows && users->unseen_count < FG_GPU_UNSEEN_LIMIT))
        users->unseen[users->unseen_count++].first = pid;
    users->unseen[users->unseen_count - 1].last = pid;
}

void fg_gpu_users_copy(struct fg_gpu_users *to, const struct fg_gpu_users *from)
{
    memcpy(to, from, offsetof(struct fg_gpu_users, list) + from->count * sizeof *from->list);
    memcpy(to->unseen, from->unseen, from->unseen_count * sizeof *from->unseen);
}

static int against_range(const void *key, const void *item)
{
    const pid_t pid = *(const pid_t *)key;
    const struct fg_pid_range *range = item;

    return (pid > range->last) - (pid < range->first);
}

static bool rules_out(const struct fg_gpu_users *users, pid_t pid)
{
    return fg_value_ok(&users->state) && !users->is_partial &&
           !bsearch(&pid, users->unseen, users->unseen_count, sizeof *users->unseen, against_range);
}

enum fg_gpu_usage fg_gpu_user_find(const struct fg_snapshot *snapshot, pid_t pid, struct fg_gpu_user *user)
{
    bool is_listed = false;
    bool is_ruled_out = snapshot->sources & FG_SOURCE_BIT(GPU_LIST) && !snapshot->gpu_list_is_late;

    *user = (struct fg_gpu_user){pid, NAN, NAN};
    for (const struct fg_gpu *gpu = snapshot->gpus; gpu < snapshot->gpus + snapshot->gpu_count; gpu++) {
        const struct fg_gpu_user *part = fg_gpu_users_find(&gpu->users, pid);
        is_ruled_out = is_ruled_out && rules_out(&gpu->users, pid);
        is_listed |= part != nullptr;
        if (part && (isnan(user->load_pct) || part->load_pct > user->load_pct))
            user->load_pct = part->load_pct;
        if (part && !isnan(part->vram_mib))
            user->vram_mib = part->vram_mib + (isnan(user->vram_mib) ? 0 : user->vram_mib);
    }
    if (is_listed)
        return FG_GPU_USAGE_SOME;
    return is_ruled_out ? FG_GPU_USAGE_NONE : FG_GPU_USAGE_UNKNOWN;
}
