#include "cli/command.h"
#include "cli/options.h"
#include "cli/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct command *const commands[] = {
    &new_command,     &run_command,    &check_command, &plot_command,
    &balance_command, &import_command, &doc_command,   NULL,
};

static void print_help(FILE *stream) {
    fputs("Usage: salvo COMMAND [ARGUMENT...]\n"
          "Salvo is a projectile and weapon engine, scripted in Lua.\n\nCommands:\n",
          stream);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'salvo COMMAND --help' lists a command's options, and 'salvo --version' prints the version.\n",
          stream);
}

static enum exit_status run_named(const char *name, int count, char **arguments) {
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0) return (*command)->run(count, arguments);
    if (name[0] == '-') return usage_error(NULL, "unknown option '%s'; a command comes first", name);
    if (strstr(name, ".lua"))
        return usage_error(NULL, "unknown command '%s'; did you mean 'salvo run %s'?", name, name);
    return usage_error(NULL, "unknown command '%s'", name);
}

static enum exit_status dispatch(int count, char **arguments) {
    if (count <= 0) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    const char *first = arguments[0];
    if (strcmp(first, "--version") == 0) {
        print_version();
        return STATUS_SUCCESS;
    }
    if (!is_help_option(first) && strcmp(first, "help") != 0)
        return run_named(first, count - 1, arguments + 1);
    if (count > 1) return run_named(arguments[1], 1, (char *[]){"--help", NULL});
    print_help(stdout);
    return STATUS_SUCCESS;
}

int main(int count, char **arguments) {
    process_prepare_output();
    /* The locale stays "C", so that numbers are read and written the same way everywhere. */
    enum exit_status status = dispatch(count - 1, arguments + 1);
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "salvo: cannot write the output%s%s\n", errno ? ": " : "",
                errno ? strerror(errno) : "");
        return STATUS_FAILURE;
    }
    return (int)status;
}
