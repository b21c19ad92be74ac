/* A sub-command of `salvo`. To add one, define it in its own file and list it here and in main.c. */
#ifndef SALVO_CLI_COMMAND_H
#define SALVO_CLI_COMMAND_H

enum exit_status {
    STATUS_SUCCESS = 0,
    STATUS_FAILURE = 1, /* A script failed, or the output could not be written. */
    STATUS_USAGE = 2
};

struct command {
    const char *name;
    const char *operands; /* As the usage line shows them. */
    const char *summary;
    /* `arguments` are those after the command's name. */
    enum exit_status (*run)(int count, char **arguments);
};

extern const struct command run_command, new_command, check_command, plot_command, balance_command,
    import_command, doc_command;

#endif
