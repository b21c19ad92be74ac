#include "base/assert.h"

#include <stdio.h>
#include <stdlib.h>

void assertion_failed(const char *file, int line, const char *rule) {
    (void)fprintf(stderr, "%s:%d: a rule inside Salvo is broken: %s\n", file, line, rule);
    abort();
}
