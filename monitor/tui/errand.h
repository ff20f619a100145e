/* What the monitor asks of a game. Nothing here waits: an answer comes to the bottom line. Main thread only. */
#pragma once

#include "monitor/view.h"

void fg_errand_send(const struct fg_seen_game *game, enum fg_verb verb);

/* Has the game read these sources too, for as long as this is called at each refresh. */
void fg_errand_lease(const struct fg_seen_game *game, uint32_t sources, int64_t interval_ns);

/* Looks for the answer, and returns whether it came. */
bool fg_errand_follow(void);

/* When to look again, or FG_NEVER. */
int64_t fg_errand_due_ns(void);
