#include "monitor/html/pack.h"

#include "collector/util.h"

#include <math.h>

enum { MISSING, REPEAT, FIRST_STEP };

/* JavaScript counts exactly up to 2^53, which must hold a zigzagged step. */
static constexpr double MOST_STEPS = 0x1p50;

static void put(FILE *out, uint64_t number)
{
    for (; number >= 32; number /= 32)
        putc_unlocked('?' + 32 + (int)(number % 32), out);
    putc_unlocked('?' + (int)number, out);
}

static void put_repeats(struct fg_html_packer *packer)
{
    if (packer->repeats == 1) {
        put(packer->out, packer->was_missing ? MISSING : FIRST_STEP);
    } else if (packer->repeats) {
        put(packer->out, REPEAT);
        put(packer->out, packer->repeats);
    }
    packer->repeats = 0;
}

void fg_html_pack_begin(struct fg_html_packer *packer, double scale)
{
    *packer = (struct fg_html_packer){.out = packer->out, .blocks = packer->blocks, .scale = scale};
    fprintf(packer->out, "<script type=\"text/plain\" id=\"block%d\">", packer->blocks);
}

void fg_html_pack(struct fg_html_packer *packer, double value)
{
    const bool is_missing = !isfinite(value);
    const int64_t steps =
        is_missing ? packer->last : llrint(FG_MAX(-MOST_STEPS, FG_MIN(value * packer->scale, MOST_STEPS)));
    const int64_t step = steps - packer->last;

    packer->count++;
    if (!step && is_missing == packer->was_missing) {
        packer->repeats++;
        return;
    }
    put_repeats(packer);
    put(packer->out, is_missing ? MISSING : FIRST_STEP + (uint64_t)(step < 0 ? (-2 * step) - 1 : 2 * step));
    packer->last = steps;
    packer->was_missing = is_missing;
}

json_t *fg_html_pack_end(struct fg_html_packer *packer)
{
    put_repeats(packer);
    fputs("</script>\n", packer->out);
    return json_pack("[iIf]", packer->blocks++, (json_int_t)packer->count, packer->scale);
}
