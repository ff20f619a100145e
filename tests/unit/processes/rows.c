/* Sorting, filtering and the tree, and the choice of columns. */
#include "tests/unit/support.h"

#include "collector/text.h"
#include "monitor/processes/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct fg_rows rows;

static struct fg_process family[] = {
    {.id = 1, .name = "init", .cpu_pct = 0, .cpu_s = 1, .user = "root"},
    {.id = 2, .name = "kthreadd", .cpu_pct = NAN, .is_kernel = true},
    {.id = 10, .parent = 1, .name = "Steam", .cpu_pct = 0, .cpu_s = 9, .user = "ada"},
    {.id = 11, .parent = 1, .name = "cron", .cpu_pct = 5, .command = "/sbin/cron --Nightly"},
    {.id = 20, .parent = 10, .name = "game", .cpu_pct = 90, .listed_count = 2},
    {.id = 30, .parent = 99, .name = "orphan", .cpu_pct = 1},
};
static struct fg_process threads[] = {{.id = 20, .parent = 20, .name = "main", .cpu_pct = 10, .is_thread = true},
                                      {.id = 21, .parent = 20, .name = "render", .cpu_pct = 80, .is_thread = true}};
static const struct fg_process_list list = {family, threads, FG_COUNT(family), FG_COUNT(threads), 0};

/* A dot for each level, brackets for context, and the number of hidden rows. */
static const char *arranged(struct fg_arrangement how)
{
    static char text[256];

    assert_true(fg_rows_arrange(&rows, &list, &how, nullptr));
    text[0] = 0;
    for (const struct fg_row *row = rows.rows; row < rows.rows + rows.count; row++)
        fg_format(text + strlen(text), sizeof text - strlen(text), "%s%.*s%s%s%.0u%s", *text ? " " : "",
                  (int)row->depth, "....", row->is_context ? "[" : "", row->process->name, row->hidden,
                  row->is_context ? "]" : "");
    return text;
}

#define assert_rows(expected, ...) assert_string_equal(arranged((struct fg_arrangement){__VA_ARGS__}), expected)

static void what_is_missing_comes_last_either_way(void **state)
{
    assert_rows("game cron orphan Steam init kthreadd", .sort = FG_COLUMN_CPU);
    assert_rows("Steam init orphan cron game kthreadd", .sort = FG_COLUMN_CPU, .is_reversed = true);
    assert_rows("cron game init kthreadd orphan Steam", .sort = FG_COLUMN_NAME);
    assert_rows("Steam orphan init game cron", .sort = FG_COLUMN_NAME, .is_reversed = true, .hides_kernel = true);
}

static void a_branch_stands_where_its_busiest_would(void **state)
{
    assert_rows("init .Steam ..game .cron orphan kthreadd", .sort = FG_COLUMN_CPU, .is_tree = true);
    assert_rows("init .cron .Steam ..game kthreadd orphan", .sort = FG_COLUMN_NAME, .is_tree = true);
    assert_rows("game .render .main cron orphan Steam init kthreadd", .sort = FG_COLUMN_CPU, .shows_threads = true);
}

static void a_filter_keeps_the_way_to_what_matches(void **state)
{
    assert_rows("cron", .filter = "nightly");
    assert_rows("Steam", .filter = "ada");
    assert_rows("kthreadd game", .filter = "2");
    assert_rows("[init] .[Steam] ..game", .filter = "GAME", .is_tree = true);
    assert_int_equal(rows.matches, 1);
    assert_rows("[game] .render", .filter = "render", .shows_threads = true);
    assert_rows("", .filter = "render");
}

static void a_fold_is_of_one_process_and_yields_to_a_filter(void **state)
{
    struct fg_arrangement how = {.is_tree = true, .shows_threads = true};

    fg_arrangement_fold(&how, &list, &family[2], true);
    assert_string_equal(arranged(how), "init .Steam3 .cron kthreadd orphan");
    how.filter[0] = 'g';
    assert_non_null(strstr(arranged(how), "..game"));
    how.filter[0] = 0;
    family[2].start_ticks++;
    assert_non_null(strstr(arranged(how), "..game"));
    fg_arrangement_fold(&how, &list, &family[0], false);
    assert_int_equal(how.fold_count, 0);
    free(how.folds);
}

static void any_parents_give_each_process_one_row_under_its_parent(void **state)
{
    enum { MOST = 40 };

    for (int round = 0; round < 3000; round++) {
        struct fg_process processes[MOST];
        const struct fg_process_list random = {.processes = processes, .count = random_below(MOST)};
        const struct fg_arrangement how = {.sort = random_below(FG_COLUMN_COUNT), random_below(2), .is_tree = true};
        const struct fg_row *above[MOST];
        bool seen[MOST] = {};

        for (int i = 0; i < MOST; i++)
            processes[i] = (struct fg_process){.id = i + 1,
                                               .parent = (pid_t)random_below((uint32_t)random.count + 3),
                                               .cpu_pct = random_below(5) ? (float)random_below(3) : NAN};
        assert_true(fg_rows_arrange(&rows, &random, &how, nullptr));
        assert_int_equal(rows.count, random.count);
        for (size_t i = 0; i < rows.count; i++) {
            const struct fg_row *row = above[rows.rows[i].depth] = &rows.rows[i];
            size_t next = i + 1;
            assert_false(seen[row->process->id]);
            seen[row->process->id] = true;
            assert_true(!row->depth || above[row->depth - 1]->process->id == row->process->parent);
            while (next < rows.count && rows.rows[next].depth > row->depth)
                next++;
            assert_int_equal(row->has_children, next > i + 1);
            assert_int_equal(row->branches >> row->depth & 1, next < rows.count && rows.rows[next].depth == row->depth);
            const struct fg_process *up = row->process; /* a root has no parent, or is part of a ring */
            for (int steps = 0; !row->depth && steps < MOST && up && (!steps || up != row->process); steps++)
                up = fg_process_list_find(&random, up->parent);
            assert_true(up == row->process || !fg_process_list_find(&random, row->process->parent));
        }
    }
}

static void a_chain_may_be_as_deep_as_it_likes(void **state)
{
    enum { DEPTH = 100000 };
    const struct fg_process_list chain = {.processes = calloc(DEPTH, sizeof *chain.processes), .count = DEPTH};

    assert_non_null(chain.processes);
    for (int i = 0; i < DEPTH; i++)
        chain.processes[i] = (struct fg_process){.id = i + 1, .parent = i, .cpu_pct = (float)i};
    assert_true(
        fg_rows_arrange(&rows, &chain, &(struct fg_arrangement){.sort = FG_COLUMN_CPU, .is_tree = true}, nullptr));
    assert_true(rows.count == DEPTH && rows.rows[DEPTH - 1].depth == DEPTH - 1);
    free(chain.processes);
}

static void columns_fill_any_width(void **state)
{
    static struct fg_view view;
    int widths[FG_COLUMN_COUNT];

    for (int round = 0; round < 3000; round++) {
        const struct fg_column_needs needs = {(int)random_below(250), 15, random_below(FG_COLUMN_GPU), 4194304, 0};
        int used = -1;
        view.own.gpu_count = random_below(2);
        fg_columns_fit(&needs, &view, widths);
        for (int id = 0; id < FG_COLUMN_COUNT; id++)
            used += widths[id] ? widths[id] + 1 : 0;
        assert_int_equal(FG_MAX(used, 0), needs.width);
        assert_true(needs.width < 20 || widths[needs.sort]);
        assert_true(!widths[FG_COLUMN_PID] || widths[FG_COLUMN_PID] == 7);
        assert_true(!widths[FG_COLUMN_FPS] && (view.own.gpu_count || !widths[FG_COLUMN_GPU]));
        assert_true(!view.own.gpu_count || needs.width < 76 || widths[FG_COLUMN_GPU]);
    }
}

static int tear_down(void **state)
{
    fg_rows_finish(&rows);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_missing_comes_last_either_way),
        cmocka_unit_test(a_branch_stands_where_its_busiest_would),
        cmocka_unit_test(a_filter_keeps_the_way_to_what_matches),
        cmocka_unit_test(a_fold_is_of_one_process_and_yields_to_a_filter),
        cmocka_unit_test(any_parents_give_each_process_one_row_under_its_parent),
        cmocka_unit_test(a_chain_may_be_as_deep_as_it_likes),
        cmocka_unit_test(columns_fill_any_width),
    };
    return cmocka_run_group_tests(tests, nullptr, tear_down);
}
