#include "collector/cpu/set.h"

#include "collector/text.h"

#include <errno.h>
#include <string.h>

unsigned fg_cpu_set_count(const struct fg_cpu_set *set)
{
    unsigned count = 0;
    for (size_t i = 0; i < FG_COUNT(set->words); i++)
        if (set->words[i])
            count += (unsigned)__builtin_popcountl(set->words[i]);
    return count;
}

unsigned fg_cpu_set_span(const struct fg_cpu_set *set)
{
    for (unsigned i = FG_COUNT(set->words); i > 0; i--)
        if (set->words[i - 1])
            return i * FG_CPU_WORD_BITS - (unsigned)__builtin_clzl(set->words[i - 1]);
    return 0;
}

unsigned fg_cpu_set_next(const struct fg_cpu_set *set, unsigned id)
{
    for (; id < FG_CPU_LIMIT; id += FG_CPU_WORD_BITS - id % FG_CPU_WORD_BITS) {
        const unsigned long rest = set->words[id / FG_CPU_WORD_BITS] >> id % FG_CPU_WORD_BITS;
        if (rest)
            return id + (unsigned)__builtin_ctzl(rest);
    }
    return FG_CPU_LIMIT;
}

bool fg_cpu_set_contains(const struct fg_cpu_set *set, const struct fg_cpu_set *part)
{
    for (size_t i = 0; i < FG_COUNT(set->words); i++)
        if (part->words[i] & ~set->words[i])
            return false;
    return true;
}

void fg_cpu_set_intersect(struct fg_cpu_set *set, const struct fg_cpu_set *other)
{
    for (size_t i = 0; i < FG_COUNT(set->words); i++)
        set->words[i] &= other->words[i];
}

void fg_cpu_set_unite(struct fg_cpu_set *set, const struct fg_cpu_set *other)
{
    for (size_t i = 0; i < FG_COUNT(set->words); i++)
        set->words[i] |= other->words[i];
}

int fg_cpu_set_parse_list(struct fg_cpu_set *set, const char *text)
{
    *set = (struct fg_cpu_set){};
    for (uint64_t least = 0;; text++) {
        uint64_t first;
        if (!fg_scan_u64(&text, &first))
            return -EBADMSG;
        uint64_t last = first;
        if (*text == '-') {
            text++;
            if (!fg_scan_u64(&text, &last))
                return -EBADMSG;
        }
        if (first < least || last < first || last >= FG_CPU_LIMIT)
            return -EBADMSG;
        for (uint64_t id = first; id <= last; id++)
            fg_cpu_set_add(set, (unsigned)id);
        least = last + 1;
        if (*text != ',')
            return !*text || *text == '\n' ? 0 : -EBADMSG;
    }
}

int fg_cpu_set_parse_mask(struct fg_cpu_set *set, const char *text)
{
    static const char digits[] = "0123456789abcdef";
    size_t id = 0;
    size_t word_start = 0;

    *set = (struct fg_cpu_set){};
    for (size_t at = strcspn(text, "\n"); at-- > 0;) {
        if (text[at] == ',' && id == word_start)
            return -EBADMSG;
        if (text[at] == ',') { /* it ends a word of 32 bits, whose leading zeros may be left out */
            id = word_start = (id + 31) / 32 * 32;
            continue;
        }
        const char *digit = strchr(digits, text[at]);
        if (!digit || (digit != digits && id >= FG_CPU_LIMIT))
            return -EBADMSG;
        for (unsigned bit = 0; bit < 4; bit++, id++)
            if ((digit - digits) >> bit & 1)
                fg_cpu_set_add(set, (unsigned)id);
    }
    return fg_cpu_set_span(set) ? 0 : -EBADMSG;
}

bool fg_cpu_set_format(const struct fg_cpu_set *set, char *out, size_t size)
{
    size_t length = 0;

    out[0] = 0;
    FG_EACH_CPU (id, set) {
        const unsigned first = id;
        while (fg_cpu_set_has(set, id + 1))
            id++;
        if (!(id > first ? fg_format(out + length, size - length, "%s%u-%u", length ? "," : "", first, id)
                         : fg_format(out + length, size - length, "%s%u", length ? "," : "", id)))
            return false;
        length += strlen(out + length);
    }
    return true;
}
