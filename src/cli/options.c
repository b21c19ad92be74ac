#include "cli/options.h"

#include "salvo.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum exit_status usage_error(const struct command *command, const char *format, ...) {
    const char *space = command ? " " : "", *name = command ? command->name : "";
    fprintf(stderr, "salvo%s%s: ", space, name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry 'salvo%s%s --help'.\n", space, name);
    return STATUS_USAGE;
}

bool is_help_option(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

void print_version(void) {
    printf("salvo %s\n", salvo_version());
}

static void print_option(const char *name, const char *value_name, const char *help) {
    int width = printf("  %s %s", name, value_name ? value_name : "");
    if (width > 17) width = printf("\n") - 1;
    printf("%*s %s\n", 17 - width, "", help);
}

static void print_help(const struct command *command, const struct option *options) {
    printf("Usage: salvo %s [OPTION...] %s\n%s\n\nOptions:\n", command->name, command->operands,
           command->summary);
    for (const struct option *option = options; option->name; option++)
        print_option(option->name, option->value_name, option->help);
    print_option("--help", NULL, "Print this help.");
    print_option("--version", NULL, "Print the version.");
}

/* The C library alone would also take spaces, hexadecimal, "nan", and "-1" as an unsigned number. */
static bool is_made_of(const char *text, const char *characters) {
    return text[0] && text[strspn(text, characters)] == '\0';
}

static enum exit_status read_number(const struct command *command, const struct option *option,
                                    const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (!is_made_of(text, "0123456789.eE+-") || *end || value < option->minimum || value > option->maximum)
        return usage_error(command, "%s must be a number from %.15g to %.15g, not '%s'", option->name,
                           option->minimum, option->maximum, text);
    *option->number = value;
    return STATUS_SUCCESS;
}

static enum exit_status read_integer(const struct command *command, const struct option *option,
                                     const char *text) {
    errno = 0;
    uint64_t value = strtoull(text, NULL, 10);
    if (!is_made_of(text, "0123456789") || errno)
        return usage_error(command, "%s must be a whole number from 0 to %" PRIu64 ", not '%s'", option->name,
                           UINT64_MAX, text);
    *option->integer = value;
    return STATUS_SUCCESS;
}

/* Some texts are lists, so a second one that replaced the first would lose what was asked for. */
static enum exit_status read_text(const struct command *command, const struct option *option,
                                  const char *text) {
    if (*option->text) return usage_error(command, "%s is given twice", option->name);
    *option->text = text;
    return STATUS_SUCCESS;
}

static const struct option *find_option(const struct option *options, const char *name, size_t length) {
    for (const struct option *option = options; option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0) return option;
    return NULL;
}

/* Reads the option at `*index`, and moves past its value if that is the next argument. */
static enum exit_status read_option(const struct command *command, const struct option *options, int count,
                                    char **arguments, int *index) {
    const char *argument = arguments[*index];
    size_t length = strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + 1 : NULL;
    const struct option *option = find_option(options, argument, length);
    if (!option) return usage_error(command, "unknown option '%.*s'", (int)length, argument);
    if (option->flag) {
        if (value) return usage_error(command, "%s takes no value", option->name);
        *option->flag = true;
        return STATUS_SUCCESS;
    }
    if (!value) {
        if (*index + 1 == count) return usage_error(command, "%s needs a value", option->name);
        value = arguments[++*index];
    }
    if (option->text) return read_text(command, option, value);
    return option->number ? read_number(command, option, value) : read_integer(command, option, value);
}

bool options_parse(const struct command *command, const struct option *options, int count, char **arguments,
                   struct operands *operands, enum exit_status *status) {
    *operands = (struct operands){.items = arguments};
    *status = STATUS_SUCCESS;
    for (int index = 0; index < count && *status == STATUS_SUCCESS; index++) {
        char *argument = arguments[index];
        if (strcmp(argument, "--") == 0) {
            operands->rest = arguments + index + 1;
            operands->rest_count = (size_t)(count - index - 1);
            break;
        }
        if (is_help_option(argument)) {
            print_help(command, options);
            return false;
        }
        if (strcmp(argument, "--version") == 0) {
            print_version();
            return false;
        }
        if (argument[0] == '-' && argument[1])
            *status = read_option(command, options, count, arguments, &index);
        else
            operands->items[operands->count++] = argument;
    }
    return *status == STATUS_SUCCESS;
}
