/* `salvo import FILE.xml` prints a BulletML file as a script. */
#include "base/system.h"
#include "cli/bulletml.h"
#include "cli/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static enum exit_status import_main(int count, char **arguments) {
    struct bulletml_options settings = {.scale = 1};
    const struct option options[] = {
        {"--scale", "M", "Metres for one of the file's units. [1]", .number = &settings.scale,
         .minimum = 1e-6, .maximum = 1000},
        {"--prefab", "NAME", "Fire this projectile of your own. [a plain one]", .text = &settings.prefab},
        {"--name", "NAME", "The pattern's name. [the file's]", .text = &settings.name},
        {0},
    };
    struct operands operands;
    enum exit_status status;
    if (!options_parse(&import_command, options, count, arguments, &operands, &status)) return status;
    if (operands.count + operands.rest_count != 1)
        return usage_error(&import_command, "it takes one BulletML file");
    if ((settings.prefab && !*settings.prefab) || (settings.name && !*settings.name))
        return usage_error(&import_command, "a name must not be empty");
    const char *path = operands.count ? operands.items[0] : operands.rest[0];
    int reason = system_check_readable(path);
    if (reason) return usage_error(&import_command, "cannot read '%s': %s", path, strerror(reason));

    struct bulletml_error error;
    char *script = bulletml_import(path, &settings, &error);
    if (!script) {
        fprintf(stderr, "%s\n", error.message);
        return STATUS_FAILURE;
    }
    fputs(script, stdout);
    free(script);
    return STATUS_SUCCESS;
}

const struct command import_command = {
    .name = "import",
    .operands = "FILE.xml",
    .summary = "Print a BulletML file as a script that defines a pattern.",
    .run = import_main,
};
