/* What can be done about a missing metric. Main thread only. */
#pragma once

#include "collector/gpu/gpu.h"
#include "collector/root.h"

/* What the advice depends on. */
struct fg_circumstances {
    bool is_virtual, is_amd, is_intel;
    pid_t pid;
    const struct fg_gpu *gpu; /* that the metric is of, or nullptr */
};

struct fg_advice {
    char command[192];  /* empty if none would help */
    const char *remark; /* may be nullptr */
    bool is_normal;     /* there is nothing to measure, and so nothing to fix */
};

struct fg_circumstances fg_circumstances_read(const struct fg_scope *scope);

struct fg_advice fg_advise(enum fg_metric_id id, const struct fg_value *missing,
                           const struct fg_circumstances *circumstances);
