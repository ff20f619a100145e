/* The feed, of which neither end trusts the other. It is a file in memory here, with no name that a monitor could find.
 */
#include "collector/feed/commands.h"
#include "collector/feed/file.h"
#include "collector/feed/frames.h"
#include "collector/feed/inbox.h"
#include "collector/feed/reader.h"
#include "collector/log/rows.h"
#include "collector/log/summary.h"
#include "collector/text.h"
#include "monitor/view.h"
#include "overlay/core/in_force.h"
#include "tests/fuzz/fuzz.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define SPAN(from, to) {FG_FEED_AT(from), FG_FEED_AT(to)}

/* An input is these parts of an update, one after another. The rest stays as it was published. */
static const struct {
    off_t from, to;
} spans[] = {
    SPAN(head, head.cpuset[8]),
    SPAN(head.affinity, head.affinity[8]),
    SPAN(game, game.bar_ms[4]),
    SPAN(game.bar_cause, game.bar_cause[4]),
    SPAN(game.histogram[40], game.histogram[56]),
    SPAN(game.hitch_count, game.hitches[1]),
    SPAN(game.log_path, game.log_path[16]),
    SPAN(metrics, metrics[4]),
    SPAN(named[FG_NAMED_CPU], named[FG_NAMED_CPU][2]),
    SPAN(named[FG_NAMED_GPU], named[FG_NAMED_GPU][1]),
    SPAN(counted_threads, counted_threads[1]),
    SPAN(threads, threads[2]),
    SPAN(cpus, cpus[4]),
};

static struct fg_feed_writer open_feed(void)
{
    static uint32_t bell;
    const int fd = memfd_create("feed", MFD_CLOEXEC);

    assert_true(fd >= 0 && !ftruncate(fd, sizeof(struct fg_feed_file)));
    return (struct fg_feed_writer){.bell = &bell, .fd = fd};
}

static struct fg_feed_writer publish(void)
{
    static const struct fg_game game = {
        .program = "game",
        .width = 800,
        .height = 600,
        .log_state = FG_LOG_WHOLE,
        .frames_per_bar = 1,
        .bar_count = 3,
        .graphics = {FG_API_VULKAN, .api = "Vulkan 1.3", .device = "A GPU"},
        .bar_ms = {8, 61, 9},
        .bar_cause = {0, FG_CAUSE_IO},
        .histogram = {[48] = 7},
        .hitch_count = 1,
        .hitches = {{5, 90000000, 0, 61, 8, 0, {FG_CAUSE_IO, 1, 2, 58, "loader"}, "read 9 MiB"}},
        .log_path = "/run.csv"};
    static struct fg_snapshot snapshot = {
        .sources = FG_ALL_SOURCES, .cpu_span = 2, .thread_count = 1, .counted_thread_count = 1};
    struct fg_feed_writer writer = open_feed();
    char error[FG_NAMED_ERROR_SIZE];

    for (int id = 0; id < FG_METRIC_COUNT; id++)
        fg_value_set(&snapshot.values[id], 60);
    snapshot.cpus[1] = (struct fg_cpu){.load_pct = 42, .has_load = true, .online = true};
    snapshot.threads[0] = (struct fg_game_thread){7, 1, 80, 2, 1.5, 0.1, "worker", "0-1"};
    snapshot.counted_threads[0] = (struct fg_counted_thread){7, "worker", 1.5F, 3000, 2, 3, 100, {4, 5}};
    fg_named_parse(&snapshot.named[FG_NAMED_CPU], "cs,page-faults", error);
    fg_named_parse(&snapshot.named[FG_NAMED_GPU], "num draws", error);
    fg_value_set(&snapshot.named[FG_NAMED_CPU].items[0].value, 12.5);
    fg_feed_publish(&writer, &game, &snapshot);
    assert_true(fg_feed_put(writer.fd, FG_FEED_AT(head.updated_ns), &(int64_t){FG_NEVER}, sizeof(int64_t)));
    return writer;
}

void sow_feed(sower *sow)
{
    const int fd = publish().fd;
    char *seed = room(sizeof(struct fg_feed_file));
    size_t size = 0;

    for (size_t i = 0; i < FG_COUNT(spans); size += (size_t)(spans[i].to - spans[i].from), i++)
        assert_true(fg_feed_get(fd, spans[i].from, seed + size, (size_t)(spans[i].to - spans[i].from)));
    close(fd);
    for (size_t page = 0; page < 6; page++)
        sow(seed, size + page);
}

void fuzz_feed(struct input input)
{
    struct fg_view *view = room(sizeof *view);
    struct fg_seen_game *seen = view->games = room(sizeof *seen);
    const size_t choice = input.size;
    const int fd = publish().fd;

    for (size_t i = 0; i < FG_COUNT(spans) && input.size; i++) {
        const size_t size = FG_MIN((size_t)(spans[i].to - spans[i].from), input.size);
        char *part = room(size);
        take_bytes(&input, part, size);
        assert_true(fg_feed_put(fd, spans[i].from, part, size));
    }
    const int error = fg_feed_read(fd, &seen->game, &seen->snapshot);
    close(fd);
    seen->pid = 7;
    seen->alive = true;
    seen->answering = !error;
    view->scope.root = scratch;
    if (!error || error == -ETIMEDOUT)
        show_view(view, choice);
}

/* What `record` makes of the frames. */
struct rows {
    struct fg_columns columns;
    struct fg_log_cells cells;
    struct fg_totals totals;
    size_t cell_count;
};

static size_t count_cells(const char *row)
{
    size_t count = 1;

    for (bool is_quoted = false; *row; row++) {
        is_quoted ^= *row == '"';
        count += *row == ',' && !is_quoted;
    }
    return count;
}

static void take_sample(void *context, const struct fg_readings *readings)
{
    struct rows *rows = context;
    fg_log_format_cells(&rows->cells, &rows->columns, readings);
}

static void take_frame(void *context, const struct fg_frame *frame)
{
    struct rows *rows = context;
    const size_t size = rows->cells.length + FG_LOG_FRAME_SIZE + (frame->marker ? FG_LOG_MARKER_SIZE : 0);
    char *row = malloc(size);
    const size_t length = fg_log_format_row(row, &rows->columns, frame, &rows->cells);

    assert_true(length <= size && memchr(row, '\n', length) == row + length - 1);
    row[length - 1] = 0;
    assert_int_equal(count_cells(row), rows->cell_count);
    assert_printable(row);
    free(row);
    fg_totals_add(&rows->totals, frame);
}

/* A feed with one block, which is the end of its file. */
static int put_frames(void)
{
    struct fg_feed_writer writer = open_feed();
    struct fg_readings *readings = room(sizeof *readings);
    struct fg_feed_frames frames = {};

    assert_true(fg_feed_frames_start(&frames));
    fg_readings_clear(readings);
    for (int64_t i = 0; i < 4; i++) {
        readings->units[FG_CPU_LOAD_PCT] = 100 * i;
        const struct fg_frame frame = {.number = (uint64_t)i,
                                       .time_ns = 9000000 * i,
                                       .frame_ns = 9000000,
                                       .work = {3},
                                       .blame = {i == 2 ? FG_CAUSE_IO : FG_NO_HITCH, 1, 2, 6, "=a,b"},
                                       .marker = i == 1 ? "boss" : nullptr};
        fg_feed_frames_add(&frames, &writer, &frame, readings, i % 2);
    }
    fg_feed_frames_flush(&frames, &writer);
    free(frames.packing);
    return writer.fd;
}

void sow_feed_frames(sower *sow)
{
    const int fd = put_frames();
    struct {
        struct fg_feed_progress progress;
        struct fg_block block;
    } seed;

    assert_true(fg_feed_get(fd, FG_FEED_AT(progress), &seed.progress, sizeof seed.progress) &&
                fg_feed_get(fd, lseek(fd, -FG_BLOCK_SIZE, SEEK_END), &seed.block, sizeof seed.block));
    close(fd);
    sow(&seed, sizeof seed - sizeof seed.block.bytes + seed.block.length);
}

/* The ring's progress and its first block, which are sealed. */
void fuzz_feed_frames(struct input input)
{
    const int fd = put_frames();
    struct rows *rows = room(sizeof *rows);
    struct fg_readings *readings = room(sizeof *readings);
    struct fg_feed_progress progress;
    struct fg_block block;
    char words[FG_SUMMARY_TEXT_SIZE];

    take_bytes(&input, &progress, sizeof progress);
    take_bytes(&input, &block, sizeof block);
    assert_true(fg_feed_put_sealed(fd, FG_FEED_AT(progress), &progress, sizeof progress) &&
                fg_feed_put_sealed(fd, lseek(fd, -FG_BLOCK_SIZE, SEEK_END), &block, sizeof block));
    rows->columns = fg_columns_of_frames(true);
    fg_columns_add_sources(&rows->columns, FG_SOURCE_BIT(CPU));
    char *header = fg_log_format_header(&rows->columns);
    rows->cell_count = count_cells(header);
    free(header);
    take_sample(rows, readings);
    assert_true(fg_feed_cursor_read(&(struct fg_feed_cursor){}, fd,
                                    &(struct fg_block_visitor){take_sample, take_frame, rows}) <= progress.frames);
    close(fd);
    const struct fg_summary summary = fg_totals_summary(&rows->totals);
    fg_summary_describe(&summary, words);
    fg_totals_finish(&rows->totals);
}

/* The start of an input. Its rest is the text of both the command and the answer. */
struct exchange {
    struct fg_feed_request request;
    uint32_t slot, outcome;
    float seconds;
    uint32_t flags;
};

void sow_feed_commands(sower *sow)
{
    static const char texts[][48] = {"boss fight", "row=fps | frame_ms graph", "trigger=frame_ms > 50",
                                     "fps_limit=60,0"};

    for (uint32_t i = 0; i < FG_COUNT(texts); i++) {
        struct {
            struct exchange exchange;
            char text[sizeof *texts];
        } seed = {{{0, 1, FG_NEVER, {.verb = i ? FG_CHANGE_SETTING : FG_PUT_MARKER}}, i, FG_ANSWER_DONE, 1, 0}, ""};
        memcpy(seed.text, texts[i], sizeof seed.text);
        sow(&seed, sizeof seed);
    }
}

/* The two verbs that have a text. Logs are not started, since they would be written wherever the input says. */
static void obey(void *, const struct fg_order *order)
{
    char *value = text_of((struct input){(const uint8_t *)order->details.text, sizeof order->details.text});
    char words[FG_MARKERS_SIZE];

    assert_true(strlen(value) < sizeof order->details.text && order->asker.slot < FG_FEED_SLOTS);
    assert_in_range(fg_now() - order->sent_ns, 0, 60 * FG_SECOND);
    if (order->request.verb == FG_PUT_MARKER && !fg_marker_fault(value)) {
        struct fg_markers markers = {};
        assert_true(fg_markers_add(&markers, value, 0));
        fg_markers_take(&markers, 0, words);
        assert_string_equal(words, value);
    }
    const struct fg_setting *setting =
        order->request.verb == FG_CHANGE_SETTING ? fg_setting_find(strsep(&value, "=")) : nullptr;
    if (setting) {
        struct fg_settings *settings = room(sizeof *settings);
        struct fg_in_force in_force = {};
        fg_settings_init(settings);
        fg_in_force_follow(&in_force, settings);
        assert_true(fg_in_force_change(&in_force, setting, value ? value : "", words) ||
                    (*words && fg_setting_is_same(setting, in_force.now, settings)));
        fg_in_force_finish(&in_force);
    }
}

void fuzz_feed_commands(struct input input)
{
    const struct fg_feed_writer writer = open_feed();
    struct exchange exchange;

    take_bytes(&input, &exchange, sizeof exchange);
    const off_t slot = exchange.slot % FG_FEED_SLOTS;
    struct fg_feed_details more = {0, exchange.request.ticket, {.flags = exchange.flags}};
    struct fg_feed_answer answer = {0, exchange.request.ticket, {exchange.outcome, exchange.seconds, 0, "", ""}};
    take_bytes(&(struct input){input.bytes, input.size}, answer.answer.text, sizeof answer.answer.text);
    take_bytes(&(struct input){input.bytes, input.size}, answer.answer.words, sizeof answer.answer.words);
    take_bytes(&input, more.details.text, sizeof more.details.text);
    assert_true(fg_feed_put_sealed(writer.fd, FG_FEED_AT(requests) + slot * (off_t)sizeof exchange.request,
                                   &exchange.request, sizeof exchange.request) &&
                fg_feed_put_sealed(writer.fd, FG_FEED_AT(details) + slot * (off_t)sizeof more, &more, sizeof more));
    fg_inbox_take(&(struct fg_inbox){.bell = 1}, &writer, obey, nullptr);

    assert_true(
        fg_feed_put_sealed(writer.fd, FG_FEED_AT(answers) + slot * (off_t)sizeof answer, &answer, sizeof answer));
    if (!fg_command_poll(&(struct fg_command){true, writer.fd, (unsigned)slot, answer.ticket, 0}, &answer.answer)) {
        assert_true(answer.answer.outcome < FG_OUTCOME_COUNT && isfinite(answer.answer.seconds));
        assert_printable(answer.answer.text);
        assert_printable(answer.answer.words);
    }
    close(writer.fd);
}
