/* From a hitch's symptoms to its cause. docs/hitches.md gives the rules. No state; the locale must be C. */
#pragma once

#include "collector/frames/causes/symptoms.h"
#include "collector/frames/hitch.h"

/* Sets the hitch's `blame` and `evidence`. */
void fg_blame_judge(const struct fg_symptoms *symptoms, struct fg_hitch *hitch);
