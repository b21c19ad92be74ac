/* In place of the importer, for a build without expat. */
#include "cli/bulletml.h"

#include <stdio.h>

char *bulletml_import(const char *path, const struct bulletml_options *options,
                      struct bulletml_error *error) {
    (void)options;
    snprintf(
        error->message, sizeof error->message,
        "%.1024s: this build cannot read BulletML; install expat (libexpat1-dev, as `make setup` does) and "
        "build it again",
        path);
    return NULL;
}
