/* The tools' Lua, the editor definitions, the templates and the manual, as tools/embed.sh compiles them in.
 */
#ifndef SALVO_CLI_TOOL_FILES_H
#define SALVO_CLI_TOOL_FILES_H

#include <stddef.h>

struct embedded_file {
    const char *module, *path; /* Such as "tools.plot.init" and "tools/plot/init.lua". */
    const char *text;          /* Ends with a zero byte that `length` leaves out. */
    size_t length;
};

/* Sorted by path. */
extern const struct embedded_file tool_files[];
extern const size_t tool_file_count;

#endif
