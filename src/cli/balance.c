/* `salvo balance PATH` measures weapons against targets. The work is in lua/tools/balance. */
#include "base/system.h"
#include "cli/tool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct balance_settings {
    const char *targets, *ranges, *against, *format, *host;
    double trials, seconds, hold, rate;
};

static enum exit_status check_arguments(const struct tool *tool, const struct balance_settings *settings) {
    if (tool->operand_count == 0) return usage_error(tool->command, "which file or folder has the weapons?");
    if (settings->trials != floor(settings->trials))
        return usage_error(tool->command, "--trials must be a whole number");
    /* A slip must not replace a script. */
    const char *ending = tool->output_path ? strrchr(tool->output_path, '.') : ".csv";
    if (!ending || (strcasecmp(ending, ".csv") != 0 && strcasecmp(ending, ".svg") != 0))
        return usage_error(tool->command, "--output must end with .csv or .svg, unlike '%s'",
                           tool->output_path);
    enum exit_status status = tool_check_path(tool, tool->operands[0]);
    return status == STATUS_SUCCESS && settings->against ? tool_check_path(tool, settings->against) : status;
}

static enum exit_status balance_main(int count, char **arguments) {
    char *memory = NULL;
    struct tool tool = {.command = &balance_command, .memory = &memory};
    struct balance_settings settings = {.trials = 9, .seconds = 10, .hold = 1, .rate = 60};
    const struct option options[] = {
        {"--targets", "A,B", "Target definitions. [a dummy with 100 health]", .text = &settings.targets},
        {"--ranges", "A,B", "Metres to the target's centre. [2,10,30]", .text = &settings.ranges},
        {"--against", "PATH", "Other scripts, such as an earlier copy: show what differs.",
         .text = &settings.against},
        {"--format", "NAME", "What to print: table, csv or svg. [table]", .text = &settings.format},
        {"--output", "FILE", "Also write a .csv file, or an .svg chart.", .text = &tool.output_path},
        {"--trials", "N", "How often each is tried, with other luck. [9]", .number = &settings.trials,
         .minimum = 1, .maximum = 10000},
        {"--seconds", "S", "Sustained fire lasts about this long, and for a whole clip. [10]",
         .number = &settings.seconds, .minimum = 1, .maximum = 3600},
        {"--hold", "S", "How long a weapon that fires on release is charged. [1]", .number = &settings.hold,
         .minimum = 0.001, .maximum = 20},
        {"--rate", "HZ", "Steps a second. [60]", .number = &settings.rate, .minimum = 1, .maximum = 10000},
        {"--seed", "N", "The seed of the trials. [0]", .integer = &tool.seed},
        TOOL_HOST_OPTION(&settings.host),
        {0},
    };
    tool.options = options;
    enum exit_status status;
    if (!tool_parse(&tool, count, arguments, &status)) return status;
    status = check_arguments(&tool, &settings);
    if (status != STATUS_SUCCESS) return status;
    status = tool_run(&tool);
    /* That run was of the other scripts, if it left its figures. Their errors do not hide the comparison. */
    if (memory) {
        enum exit_status later = tool_run(&tool);
        if (later != STATUS_SUCCESS) status = later;
    }
    free(memory);
    return status;
}

const struct command balance_command = {
    .name = "balance",
    .operands = "PATH [WEAPON...]",
    .summary = "Measure each weapon's damage a second, time to kill and hit rate.",
    .run = balance_main,
};
