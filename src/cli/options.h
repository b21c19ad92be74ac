/* Reads a sub-command's arguments by a table, from which its --help is also written. */
#ifndef SALVO_CLI_OPTIONS_H
#define SALVO_CLI_OPTIONS_H

#include "base/compiler.h"
#include "cli/command.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One of `flag`, `number`, `integer` and `text` is set. What it points to is kept if the option is absent. */
struct option {
    const char *name;       /* With its dashes. NULL ends a table. */
    const char *value_name; /* For the help; a flag has none. */
    const char *help;
    bool *flag;
    double *number;
    double minimum, maximum; /* Of `number`. */
    uint64_t *integer;
    const char **text; /* Starts as NULL. */
};

struct operands {
    char **items; /* The arguments before any "--" that are not options. */
    size_t count;
    char **rest; /* Those after it. */
    size_t rest_count;
};

/* Takes "--name value" and "--name=value", before or after the operands, and reorders `arguments`. False
 * means that the command should end with `status`: it has printed the help, the version or a mistake. */
bool options_parse(const struct command *command, const struct option *options, int count, char **arguments,
                   struct operands *operands, enum exit_status *status);

/* Prints the mistake and where to find help. `command` may be NULL. */
enum exit_status usage_error(const struct command *command, const char *format, ...) PRINTF_LIKE(2, 3);

bool is_help_option(const char *argument);
void print_version(void);

#endif
