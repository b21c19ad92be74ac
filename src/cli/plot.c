/* `salvo plot PATH PREFAB` draws flights. The work is in lua/tools/plot. */
#include "base/system.h"
#include "cli/tool.h"

#include <math.h>
#include <string.h>

struct plot_settings {
    const char *output, *angles, *target, *target_velocity, *wind, *host, *times;
    double speed, height, target_radius, seconds, every, rate, rank;
    bool no_aim;
};

static enum exit_status check_operands(const struct tool *tool) {
    if (tool->operand_count < 2)
        return usage_error(tool->command, "it needs the scripts' file or folder, and a projectile's name");
    /* A slip must not replace a script with a picture. */
    const char *ending = strrchr(tool->output_path, '.');
    if (!ending || strcasecmp(ending, ".svg") != 0)
        return usage_error(tool->command, "--output must end with .svg, unlike '%s'", tool->output_path);
    return tool_check_path(tool, tool->operands[0]);
}

static enum exit_status plot_main(int count, char **arguments) {
    struct tool tool = {.command = &plot_command};
    struct plot_settings plot = {.speed = NAN,
                                 .height = 2,
                                 .target_radius = NAN,
                                 .seconds = 60,
                                 .every = NAN,
                                 .rate = 60,
                                 .rank = NAN};
    const struct option options[] = {
        {"--output", "FILE", "The SVG file to write. [plot.svg]", .text = &plot.output},
        {"--angle", "A,B", "Elevations in degrees, -90 to 90. [at the target, or 30]", .text = &plot.angles},
        {"--speed", "V", "The launch speed in m/s. [its startSpeed]", .number = &plot.speed, .maximum = 1e6},
        {"--height", "H", "Metres from the ground to the muzzle. [2]", .number = &plot.height,
         .maximum = 1e6},
        {"--wind", "X,Y,Z", "In m/s: downrange, up and to the right. [none]", .text = &plot.wind},
        {"--target", "X,Y,Z", "Place a target there, and make it the aim.", .text = &plot.target},
        {"--target-velocity", "X,Y,Z", "Move the target, in m/s.", .text = &plot.target_velocity},
        {"--target-radius", "R", "The target's radius in metres. [0.5]", .number = &plot.target_radius,
         .minimum = 0.001, .maximum = 1e6},
        {"--no-aim", NULL, "Leave the target for the projectile to find.", .flag = &plot.no_aim},
        {"--every", "M", "Metres between the table's rows. [about ten rows]", .number = &plot.every,
         .minimum = 0.001, .maximum = 1e9},
        {"--seconds", "S", "Follow it for at most this long. [60]", .number = &plot.seconds, .minimum = 0.001,
         .maximum = 3600},
        {"--at", "T,U", "For a pattern: the times to draw, in seconds. [1,2,3]", .text = &plot.times},
        {"--rank", "R", "For a pattern: its difficulty. [0.5]", .number = &plot.rank, .maximum = 1e6},
        {"--rate", "HZ", "Steps a second. [60]", .number = &plot.rate, .minimum = 1, .maximum = 10000},
        {"--seed", "N", "The world's seed. [0]", .integer = &tool.seed},
        TOOL_HOST_OPTION(&plot.host),
        {0},
    };
    tool.options = options;
    enum exit_status status;
    if (!tool_parse(&tool, count, arguments, &status)) return status;
    if (!plot.output) plot.output = "plot.svg";
    tool.output_path = plot.output;
    status = check_operands(&tool);
    return status == STATUS_SUCCESS ? tool_run(&tool) : status;
}

const struct command plot_command = {
    .name = "plot",
    .operands = "PATH PREFAB...",
    .summary = "Draw flights from the side and from above, and print a range table. Or draw a pattern.",
    .run = plot_main,
};
