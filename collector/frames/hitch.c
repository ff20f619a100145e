#include "collector/frames/hitch.h"

const struct fg_cause_words fg_cause_words[FG_CAUSE_COUNT] = {
    [FG_NO_HITCH] = {"", "", 0},
    [FG_CAUSE_UNKNOWN] = {"unknown", "cause unknown", 0xb4bfd0},
    [FG_CAUSE_CPU] = {"cpu", "main thread's work", 0x5cb6ff},
    [FG_CAUSE_WORKER] = {"worker", "waited for thread", 0x7fe9ff},
    [FG_CAUSE_PREEMPTED] = {"preempted", "waited for a CPU", 0xff6b5e},
    [FG_CAUSE_THROTTLED] = {"throttled", "CPU quota", 0xd9a066},
    [FG_CAUSE_FAULTS] = {"faults", "page faults", 0xc59bff},
    [FG_CAUSE_IO] = {"io", "storage", 0xffe45c},
    [FG_CAUSE_SHADER] = {"shader", "shader compile", 0xff9f3e},
    [FG_CAUSE_GPU] = {"gpu", "GPU work", 0xff7eb0},
    [FG_CAUSE_BLOCKED] = {"blocked", "slept or waited", 0xffffff},
};
