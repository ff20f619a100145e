#include "collector/log/rows.h"

#include <string.h>

static bool is_column(int id)
{
    /* The former follow from each frame's own times. */
    return fg_metrics[id].source != FG_SOURCE_FRAMES &&
           (fg_metrics[id].source != FG_SOURCE_OWN || id == FG_OWN_CPU_PCT);
}

static char *put_text(char *out, const char *text)
{
    return mempcpy(out, text, strlen(text));
}

size_t fg_log_format_header(char out[FG_LOG_ROW_SIZE])
{
    char *at = put_text(out, "frame,time_s,frame_ms,stream,cpu_ms,present_ms,gpu_ms,gpu_span_ms,bound");

    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        if (is_column(id)) {
            *at++ = ',';
            at = put_text(at, fg_metrics[id].name);
        }
    }
    *at++ = '\n';
    return (size_t)(at - out);
}

void fg_log_format_cells(struct fg_log_cells *cells, const struct fg_snapshot *snapshot)
{
    char *at = cells->text;

    for (int id = 0; id < FG_METRIC_COUNT; id++) {
        if (is_column(id)) {
            *at++ = ',';
            fg_value_format(&snapshot->values[id], (enum fg_metric_id)id, at);
            at += strlen(at);
        }
    }
    *at++ = '\n';
    cells->length = (size_t)(at - cells->text);
}

/* Writes `units` with a point before its last `decimals` digits. Rows come too fast for printf. */
static char *put_fixed(char *out, uint64_t units, int decimals)
{
    char digits[24];
    int count = 0;

    for (; units || count <= decimals; units /= 10)
        digits[count++] = (char)('0' + units % 10);
    while (count--) {
        *out++ = digits[count];
        if (count == decimals && count)
            *out++ = '.';
    }
    return out;
}

static char *put_ms(char *out, int64_t ns)
{
    *out++ = ',';
    return ns < 0 ? out : put_fixed(out, (uint64_t)ns, 6);
}

size_t fg_log_format_row(char out[FG_LOG_ROW_SIZE], const struct fg_frame *frame, const struct fg_log_cells *cells)
{
    char *at = put_fixed(out, frame->number, 0);

    *at++ = ',';
    at = put_fixed(at, ((uint64_t)frame->time_ns + 500) / 1000, 6);
    at = put_ms(at, frame->frame_ns);
    *at++ = ',';
    at = put_fixed(at, frame->stream, 0);
    at = put_ms(at, frame->cpu_ns);
    at = put_ms(at, frame->present_ns);
    at = put_ms(at, frame->gpu_ns);
    at = put_ms(at, frame->gpu_span_ns);
    *at++ = ',';
    at = put_text(at, fg_bound_words[frame->bound].name);
    return (size_t)((char *)mempcpy(at, cells->text, cells->length) - out);
}
