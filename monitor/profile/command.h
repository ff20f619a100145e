/* `frameglass report`, as in monitor/cli.h. */
#pragma once

int fg_report_command(int argc, char **argv);
