/* simulate [REPEATS]: prints the table of docs/compare.md. */
#include "monitor/compare/judge.h"
#include "tests/unit/compare/simulation.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static const struct experiment plans[] = {
        {{3, 3}, .noise_pct = {0.5, 0.5}},
        {{5, 5}, .noise_pct = {0.5, 0.5}},
        {{5, 5}, .noise_pct = {1, 1}},
        {{10, 10}, .noise_pct = {1, 1}},
        {{5, 5}, .noise_pct = {2, 2}},
        {{12, 12}, .noise_pct = {2, 2}},
        {{20, 20}, .noise_pct = {3, 3}},
        {{5, 5}, .noise_pct = {1, 1}, .is_skewed = true},
        {{12, 12}, .noise_pct = {2, 2}, .is_skewed = true},
        {{10, 3}, .noise_pct = {1, 1}},
        {{10, 3}, .noise_pct = {1, 3}},
        {{5, 5}, .noise_pct = {1, 3}, .is_skewed = true},
    };
    const unsigned repeats = argc > 1 ? (unsigned)strtoul(argv[1], nullptr, 10) : 4000;

    puts("| Runs of A, B | Noise of A, B | Equal: any verdict | on `avg_fps` | by frames | gate fails | gate passes | "
         "3 % slower: caught | gate fails | gate passes |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < FG_COUNT(plans); i++) {
        struct experiment plan = plans[i];
        plan.frames = 1000;
        plan.repeats = repeats;
        plan.gate = "avg_fps < -2%";
        plan.seed = (uint16_t)(2 * i);
        const struct findings equal = simulate(&plan);
        plan.loss_pct = 3;
        plan.seed++;
        const struct findings slower = simulate(&plan);
        printf("| %u, %u | %g, %g %%%s | %.1f | %.1f | %.0f | %.1f | %.0f | %.0f | %.0f | %.1f |\n", plan.runs[0],
               plan.runs[1], plan.noise_pct[0], plan.noise_pct[1], plan.is_skewed ? ", skewed" : "", equal.any,
               equal.average, equal.by_frames, equal.gates[FG_GATE_FAILED], equal.gates[FG_GATE_PASSED], slower.worse,
               slower.gates[FG_GATE_FAILED], slower.gates[FG_GATE_PASSED]);
        fflush(stdout);
    }
    return 0;
}
