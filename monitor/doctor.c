#include "monitor/cli.h"
#include "monitor/doctor/advice.h"
#include "monitor/doctor/pack.h"
#include "monitor/doctor/setup.h"
#include "monitor/snapshot/sample.h"

#include <stdio.h>
#include <string.h>

enum { INDENT = 11, LINE_WIDTH = 100 };

/* Some metrics, and their values by metric id from `first` on. */
struct patient {
    const struct fg_value *values;
    int first, end;
    bool (*is_examined)(enum fg_metric_id id, const struct fg_circumstances *circumstances);
    struct fg_circumstances circumstances;
};

static bool is_of_machine(enum fg_metric_id id, const struct fg_circumstances *circumstances)
{
    return fg_metrics[id].source != FG_SOURCE_GPU && fg_metrics[id].source != FG_SOURCE_OWN &&
           (circumstances->pid || !fg_metric_is_of_game(id));
}

static bool is_of_gpu(enum fg_metric_id id, const struct fg_circumstances *circumstances)
{
    return circumstances->pid || !fg_metric_is_of_game(id);
}

static const char *reason_of(const struct patient *patient, int id)
{
    const struct fg_value *value = &patient->values[id - patient->first];
    return !fg_value_ok(value) && patient->is_examined((enum fg_metric_id)id, &patient->circumstances) ? value->reason
                                                                                                       : nullptr;
}

static struct fg_advice advice_on(const struct patient *patient, int id)
{
    return fg_advise((enum fg_metric_id)id, &patient->values[id - patient->first], &patient->circumstances);
}

/* With the later metrics that have the same reason and remedy, which are marked as told. */
static void tell_of(const struct patient *patient, int id, bool told[FG_METRIC_COUNT])
{
    const char *reason = patient->values[id - patient->first].reason;
    const struct fg_advice advice = advice_on(patient, id);
    int column = printf("  %-8s", advice.is_normal ? "unused" : "missing");

    for (int other = id; other < patient->end; other++) {
        const char *others = reason_of(patient, other);
        if (!others || strcmp(others, reason) != 0 || strcmp(advice_on(patient, other).command, advice.command) != 0)
            continue;
        if (column + (int)strlen(fg_metrics[other].name) >= LINE_WIDTH)
            column = printf("\n%*s", INDENT - 1, "");
        column += printf(" %s", fg_metrics[other].name);
        told[other] = true;
    }
    printf("\n%*swhy: %s\n", INDENT, "", reason);
    if (*advice.command)
        printf("%*sfix: %s\n", INDENT, "", advice.command);
    else if (!advice.is_normal)
        printf("%*sfix: none%s\n", INDENT, "", advice.remark ? "" : " is known");
    if (advice.remark)
        printf("%*s     %s\n", INDENT, "", advice.remark);
}

static void examine(const struct patient *patient)
{
    bool told[FG_METRIC_COUNT] = {};
    int working = 0;

    for (int id = patient->first; id < patient->end; id++)
        working += fg_value_ok(&patient->values[id - patient->first]) &&
                   patient->is_examined((enum fg_metric_id)id, &patient->circumstances);
    if (working)
        printf("  %-8s %d metric%s\n", "ok", working, working == 1 ? "" : "s");
    for (int normal = 0; normal <= 1; normal++)
        for (int id = patient->first; id < patient->end; id++)
            if (!told[id] && reason_of(patient, id) && advice_on(patient, id).is_normal == normal)
                tell_of(patient, id, told);
}

static int diagnose(const struct fg_scope *scope)
{
    struct fg_circumstances circumstances = fg_circumstances_read(scope);
    struct fg_sample sample;

    if (!fg_sample_take(&sample, scope))
        return FG_EXIT_FAILURE;
    if (!scope->root)
        fg_setup_check();
    puts(scope->pid ? "The machine and the process" : "The machine");
    examine(&(struct patient){sample.snapshot->values, 0, FG_METRIC_COUNT, is_of_machine, circumstances});

    const int end = FG_FIRST_GPU_METRIC + FG_GPU_METRIC_COUNT;
    for (unsigned i = 0; i < sample.machine->gpu_count; i++) {
        circumstances.gpu = &sample.machine->gpus[i];
        printf("GPU %u: %s (%s)\n", i, fg_gpu_name(circumstances.gpu), circumstances.gpu->identity.driver);
        examine(&(struct patient){circumstances.gpu->values, FG_FIRST_GPU_METRIC, end, is_of_gpu, circumstances});
    }
    if (!sample.machine->gpu_count || sample.snapshot != sample.machine) {
        circumstances.gpu = sample.machine->main_gpu;
        puts(sample.snapshot == sample.machine ? "GPUs" : "The game's GPU, as its HUD has it");
        examine(&(struct patient){sample.snapshot->values + FG_FIRST_GPU_METRIC, FG_FIRST_GPU_METRIC, end, is_of_gpu,
                                  circumstances});
    }
    fg_view_destroy(sample.view);
    return 0;
}

static int run_command(int argc, char **argv)
{
    struct fg_scope scope = {};
    const char *pack = nullptr;

    for (int option; (option = fg_next_option(argc, argv, &fg_doctor_command)) != -1;) {
        if (option == 'h')
            return fg_print_help(&fg_doctor_command);
        if (!fg_take_scope_option(option, &scope))
            return FG_EXIT_USAGE;
        if (option == 'k' && !*(pack = optarg))
            return fg_misuse("--pack needs the name of a new file");
    }
    if (fg_refuse_operands(argc, argv))
        return FG_EXIT_USAGE;
    if (pack)
        return fg_pack(&scope, pack) ? 0 : FG_EXIT_FAILURE;
    return diagnose(&scope);
}

static const struct fg_usage_entry entries[] = {
    {.help = "Says what is missing, why, and what would fix it."},
    {"--pid", "PID", 'p', "this game's or process's metrics too", fg_offer_processes},
    FG_ROOT_OPTION,
    {"--pack", "FILE", 'k',
     "copy the files that are read, with no serial numbers or names, for a bug report; FILE is a new .tar.gz "
     "or .tar.xz, or else a new folder",
     fg_offer_files},
    {},
};

const struct fg_subcommand fg_doctor_command = {
    .name = "doctor",
    .run = run_command,
    .summary = "say what is missing, why, and what would fix it",
    .forms = "frameglass doctor [OPTION]...\n",
    .examples = "frameglass doctor --pack report.tar.gz\n",
    .entries = entries,
};
