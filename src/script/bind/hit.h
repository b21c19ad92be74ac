/* A hit's fields and methods. */
#ifndef SALVO_SCRIPT_BIND_HIT_H
#define SALVO_SCRIPT_BIND_HIT_H

#include "script/runtime/class.h"

extern const struct binding hit_binding;

#endif
