#include "collector/frames/hitch.h"

#include "collector/text.h"

const struct fg_cause_words fg_cause_words[FG_CAUSE_COUNT] = {
    [FG_NO_HITCH] = {"", "", 0},
    [FG_CAUSE_UNKNOWN] = {"unknown", "cause unknown", 0xb3bccc},
    [FG_CAUSE_CPU] = {"cpu", "main thread's work", 0x57b6ff},
    [FG_CAUSE_WORKER] = {"worker", "waited for a thread", 0x9cecff},
    [FG_CAUSE_PREEMPTED] = {"preempted", "waited for a CPU", 0xf8524b},
    [FG_CAUSE_THROTTLED] = {"throttled", "CPU quota", 0xcf9a70},
    [FG_CAUSE_FAULTS] = {"faults", "page faults", 0xb17cd2},
    [FG_CAUSE_IO] = {"io", "storage", 0x9ee365},
    [FG_CAUSE_SHADER] = {"shader", "shader compile", 0xffe956},
    [FG_CAUSE_GPU] = {"gpu", "GPU work", 0xee6c9f},
    [FG_CAUSE_BLOCKED] = {"blocked", "slept or waited", 0xffffff},
};

/* The usual time is the upper quartile, so that neither a few hitches nor the rush to catch up after one move it. */
float fg_hitch_usual_ms(float frame_ms, const float earlier_ms[FG_HITCH_NEIGHBOURS])
{
    float longest_first[FG_HITCH_NEIGHBOURS];
    int count = 0;

    if (frame_ms < FG_SHORTEST_HITCH_MS)
        return -1;
    for (int i = 0; i < FG_HITCH_NEIGHBOURS; i++) {
        if (earlier_ms[i] < 0)
            continue;
        int at = count++;
        for (; at && longest_first[at - 1] < earlier_ms[i]; at--)
            longest_first[at] = longest_first[at - 1];
        longest_first[at] = earlier_ms[i];
    }
    if (count < FG_HITCH_NEIGHBOURS / 2)
        return -1;
    return frame_ms >= FG_HITCH_FACTOR * longest_first[count / 4] ? longest_first[count / 4] : -1;
}

void fg_cause_describe(enum fg_cause cause, const char *culprit, char out[FG_CAUSE_TEXT_SIZE])
{
    const char *words = fg_cause_words[cause].label;
    const char *joint = ", ";

    if (*culprit && (cause == FG_CAUSE_WORKER || cause == FG_CAUSE_PREEMPTED)) {
        words = cause == FG_CAUSE_WORKER ? "waited for" : "CPU taken by";
        joint = " ";
    }
    fg_format(out, FG_CAUSE_TEXT_SIZE, "%s%s%s", words, *culprit ? joint : "", culprit);
}

void fg_hitch_describe(const struct fg_hitch *hitch, char *out, size_t size)
{
    const bool is_long = hitch->frame_ms >= 999.5F;
    char why[FG_CAUSE_TEXT_SIZE];

    fg_cause_describe(hitch->blame.cause, hitch->blame.culprit, why);
    fg_format(out, size, "%.*f %s: %s", is_long, (double)hitch->frame_ms / (is_long ? 1000 : 1), is_long ? "s" : "ms",
              why);
}
