#include "monitor/logs/strand.h"

#include "collector/log/markers.h"
#include "monitor/logs/words.h"

static inline void merge(struct fg_run_tally *tally, struct fg_run_tally more)
{
    if (tally->weight <= 0) {
        *tally = more;
    } else if (more.weight > 0) {
        tally->sum += more.sum;
        tally->weight += more.weight;
        tally->least = FG_MIN(tally->least, more.least);
        tally->most = FG_MAX(tally->most, more.most);
    }
}

static inline void count(struct fg_run_tally *tally, double value, double weight)
{
    merge(tally, (struct fg_run_tally){value * weight, weight, (float)value, (float)value});
}

static void open_section(struct fg_strand *strand)
{
    struct fg_run *run = strand->run;

    strand->section = FG_RUN_APPEND(run->sections, run->section_count);
    *strand->section = (struct fg_run_section){
        .first_frame = run->frame_count,
        .first_hitch = run->hitch_count,
        .series = fg_run_allocate(run->series_count * sizeof(struct fg_run_tally)),
    };
}

void fg_strand_start(struct fg_strand *strand, const struct fg_log_header *header, uint32_t keep)
{
    struct fg_run *run = fg_run_allocate(sizeof *run);

    *strand = (struct fg_strand){.run = run, .keep = keep & (FG_KEEP_COLUMN(FG_CPU_MS + FG_RUN_COLUMNS) - 1)};
    run->series_count = header->sampled_count;
    run->series = fg_run_allocate(run->series_count * sizeof *run->series);
    strand->series = fg_run_allocate(run->series_count * sizeof *strand->series);
    for (size_t i = 0; i < run->series_count; i++)
        strand->series[i].value = strand->series[i].since_s = (double)NAN;
    open_section(strand);
}

/* Counts the value that a series has held. */
static void settle(struct fg_strand *strand, size_t index, double time_s)
{
    struct fg_strand_series *series = &strand->series[index];

    if (!isnan(series->value) && time_s > series->since_s)
        count(&strand->section->series[index], series->value, time_s - series->since_s);
    series->since_s = time_s;
}

static void close_section(struct fg_strand *strand)
{
    for (size_t i = 0; i < strand->run->series_count && strand->run->frame_count; i++)
        settle(strand, i, strand->end_s);
    strand->section->end_s = strand->end_s;
}

void fg_strand_mark(struct fg_strand *strand, const char *names, double time_s)
{
    struct fg_run *run = strand->run;

    if (strand->section->frame_count) {
        close_section(strand);
        open_section(strand);
    }
    free(strand->section->name);
    strand->section->name = fg_run_string(names);
    for (const char *end; *names; names = end + (*end != 0)) {
        end = strchrnul(names, FG_MARKER_SEPARATOR);
        if (end > names)
            *FG_RUN_APPEND(run->markers, run->marker_count) =
                (struct fg_run_marker){fg_run_text((struct fg_csv_text){names, end}), run->frame_count, time_s};
    }
}

static void change(struct fg_strand *strand, size_t index, double value, double time_s)
{
    struct fg_run_series *series = &strand->run->series[index];
    const double old = strand->series[index].value;

    strand->series[index].value = value;
    if (strand->keep & FG_KEEP_SERIES && old != value)
        *FG_RUN_APPEND(series->points, series->count) = (struct fg_run_point){time_s, value};
}

void fg_strand_sample(struct fg_strand *strand, const double *values, double time_s)
{
    for (size_t i = 0; i < strand->run->series_count; i++) {
        const double old = strand->series[i].value;
        if (values[i] != old && !(isnan(values[i]) && isnan(old))) {
            settle(strand, i, time_s);
            change(strand, i, values[i], time_s);
        }
    }
}

void fg_strand_add_readings(struct fg_strand *strand, const double *values, const struct fg_strand_row *row)
{
    if (strand->end_s <= 0)
        strand->section->start_s = row->start_s;
    strand->end_s = row->end_s;
    for (size_t i = 0; i < strand->run->series_count; i++) {
        if (isnan(values[i]))
            continue;
        if (isnan(strand->series[i].since_s))
            strand->series[i].since_s = row->start_s;
        change(strand, i, values[i], strand->series[i].since_s);
        settle(strand, i, row->end_s);
    }
}

void fg_strand_add_hitch(struct fg_strand *strand, const struct fg_strand_row *row, float usual_ms,
                         const struct fg_blame *blame)
{
    struct fg_run *run = strand->run;

    *FG_RUN_APPEND(run->hitches, run->hitch_count) =
        (struct fg_run_hitch){run->frame_count, row->end_s, row->frame_ms, usual_ms < 0 ? NAN : usual_ms, *blame};
    strand->section->hitch_count++;
}

FG_COLD static void grow(struct fg_strand *strand)
{
    struct fg_run *run = strand->run;
    const size_t capacity = strand->capacity = FG_MAX(2 * strand->capacity, 64);

    run->frame_ms = fg_run_resize(run->frame_ms, capacity, sizeof *run->frame_ms);
    if (strand->keep & FG_KEEP_TIMES)
        run->time_s = fg_run_resize(run->time_s, capacity, sizeof *run->time_s);
    if (strand->keep & FG_KEEP_BOUND)
        run->bound = fg_run_resize(run->bound, capacity, sizeof *run->bound);
    for (int i = 0; i < FG_RUN_COLUMNS; i++)
        if (run->columns[i])
            run->columns[i] = fg_run_resize(run->columns[i], capacity, sizeof(float));
}

/* A column takes no memory until it has a value, since many never do. */
FG_COLD static void open_column(struct fg_strand *strand, int column)
{
    float *values = strand->run->columns[column] = fg_run_resize(nullptr, strand->capacity, sizeof(float));

    for (size_t i = 0; i < strand->run->frame_count; i++)
        values[i] = NAN;
}

void fg_strand_add(struct fg_strand *strand, const struct fg_strand_row *row)
{
    struct fg_run *run = strand->run;
    struct fg_run_section *section = strand->section;
    const size_t frame = run->frame_count++;

    if (frame == strand->capacity)
        grow(strand);
    if (!section->frame_count++)
        section->start_s = row->start_s;
    strand->end_s = row->end_s;
    section->unlogged_frames += row->unlogged;
    section->bound_frames[row->bound]++;
    for (uint32_t left = row->has; left; left &= left - 1)
        count(&section->columns[__builtin_ctz(left)], (double)row->columns[__builtin_ctz(left)], 1);

    run->frame_ms[frame] = row->frame_ms;
    if (run->time_s)
        run->time_s[frame] = row->end_s;
    if (run->bound)
        run->bound[frame] = (uint8_t)row->bound;
    for (uint32_t left = strand->keep / FG_KEEP_COLUMN(FG_CPU_MS); left; left &= left - 1) {
        const int column = __builtin_ctz(left);
        const bool has_value = row->has >> column & 1;
        if (has_value && !run->columns[column])
            open_column(strand, column);
        if (run->columns[column])
            run->columns[column][frame] = has_value ? row->columns[column] : NAN;
    }
}

static void add_up(struct fg_run *run)
{
    struct fg_run_section *whole = &run->whole;

    *whole = (struct fg_run_section){
        .start_s = run->sections->start_s,
        .end_s = run->sections[run->section_count - 1].end_s,
        .frame_count = run->frame_count,
        .hitch_count = run->hitch_count,
        .series = fg_run_allocate(run->series_count * sizeof *whole->series),
    };
    for (const struct fg_run_section *part = run->sections; part < run->sections + run->section_count; part++) {
        whole->unlogged_frames += part->unlogged_frames;
        for (size_t i = 0; i < FG_BOUND_COUNT; i++)
            whole->bound_frames[i] += part->bound_frames[i];
        for (size_t i = 0; i < FG_RUN_COLUMNS; i++)
            merge(&whole->columns[i], part->columns[i]);
        for (size_t i = 0; i < run->series_count; i++)
            merge(&whole->series[i], part->series[i]);
    }
}

static bool is_empty(const struct fg_run_tally *tally, bool zeros_are_missing)
{
    return tally->weight <= 0 || (zeros_are_missing && tally->least == 0 && tally->most == 0);
}

static void drop_empty_series(struct fg_run *run, const struct fg_log_header *header)
{
    size_t kept = 0;

    for (size_t i = 0; i < run->series_count; i++) {
        const struct fg_sampled_column *column = &header->sampled[i];
        if (is_empty(&run->whole.series[i], column->zero != FG_ZERO_IS_A_VALUE)) {
            free(run->series[i].points);
            continue;
        }
        run->series[kept] = run->series[i];
        run->series[kept].metric = column->metric;
        run->series[kept].name =
            fg_run_string(column->metric < 0 ? header->names[column->column] : fg_metrics[column->metric].name);
        run->whole.series[kept] = run->whole.series[i];
        for (size_t part = 0; part < run->section_count; part++)
            run->sections[part].series[kept] = run->sections[part].series[i];
        kept++;
    }
    run->series_count = kept;
}

static void drop_empty_columns(struct fg_run *run, bool zeros_are_missing)
{
    for (size_t i = 0; i < FG_RUN_COLUMNS; i++) {
        if (!is_empty(&run->whole.columns[i], zeros_are_missing))
            continue;
        free(run->columns[i]);
        run->columns[i] = nullptr;
        run->whole.columns[i] = (struct fg_run_tally){};
        for (size_t part = 0; part < run->section_count; part++)
            run->sections[part].columns[i] = (struct fg_run_tally){};
    }
}

static void drop_last_section(struct fg_run *run)
{
    run->section_count--;
    free(run->sections[run->section_count].name);
    free(run->sections[run->section_count].series);
}

struct fg_run *fg_strand_finish(struct fg_strand *strand, const struct fg_log_header *header)
{
    struct fg_run *run = strand->run;

    close_section(strand);
    if (run->section_count > 1 && !strand->section->frame_count)
        drop_last_section(run);
    add_up(run);
    if (run->section_count == 1 && !run->sections->name)
        drop_last_section(run);
    drop_empty_series(run, header);
    drop_empty_columns(run, header->format != FG_FORMAT_FRAMEGLASS);
    strand->run = nullptr;
    return run;
}

void fg_strand_destroy(struct fg_strand *strand)
{
    fg_run_free(strand->run);
    free(strand->series);
}
