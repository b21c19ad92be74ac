/* `salvo check PATH` finds the mistakes in scripts. The work is in lua/tools/check. */
#include "cli/tool.h"

static enum exit_status check_main(int count, char **arguments) {
    struct tool tool = {.command = &check_command};
    double seconds = 15, rate = 60;
    bool strict = false, tests_sync = false;
    const char *host = NULL;
    const struct option options[] = {
        {"--strict", NULL, "Fail on warnings too.", .flag = &strict},
        {"--sync-test", NULL, "Roll back on every tick, to find state that scripts hide.",
         .flag = &tests_sync},
        {"--seconds", "S", "Follow each test shot for at most this long. [15]", .number = &seconds,
         .maximum = 3600},
        {"--rate", "HZ", "Steps a second. [60]", .number = &rate, .minimum = 1, .maximum = 10000},
        {"--seed", "N", "The seed of the test range. [0]", .integer = &tool.seed},
        TOOL_HOST_OPTION(&host),
        {0},
    };
    tool.options = options;
    enum exit_status status;
    if (!tool_parse(&tool, count, arguments, &status)) return status;
    if (tool.operand_count == 0) return usage_error(tool.command, "which file or folder should it check?");
    if (tool.operand_count > 1)
        return usage_error(tool.command, "unexpected '%s'; it checks one file or folder", tool.operands[1]);
    status = tool_check_path(&tool, tool.operands[0]);
    return status == STATUS_SUCCESS ? tool_run(&tool) : status;
}

const struct command check_command = {
    .name = "check",
    .operands = "PATH",
    .summary = "Load scripts, try every projectile, weapon and target, and list the problems.",
    .run = check_main,
};
