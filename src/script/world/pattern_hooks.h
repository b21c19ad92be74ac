/* What a play asks of scripts. */
#ifndef SALVO_SCRIPT_WORLD_PATTERN_HOOKS_H
#define SALVO_SCRIPT_WORLD_PATTERN_HOOKS_H

#include "sim/store/pattern.h"

/* Their context is a salvo_world. */
extern const struct pattern_hooks script_pattern_hooks;

#endif
