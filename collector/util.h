/* Small helpers with no state. */
#pragma once

#define FG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FG_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FG_CLAMP(value, low, high) FG_MIN(FG_MAX(value, low), high)

#define FG_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* Symbols are hidden unless they carry this. */
#define FG_EXPORT __attribute__((visibility("default")))

/* Marks what runs on every frame, and what does not, so that the former shares few pages. */
#define FG_HOT __attribute__((hot))
#define FG_COLD __attribute__((cold, noinline))
