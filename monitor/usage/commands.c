#include "monitor/usage/usage.h"

#include <string.h>

const struct fg_subcommand *const fg_subcommands[] = {
    &fg_monitor_command,
    &fg_run_command,
    &fg_snapshot_command,
    &fg_record_command,
    &fg_ctl_command,
    &fg_report_command,
    &fg_bench_command,
    &fg_compare_command,
    &fg_convert_command,
    &fg_config_command,
    &fg_metrics_command,
    &fg_doctor_command,
    nullptr,
};

const struct fg_subcommand fg_overview = {
    .summary = "a performance HUD and system monitor",
    .forms = "frameglass [COMMAND] [OPTION]...\n",
    .entries =
        (const struct fg_usage_entry[]){
            {.help = "Draws live graphs into an OpenGL or Vulkan game's own frames, says why a frame was slow, logs "
                     "every frame to CSV, and shows the same numbers in a terminal. With no COMMAND it is monitor."},
            {"--help", .option = 'h', .help = "print this; after a COMMAND, its options and an example"},
            {"--version", .option = 'v', .help = "print the version"},
            {},
        },
    .examples = "frameglass run --log run.csv -- neverball\n"
                "frameglass    # in another terminal\n",
};

const struct fg_subcommand *fg_subcommand_find(const char *name)
{
    const struct fg_subcommand *const *command = fg_subcommands;

    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}
