/* Adds up the clients of one GPU: by engine, for the game, and by process. No state; any thread. */
#pragma once

#include "collector/gpu/gpu.h"
#include "collector/root.h"

struct fg_held_client {
    pid_t pid; /* of the holder that it counts for */
    bool is_games;
    int64_t ns; /* when it was read, which can take long */
    struct fg_client client;
    float shares[FG_ENGINE_LIMIT]; /* of its engines, from 0 to 1; negative if not known */
};

/* One reading of a GPU's clients, each of which is in it once. Zeroed storage is empty. */
struct fg_clients {
    struct fg_held_client *list;
    size_t count;
    bool misses_some, misses_games; /* a descriptor could not be read */
    bool game_has_it_open;
};

/* Sets all of `use` as if every process had been looked at. */
void fg_tally_use(struct fg_gpu_use *use, const struct fg_clients *clients, const struct fg_scope *scope);

/* Adds the processes that the clients count for, with their figures. */
void fg_tally_users(struct fg_gpu_users *users, const struct fg_clients *clients,
                    const struct fg_gpu_identity *identity);
