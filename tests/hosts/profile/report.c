#include "monitor/profile/command.h"

int main(int argc, char **argv)
{
    return fg_report_command(argc, argv);
}
