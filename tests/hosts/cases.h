/* Unusual states that a game may leave a context in when it swaps. */
#pragma once

#include "tests/hosts/stage.h"

struct state_case {
    const char *name;
    bool (*set)(void);    /* false if this context cannot be put in that state */
    void (*verify)(void); /* after the swaps; may be nullptr */
    bool forbids_draw;    /* the HUD must be copied instead */
};

extern const struct state_case state_cases[];

/* The cases tell the context's profile from this. */
extern struct stage stage;
