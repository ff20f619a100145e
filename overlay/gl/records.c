#include "overlay/gl/records.h"

#include "collector/clock.h"
#include "overlay/gl/window.h"

#define IDLE_AFTER_NS FG_SECOND

/* An empty record, else the oldest of a context that is gone, else the one that was used longest ago. */
static size_t least_needed(const struct fg_gl_records *records)
{
    size_t chosen = 0;

    for (size_t i = 1; i < FG_GL_RECORD_LIMIT; i++) {
        const bool gone = !records->handles[i];
        if (gone != !records->handles[chosen] ? gone : records->contexts[i].used_ns < records->contexts[chosen].used_ns)
            chosen = i;
    }
    return chosen;
}

struct fg_gl_context *fg_gl_records_add(struct fg_gl_records *records, const struct fg_present *present,
                                        const void *handle, const char **obstacle)
{
    const size_t chosen = least_needed(records);
    struct fg_gl_context fresh = {.stage = FG_GL_FAILED};

    if (records->handles[chosen] && present->ns - records->contexts[chosen].used_ns < IDLE_AFTER_NS) {
        *obstacle = "too many contexts take turns on one window";
        return nullptr;
    }
    records->handles[chosen] = nullptr;
    *obstacle = fg_window_confirm_gl(present);
    if (!*obstacle) {
        fresh = (struct fg_gl_context){.stage = FG_GL_DETECTED, .features = fg_gl_features_detect()};
        for (size_t i = 0; i < FG_GL_RECORD_LIMIT; i++)
            if (!records->handles[i])
                fg_gl_context_reap(&records->contexts[i]);
    }
    records->contexts[chosen] = fresh;
    records->handles[chosen] = handle;
    return &records->contexts[chosen];
}

void fg_gl_records_forget(struct fg_gl_records *records, const void *handle)
{
    for (size_t i = 0; i < FG_GL_RECORD_LIMIT; i++)
        if (records->handles[i] == handle)
            atomic_compare_exchange_strong(&records->handles[i], &(const void *){handle}, nullptr);
}
