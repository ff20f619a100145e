/* A replay's page of what was run on what, with the reader's notes and the markers. */
#include "monitor/replay/state.h"

enum { LABEL_WIDTH = 15, MARKER_LIMIT = 200 };

static void draw_fact(struct fg_area *area, const char *label, const char *text)
{
    if (!text)
        return;
    struct fg_area rest = *area;
    struct fg_area labels = fg_take_left(&rest, FG_MIN(LABEL_WIDTH, area->width / 2));
    fg_paint_left(&labels, labels.width - 1, FG_INK_DIM, label);
    fg_paint_wrapped(&rest, FG_INK_STRONG, text);
    fg_take_lines(area, FG_MAX(rest.y - area->y, 1));
}

static bool is_of_machine(enum fg_fact fact)
{
    return fact >= FG_FACT_OS && fact <= FG_FACT_DRIVER;
}

static void fill_log(struct fg_area *area, const struct fg_subject *subject)
{
    const struct fg_run *run = subject->scene->replay->line.run;

    draw_fact(area, "File", run->path);
    draw_fact(area, "Format", fg_log_format_name(run->format));
    draw_fact(area, "Program", run->program);
    draw_fact(area, "Duration", fg_replay_time_text(run->whole.end_s - run->whole.start_s, 3).text);
    if (run->frame_count)
        draw_fact(area, run->kind == FG_PER_FRAME ? "Frames" : "Rows",
                  fg_number_text((double)run->frame_count, 0).text);
    if (run->kind != FG_PER_FRAME)
        draw_fact(area, "Sampled every", fg_quantity_text(run->interval_s * 1000, "ms", 0).text);
    for (enum fg_fact fact = 0; fact < FG_FACT_COUNT; fact++)
        draw_fact(area, fg_fact_words[fact].label, is_of_machine(fact) ? nullptr : run->facts[fact]);
}

static void fill_machine(struct fg_area *area, const struct fg_subject *subject)
{
    const struct fg_run *run = subject->scene->replay->line.run;
    const int top = area->y;

    for (enum fg_fact fact = 0; fact < FG_FACT_COUNT; fact++)
        draw_fact(area, fg_fact_words[fact].label, is_of_machine(fact) ? run->facts[fact] : nullptr);
    if (area->y == top)
        fg_paint_wrapped(area, FG_INK_DIM, "The log does not say");
}

static void fill_notes(struct fg_area *area, const struct fg_subject *subject)
{
    const struct fg_run *run = subject->scene->replay->line.run;

    for (size_t i = 0; i < run->note_count; i++)
        fg_paint_wrapped(area, FG_INK_WARN, run->notes[i]);
}

static void fill_markers(struct fg_area *area, const struct fg_subject *subject)
{
    const struct fg_run *run = subject->scene->replay->line.run;

    for (size_t i = 0; i < FG_MIN(run->marker_count, MARKER_LIMIT); i++)
        draw_fact(area, fg_replay_time_text(run->markers[i].time_s, 3).text, run->markers[i].name);
    if (run->marker_count > MARKER_LIMIT)
        draw_fact(area, "More", fg_number_text((double)(run->marker_count - MARKER_LIMIT), 0).text);
}

static void draw(struct fg_scene *scene, struct fg_area area)
{
    static const struct fg_card notes = {"Notes", FG_INK_WARN, fill_notes};
    static const struct fg_card cards[] = {{"Log", FG_INK_DISK, fill_log},
                                           {"Machine", FG_INK_CPU, fill_machine},
                                           {"Markers", FG_INK_FRAMES, fill_markers}};
    const struct fg_subject subject = {.scene = scene};
    const struct fg_area nowhere = {0, 0, area.width, 0};
    const int notes_height = fg_draw_cards(nowhere, &subject, &notes, 1);

    area = fg_scroll(scene, area, notes_height + fg_draw_cards(nowhere, &subject, cards, FG_COUNT(cards)));
    fg_draw_cards(fg_take_lines(&area, notes_height), &subject, &notes, 1);
    fg_draw_cards(area, &subject, cards, FG_COUNT(cards));
}

const struct fg_page fg_replay_about_page = {"Log", draw, nullptr, nullptr, nullptr};
