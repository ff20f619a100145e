/* Every option that MangoHud knows, and which of them have no equal. Main thread only. */
#pragma once

#include "monitor/import/options.h"

/* Notes the options that have no equal, and the lines that MangoHud read otherwise than they were meant. */
void fg_mango_review(const struct fg_mango *config);
