/* What the kernel and its drivers write in /proc and /sys, and so what a tree given to --root may hold. */
#include "collector/derive.h"
#include "collector/frames/causes/look.h"
#include "collector/gpu/gpu_metrics.h"
#include "collector/gpu/names.h"
#include "collector/perf/pmus.h"
#include "collector/process/schedstat.h"
#include "collector/process/table.h"
#include "collector/text.h"
#include "monitor/doctor/advice.h"
#include "monitor/doctor/scrub.h"
#include "monitor/view.h"
#include "tests/fuzz/fuzz.h"

enum { SAMPLE_LIMIT = 3, JOB_COUNT = FG_SOURCE_GPU + FG_GPU_LIMIT, GAME = 7 };

static struct fg_scrubber *scrubber;

static void scrub(const char *path, const char *content, size_t size, bool is_link)
{
    struct fg_scrubbed clean;

    if (!fg_scrub(scrubber, path, content, size, is_link, &clean))
        return;
    assert_false(fg_has_word(clean.path, '/', ".."));
    free(clean.content);
}

/* As the sampler does, but with no threads and no rests. */
static void read_sources(struct fg_view *view, void *states[JOB_COUNT])
{
    const struct fg_wish wish = {.sources = FG_ALL_SOURCES, .gpu_counters = true, .cpu_counters = FG_COUNTERS_ON};

    for (unsigned job = 0; job < FG_SOURCE_GPU + view->own.gpu_count; job++) {
        const unsigned id = FG_MIN(job, FG_SOURCE_GPU);
        const struct fg_source *source = fg_sources[id];
        states[job] = states[job] ? states[job] : room(source->state_size);
        if (source->prepare && !source->prepare(states[job], job - id, &view->own, &wish))
            continue;
        source->read(states[job], &view->scope, view->own.values);
        if (source->report)
            source->report(states[job], &view->own);
    }
    view->own.sources = FG_ALL_SOURCES;
    fg_derive(&view->own, &view->scope, &wish);
}

/* Each part is what has changed in the tree before a sample. */
void fuzz_machine(struct input input)
{
    struct fg_view *view = room(sizeof *view);
    const size_t choice = input.size;
    void *states[JOB_COUNT] = {};
    struct fg_cpu_set cpus;
    struct fg_pmus pmus;

    view->scope = (struct fg_scope){.root = scratch, .pid = GAME};
    for (int sample = 0; sample < SAMPLE_LIMIT && input.size; sample++) {
        write_tree(take_part(&input));
        view->scope.witness = nullptr;
        scrubber = fg_scrubber_create(&view->scope);
        view->scope.witness = scrub;
        read_sources(view, states);
        fg_circumstances_read(&view->scope);
        fg_scrubber_destroy(scrubber);
    }
    view->scope.witness = nullptr;
    fg_pmus_read(&pmus, &view->scope);
    for (unsigned i = 0; i < pmus.count; i++)
        fg_pmu_read_cpus(&pmus.items[i], &view->scope, &cpus);
    fg_machine_is_virtual(&view->scope);
    show_view(view, choice);
    for (unsigned job = 0; job < JOB_COUNT; job++)
        if (states[job] && fg_sources[FG_MIN(job, FG_SOURCE_GPU)]->finish)
            fg_sources[FG_MIN(job, FG_SOURCE_GPU)]->finish(states[job]);
}

static void assert_rows(const struct fg_process *rows, size_t count, size_t thread_count)
{
    for (size_t i = 0; i < count; i++) {
        const struct fg_process *row = &rows[i];
        const float figures[] = {row->cpu_pct,   row->wait_pct,         row->cpu_s,
                                 row->ram_bytes, row->read_bytes_per_s, row->write_bytes_per_s};
        for (size_t n = 0; n < FG_COUNT(figures); n++)
            assert_false(figures[n] < 0 || isinf(figures[n]));
        assert_true(row->first_listed + row->listed_count <= thread_count);
        assert_printable(row->name);
        assert_printable(row->command ? row->command : "");
        assert_printable(row->user ? row->user : "");
    }
}

void fuzz_processes(struct input input)
{
    struct fg_process_table *table = fg_process_table_create(&(struct fg_scope){.root = scratch});
    struct fg_process_list list = {};

    for (int sample = 0; sample < SAMPLE_LIMIT && input.size; sample++) {
        write_tree(take_part(&input));
        fg_process_table_update(table, &(struct fg_process_wish){.of_all = 2 * FG_DETAIL_THREADS - 1});
        fg_process_table_publish(table, &list);
        assert_rows(list.processes, list.count, list.thread_count);
        assert_rows(list.threads, list.thread_count, list.thread_count);
    }
    fg_process_list_finish(&list);
    fg_process_table_destroy(table);
}

static void assert_reads_back(const struct fg_cpu_set *set)
{
    static char list[FG_CPU_LIST_SIZE];
    struct fg_cpu_set again;

    assert_true(fg_cpu_set_format(set, list, sizeof list) && !fg_cpu_set_parse_list(&again, list));
    assert_memory_equal(set, &again, sizeof again);
}

/* The files of one line, alone and so much faster than in a tree. */
void fuzz_lines(struct input input)
{
    const char *text = text_of(input);
    struct fg_schedstat account;
    struct fg_cpu_set set;
    struct fg_stat stat;
    int fd;

    if (!fg_cpu_set_parse_list(&set, text))
        assert_reads_back(&set);
    if (!fg_cpu_set_parse_mask(&set, text))
        assert_reads_back(&set);
    if (fg_stat_parse(text, &stat))
        assert_printable(stat.name);
    if (fg_schedstat_parse(text, &account))
        assert_true(account.run_ns >= 0 && account.wait_ns >= 0);
    fg_look_classify('S', text, &fd);
    fg_look_classify('D', text, &fd);
}

/* Two readings of one client. */
void fuzz_fdinfo(struct input input)
{
    struct fg_client old;
    struct fg_client new;

    if (!fg_fdinfo_parse(text_of(take_part(&input)), &old) || !fg_fdinfo_parse(text_of(input), &new))
        return;
    for (unsigned i = 0; i < new.engine_count; i++) {
        assert_printable(new.engines[i].name);
        assert_true(fg_engine_share(i < old.engine_count ? &old.engines[i] : nullptr, &new.engines[i], 500000000) <= 1);
    }
}

void sow_gpu_metrics(sower *sow)
{
    static const uint16_t heads[][2] = {{96, 0x101}, {120, 0x301}, {128, 0x202}, {168, 0x402}, {264, 0x003}};
    uint16_t tables[264];

    for (size_t i = 0; i < FG_COUNT(heads); i++) {
        for (size_t word = 0; word < FG_COUNT(tables); word++)
            tables[word] = (uint16_t)(word % (heads[i][0] / 2U) < 2 ? heads[i][word % 2] : 40 + word);
        sow(tables, 2 * (size_t)heads[i][0]);
    }
}

/* Each half is a table. */
void fuzz_gpu_metrics(struct input input)
{
    static struct fg_gpu gpu;
    struct fg_counter residencies[2] = {};
    const size_t size = input.size / 2;

    for (int half = 0; half < 2; half++) {
        uint8_t *table = room(size);
        take_bytes(&input, table, size);
        memset(gpu.values, 0, sizeof gpu.values);
        fg_gpu_metrics_decode(table, size, residencies, &gpu);
        for (const struct fg_value *value = gpu.values; value < gpu.values + FG_GPU_METRIC_COUNT; value++)
            assert_true(!fg_value_ok(value) || (value->number >= 0 && value->number < UINT16_MAX));
    }
}

void fuzz_pci_ids(struct input input)
{
    struct fg_gpu_identity identity = {.driver = "amdgpu", .vendor_id = 0x1002, .device_id = 0x73bf};
    FILE *list = fmemopen((void *)input.bytes, input.size, "r");

    fg_gpu_name_from(&identity, list);
    fclose(list);
    assert_true(fg_starts_with(identity.name, "AMD"));
    assert_printable(identity.name);
}
