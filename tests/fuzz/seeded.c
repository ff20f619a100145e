/* The short form: each target on its seeds, and on the same few damaged copies of them every time. */
#include "tests/fuzz/fuzz.h"

enum { ROUNDS = 40, SEED_LIMIT = 32, GROWTH = 128, TARGET_LIMIT = 32 };

static struct input seeds[SEED_LIMIT];
static uint32_t seed_count;

static void keep_seed(const void *bytes, size_t size)
{
    assert_true(size && seed_count < SEED_LIMIT);
    seeds[seed_count++] = (struct input){memcpy(malloc(size), bytes, size), size};
}

/* Each of up to four edits adds GROWTH / 4 bytes at most. Returns the new size. */
static size_t damage(uint8_t *bytes, size_t size, bool is_text)
{
    static const char *const words[] = {
        "-1", "0", "1e308", "nan", "4294967296", "18446744073709551615", "\n", "\"", ",", " ", "\033", "\xc3", ""};

    for (uint32_t edits = 1 + random_below(4); edits && size; edits--) {
        const size_t at = random_below((uint32_t)size);
        const size_t longest = random_below(4) ? 1 : 8;
        const size_t cut = FG_MIN(longest, size - at);
        const char *word = words[random_below(FG_COUNT(words))];
        if (!random_below(16)) {
            size = at;
        } else if (is_text) {
            memmove(bytes + at + strlen(word), bytes + at + cut, size - at - cut);
            size = (size_t)((uint8_t *)mempcpy(bytes + at, word, strlen(word)) - bytes) + size - at - cut;
        } else {
            memset(bytes + at, random_below(2) ? 255 : (int)random_below(256), cut);
        }
    }
    return size;
}

static void survives(void **state)
{
    const struct target *target = *state;

    harness_sow(target, keep_seed);
    assert_true(seed_count);
    for (uint32_t round = 0; round < seed_count + ROUNDS; round++) {
        const struct input seed = seeds[round % seed_count];
        uint8_t *bytes = memcpy(malloc(seed.size + GROWTH), seed.bytes, seed.size);
        harness_run(target,
                    (struct input){bytes, round < seed_count ? seed.size : damage(bytes, seed.size, !target->sow)});
        free(bytes);
    }
}

static int forget_seeds(void **)
{
    while (seed_count)
        free((void *)seeds[--seed_count].bytes);
    return 0;
}

int main(void)
{
    static struct CMUnitTest tests[TARGET_LIMIT];
    size_t count = 0;

    for (; targets[count].name; count++)
        tests[count] =
            (struct CMUnitTest){targets[count].name, survives, nullptr, forget_seeds, (void *)&targets[count]};
    harness_start();
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return _cmocka_run_group_tests("fuzz", tests, count, nullptr, nullptr);
}
