/* `salvo doc NAME` prints declarations. The work is in lua/tools/doc. */
#include "base/system.h"
#include "cli/tool.h"

#include <string.h>

static bool exists(const char *path) {
    struct file_facts facts;
    return system_path_facts(path, &facts) == 0;
}

static bool looks_like_path(const char *operand) {
    return strpbrk(operand, "./\\") && exists(operand);
}

static enum exit_status doc_main(int count, char **arguments) {
    const char *format = NULL, *host = NULL;
    const struct option options[] = {
        {"--format", "NAME", "text, markdown, or luals for an editor. [text]", .text = &format},
        TOOL_HOST_OPTION(&host),
        {0},
    };
    struct tool tool = {.command = &doc_command, .options = options};
    enum exit_status status;
    if (!tool_parse(&tool, count, arguments, &status)) return status;
    if (tool.operand_count > 2) return usage_error(tool.command, "unexpected '%s'", tool.operands[2]);

    const char *name = tool.operand_count > 0 ? tool.operands[0] : "";
    const char *path = tool.operand_count > 1 ? tool.operands[1] : NULL;
    if (!path && looks_like_path(name)) {
        path = name;
        name = "";
    }
    if (!path && exists(".salvo/types")) path = ".";
    if (path && tool_check_path(&tool, path) != STATUS_SUCCESS) return STATUS_USAGE;
    const char *operands[] = {name, path};
    tool.operands = operands;
    tool.operand_count = path ? 2 : 1;
    return tool_run(&tool);
}

const struct command doc_command = {
    .name = "doc",
    .operands = "[NAME] [PATH]",
    .summary = "Look up a component, field, method or topic, or list the names.",
    .run = doc_main,
};
