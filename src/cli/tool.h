/* Runs one of the tools in lua/tools, in an engine of its own. */
#ifndef SALVO_CLI_TOOL_H
#define SALVO_CLI_TOOL_H

#include "cli/options.h"

struct tool {
    const struct command *command; /* Its name is the tool's. */
    const struct option *options;
    const char *const *operands;
    size_t operand_count;
    const char *output_path; /* The one file that it may write, or NULL. */
    char **memory;           /* Where it may leave a text for its next run, or NULL. The caller frees that. */
    uint64_t seed;
};

/* The entry for a table of options that lets scripts call functions which only the game has. */
#define TOOL_HOST_OPTION(names)                                                                              \
    { "--host", "NAMES", "Functions of salvo.host that do nothing here, as a,b.", .text = (names) }

/* As options_parse, but what follows "--" counts as operands. */
bool tool_parse(struct tool *tool, int count, char **arguments, enum exit_status *status);
/* Wrong usage unless the file or folder can be read. */
enum exit_status tool_check_path(const struct tool *tool, const char *path);
enum exit_status tool_run(const struct tool *tool);

#endif
