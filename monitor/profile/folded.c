/* The report as folded stacks, for flame-graph tools. */
#include "collector/profile/array.h"
#include "monitor/profile/report.h"

struct line {
    uint32_t cause;
    const struct fg_call_stack *stack;
};

static bool is_in_kernel(const struct fg_call_stack *stack)
{
    return stack->sample->flags & FG_SAMPLE_IN_KERNEL;
}

static int by_stack(const void *left, const void *right)
{
    const struct line *a = left;
    const struct line *b = right;
    int order = FG_ORDER(a->cause, b->cause);

    order = order ? order : FG_ORDER(a->stack->thread->index, b->stack->thread->index);
    order = order ? order : FG_ORDER(a->stack->depth, b->stack->depth);
    for (size_t i = a->stack->depth; !order && i--;)
        order = FG_ORDER(a->stack->calls[i].function->index, b->stack->calls[i].function->index);
    return order ? order : FG_ORDER(is_in_kernel(a->stack), is_in_kernel(b->stack));
}

static void put_frame(const char *name, FILE *out)
{
    putc(';', out);
    for (; *name; name++)
        putc(*name == ';' ? ':' : *name, out);
}

static void put_line(const struct line *line, size_t count, FILE *out)
{
    const struct fg_call_stack *stack = line->stack;

    fputs(fg_cause_words[line->cause].name, out);
    put_frame(stack->thread->name, out);
    if (stack->thread->presents)
        fputs(" (presents)", out);
    for (size_t i = stack->depth; i--;)
        put_frame(stack->calls[i].function->name, out);
    fprintf(out, "%s %zu\n", is_in_kernel(stack) ? ";[kernel]" : "", count);
}

bool fg_profile_report_fold(const struct fg_profile_report *report, FILE *out)
{
    const struct fg_profile_file *file = &report->file;
    struct line *lines = calloc(file->sample_count + 1, sizeof *lines);
    size_t count = 0;

    if (!lines)
        return false;
    for (const struct fg_kept_hitch *kept = file->hitches; kept < file->hitches + file->hitch_count; kept++)
        for (size_t i = kept->first; i < kept->first + kept->count; i++)
            if (!(report->stacks[i].sample->flags & FG_SAMPLE_FAULTS))
                lines[count++] = (struct line){kept->hitch->cause, &report->stacks[i]};
    qsort(lines, count, sizeof *lines, by_stack);
    for (size_t first = 0, i = 1; i <= count; i++) {
        if (i == count || by_stack(&lines[first], &lines[i])) {
            put_line(&lines[first], i - first, out);
            first = i;
        }
    }
    free(lines);
    return true;
}
